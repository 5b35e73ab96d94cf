using System;
using static Baton.Native;

namespace Baton
{
    /// <summary>A room that runs the built-in physics engine. Once JoinStatus is Ok, add the scenery, and then Update.</summary>
    public sealed unsafe partial class World : Room
    {
        readonly ListBuffer<ContactEvent> contacts = new ListBuffer<ContactEvent>((s, _, p, n, count) => baton_contact_events(s, p, n, count));
        (Hand Left, Hand Right) hands;

        World(Entrance enter, Config config, PhysicsConfig physics) : base(enter, config, physics)
        {
            overlaps = new ListBuffer<BodyId>((s, _, p, n, count) =>
            {
                var asked = overlap;
                return baton_overlap(s, &asked.Shape, &asked.At, &asked.Filter, p, n, count);
            });
            touches = new ListBuffer<Contact>((s, _, p, n, count) => baton_engine_contacts(s, touched, p, n, count));
        }

        /// <summary>Starts to enter a room, and returns at once. Poll <see cref="Room.JoinStatus"/>.</summary>
        public static World Join(string url, Config config = null, PhysicsConfig physics = default) => new World(Entrances.Join(url), config, physics);

        /// <summary>Is Join for a new room in a lobby, which has the URL of a room. Its Listing has the code.</summary>
        public static World CreateRoom(string url, Listing listing = default, Config config = null, PhysicsConfig physics = default) =>
            new World(Entrances.CreateRoom(url, listing), config, physics);

        /// <summary>Is Join for a lobby's room by its code, as a player typed it: case, spaces and dashes do not matter.</summary>
        public static World JoinCode(string url, string code, Config config = null, PhysicsConfig physics = default) =>
            new World(Entrances.JoinCode(url, code), config, physics);

        /// <summary>Is Join for the fullest of a lobby's rooms that fits and has a seat, or else a new one like the query.</summary>
        public static World QuickMatch(string url, RoomQuery query = default, Config config = null, PhysicsConfig physics = default) =>
            new World(Entrances.QuickMatch(url, query), config, physics);

        /// <summary>Is Join on the game's own transport. The id must be random, and never used before.</summary>
        public static World New(PeerId self, Config config = null, PhysicsConfig physics = default) => new World(Entrances.New(self), config, physics);

        /// <summary>Runs the ticks that are due. Call it every frame, at any frame rate.</summary>
        public Result Update(double now) => baton_update(Handle, now).InPlay();

        public Hand NewHand()
        {
            ulong hand;
            baton_new_hand(Handle, &hand).Must();
            return new Hand(hand, Axes);
        }

        /// <summary>Our avatar's hands, which SetAvatar moves.</summary>
        public (Hand Left, Hand Right) Hands
        {
            get
            {
                if (hands.Left != null) return hands;
                ulong left, right;
                baton_hands(Handle, &left, &right).Must();
                return hands = (new Hand(left, Axes), new Hand(right, Axes));
            }
        }

        /// <summary>Hangs a capsule from our avatar's head, which pushes objects. A radius of zero removes it.</summary>
        public Result SetCapsule(float radius, float height) => baton_set_capsule(Handle, radius, height).InPlay();

        /// <summary>
        /// Has a kinematic object walk in every tick from now on: it slides along walls, climbs steps, falls, pushes what is light and rides on
        /// what it stands on. A jump is tried in one tick only. That lasts until another call moves the object, or another player takes it.
        /// </summary>
        public Result MoveCharacter(ObjectId id, Stride stride)
        {
            stride = Axes.Flip(stride);
            return baton_move_character(Handle, id, &stride).InPlay();
        }

        /// <summary>What a character that we move stood on at the last tick.</summary>
        public Footing Footing(ObjectId id)
        {
            Footing footing = default;
            baton_footing(Handle, id, &footing).InPlay();
            return Axes.Flip(footing);
        }

        public BodyId Body(ObjectId id)
        {
            BodyId body;
            baton_body(Handle, id, &body).Must();
            return body;
        }

        public JointId Joint(ObjectId id)
        {
            JointId joint;
            baton_joint(Handle, id, &joint).Must();
            return joint;
        }

        /// <summary>The shared object that a body belongs to, or null.</summary>
        public ObjectId? Object(BodyId body)
        {
            ObjectId id;
            baton_object(Handle, body, &id).Must();
            return id == default ? (ObjectId?)null : id;
        }

        /// <summary>Adds a body that is not shared: scenery, which every peer must add alike.</summary>
        public BodyId AddBody(in Shape shape, BodyDef def)
        {
            NativeBodyDef native = shape.ToBody(def, Scratch.Fresh(), Axes);
            BodyId body;
            baton_add_body(Handle, &native, &body).Must();
            grids.Set(body, Grid.Of(native.Shape, Axes));
            return body;
        }

        /// <summary>Adds debris that only this peer has. Shared objects push it, and never feel it.</summary>
        public BodyId AddProp(in Shape shape, BodyDef def)
        {
            NativeBodyDef native = shape.ToBody(def, Scratch.Fresh(), Axes);
            BodyId body;
            baton_add_prop(Handle, &native, &body).Must();
            return body;
        }

        /// <summary>Fills in the state of each body.</summary>
        public Result States(ReadOnlySpan<BodyId> bodies, Span<State> states)
        {
            states = states.Slice(0, bodies.Length);
            Result result;
            fixed (BodyId* from = bodies)
            fixed (State* to = states) result = baton_states(Handle, from, bodies.Length, to).InPlay();
            Axes.Flip(states);
            return result;
        }

        /// <summary>Gives a body's definition, with its present state and its defaults filled in. It allocates.</summary>
        public Result Describe(BodyId body, out Shape shape, out BodyDef def)
        {
            NativeBodyDef native = default;
            Result result = baton_engine_describe(Handle, body, &native).InPlay();
            (shape, def) = (Shape.From(native.Shape, Axes), Axes.Flip(BodyDef.From(native)));
            return result;
        }

        /// <summary>This and the calls that follow, to ApplyImpulse, are for bodies that are not shared.</summary>
        public Result RemoveBody(BodyId body)
        {
            grids.Set(body, default);
            return baton_remove_body(Handle, body).InPlay();
        }

        /// <summary>Changes a body's shape, mass, materials or layers. It keeps its id, kind, state and joints.</summary>
        public Result Redefine(BodyId body, in Shape shape, BodyDef def)
        {
            NativeBodyDef native = shape.ToBody(def, Scratch.Fresh(), Axes);
            Result result = baton_engine_redefine(Handle, body, &native).InPlay();
            if (result == Result.Ok) grids.Set(body, Grid.Of(native.Shape, Axes));
            return result;
        }

        public Result SetState(BodyId body, State state)
        {
            state = Axes.Flip(state);
            return baton_set_state(Handle, body, &state).InPlay();
        }

        public Result MoveKinematic(BodyId body, State state)
        {
            state = Axes.Flip(state);
            return baton_move_kinematic(Handle, body, &state).InPlay();
        }

        /// <summary>Pushes at a point of the world, or by default through the centre of mass.</summary>
        public Result ApplyImpulse(BodyId body, Vec3 impulse, Vec3? point = null)
        {
            Vec3 at = Axes.Flip(point.GetValueOrDefault());
            return baton_apply_impulse(Handle, body, Axes.Flip(impulse), point.HasValue ? &at : null).InPlay();
        }

        /// <summary>What began and ceased to touch in the last Update.</summary>
        public ReadOnlySpan<ContactEvent> ContactEvents() => Axes.Flip(contacts.Read(Handle));
    }
}
