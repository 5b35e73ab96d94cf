// A player in Unity's axes. A message with the topic "catch" names a cube: this picks it up, throws it, and once it has
// stopped sends the message back.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Threading;
using Baton;

static class Program
{
    static readonly Dictionary<ObjectId, Pose> drawn = new Dictionary<ObjectId, Pose>();
    static volatile bool stopping;
    static PeerId partner; // None, unless it is our turn
    static ObjectId cube;
    static double grabbedAt;
    static bool thrown;

    static int Main(string[] args)
    {
        if (args.Length != 1)
        {
            Console.Error.WriteLine("usage: Example ws://HOST/rooms/NAME");
            return 2;
        }
        Console.CancelKeyPress += (_, e) => e.Cancel = stopping = true;
        using World world = World.Join(args[0], new Config { Axes = Axes.Unity, Network = { Name = "csharp" } });
        while (world.JoinStatus == Result.Joining) Thread.Sleep(10); // a game would go on drawing its menu
        if (world.JoinStatus != Result.Ok)
        {
            Console.Error.WriteLine(Errors.Last);
            return 1;
        }
        world.AddBody(Shape.Box(100, 1, 100), new BodyDef { Kind = BodyKind.Static, State = Pose.At(0, -0.5f, 0) });
        Hand hand = world.NewHand();
        for (var clock = Stopwatch.StartNew(); !stopping; Thread.Sleep(14)) Frame(world, hand, clock.Elapsed.TotalSeconds);
        return 0;
    }

    static void Frame(World world, Hand hand, double now)
    {
        if (partner != PeerId.None && world.Inspect(cube) is View newest) Play(world, hand, newest, now);
        world.Update(now);
        foreach (ref readonly RoomEvent e in world.Events())
        {
            if (e.Kind == EventKind.Ready) Console.WriteLine("csharp: ready");
            if (e.Kind == EventKind.Despawned) drawn.Remove(e.Object);
        }
        foreach (ref readonly Message m in world.Messages())
        {
            if (m.Topic.Is("catch") && MemoryMarshal.TryRead(m.Data.Span, out ObjectId id)) (partner, cube, thrown) = (m.From, id, false);
        }
        foreach (ref readonly View view in world.Draw(now)) Draw(view);
    }

    static void Play(World world, Hand hand, View newest, double now)
    {
        if (thrown)
        {
            ReadOnlySpan<byte> id = MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref cube, 1));
            if (newest.Resting && world.Send("catch", id, partner) != Result.NotReady) partner = PeerId.None;
        }
        else if (hand.Holding == null)
        {
            hand.Move(newest.State.Pose);
            hand.Grab(cube); // it may be in another hand still
            grabbedAt = now;
        }
        else if (now < grabbedAt + 1)
        {
            Pose pose = newest.State.Pose;
            pose.Position.Y += (1.5f - pose.Position.Y) / 10;
            hand.Move(pose);
        }
        else
        {
            thrown = hand.Throw(new Vec3(0, 2, 3), new Vec3(1, 2, 0)) == Result.Ok; // forward
        }
    }

    // A game would draw every view. This says where things stop.
    static void Draw(in View view)
    {
        if (!view.Resting || drawn.TryGetValue(view.Object, out Pose last) && Same(last, view.State.Pose)) return;
        drawn[view.Object] = view.State.Pose;
        (Vec3 p, Quat q) = (view.State.Pose.Position, view.State.Pose.Rotation);
        Console.WriteLine($"csharp: {view.Object} rests at {p.X:F5} {p.Y:F5} {p.Z:F5}, turned {q.X:F5} {q.Y:F5} {q.Z:F5} {q.W:F5}");
    }

    static bool Same(Pose a, Pose b) =>
        MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref a, 1)).SequenceEqual(MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref b, 1)));
}
