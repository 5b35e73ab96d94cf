// Settles a name by an alias, and prints what Godot's types come to in a room.
using System;
using Baton;
using Godot;
using Side = Baton.Side;

static class GodotGame
{
    static void Main()
    {
        using Session session = Session.New((PeerId)1);
        var pose = new Pose(new Vector3(1, 2, 3), new Quaternion(0, 0.6f, 0, 0.8f));
        for (int i = 0; !session.Ready; i++) session.Tick(i / 90.0);
        session.Spawn(new Def { Shape = Shape.Sphere(1), Body = { State = pose } }, out ObjectId ball).Must();
        session.Grab(ball, Side.None).Must();
        Pose seen = session.Inspect(ball).Value.State.Pose;
        (Vector3 p, Quaternion q) = (seen.Position, seen.Rotation);
        Console.WriteLine(FormattableString.Invariant($"{session.Axes} {p.X:F1} {p.Y:F1} {p.Z:F1} {q.Y:F1} {q.W:F1}"));
    }
}
