using System;
using static Baton.Native;

namespace Baton
{
    /// <summary>
    /// A room for a game that has its own physics engine. At each tick: Tick; optionally Sweeps and StopSweeps; Contacts;
    /// apply the Changes; step the engine; Commit. An engine that opts in adds three calls: see <see cref="Supports"/>.
    /// </summary>
    public sealed unsafe class Session : Room
    {
        readonly ListBuffer<Sweep> sweeps = new ListBuffer<Sweep>((s, _, p, n, count) => baton_sweeps(s, p, n, count));
        readonly ListBuffer<Change> changes = new ListBuffer<Change>((s, _, p, n, count) => baton_changes(s, p, n, count));
        readonly ListBuffer<ObjectId> taken;
        readonly ListBuffer<Grip> grips;
        readonly ListBuffer<Impact> impacts;
        // The list that the call in progress was given.
        void* given;
        int givenCount;

        Session(Entrance enter, Config config) : base(enter, config, null)
        {
            taken = new ListBuffer<ObjectId>((s, _, p, n, count) =>
            {
                Result result = baton_contacts(s, given, givenCount, p, n, count);
                givenCount = 0; // a second try only fetches what the first took
                return result;
            });
            grips = new ListBuffer<Grip>((s, _, p, n, count) => baton_grips(s, given, givenCount, p, n, count));
            impacts = new ListBuffer<Impact>((s, _, p, n, count) => baton_impacts(s, given, givenCount, p, n, count));
        }

        /// <summary>Starts to enter a room, and returns at once. Poll <see cref="Room.JoinStatus"/>.</summary>
        public static Session Join(string url, Config config = null) => new Session(Entrances.Join(url), config);

        /// <summary>Is Join for a new room in a lobby, which has the URL of a room. Its Listing has the code.</summary>
        public static Session CreateRoom(string url, Listing listing = default, Config config = null) =>
            new Session(Entrances.CreateRoom(url, listing), config);

        /// <summary>Is Join for a lobby's room by its code, as a player typed it: case, spaces and dashes do not matter.</summary>
        public static Session JoinCode(string url, string code, Config config = null) =>
            new Session(Entrances.JoinCode(url, code), config);

        /// <summary>Is Join for the fullest of a lobby's rooms that fits and has a seat, or else a new one like the query.</summary>
        public static Session QuickMatch(string url, RoomQuery query = default, Config config = null) =>
            new Session(Entrances.QuickMatch(url, query), config);

        /// <summary>Is Join on the game's own transport. The id must be random, and never used before.</summary>
        public static Session New(PeerId self, Config config = null) => new Session(Entrances.New(self), config);

        /// <summary>Takes in what has arrived. Give each tick the time at which it was due.</summary>
        public Result Tick(double now) => baton_tick(Handle, now).InPlay();

        /// <summary>This tick's guesses at late objects. Change To where the scenery stops one, and give all to StopSweeps.</summary>
        public Span<Sweep> Sweeps() => Axes.Flip(sweeps.Read(Handle));

        public Result StopSweeps(ReadOnlySpan<Sweep> stopped)
        {
            Sweep* native = Scratch.Fresh().Copy(stopped);
            Axes.Flip(new Span<Sweep>(native, stopped.Length));
            return baton_stop_sweeps(Handle, native, stopped.Length).InPlay();
        }

        /// <summary>Takes what our moving objects are about to touch, and returns what it took.</summary>
        public ReadOnlySpan<ObjectId> Contacts(ReadOnlySpan<Pair> near)
        {
            Give(near);
            return taken.Read(Handle);
        }

        /// <summary>
        /// Says that a joint has borne more than it can. It is NotOwner unless we own what it joins. So measure the load, and leave the
        /// removal to Changes.
        /// </summary>
        public Result Break(ObjectId id) => baton_break(Handle, id).InPlay();

        /// <summary>Copies a call's list to where its ListBuffer finds it, and returns the copy.</summary>
        Span<T> Give<T>(ReadOnlySpan<T> items) where T : unmanaged
        {
            given = Scratch.Fresh().Copy(items);
            givenCount = items.Length;
            return new Span<T>(given, givenCount);
        }

        /// <summary>
        /// Says what stands on what: A is an awake body of ours, and B what it stands on, or the default for scenery. The first
        /// call, even with no pairs, opts the engine in to all that lets players act on one thing. It must then honour Proxy and
        /// Carried in a change, and tick like this: Tick; Supports; Contacts; Changes; Grips; step the engine; Impacts; Commit.
        /// </summary>
        public Result Supports(ReadOnlySpan<Pair> standing) => baton_supports(Handle, Scratch.Fresh().Copy(standing), standing.Length).InPlay();

        /// <summary>
        /// Takes all of our hands that hold something, and gives the grips that the engine must apply in this step: ours, and
        /// other players' on what it simulates. It returns Invalid, and uses the other hands, if one makes no sense.
        /// </summary>
        public Result Grips(ReadOnlySpan<Grip> ours, out ReadOnlySpan<Grip> acting)
        {
            Axes.Flip(Give(ours));
            Result result = grips.Fill(Handle, 0, out Span<Grip> list);
            acting = Axes.Flip(list);
            return Verdict(result);
        }

        /// <summary>
        /// Takes the contacts that began in this step, and gives those that other peers have solved on our objects, which
        /// Changes has applied. It returns Invalid, and uses the other contacts, if one is not finite.
        /// </summary>
        public Result Impacts(ReadOnlySpan<Impact> solved, out ReadOnlySpan<Impact> felt)
        {
            Axes.Flip(Give(solved));
            Result result = impacts.Fill(Handle, 0, out Span<Impact> list);
            felt = Axes.Flip(list);
            return Verdict(result);
        }

        /// <summary>Takes what the engine must do, in order, to match the room.</summary>
        public ReadOnlySpan<Change> Changes() => Axes.Flip(changes.Read(Handle));

        /// <summary>
        /// Ends the tick, and sends. An object of ours that is left out has fallen asleep. It returns Invalid, and uses
        /// the other states, if a body has fallen out of the world.
        /// </summary>
        public Result Commit(ReadOnlySpan<Motion> awake)
        {
            Motion* native = Scratch.Fresh().Copy(awake);
            Axes.Flip(new Span<Motion>(native, awake.Length));
            return Verdict(baton_commit(Handle, native, awake.Length));
        }

        /// <summary>Returns Invalid unless a state can be sent: it is finite, and near enough to the origin.</summary>
        public Result CheckState(State state)
        {
            state = Axes.Flip(state);
            return Verdict(baton_check_state(Handle, &state));
        }

        /// <summary>Returns what Move would for an object, without moving it, or Invalid if it is not kinematic.</summary>
        public Result CheckMove(ObjectId id) => Verdict(baton_check_move(Handle, id));

        // For these calls Invalid is an answer, and no mistake.
        static Result Verdict(Result result) => result == Result.Invalid ? result : result.InPlay();

        /// <summary>Hangs a capsule from our avatar's head, which the engine gets in Changes. A radius of zero removes it.</summary>
        public Result SetCapsule(float radius, float height) => baton_set_capsule(Handle, radius, height).InPlay();

        /// <summary>Takes an object in hand and locks it. With a side, others draw it locked to that hand of our avatar.</summary>
        public Result Grab(ObjectId id, Side side = Side.None) => baton_grab(Handle, id, side).InPlay();

        public Result Release(ObjectId id, Vec3 velocity, Vec3 spin = default) => baton_release(Handle, id, Axes.Flip(velocity), Axes.FlipSpin(spin)).InPlay();
    }
}
