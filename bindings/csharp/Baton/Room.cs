using System;
using System.Collections.Generic;
using static Baton.Native;

namespace Baton
{
    /// <summary>
    /// One peer's place in a room: what a <see cref="World"/> and a <see cref="Session"/> share. baton.h describes each
    /// call in full. Use it from one thread at a time. A span is good until the call that gave it is next made.
    /// Times are seconds, on any steady clock of the game's.
    /// </summary>
    public abstract unsafe partial class Room : IDisposable
    {
        internal readonly ulong Handle;

        readonly ListBuffer<RoomEvent> events = new ListBuffer<RoomEvent>((s, _, p, n, count) => baton_events(s, p, n, count));
        readonly ListBuffer<Link> links = new ListBuffer<Link>((s, _, p, n, count) => baton_links(s, p, n, count));
        readonly ListBuffer<Member> members = new ListBuffer<Member>((s, _, p, n, count) => baton_members(s, p, n, count));
        readonly ListBuffer<Avatar> avatars = new ListBuffer<Avatar>(baton_avatars);
        readonly ListBuffer<StateUpdate> updates = new ListBuffer<StateUpdate>((s, _, p, n, count) => baton_state_updates(s, p, n, count));
        readonly ListBuffer<Packet> outgoing = new ListBuffer<Packet>((s, _, p, n, count) => baton_outgoing(s, p, n, count));
        private protected readonly Grids grids = new Grids();
        bool disposed;

        private protected Room(Entrance enter, Config config, PhysicsConfig? physics)
        {
            CheckLibrary();
            config ??= new Config();
            Axes = config.Axes;
            Scratch scratch = Scratch.Fresh();
            NativeConfig native = config.ToNative(scratch, Axes);
            PhysicsConfig engine = Axes.Flip(physics.GetValueOrDefault());
            PhysicsConfig* builtIn = physics.HasValue ? &engine : null;
            ulong handle;
            enter(scratch, &native, builtIn, &handle).Must();
            Handle = handle;
        }

        internal static void CheckLibrary()
        {
            if (sizeof(nint) != 8 || baton_abi_version() != AbiVersion)
                throw new BatonException(Result.Version, $"this binding needs a 64-bit libbaton of ABI version {AbiVersion}");
        }

        public Axes Axes { get; }

        /// <summary>Joining, and then Ok or why we are not in. Until it is Ok, actions return the same and lists are empty.</summary>
        public Result JoinStatus => baton_join_status(Handle).InPlay();

        /// <summary>It is the default until we have joined.</summary>
        public Status Status
        {
            get
            {
                Status status = default;
                baton_status(Handle, &status).InPlay();
                return status;
            }
        }

        /// <summary>It is the default until we have joined.</summary>
        public Stats Stats
        {
            get
            {
                Stats stats = default;
                baton_stats(Handle, &stats).InPlay();
                return stats;
            }
        }

        /// <summary>A copy of the room's, with our own changes. Its Code is empty unless we are in a lobby's room. Reading it allocates.</summary>
        public Listing Listing
        {
            get
            {
                NativeListing native = default;
                baton_listing(Handle, &native).InPlay();
                return Listing.From(native);
            }
        }

        /// <summary>Changes whichever of Listed, Locked and the Properties differ. If the server refuses, a Problem says so, and the change is undone.</summary>
        public Result SetListing(Listing listing)
        {
            NativeListing native = listing.ToNative(Scratch.Fresh());
            return baton_set_listing(Handle, &native).InPlay();
        }

        public PeerId Self => Status.Self;

        /// <summary>Whether we are in step with the room, and so may act.</summary>
        public bool Ready => Status.Ready;

        /// <summary>How far we have got with catching up, from 0 to 1, for a loading screen. It starts again when another player changes scene.</summary>
        public float Progress => Status.Progress;

        /// <summary>Whether the others have all that we did, but for motion. Wait a second or two for it before Dispose.</summary>
        public bool Flushed => Status.Flushed;

        /// <summary>The version that the room speaks, which whoever was there first has set. It may be zero until we first are ready.</summary>
        public int Protocol => Status.Protocol;

        /// <summary>Says goodbye, so that our objects are adopted at once. It waits for that to leave.</summary>
        public void Dispose()
        {
            if (!disposed) baton_close(Handle);
            disposed = true;
        }

        /// <summary>Takes what has happened, in order. Call it every frame.</summary>
        public ReadOnlySpan<RoomEvent> Events()
        {
            Span<RoomEvent> all = events.Read(Handle);
            foreach (ref RoomEvent e in all)
                if (e.Kind == EventKind.Redefined) grids.ForgetShared();
            return all;
        }

        public ReadOnlySpan<Link> Links() => links.Read(Handle);

        /// <summary>The peers who are here, ourselves included, in order of id.</summary>
        public ReadOnlySpan<Member> Members() => members.Read(Handle);

        public Member Member(PeerId peer)
        {
            Member member;
            baton_member(Handle, peer, &member).Must();
            return member;
        }

        /// <summary>Asks for what is near to be sent first, and for little from beyond the radius, unless that is zero.</summary>
        public Result SetViewpoint(Vec3 position, float radius = 0) => baton_set_viewpoint(Handle, Axes.Flip(position), radius).InPlay();

        /// <summary>Gives a fresh room token, to get back in after a long time away. A Problem with Result.Token says when one is needed.</summary>
        public Result SetToken(string token) => baton_set_token(Handle, Scratch.Fresh().CString(token)).InPlay();

        /// <summary>Adds delay and loss to our own links from now on, each way, to try a game on a bad network. The default adds none.</summary>
        public Result SetLag(Lag lag) => baton_set_lag(Handle, &lag).InPlay();

        /// <summary>Says where our head and hands are. Call it every frame.</summary>
        public Result SetAvatar(Avatar avatar)
        {
            avatar = Axes.Flip(avatar);
            return baton_set_avatar(Handle, &avatar).InPlay();
        }

        /// <summary>Is SetAvatar for a jump of any size, or a snap turn. What the avatar's hands hold goes along.</summary>
        public Result TeleportAvatar(Avatar avatar)
        {
            avatar = Axes.Flip(avatar);
            return baton_teleport_avatar(Handle, &avatar).InPlay();
        }

        /// <summary>Seats our avatar on a carrier, or by default on nothing. Go on giving SetAvatar poses in the world.</summary>
        public Result AttachAvatar(ObjectId carrier = default) => baton_attach_avatar(Handle, carrier).InPlay();

        /// <summary>The object that is a hand of our avatar, or its head, to attach things to. It is none until SetAvatar is called after Ready.</summary>
        public ObjectId AvatarPart(Side side = Side.None)
        {
            ObjectId part = default;
            baton_avatar_part(Handle, side, &part).InPlay();
            return part;
        }

        /// <summary>The other players' avatars, as they should be drawn.</summary>
        public ReadOnlySpan<Avatar> Avatars(double displayTime) => Axes.Flip(avatars.Read(Handle, displayTime));

        /// <summary>What arrived in the last tick or update, if Limits.Watch is set: for the game's own rule.</summary>
        public ReadOnlySpan<StateUpdate> StateUpdates() => Axes.Flip(updates.Read(Handle));

        public Result Kick(PeerId peer) => baton_kick(Handle, peer).InPlay();

        /// <summary>Makes us the referee of a new term, if our member may be one.</summary>
        public Result Preside(ulong term) => baton_preside(Handle, term).InPlay();

        /// <summary>On the game's own transport, says who is in the room.</summary>
        public Result SetMembers(ReadOnlySpan<(PeerId Id, string Name, bool Referee)> members)
        {
            Scratch scratch = Scratch.Fresh();
            Member* native = scratch.Take<Member>(members.Length);
            for (int i = 0; i < members.Length; i++)
                native[i] = new MemberDef { Id = members[i].Id, Name = members[i].Name, Referee = members[i].Referee }.ToNative(scratch);
            return baton_set_members(Handle, native, members.Length).InPlay();
        }

        // It is generic so that SetMembers(default) is not ambiguous.
        /// <summary>The same, with every role. It takes an array or a list.</summary>
        public Result SetMembers<T>(T members) where T : IReadOnlyList<MemberDef>
        {
            Scratch scratch = Scratch.Fresh();
            int count = members?.Count ?? 0;
            Member* native = scratch.Take<Member>(count);
            for (int i = 0; i < count; i++) native[i] = members[i].ToNative(scratch);
            return baton_set_members(Handle, native, count).InPlay();
        }

        /// <summary>On the game's own transport, hands over a packet for the next tick.</summary>
        public Result Deliver(PeerId from, ReadOnlySpan<byte> packet) => baton_deliver(Handle, from, Scratch.Fresh().Data(packet)).InPlay();

        /// <summary>On the game's own transport, takes the packets to send.</summary>
        public ReadOnlySpan<Packet> Outgoing() => outgoing.Read(Handle);

        /// <summary>On the game's own transport, says goodbye. Send what is then Outgoing, and Dispose.</summary>
        public void Leave() => baton_leave(Handle).Must();
    }
}
