using System;
using static Baton.Native;

namespace Baton
{
    // What lets players act on one thing. In a room of version 1, the calls that act return Incompatible.
    public abstract unsafe partial class Room
    {
        /// <summary>Is Push with an impulse in newton seconds, at a point of the world. It also reaches what another player holds.</summary>
        public Result ApplyImpulse(ObjectId id, Vec3 impulse, Vec3 point) => baton_room_apply_impulse(Handle, id, Axes.Flip(impulse), Axes.Flip(point)).InPlay();

        /// <summary>Is ApplyImpulse with a force in newtons, which acts for a frame's time or up to a minute. The point moves with the object.</summary>
        public Result ApplyForce(ObjectId id, Vec3 force, Vec3 point, double seconds) =>
            baton_apply_force(Handle, id, Axes.Flip(force), Axes.Flip(point), seconds).InPlay();

        /// <summary>Takes an object and locks it as a hand does, but with no hand: for the vehicle that our player drives. It is Held if another player has it.</summary>
        public Result Keep(ObjectId id, bool keep = true) => baton_keep(Handle, id, keep).InPlay();

        /// <summary>Takes an object, and fixes it at a seat in a carrier's frame. What merely stands on a moving thing needs no call.</summary>
        public Result Attach(ObjectId id, ObjectId carrier, Pose seat)
        {
            seat = Axes.Flip(seat);
            return baton_attach(Handle, id, carrier, &seat).InPlay();
        }

        /// <summary>Frees an attached object, at the speed that its carrier gave it.</summary>
        public Result Detach(ObjectId id) => baton_detach(Handle, id).InPlay();

        /// <summary>What an object is attached to or rides on, or the default.</summary>
        public ObjectId Carrier(ObjectId id)
        {
            ObjectId carrier = default;
            baton_carrier(Handle, id, &carrier).InPlay();
            return carrier;
        }

        /// <summary>
        /// Despawns an object and spawns others in its place. If several players do so at once, only the earliest's stay.
        /// It allocates their ids, of which there are none if it fails.
        /// </summary>
        public Result Replace(ObjectId id, ReadOnlySpan<Def> defs, out ObjectId[] made)
        {
            Scratch scratch = Scratch.Fresh();
            NativeDef* native = scratch.Take<NativeDef>(defs.Length);
            for (int i = 0; i < defs.Length; i++) native[i] = defs[i].ToNative(scratch, Axes);
            ObjectId* ids = scratch.Take<ObjectId>(defs.Length);
            Result result = baton_replace(Handle, id, native, defs.Length, ids).InPlay();
            made = new Span<ObjectId>(ids, result == Result.Ok ? defs.Length : 0).ToArray();
            return result;
        }

        /// <summary>Takes an object, and changes its shape, size, mass or kind. It keeps its id, state, joints and properties.</summary>
        public Result Redefine(ObjectId id, in Def def)
        {
            NativeDef native = def.ToNative(Scratch.Fresh(), Axes);
            grids.ForgetShared();
            return baton_redefine(Handle, id, &native).InPlay();
        }

        /// <summary>
        /// Changes a joint's motor and target on every peer, and takes what it joins. In what another player keeps, it acts when that
        /// player hears of it. It may be called every frame.
        /// </summary>
        public Result SetControl(ObjectId id, JointControl control)
        {
            control = Flip(id, control);
            return baton_set_control(Handle, id, &control).InPlay();
        }

        /// <summary>Gives a joint's motor and target: as they were last set, or else as they are defined.</summary>
        public Result Control(ObjectId id, out JointControl control)
        {
            JointControl native = default;
            Result result = baton_control(Handle, id, &native).InPlay();
            control = Flip(id, native);
            return result;
        }

        /// <summary>Only a target's image depends on the kind of joint.</summary>
        JointControl Flip(ObjectId joint, JointControl control)
        {
            NativeDef def = default;
            if (Axes == Axes.Unity && control.Target != 0) baton_describe(Handle, joint, &def).InPlay();
            return Axes.Flip(control, def.Joint.Kind);
        }
    }
}
