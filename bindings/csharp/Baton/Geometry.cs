using System;

namespace Baton
{
    /// <summary>A vector, in metres and in the session's <see cref="Axes"/>.</summary>
    public struct Vec3
    {
        public float X, Y, Z;

        public Vec3(float x, float y, float z) { X = x; Y = y; Z = z; }

        public override string ToString() => $"({X}, {Y}, {Z})";

#if UNITY_5_3_OR_NEWER
        public static implicit operator Vec3(UnityEngine.Vector3 v) => new Vec3(v.x, v.y, v.z);
        public static implicit operator UnityEngine.Vector3(Vec3 v) => new UnityEngine.Vector3(v.X, v.Y, v.Z);
#elif GODOT
        public static implicit operator Vec3(Godot.Vector3 v) => new Vec3((float)v.X, (float)v.Y, (float)v.Z);
        public static implicit operator Godot.Vector3(Vec3 v) => new Godot.Vector3(v.X, v.Y, v.Z);
#endif
    }

    /// <summary>A unit quaternion. The default is taken as no rotation.</summary>
    public struct Quat
    {
        public float X, Y, Z, W;

        public Quat(float x, float y, float z, float w) { X = x; Y = y; Z = z; W = w; }

#if UNITY_5_3_OR_NEWER
        public static implicit operator Quat(UnityEngine.Quaternion q) => new Quat(q.x, q.y, q.z, q.w);
        public static implicit operator UnityEngine.Quaternion(Quat q) => new UnityEngine.Quaternion(q.X, q.Y, q.Z, q.W);
#elif GODOT
        public static implicit operator Quat(Godot.Quaternion q) => new Quat((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);
        public static implicit operator Godot.Quaternion(Quat q) => new Godot.Quaternion(q.X, q.Y, q.Z, q.W);
#endif
    }

    /// <summary>Where something is, and which way it faces.</summary>
    public struct Pose
    {
        public Vec3 Position;
        public Quat Rotation;

        public Pose(Vec3 position, Quat rotation) { Position = position; Rotation = rotation; }

        public static Pose At(float x, float y, float z) => new Pose(new Vec3(x, y, z), new Quat(0, 0, 0, 1));

#if UNITY_5_3_OR_NEWER
        public static implicit operator Pose(UnityEngine.Pose p) => new Pose(p.position, p.rotation);
        public static implicit operator UnityEngine.Pose(Pose p) => new UnityEngine.Pose(p.Position, p.Rotation);
#endif
    }

    /// <summary>A pose and how fast it is changing. Spin is in radians a second about the world's axes.</summary>
    public struct State
    {
        public Pose Pose;
        public Vec3 Velocity, Spin;

        public static implicit operator State(Pose pose) => new State { Pose = pose };
    }

    /// <summary>Names a shared object, alike on every peer and for ever. The default names none.</summary>
    public readonly struct ObjectId : IEquatable<ObjectId>
    {
        public readonly PeerId Spawner;
        public readonly ulong Counter;

        public ObjectId(PeerId spawner, ulong counter) { Spawner = spawner; Counter = counter; }

        public bool Equals(ObjectId other) => Spawner == other.Spawner && Counter == other.Counter;
        public override bool Equals(object other) => other is ObjectId id && Equals(id);
        public override int GetHashCode() => ((ulong)Spawner ^ Counter).GetHashCode();
        public override string ToString() => Spawner == 0 ? $"scene/{Counter:x16}" : $"{(ulong)Spawner:x16}/{Counter}";
        public static bool operator ==(ObjectId a, ObjectId b) => a.Equals(b);
        public static bool operator !=(ObjectId a, ObjectId b) => !a.Equals(b);
    }
}
