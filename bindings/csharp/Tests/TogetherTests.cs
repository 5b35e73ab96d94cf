using System;
using System.Collections.Generic;
using System.Linq;
using Baton;
using static Program;

/// <summary>The calls by which players act on one thing. Each is made in Unity's axes, and seen in Baton's.</summary>
static class TogetherTests
{
    static readonly Quat QuarterAboutY = new Quat(0, MathF.Sqrt(0.5f), 0, MathF.Sqrt(0.5f));

    static Def Crate(Policy policy = default) => new Def { Policy = policy, Shape = Shape.Box(1, 1, 1), Body = { Mass = 2, Weightless = true } };

    static State StateOf(Rig rig, Room room, ObjectId id) => room.View(id, rig.Now).Value.State;

    static Change LastChange(Rig rig, ObjectId id) => rig.Own.Changes().ToArray().Last(c => c.Object == id);

    /// <summary>The y of a turn's axis, times the sine of half its angle.</summary>
    static float TurnAboutY(Pose pose) => pose.Rotation.Y * Math.Sign(pose.Rotation.W);

    public static void ImpulsesAndForcesActAtTheirPoints()
    {
        using var rig = new Rig();
        ObjectId struck = Rig.Spawn(rig.Unity, Crate(), Pose.At(0, 0, 3)), towed = Rig.Spawn(rig.Unity, Crate(), Pose.At(9, 0, 3));
        rig.Unity.ApplyImpulse(struck, new Vec3(1, 0, 1), new Vec3(0, 0, 3.5f)).Must();
        rig.Unity.ApplyForce(towed, new Vec3(20, 0, 20), new Vec3(9, 0, 3.5f), 0.05).Must();
        rig.Play(60);
        foreach (ObjectId id in new[] { struck, towed })
        {
            Near(StateOf(rig, rig.Unity, id).Velocity, 0.5f, 0, 0.5f);
            State seen = rig.Godot.Inspect(id).Value.State;
            Check(seen.Velocity.Z < -0.4 && Math.Abs(seen.Spin.Y + 1.5) < 0.2, seen.Spin);
        }
    }

    public static void AKeptObjectIsLocked()
    {
        using var rig = new Rig();
        ObjectId truck = Rig.Spawn(rig.Unity, Crate());
        rig.Unity.Keep(truck).Must();
        rig.Play(30);
        Check(rig.Own.Grab(truck) == Result.Held && rig.Own.Inspect(truck).Value.Kept);
        rig.Unity.Keep(truck, false).Must();
        rig.Play(30);
        rig.Own.Grab(truck).Must();

        using var older = new Rig(protocol: 1);
        Check(older.Unity.Keep(Rig.Spawn(older.Unity, Crate())) == Result.Incompatible);
    }

    public static void ASeatIsMirrored()
    {
        using var rig = new Rig();
        ObjectId ship = Rig.Spawn(rig.Godot, Crate()), chair = Rig.Spawn(rig.Unity, Crate(), Pose.At(9, 0, 0));
        rig.Own.Supports(default).Must();
        rig.Godot.Push(ship, new Vec3(0, 1, 0)).Must();
        rig.Play(30);
        rig.Unity.Attach(chair, ship, new Pose(new Vec3(0, 0, 3), QuarterAboutY)).Must();
        rig.Play(90);
        Pose seen = StateOf(rig, rig.Godot, chair).Pose;
        Near(seen.Position, 0, StateOf(rig, rig.Godot, ship).Pose.Position.Y, -3);
        Check(TurnAboutY(seen) < -0.7 && rig.Godot.Carrier(chair) == ship && LastChange(rig, chair).Carried);
        rig.Unity.Detach(chair).Must();
        rig.Play(30);
        Check(rig.Godot.Carrier(chair) == default);
        Near(StateOf(rig, rig.Unity, chair).Velocity, 0, 1, 0);
    }

    public static void AnAvatarJumpsCarriesAndRides()
    {
        using var rig = new Rig();
        static Avatar At(float z) => new Avatar { Head = Pose.At(0, 1, z), Left = Pose.At(-3, 0, z), Right = Pose.At(0, 0, z) };
        ObjectId ship = Rig.Spawn(rig.Godot, Crate(), Pose.At(9, 0, 0));
        ObjectId sword = Rig.Spawn(rig.Unity, Crate()), shield = Rig.Spawn(rig.Unity, Crate(), Pose.At(-9, 0, 0));
        rig.Unity.SetAvatar(At(0)).Must();
        rig.Play(30);
        rig.Unity.Hands.Right.Grab(sword).Must();
        rig.Play(10);
        rig.Unity.TeleportAvatar(At(0.5f)).Must(); // too short a jump for SetAvatar to take it for one
        Near(StateOf(rig, rig.Unity, sword).Pose.Position, 0, 0, 0.5f);

        rig.Unity.Attach(shield, rig.Unity.AvatarPart(Side.Left), default).Must();
        rig.Unity.AttachAvatar(ship).Must();
        rig.Play(90);
        Near(StateOf(rig, rig.Godot, shield).Pose.Position, -3, 0, -0.5f);
        Check(rig.Godot.Carrier(rig.Unity.AvatarPart()) == ship);
        rig.Unity.AttachAvatar().Must();
        rig.Play(30);
        Check(rig.Godot.Carrier(rig.Unity.AvatarPart()) == default);
    }

    public static void ReplacementsAndNewShapesAreMirrored()
    {
        using var rig = new Rig();
        ObjectId vase = Rig.Spawn(rig.Godot, Crate());
        rig.Play(30);
        // More than fill a block of scratch memory.
        Def[] defs = Enumerable.Range(0, 40).Select(i => new Def { Prefab = "shard " + i, Body = { State = Pose.At(0, 0, i) } }).ToArray();
        rig.Unity.Replace(vase, defs, out ObjectId[] shards).Must();
        Check(rig.Unity.Replace(vase, defs, out ObjectId[] none) == Result.NotFound && none.Length == 0);
        rig.Play(60);
        Check(rig.Godot.Draw(rig.Now).Length == 40 && rig.Godot.Inspect(vase) == null);
        Near(StateOf(rig, rig.Godot, shards[39]).Pose.Position, 0, 0, -39);

        Def lump = Crate();
        lump.Shape = Shape.Compound(new Part { Shape = Shape.Sphere(1), Pose = Pose.At(0, 0, 2) });
        rig.Unity.Redefine(shards[0], lump).Must();
        rig.Play(30);
        Near(rig.Godot.CastRay(new Vec3(0, 0, -9), new Vec3(0, 0, 9)).Point, 0, 0, -3);
        Check(rig.Godot.Events().ToArray().Count(e => e.Kind == EventKind.Redefined && e.Object == shards[0]) == 1);
    }

    public static void AnEngineThatOptsInHasRidersAndProxies()
    {
        using var rig = new Rig(own: Axes.Unity);
        ObjectId deck = Rig.Spawn(rig.Godot, Crate()), rival = Rig.Spawn(rig.Godot, Crate(Policy.Personal), Pose.At(0, 0, -9));
        rig.Play(30);
        ObjectId rider = Rig.Spawn(rig.Own, Crate(Policy.Personal), Pose.At(0, 1, 0)), runner = Rig.Spawn(rig.Own, Crate(Policy.Personal), Pose.At(0, 0, 8));
        rig.Own.Supports(new[] { new Pair { A = rider, B = deck }, new Pair { A = runner } }).Must();
        rig.Own.Contacts(new[] { new Pair { A = runner, B = rival } });
        Change proxy = LastChange(rig, rival);
        Check(proxy.Proxy && !proxy.Carried && !proxy.Ours && proxy.Action == BodyAction.Simulate);
        Near(proxy.State.Pose.Position, 0, 0, 9);
        rig.Play(30);
        Check(rig.Godot.Carrier(rider) == deck);
    }

    public static void GripsAreMirroredBothWays()
    {
        using var rig = new Rig(own: Axes.Unity);
        ObjectId sofa = Rig.Spawn(rig.Godot, Crate(Policy.Cooperative));
        Hand hand = rig.Godot.NewHand();
        hand.SetStrength(10, 1);
        hand.Move(Pose.At(0, 0, 0.5f));
        hand.Grab(sofa).Must();
        rig.Play(30);
        rig.Own.Supports(default).Must();
        rig.Own.Grab(sofa).Must();
        Grip[] ours = { new Grip { Object = sofa, Hand = 7, Anchor = Pose.At(0, 0, 0.5f), Target = Pose.At(0, 0, 1.5f), Force = 500 } }, acting = null;
        rig.Step = () =>
        {
            rig.Own.Grips(ours, out ReadOnlySpan<Grip> grips).Must();
            acting = grips.ToArray();
        };
        rig.Play(180);
        Near(StateOf(rig, rig.Godot, sofa).Pose.Position, 0, 0, -1); // the stronger hand has it
        Check(acting.Length == 2 && acting[0].Hand == 7 && acting[1].Holder == rig.Godot.Self && acting[1].Force == 10 && acting[1].Give > 0);
        Near(acting[1].Anchor.Position, 0, 0, -0.5f);
        Near(acting[1].Target.Position, 0, 0, -0.5f);
        Near(ours[0].Target.Position, 0, 0, 1.5f);

        // More than the list has room for at first, and a bad one.
        Grip[] many = Enumerable.Repeat(ours[0], 20).Append(new Grip { Object = sofa, Target = Pose.At(float.NaN, 0, 0) }).ToArray();
        Check(rig.Own.Grips(many, out ReadOnlySpan<Grip> all) == Result.Invalid && all.Length == 21, all.Length);
        Near(all[19].Target.Position, 0, 0, 1.5f);
    }

    public static void ImpactsAreMirroredBothWays()
    {
        using var rig = new Rig(own: Axes.Unity);
        // The vase does not move in its owner's engine. A light one would come back, and be struck again.
        Def heavy = Crate();
        heavy.Body.Mass = 200;
        ObjectId vase = Rig.Spawn(rig.Own, heavy, Pose.At(0, 0, 5)), rock = Rig.Spawn(rig.Godot, Crate(), Pose.At(0, 0, -2));
        ObjectId stone = Rig.Spawn(rig.Own, Crate(), Pose.At(9, 0, 0)), target = Rig.Spawn(rig.Godot, Crate(Policy.Personal), Pose.At(20, 0, -4));
        rig.Own.Supports(default).Must();
        rig.Own.Grab(vase).Must();
        var felt = new List<Impact>();
        rig.Step = () =>
        {
            rig.Own.Impacts(default, out ReadOnlySpan<Impact> blows).Must();
            felt.AddRange(blows.ToArray());
        };
        rig.Play(30);
        rig.Godot.Push(rock, new Vec3(0, 0, -5)).Must();
        // The engine took the target for immovable. The two weigh the same, so half of this is sent.
        rig.Own.Impacts(new[] { new Impact { A = stone, B = target, Point = new Vec3(20, 0, 3.5f), Normal = new Vec3(0.6f, 0, 0.8f), Impulse = 4 } }, out _).Must();
        rig.Play(120);
        Check(felt.Count == 1 && felt[0].A == rock && felt[0].B == vase && felt[0].Impulse > 2 && Math.Abs(felt[0].Point.Z - 4.5) < 0.3, felt.Count);
        Near(felt[0].Normal, 0, 0, 1);
        Near(StateOf(rig, rig.Godot, target).Velocity, 0.6f, 0, -0.8f);
        Check(Math.Abs(StateOf(rig, rig.Godot, target).Spin.Y - 1.8) < 0.3, StateOf(rig, rig.Godot, target).Spin);
    }
}
