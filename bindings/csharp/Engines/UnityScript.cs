// The script that docs/guide/engines.md quotes. It is compiled, and not run.
using System;
using Baton;

namespace MyGame
{
    using UnityEngine; // In here, so that Pose, Avatar and Motion are Unity's.

    abstract class Player : MonoBehaviour
    {
        protected abstract void React(in RoomEvent e);
        protected abstract void Play(ReadOnlySpan<byte> shot);
        protected abstract void Place(ObjectId id, Pose pose);

        World world;
        BodyId floor;

        void Start() => world = World.Join("wss://example.org/rooms/lobby"); // returns at once

        void Update()
        {
            if (world.JoinStatus != Result.Ok) return; // Joining, or why not: see Errors.Last
            if (floor == BodyId.None) floor = world.AddBody(Shape.Box(20, 1, 20), new BodyDef { Kind = BodyKind.Static });

            double now = Time.realtimeSinceStartupAsDouble;
            world.Update(now);
            foreach (ref readonly RoomEvent e in world.Events()) React(e);
            foreach (ref readonly Message m in world.Messages()) if (m.Topic.Is("shot")) Play(m.Data.Span);
            foreach (ref readonly View v in world.Draw(now)) Place(v.Object, v.State.Pose);
        }

        void Wave(Pose head, Pose left, Pose right) => world.SetAvatar(new Baton.Avatar { Head = head, Left = left, Right = right });

        void OnDestroy() => world.Dispose();
    }
}
