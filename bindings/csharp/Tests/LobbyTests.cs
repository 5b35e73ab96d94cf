using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Baton;
using static Program;

static class LobbyTests
{
    static string Url => Environment.GetEnvironmentVariable("BATON_TEST_LOBBY") ?? throw new Exception("set BATON_TEST_LOBBY to the URL of a room");

    static Result Await(Func<Result> poll)
    {
        Check(SpinWait.SpinUntil(() => poll() != Result.Joining, 60_000));
        return poll();
    }

    public static void PlayersFindEachOther()
    {
        var pier = new Dictionary<string, string> { ["map"] = "pièr" };
        using World host = World.CreateRoom(Url, new Listing { Size = 2, Listed = true, Properties = pier });
        Await(() => host.JoinStatus).Must();
        string code = host.Listing.Code;
        using Session other = Session.CreateRoom(Url, new Listing { Listed = true });
        Await(() => other.JoinStatus).Must();

        RoomPage page = default;
        using (RoomSearch search = Room.ListRooms(Url, new RoomQuery { Limit = 1 })) Await(() => search.Page(out page)).Must();
        Check(page.Total == 2 && page.Rooms.Length == 1 && page.Next != "");
        Listing first = page.Rooms[0];
        using (RoomSearch search = Room.ListRooms(Url, new RoomQuery { After = page.Next })) Await(() => search.Page(out page)).Must();
        Listing listed = new[] { first, page.Rooms.Single() }.Single(l => l.Code == code);
        Check(page.Next == "" && listed.Players == 1 && listed.Size == 2 && listed.Properties["map"] == "pièr");

        using Session match = Session.QuickMatch(Url, new RoomQuery { Properties = pier });
        Await(() => match.JoinStatus).Must();
        using World watcher = World.JoinCode(Url, code.ToLower(), new Config { Network = { Watcher = true } });
        Await(() => watcher.JoinStatus).Must();
        Check(match.Listing.Code == code && watcher.Listing.Players == 2 && watcher.Listing.Watchers == 1);
        Check(watcher.Spawn(Rig.Cube, out _) == Result.NotAllowed);

        Listing listing = host.Listing;
        listing.Locked = true;
        host.SetListing(listing).Must();
        Check(SpinWait.SpinUntil(() => match.Listing.Locked, 60_000));
        using Session late = Session.JoinCode(Url, code), lost = Session.JoinCode(Url, "hello");
        Check(Await(() => late.JoinStatus) == Result.Locked && Await(() => lost.JoinStatus) == Result.NoRoom);
        Check(lost.Listing.Code == "");
        Throws(Result.Invalid, () => host.SetListing(new Listing { Size = 3 }));
    }

    public static void RolesHoldOnTheGamesOwnTransport()
    {
        using var rig = new Rig();
        var members = new[]
        {
            new MemberDef { Id = (PeerId)1, Name = "Zoë" },
            new MemberDef { Id = (PeerId)2, Name = "Bob", NoKick = true },
            new MemberDef { Id = (PeerId)3, Name = "Cy", Watcher = true },
        };
        rig.Own.SetMembers(default).Must(); // It must stay clear which overload this is.
        foreach (Room room in new Room[] { rig.Unity, rig.Godot, rig.Own }) room.SetMembers(members).Must();
        rig.Play(2);
        Check(rig.Unity.Member((PeerId)3).Watcher && rig.Godot.Kick((PeerId)3) == Result.NotAllowed);
        rig.Unity.Kick((PeerId)3).Must();
        rig.Play(30);
        Check(rig.Own.Events().ToArray().Single(e => e.Kind == EventKind.Kicked).By == (PeerId)1);
    }
}
