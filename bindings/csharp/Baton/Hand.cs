using System;
using static Baton.Native;

namespace Baton
{
    /// <summary>Holds one object at a time, with limited force: what it holds stops at walls.</summary>
    public sealed unsafe class Hand : IDisposable
    {
        readonly ulong handle;
        readonly Axes axes;

        internal Hand(ulong handle, Axes axes) { this.handle = handle; this.axes = axes; }

        /// <summary>What is in the hand, or null.</summary>
        public ObjectId? Holding
        {
            get
            {
                ObjectId id;
                baton_hand_holding(handle, &id).Must();
                return id == default ? (ObjectId?)null : id;
            }
        }

        /// <summary>Says where the hand is. Call it every frame, before Update.</summary>
        public void Move(Pose pose)
        {
            pose = axes.Flip(pose);
            baton_hand_move(handle, &pose).Must();
        }

        public Result Grab(ObjectId id) => baton_hand_grab(handle, id).InPlay();

        /// <summary>Lets go, with the hand's own velocity and spin.</summary>
        public Result Release() => baton_hand_release(handle).InPlay();

        public Result Throw(Vec3 velocity, Vec3 spin = default) => baton_hand_throw(handle, axes.Flip(velocity), axes.FlipSpin(spin)).InPlay();

        /// <summary>In newtons and newton metres, from the next grab. Zero is the default.</summary>
        public void SetStrength(float force, float torque) => baton_hand_set_strength(handle, force, torque).Must();

        /// <summary>Lets go, and frees a hand from NewHand. Disposing its world does too.</summary>
        public void Dispose() => baton_hand_close(handle);
    }
}
