using static Baton.Native;

namespace Baton
{
    /// <summary>One of the ways into a room.</summary>
    unsafe delegate Result Entrance(Scratch scratch, NativeConfig* config, PhysicsConfig* physics, ulong* room);

    static unsafe class Entrances
    {
        internal static Entrance New(PeerId self) => (_, config, physics, room) => baton_new(self, config, physics, room);

        internal static Entrance Join(string url) => (s, config, physics, room) => baton_join(s.CString(url), config, physics, room);

        internal static Entrance CreateRoom(string url, Listing listing) =>
            (s, config, physics, room) => baton_create_room(s.CString(url), s.One(listing.ToNative(s)), config, physics, room);

        internal static Entrance JoinCode(string url, string code) =>
            (s, config, physics, room) => baton_join_code(s.CString(url), s.CString(code), config, physics, room);

        internal static Entrance QuickMatch(string url, RoomQuery query) =>
            (s, config, physics, room) => baton_quick_match(s.CString(url), s.One(query.ToNative(s)), config, physics, room);
    }
}
