using System;
using static Baton.Native;

namespace Baton
{
    public abstract unsafe partial class Room
    {
        readonly ListBuffer<View> views = new ListBuffer<View>(baton_draw);

        /// <summary>Enters a scene object, which every peer makes with the same call. It needs JoinStatus Ok, but not Ready.</summary>
        public ObjectId Declare(string name, in Def def)
        {
            Scratch scratch = Scratch.Fresh();
            NativeDef native = def.ToNative(scratch, Axes);
            ObjectId id;
            baton_declare(Handle, scratch.CString(name), &native, &id).Must();
            return id;
        }

        /// <summary>Makes an object, which we own at first.</summary>
        public Result Spawn(in Def def, out ObjectId id)
        {
            NativeDef native = def.ToNative(Scratch.Fresh(), Axes);
            id = default;
            fixed (ObjectId* to = &id) return baton_spawn(Handle, &native, to).InPlay();
        }

        public Result Despawn(ObjectId id) => baton_despawn(Handle, id).InPlay();

        /// <summary>Gives an object's definition, without how it started. It allocates.</summary>
        public Result Describe(ObjectId id, out Def def)
        {
            NativeDef native;
            Result result = baton_describe(Handle, id, &native).InPlay();
            def = result == Result.Ok ? Def.From(native, Axes) : default;
            return result;
        }

        /// <summary>Takes an object, unless another player holds it, and adds to its velocity and spin.</summary>
        public Result Push(ObjectId id, Vec3 velocity, Vec3 spin = default) => baton_push(Handle, id, Axes.Flip(velocity), Axes.FlipSpin(spin)).InPlay();

        public Result Teleport(ObjectId id, Pose pose)
        {
            pose = Axes.Flip(pose);
            return baton_teleport(Handle, id, &pose).InPlay();
        }

        public bool Holds(ObjectId id)
        {
            bool holds = false;
            baton_holds(Handle, id, &holds).InPlay();
            return holds;
        }

        /// <summary>Takes a kinematic object to a pose. Call it as often as the pose changes.</summary>
        public Result Move(ObjectId id, Pose pose)
        {
            pose = Axes.Flip(pose);
            return baton_move(Handle, id, &pose).InPlay();
        }

        /// <summary>Sends a kinematic object straight to a destination, facing forward, in one message.</summary>
        public Result WalkTo(ObjectId id, Vec3 destination, float speed) => baton_walk_to(Handle, id, Axes.Flip(destination), speed).InPlay();

        /// <summary>Is WalkTo with a heading and no end. Zero stops it.</summary>
        public Result Walk(ObjectId id, Vec3 velocity) => baton_walk(Handle, id, Axes.Flip(velocity)).InPlay();

        /// <summary>Every object, as it should be drawn.</summary>
        public ReadOnlySpan<View> Draw(double displayTime) => Axes.Flip(views.Read(Handle, displayTime));

        /// <summary>Is Draw for one object, or null if there is none.</summary>
        public View? View(ObjectId id, double displayTime)
        {
            View view;
            return Found(baton_view(Handle, id, displayTime, &view), &view);
        }

        /// <summary>The newest that is known of an object, with no smoothing: for game rules.</summary>
        public View? Inspect(ObjectId id)
        {
            View view;
            return Found(baton_inspect(Handle, id, &view), &view);
        }

        View? Found(Result result, View* view) => result.InPlay() == Result.Ok ? Axes.Flip(new Span<View>(view, 1))[0] : (View?)null;
    }
}
