// Stands for the engines: what the binding uses of them, and each type that has the name of one of ours.
// e2e/unity compiles the binding and the games in this folder against it.
namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
    }

    public struct Pose
    {
        public Vector3 position;
        public Quaternion rotation;
        public Pose(Vector3 position, Quaternion rotation) => (this.position, this.rotation) = (position, rotation);
    }

    public static class Time
    {
        public static double realtimeSinceStartupAsDouble => 0;
    }

    public class MonoBehaviour { }
    public class Avatar { }
    public class Motion { }
    public class Network { }
}

namespace UnityEngine.XR { public struct Hand { } }

namespace Unity.Entities { public class World { } }

namespace Unity.VectorGraphics { public class Shape { } }

namespace Godot
{
    public struct Vector3
    {
        public float X, Y, Z;
        public Vector3(float x, float y, float z) => (X, Y, Z) = (x, y, z);
    }

    public struct Quaternion
    {
        public float X, Y, Z, W;
        public Quaternion(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);
    }

    public enum Side : long { Left, Top, Right, Bottom }
}
