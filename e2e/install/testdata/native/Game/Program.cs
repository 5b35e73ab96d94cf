// examples/throw, in C#.
using System;
using System.Diagnostics;
using System.Threading;
using Baton;

using World world = World.Join(args[0]);
while (world.JoinStatus == Result.Joining) Thread.Sleep(10);
world.JoinStatus.Must();

world.AddBody(Shape.Box(100, 1, 100), new BodyDef { Kind = BodyKind.Static, State = Pose.At(0, -0.5f, 0) });
ObjectId cube = world.Declare("cube", new Def { Shape = Shape.Box(0.2f, 0.2f, 0.2f), Body = { State = Pose.At(0, 0.1f, 0) } });
Hand hand = world.NewHand();

var clock = Stopwatch.StartNew();
for (long frame = 0; ; frame++)
{
    Thread.Sleep(16);
    double now = clock.Elapsed.TotalSeconds;
    world.Update(now);
    foreach (ref readonly View view in world.Draw(now))
    {
        Vec3 at = view.State.Pose.Position;
        hand.Move(view.State.Pose);
        if (frame % 180 == 30 && hand.Grab(cube) == Result.Ok)
        {
            hand.Throw(new Vec3(-at.X, 6, -at.Z), new Vec3(0, 0, 3)).Must();
            Console.WriteLine("thrown: true");
        }
        if (frame % 15 == 0 && !view.Resting)
        {
            Console.WriteLine($"cube at {at.X:F2} {at.Y:F2} {at.Z:F2}, ours: {(view.Owner == world.Self ? "true" : "false")}");
        }
    }
}
