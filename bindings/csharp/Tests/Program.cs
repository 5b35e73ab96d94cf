// The arguments are cmd/libbaton, and optionally one test's name. BATON_TEST_LOBBY is the URL of a room on a server.
// There is no test framework, so that building needs no package feed.
using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using Baton;

static class Program
{
    internal static string Library;

    static void Main(string[] args)
    {
        Library = args[0];
        foreach (Type suite in new[] { typeof(LayoutTests), typeof(AxesTests), typeof(RoomTests), typeof(TogetherTests), typeof(BodyTests), typeof(JointTests), typeof(LobbyTests), typeof(VoiceTests) })
        {
            foreach (MethodInfo test in suite.GetMethods(BindingFlags.Public | BindingFlags.Static))
            {
                if (args.Length > 1 && args[1] != test.Name) continue;
                Console.WriteLine(test.Name);
                test.Invoke(null, null);
            }
        }
    }

    internal static void Check(bool holds, object what = null, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"line {line}: {what}");
    }

    internal static void Near(Vec3 v, float x, float y, float z, [CallerLineNumber] int line = 0) =>
        Check(Math.Abs(v.X - x) + Math.Abs(v.Y - y) + Math.Abs(v.Z - z) < 0.05, v, line);

    internal static void Throws(Result result, Action call, [CallerLineNumber] int line = 0)
    {
        try { call(); }
        catch (BatonException e) when (e.Result == result && e.Message != "") { return; }
        Check(false, "nothing was thrown", line);
    }
}

/// <summary>A world in Unity's axes, and two rooms in Baton's, on a perfect network and a clock of their own.</summary>
sealed class Rig : IDisposable
{
    internal static readonly Def Cube = new Def { Prefab = "cube", Shape = Shape.Box(1, 1, 1), Body = { Weightless = true } };

    internal readonly World Unity, Godot;
    internal readonly Session Own;
    internal double Now;
    /// <summary>Stands for Own's engine: it runs in each tick, before the commit.</summary>
    internal Action Step;
    readonly Room[] rooms;

    internal Rig(Limits limits = default, Axes own = Axes.RightHanded, int protocol = 0)
    {
        Unity = World.New((PeerId)1, new Config { Axes = Axes.Unity, Limits = limits, Protocol = protocol });
        Godot = World.New((PeerId)2);
        Own = Session.New((PeerId)3, new Config { Axes = own });
        rooms = new Room[] { Unity, Godot, Own };
        foreach (Room room in rooms) room.SetMembers(new[] { ((PeerId)1, "Zoë", false), ((PeerId)2, "Bob", false), ((PeerId)3, "Cy", false) }).Must();
        Play(180);
    }

    internal void Play(int ticks, ReadOnlySpan<Motion> awake = default)
    {
        while (ticks-- > 0)
        {
            Now += 1.0 / 90;
            Unity.Update(Now);
            Godot.Update(Now);
            Own.Tick(Now);
            Own.StopSweeps(Own.Sweeps());
            Step?.Invoke();
            Own.Commit(awake).Must();
            foreach (Room from in rooms)
                foreach (Packet packet in from.Outgoing()) rooms[(int)packet.Peer - 1].Deliver(from.Self, packet.Data.Span).Must();
        }
    }

    internal static ObjectId Spawn(Room room, Def def, Pose at = default)
    {
        def.Body.State.Pose = at;
        room.Spawn(def, out ObjectId id).Must();
        return id;
    }

    public void Dispose()
    {
        foreach (Room room in rooms) room.Dispose();
    }
}
