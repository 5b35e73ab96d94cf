using System;
using System.Linq;
using System.Threading;
using Baton;
using static Program;

static class RoomTests
{
    public static void LagLengthensTheRoundTrip()
    {
        using var rig = new Rig();
        Throws(Result.Invalid, () => rig.Own.SetLag(new Lag { Loss = 5 }));
        rig.Own.SetLag(new Lag { Delay = 0.1, Jitter = 0.01, Loss = 0.05f }).Must();
        rig.Play(900);
        Check(Math.Abs(rig.Own.Links()[0].RoundTrip - 0.22) < 0.03, rig.Own.Links()[0].RoundTrip);
    }

    public static void AFrameAllocatesNothing()
    {
        using var rig = new Rig(new Limits { Watch = true });
        World world = rig.Unity;
        ObjectId[] cubes = Enumerable.Range(0, 100).Select(i => Rig.Spawn(rig.Godot, Rig.Cube, Pose.At(2 * i, 0, 0))).ToArray();
        var (data, pairs, seen) = (new byte[100], new[] { new Pair { A = cubes[1], B = cubes[2] } }, 0L);
        Grip[] hands = { new Grip { Object = Rig.Spawn(rig.Own, Rig.Cube, Pose.At(0, -9, 0)) } };
        rig.Own.Grab(hands[0].Object).Must();
        rig.Play(90);
        void Frame(int i)
        {
            world.SetAvatar(new Avatar { Head = Pose.At(i / 100f, 2, 0) });
            world.Hands.Left.Grab(cubes[0]);
            Check(rig.Godot.Hands.Left.Release() == Result.NotHeld);
            rig.Godot.Push(cubes[3], new Vec3(0, 0.01f, 0));
            rig.Godot.Send("shot", data);
            rig.Godot.Set(rig.Godot.Self, "score", i);
            world.Set(default, "motto", "onward");
            world.Despawn(Rig.Spawn(world, Rig.Cube, Pose.At(0, 9, 0)));
            rig.Play(1);
            seen += world.Draw(rig.Now).Length + world.Links().Length + world.Facts().Length + world.StateUpdates().Length;
            seen += world.ContactEvents().Length + world.Overlap(Shape.Sphere(1), default).Length + world.Properties(default).Length;
            seen += rig.Godot.Avatars(rig.Now).Length + rig.Own.Changes().Length + rig.Own.Contacts(pairs).Length;
            rig.Own.Supports(pairs).Must();
            Check(rig.Own.Grips(hands, out ReadOnlySpan<Grip> acting) == Result.Ok && acting.Length == 1);
            rig.Own.Impacts(default, out _).Must();
            seen += world.Get(rig.Godot.Self, "score").Integer + (world.View(cubes[0], rig.Now).Value.Held ? 1 : 0);
            foreach (ref readonly Message m in world.Messages()) Check(m.Topic.Is("shot"));
            foreach (ref readonly RoomEvent e in world.Events()) seen += Value.Decode(e.Value).Integer;
        }
        for (int i = 0; i < 100; i++) Frame(i);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 100; i < 400; i++) Frame(i);
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        Check(bytes == 0 && seen > 400 * 100, bytes);
    }

    public static void PropertiesMessagesAndFactsArrive()
    {
        using var rig = new Rig();
        ObjectId cube = Rig.Spawn(rig.Unity, Rig.Cube);
        rig.Unity.Set(cube, "größe", "groß").Must();
        rig.Unity.Set(cube, "lit", true).Must();
        rig.Unity.Set(cube, "health", 0.5).Must();
        rig.Unity.Announce("goal/1", new byte[] { 7 }).Must();
        rig.Play(30);
        Check(rig.Own.Get(cube, "größe").Bytes.ToString() == "groß" && rig.Own.Get(cube, "lit").Bool && rig.Own.Get(cube, "health").Number == 0.5);
        Check(rig.Own.Set(cube, "lit", false) == Result.NotOwner && rig.Own.Facts()[0].Value.Span[0] == 7);
        Check(rig.Own.Links()[0].Name.Is("Zoë"));
        Check(rig.Own.Fact("goal/1").Value.Value.Span[0] == 7 && rig.Own.Fact("goal/2") == null);
        Check(rig.Unity.Flushed && rig.Unity.Progress == 1 && rig.Own.Members().Length == 3);
        rig.Unity.SetInStep("voice");
        rig.Own.Send("voice", new byte[1], default, unreliable: true, priority: -1).Must();
        rig.Own.Send("voice", new byte[2], default, unreliable: true, priority: 1, lifetime: 0.5).Must();
        rig.Play(30);
        Check(rig.Unity.Messages()[0].Data.Span.Length == 2 && rig.Godot.Messages().Length == 2);
        rig.Own.SetCooldown("hit", 1);
        rig.Own.Send("hit", new byte[5000], cube).Must();
        Check(rig.Own.Send("hit") == Result.Cooldown);
        rig.Play(90);
        Check(rig.Unity.Messages()[0].Data.Span.Length == 5000 && rig.Godot.Messages().IsEmpty);
    }

    public static void AMemberOutOfReachIsReported()
    {
        using World world = World.New((PeerId)1);
        world.SetMembers(new[] { ((PeerId)1, "Ann", false), ((PeerId)2, "Bob", false) }).Must();
        for (int i = 0; i < 6 * 90; i++) world.Update(i / 90.0);
        Check(world.Events().ToArray().Count(e => e.Kind == EventKind.LinkFailed && e.Peer == (PeerId)2 && e.Key.Is("Bob")) == 1);
        Throws(Result.Invalid, () => world.SetToken("fresh"));
    }

    public static void ARoomSpeaksWhatAllItsFoundersCan()
    {
        using Rig newer = new Rig(), older = new Rig(protocol: 1);
        static int Told(Room room) => room.Events().ToArray().Count(e => e.Kind == EventKind.OlderRoom);
        Check(newer.Own.Protocol == 2 && Told(newer.Own) == 0);
        Check(older.Own.Protocol == 1 && Told(older.Own) == 1 && Told(older.Unity) == 0);
        Throws(Result.Invalid, () => Session.New((PeerId)1, new Config { Protocol = 3 }));
    }

    public static void ASessionHasACapsuleAndChecksStatesAndMoves()
    {
        using var rig = new Rig();
        Session own = rig.Own;
        own.SetCapsule(0.25f, 1).Must();
        own.SetAvatar(new Avatar { Head = Pose.At(3, 1.5f, 4) }).Must();
        Check(own.Changes().ToArray().Any(c => c.Ours && c.State.Pose.Position.X == 3 && c.State.Pose.Position.Y == 1));

        Check(own.CheckState(new State { Pose = Pose.At(1, 2, 3) }) == Result.Ok);
        Check(own.CheckState(new State { Pose = Pose.At(1e20f, 0, 0) }) == Result.Invalid);
        ObjectId lift = Rig.Spawn(rig.Godot, new Def { Shape = Shape.Box(1, 1, 1), Body = { Kind = BodyKind.Kinematic } });
        ObjectId cube = Rig.Spawn(rig.Godot, Rig.Cube, Pose.At(9, 0, 0));
        Check(own.CheckMove(lift) == Result.NotFound);
        rig.Play(30);
        Check(own.CheckMove(lift) == Result.Ok && own.CheckMove(cube) == Result.Invalid);
        Check(own.Inspect(lift).Value.Owner == rig.Godot.Self);
    }

    public static void ASaveBecomesAScene()
    {
        using var rig = new Rig();
        ObjectId cube = Rig.Spawn(rig.Unity, Rig.Cube, Pose.At(1, 2, 3));
        rig.Play(90);
        rig.Own.Save(out Save saved).Must();
        using Save made = saved;
        byte[] bytes = made.ToArray();
        Throws(Result.Invalid, () => Save.Read(bytes.AsSpan(0, bytes.Length - 1)));
        rig.Unity.Despawn(cube).Must();
        rig.Play(30);
        using Save save = Save.Read(bytes);
        rig.Godot.ChangeScene("attic", save).Must();
        rig.Play(60);
        Check(rig.Unity.Scene.Is("attic"));
        Near(rig.Unity.Inspect(cube).Value.State.Pose.Position, 1, 2, 3);
    }

    // Both runtimes use signals. Without cmd/libbaton/dotnet_linux.c, each of these two ends the process.
    public static void TheCollectorStopsBusyThreads()
    {
        using var rig = new Rig();
        var player = new Thread(() => rig.Play(3000));
        var counter = new Thread(() =>
        {
            for (long sum = 0; player.IsAlive;)
                for (int i = 0; i < 100000; i++) sum += i.GetHashCode();
        });
        player.Start();
        counter.Start();
        do GC.Collect();
        while (!counter.Join(1));
        Check(rig.Unity.Stats.Ticks > 3000);
    }

    public static void FaultsAreStillExceptions()
    {
        using var rig = new Rig();
        (string nothing, int caught) = (rig.Unity.Ready ? null : "", 0);
        for (int i = 0; i < 3; i++)
        {
            try { Check(nothing.Length < 0); }
            catch (NullReferenceException) { caught++; }
            try { Check(1 / rig.Unity.Facts().Length < 0); }
            catch (DivideByZeroException) { caught++; }
        }
        Check(caught == 6);
    }

    public static void MistakesAreThrown()
    {
        var rig = new Rig();
        Hand hand = rig.Unity.NewHand();
        Throws(Result.Invalid, () => rig.Unity.Update(double.NaN));
        Throws(Result.Invalid, () => rig.Unity.Get(default, "a\0b"));
        Throws(Result.Null, () => World.Join(null));
        var loop = new Part[1];
        loop[0].Shape = Shape.Compound(loop);
        Throws(Result.Invalid, () => rig.Unity.AddProp(loop[0].Shape, default));
        rig.Dispose();
        rig.Dispose();
        Throws(Result.Stale, () => rig.Unity.Draw(0));
        Throws(Result.Stale, () => hand.Release());
    }
}
