using System;
using System.Linq;
using Baton;
using static Program;

/// <summary>Shapes, bodies and characters. Each is made in Unity's axes, and obeys Unity's algebra.</summary>
static class BodyTests
{
    static Hit Under(World world, float x, float z) => world.CastRay(new Vec3(x, 20, z), new Vec3(0, -30, 0));

    static BodyId Floor(World world) => world.AddBody(Shape.Box(100, 1, 100), new BodyDef { Kind = BodyKind.Static, State = Pose.At(0, -0.5f, 0) });

    internal static State StateOf(World world, BodyId body)
    {
        var states = new State[1];
        world.States(new[] { body }, states).Must();
        return states[0];
    }

    public static void AHeightFieldKeepsItsRowsAndTriangles()
    {
        using var rig = new Rig();
        // It rises along z, and each triangle has a material of its own.
        Shape hill = Shape.HeightField(4, 4, 3, new float[] { 0, 0, 0, 1, 1, 1, 3, 3, 3 });
        hill.Materials = new byte[] { 1, 2, 3, 4, 5, 6, 7, 8 };
        var def = new BodyDef { Kind = BodyKind.Static, Materials = new BodyMaterial[8] };
        def.Materials[7].Bounce = 0.5f;
        BodyId local = rig.Unity.AddBody(hill, def);
        ObjectId shared = Rig.Spawn(rig.Unity, new Def { Shape = hill, Body = def }, Pose.At(10, 0, 0));
        rig.Play(30);
        foreach (float x in new[] { 0, 10 })
        {
            foreach ((float dx, float z, float y, int triangle) in new[] { (-1.8f, -1f, 0.5f, 0), (-0.2f, -1f, 0.5f, 1), (0.2f, 1f, 2f, 6), (1.8f, 1f, 2f, 7) })
            {
                Hit hit = Under(rig.Unity, x + dx, z);
                Near(hit.Point, x + dx, y, z);
                Check(hit.Part == triangle && hit.Material == triangle + 1, hit.Part);
            }
        }
        Hit seen = Under(rig.Godot, 11.8f, -1);
        Check(Math.Abs(seen.Point.Y - 2) < 0.01 && seen.Material == 8);

        rig.Unity.Describe(shared, out Def got).Must();
        rig.Unity.Describe(local, out Shape shape, out def).Must();
        foreach (Shape s in new[] { got.Shape, shape }) Check(s.Columns == 3 && s.Heights.SequenceEqual(hill.Heights) && s.Materials.SequenceEqual(hill.Materials));
        Check(got.Body.Materials[7].Bounce == 0.5f && def.Materials[7].Bounce == 0.5f);

        BodyId ball = rig.Unity.AddBody(Shape.Sphere(0.05f), new BodyDef { State = Pose.At(-1.8f, 0.556f, -1), Locks = Locks.MoveX | Locks.MoveZ });
        rig.Play(1);
        ContactEvent began = rig.Unity.ContactEvents()[0];
        Contact contact = rig.Unity.Contacts(ball)[0];
        Check(began.MaterialA + began.MaterialB == 1 && contact.Other == local && contact.Part == 0 && contact.Normal.Z < -0.4);

        // Another peer gives the shared one a row more, so its last triangle has another number.
        rig.Godot.Redefine(shared, new Def { Shape = Shape.HeightField(4, 4, 3, new float[12]), Body = new BodyDef { Kind = BodyKind.Static } }).Must();
        rig.Play(30);
        rig.Unity.Events();
        Check(Under(rig.Unity, 11.8f, 1.2f).Part == 11, Under(rig.Unity, 11.8f, 1.2f).Part);
    }

    public static void PartsHaveMaterialsAndCastsTurn()
    {
        using var rig = new Rig();
        Shape drum = Shape.Compound(new Part { Shape = Shape.Sphere(1), Pose = Pose.At(9, 0, 0) }, new Part { Shape = Shape.TrueCylinder(1, 2), Material = 1 });
        rig.Unity.AddBody(drum, new BodyDef { Kind = BodyKind.Static, State = Pose.At(0, 0, 3), Materials = new BodyMaterial[1] });
        Hit hit = Under(rig.Unity, 0.7f, 3.7f);
        Check(hit.Part == 1 && hit.Material == 1 && Math.Abs(hit.Point.Y - 1) < 0.01);
        // In Unity a turn about y takes the left to the front.
        Shape arm = Shape.Compound(new Part { Shape = Shape.Box(4, 0.002f, 0.002f), Pose = Pose.At(-2, 0, 0) });
        hit = rig.Unity.CastTurning(arm, default, default, new Vec3(0, 2, 0));
        Check(Math.Abs(2 * hit.Fraction - Math.Acos(1.0 / 3)) < 0.01 && hit.Point.Z > 2, hit.Fraction);
    }

    public static void ACentreOfMassIsMirroredAndLocksAreNot()
    {
        using var rig = new Rig();
        var def = new BodyDef { Mass = 2, CenterOffset = new Vec3(0, 0, 0.5f), Moments = new Vec3(1, 4, 2), Locks = Locks.MoveY | Locks.TurnZ };
        BodyId body = rig.Unity.AddBody(Shape.Box(1, 1, 1), def);
        rig.Unity.ApplyImpulse(body, new Vec3(2, 0, 0), new Vec3(0, 1, 1.5f)).Must();
        Near(StateOf(rig.Unity, body).Spin, 0, 0.5f, 0);
        ObjectId shared = Rig.Spawn(rig.Unity, new Def { Shape = Shape.Box(1, 1, 1), Body = def }, Pose.At(9, 0, 0));
        rig.Play(30);
        rig.Godot.Describe(shared, out Def seen).Must();
        Near(seen.Body.CenterOffset, 0, 0, -0.5f);
        Near(seen.Body.Moments, 1, 4, 2);
        Check(seen.Body.Locks == def.Locks);
    }

    public static void ARedefinedBodyBearsItsNewWeight()
    {
        using var rig = new Rig();
        BodyId floor = Floor(rig.Unity), body = rig.Unity.AddBody(Shape.Box(1, 1, 1), new BodyDef { Mass = 2, State = Pose.At(0, 0.5f, 3) });
        rig.Unity.Describe(body, out Shape shape, out BodyDef def).Must();
        Near(def.State.Pose.Position, 0, 0.5f, 3);
        def.Mass = 10;
        rig.Unity.Redefine(body, shape, def).Must();
        rig.Play(45);
        Contact contact = rig.Unity.Contacts(body)[0];
        Near(contact.Point, 0, 0, 3);
        Check(contact.Other == floor && Math.Abs(contact.Force - 98.1) < 1, contact.Force);
        rig.Unity.RemoveBody(body).Must();
        Check(rig.Unity.Describe(body, out _, out _) == Result.NotFound);
    }

    public static void ACharacterWalksAndFacesForward()
    {
        using var rig = new Rig();
        BodyId floor = Floor(rig.Unity);
        ObjectId hero = Rig.Spawn(rig.Unity, new Def { Shape = Shape.Capsule(0.3f, 1.8f), Body = { Kind = BodyKind.Kinematic } }, Pose.At(0, 0.92f, 0));
        rig.Unity.MoveCharacter(hero, new Stride { Velocity = new Vec3(0, 0, 2), Face = new Vec3(1, 0, 1) }).Must();
        rig.Play(90);
        Footing footing = rig.Unity.Footing(hero);
        Check(footing.Ground == floor);
        Near(footing.Point, 0, 0, 2);
        Near(AxesTests.Apply(new Pose(default, rig.Unity.Inspect(hero).Value.State.Pose.Rotation), 0, 0, MathF.Sqrt(2)), 1, 0, 1);
        Check(rig.Godot.Inspect(hero).Value.State.Pose.Position.Z < -1);
    }

    public static void WorkersAreBounded()
    {
        World.New((PeerId)1, physics: new PhysicsConfig { Workers = 2 }).Dispose();
        Throws(Result.Invalid, () => World.New((PeerId)1, physics: new PhysicsConfig { Workers = 65 }));
    }
}
