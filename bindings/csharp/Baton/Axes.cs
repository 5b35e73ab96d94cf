using System;

namespace Baton
{
    /// <summary>The axes in which a game gives and gets everything. Both have y up and x to the right.</summary>
    public enum Axes
    {
        /// <summary>Baton's own, Godot's and OpenXR's: forward is -z.</summary>
        RightHanded,
        /// <summary>Left-handed: forward is +z.</summary>
        Unity,
    }

    /// <summary>The one place where axes are converted. A mirror is its own inverse, so each serves both ways.</summary>
    static class Mirror
    {
        internal static Vec3 Flip(this Axes a, Vec3 v) => a == Axes.Unity ? new Vec3(v.X, v.Y, -v.Z) : v;

        /// <summary>A turn reverses in a mirror, so its axis is mirrored and then negated.</summary>
        internal static Vec3 FlipSpin(this Axes a, Vec3 v) => a == Axes.Unity ? new Vec3(-v.X, -v.Y, v.Z) : v;

        internal static Pose Flip(this Axes a, Pose p)
        {
            Vec3 axis = a.FlipSpin(new Vec3(p.Rotation.X, p.Rotation.Y, p.Rotation.Z));
            return new Pose(a.Flip(p.Position), new Quat(axis.X, axis.Y, axis.Z, p.Rotation.W));
        }

        internal static State Flip(this Axes a, State s) =>
            new State { Pose = a.Flip(s.Pose), Velocity = a.Flip(s.Velocity), Spin = a.FlipSpin(s.Spin) };

        internal static Limits Flip(this Axes a, Limits l)
        {
            if (a == Axes.Unity) (l.Min.Z, l.Max.Z) = (-l.Max.Z, -l.Min.Z);
            return l;
        }

        internal static JointDef Flip(this Axes a, JointDef j)
        {
            (j.FrameA, j.FrameB) = (a.Flip(j.FrameA), a.Flip(j.FrameB));
            // Reversing a hinge's axis as well keeps the sign of its angle, its limits and its motor.
            if (a == Axes.Unity && j.Kind == JointKind.Hinge)
                (j.FrameA.Rotation, j.FrameB.Rotation) = (HalfTurnAboutY(j.FrameA.Rotation), HalfTurnAboutY(j.FrameB.Rotation));
            return j;
        }

        static Quat HalfTurnAboutY(Quat q) =>
            q.X == 0 && q.Y == 0 && q.Z == 0 ? new Quat(0, 1, 0, 0) : new Quat(-q.Z, q.W, q.X, -q.Y);

        internal static Avatar Flip(this Axes a, Avatar v)
        {
            (v.Head, v.Left, v.Right) = (a.Flip(v.Head), a.Flip(v.Left), a.Flip(v.Right));
            return v;
        }

        internal static Hit Flip(this Axes a, Hit h)
        {
            (h.Point, h.Normal) = (a.Flip(h.Point), a.Flip(h.Normal));
            return h;
        }

        internal static Span<Vec3> Flip(this Axes a, Span<Vec3> all)
        {
            foreach (ref Vec3 v in all) v = a.Flip(v);
            return all;
        }

        internal static Span<State> Flip(this Axes a, Span<State> all)
        {
            foreach (ref State s in all) s = a.Flip(s);
            return all;
        }

        internal static Span<View> Flip(this Axes a, Span<View> all)
        {
            foreach (ref View v in all) v.State = a.Flip(v.State);
            return all;
        }

        internal static Span<Avatar> Flip(this Axes a, Span<Avatar> all)
        {
            foreach (ref Avatar v in all) v = a.Flip(v);
            return all;
        }

        internal static Span<Change> Flip(this Axes a, Span<Change> all)
        {
            foreach (ref Change c in all) c.State = a.Flip(c.State);
            return all;
        }

        internal static Span<Motion> Flip(this Axes a, Span<Motion> all)
        {
            foreach (ref Motion m in all) m.State = a.Flip(m.State);
            return all;
        }

        internal static Span<Sweep> Flip(this Axes a, Span<Sweep> all)
        {
            foreach (ref Sweep s in all) (s.From, s.To) = (a.Flip(s.From), a.Flip(s.To));
            return all;
        }

        internal static Span<StateUpdate> Flip(this Axes a, Span<StateUpdate> all)
        {
            foreach (ref StateUpdate u in all) (u.Previous, u.State) = (a.Flip(u.Previous), a.Flip(u.State));
            return all;
        }

        internal static Span<ContactEvent> Flip(this Axes a, Span<ContactEvent> all)
        {
            foreach (ref ContactEvent e in all) (e.Point, e.Normal) = (a.Flip(e.Point), a.Flip(e.Normal));
            return all;
        }
    }
}
