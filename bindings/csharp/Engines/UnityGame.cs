// Settles names by aliases, and prints what Unity's types come to in a room.
using System;
using Baton;
using UnityEngine;
using Pose = UnityEngine.Pose;
using BatonAvatar = Baton.Avatar;

static class UnityGame
{
    static void Main()
    {
        using World world = World.New((PeerId)1);
        var pose = new Pose(new Vector3(1, 2, 3), new Quaternion(0, 0.6f, 0, 0.8f));
        for (int i = 0; !world.Ready; i++) world.Update(i / 90.0);
        world.SetAvatar(new BatonAvatar { Head = pose, Left = pose, Right = pose }).Must();
        world.Spawn(new Def { Shape = Shape.Sphere(1), Body = { State = { Pose = pose } } }, out ObjectId ball).Must();
        Pose seen = world.Inspect(ball).Value.State.Pose;
        (Vector3 p, Quaternion q) = (seen.position, seen.rotation);
        Console.WriteLine(FormattableString.Invariant($"{world.Axes} {p.x:F1} {p.y:F1} {p.z:F1} {q.y:F1} {q.w:F1}"));
    }
}
