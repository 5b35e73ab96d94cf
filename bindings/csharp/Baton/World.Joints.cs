using System;
using System.Collections.Generic;
using static Baton.Native;

namespace Baton
{
    // The engine's joints. Those that these calls add, remove and control are not shared.
    public sealed unsafe partial class World
    {
        readonly ListBuffer<JointId> broken = new ListBuffer<JointId>((s, _, p, n, count) => baton_broken_joints(s, p, n, count));
        // A control's image in a mirror depends on whether its joint is one of these.
        readonly HashSet<JointId> wheels = new HashSet<JointId>();

        public JointId AddJoint(BodyId a, BodyId b, JointDef def)
        {
            NativeJointDef native = Axes.Flip(def).ToNative(Scratch.Fresh());
            JointId joint;
            baton_add_joint(Handle, a, b, &native, &joint).Must();
            if (def.Kind == JointKind.Wheel) wheels.Add(joint);
            return joint;
        }

        public Result RemoveJoint(JointId joint)
        {
            wheels.Remove(joint);
            return baton_remove_joint(Handle, joint).InPlay();
        }

        /// <summary>Changes the motor and target of a joint from AddJoint.</summary>
        public Result SetControl(JointId joint, JointControl control)
        {
            control = Axes.Flip(control, wheels.Contains(joint) ? JointKind.Wheel : JointKind.None);
            return baton_engine_set_control(Handle, joint, &control).InPlay();
        }

        /// <summary>Changes a hinge's or a slider's motor, on this peer only.</summary>
        public Result SetMotor(JointId joint, float speed, float force) => baton_set_motor(Handle, joint, speed, force).InPlay();

        /// <summary>A hinge's angle, a slider's or a wheel's travel, or the distance between the frames.</summary>
        public float JointPosition(JointId joint)
        {
            float position;
            baton_joint_position(Handle, joint, &position).Must();
            return position;
        }

        /// <summary>What a joint put on its second body when it was last solved. The torque is about its frame.</summary>
        public (Vec3 Force, Vec3 Torque) JointForce(JointId joint)
        {
            Vec3 force, torque;
            baton_joint_force(Handle, joint, &force, &torque).Must();
            return (Axes.Flip(force), Axes.FlipSpin(torque));
        }

        /// <summary>The joints from AddJoint that broke in the last Update. A shared one has a Broke event.</summary>
        public ReadOnlySpan<JointId> BrokenJoints() => broken.Read(Handle);
    }
}
