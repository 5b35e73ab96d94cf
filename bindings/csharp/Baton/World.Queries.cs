using System;
using static Baton.Native;

namespace Baton
{
    // What is where in the engine.
    public sealed unsafe partial class World
    {
        readonly ListBuffer<BodyId> overlaps;
        readonly ListBuffer<Contact> touches;
        // What the call in progress was asked.
        (NativeShape Shape, Pose At, QueryFilter Filter) overlap;
        BodyId touched;

        public Hit CastRay(Vec3 from, Vec3 translation, QueryFilter filter = default)
        {
            Hit hit;
            baton_cast_ray(Handle, Axes.Flip(from), Axes.Flip(translation), &filter, &hit).Must();
            return Flip(hit);
        }

        public Hit CastShape(in Shape shape, Pose from, Vec3 translation, QueryFilter filter = default)
        {
            NativeShape native = shape.ToNative(Scratch.Fresh(), Axes);
            from = Axes.Flip(from);
            Hit hit;
            baton_cast_shape(Handle, &native, &from, Axes.Flip(translation), &filter, &hit).Must();
            return Flip(hit);
        }

        /// <summary>Is CastShape for a shape that also turns about its origin: round an axis of the world, whose length is the angle.</summary>
        public Hit CastTurning(in Shape shape, Pose from, Vec3 translation, Vec3 turn, QueryFilter filter = default)
        {
            NativeShape native = shape.ToNative(Scratch.Fresh(), Axes);
            from = Axes.Flip(from);
            Hit hit;
            baton_cast_turning(Handle, &native, &from, Axes.Flip(translation), Axes.FlipSpin(turn), &filter, &hit).Must();
            return Flip(hit);
        }

        Hit Flip(Hit hit)
        {
            hit.Part = grids.Flip(Handle, Axes, hit.Body, hit.Part);
            return Axes.Flip(hit);
        }

        public ReadOnlySpan<BodyId> Overlap(in Shape shape, Pose at, QueryFilter filter = default)
        {
            overlap = (shape.ToNative(Scratch.Fresh(), Axes), Axes.Flip(at), filter);
            return overlaps.Read(Handle);
        }

        /// <summary>Where a body is within 5 mm of others that it collides with.</summary>
        public ReadOnlySpan<Contact> Contacts(BodyId body)
        {
            touched = body;
            Span<Contact> all = touches.Read(Handle);
            foreach (ref Contact c in all) c.Part = grids.Flip(Handle, Axes, c.Other, c.Part);
            return Axes.Flip(all);
        }
    }
}
