// The structs of baton.h, which describes each field under the same name. The tests hold them to its layout.
// They cross only by pointer, so no marshaller sees their bools.
#pragma warning disable 169, 649 // Native code writes them.

namespace Baton
{
    /// <summary>What no honest player does. A zero field checks nothing. Watch keeps what <see cref="Room.StateUpdates"/> lists.</summary>
    public unsafe struct Limits
    {
        public float MaxSpeed, Reach, SpawnRate;
        public Vec3 Min, Max;
        public bool Watch;
        fixed uint reserved[6];
    }

    /// <summary>Sets up the built-in engine. The default works.</summary>
    public unsafe struct PhysicsConfig
    {
        public Vec3 Gravity;
        public int Substeps;
        public bool NoGravity, NoSleep;
        fixed uint reserved[11];
    }

    /// <summary>A peer. Referee says that it is allowed to be one.</summary>
    public unsafe struct Member
    {
        public PeerId Id;
        public Bytes Name;
        public Route Route;
        public bool Referee;
        fixed uint reserved[4];
    }

    /// <summary>Another player, and our link to that player. Drawn is the room time at which its objects are drawn.</summary>
    public unsafe struct Link
    {
        public PeerId Peer;
        public Bytes Name;
        public Route Route;
        public bool Referee;
        public double RoundTrip, Buffer, Drawn;
        public float Loss;
        public int SendRate, ReceiveRate, Allowed, Backlog, Unsent;
        fixed uint reserved[10];
    }

    /// <summary>Who we are, who referees, and the room's time.</summary>
    public unsafe struct Status
    {
        public PeerId Self, Referee;
        public ulong Term;
        public double Now;
        public int TickRate;
        public bool Ready, Flushed;
        fixed uint reserved[14];
    }

    /// <summary>What has happened since we joined, but for Objects, which is how many there are.</summary>
    public unsafe struct Stats
    {
        public ulong Objects, Ticks, Transfers, ContestedClaims, ContestedGrabs, Damaged, Refused;
        fixed uint reserved[18];
    }

    /// <summary>A packet for a transport of the game's own.</summary>
    public unsafe struct Packet
    {
        public PeerId Peer;
        public Bytes Data;
        fixed uint reserved[2];
    }

    /// <summary>An object as it should be drawn. Time is the room time that it shows.</summary>
    public unsafe struct View
    {
        public ObjectId Object;
        public PeerId Owner;
        public double Time;
        public State State;
        public bool Held, Resting;
        fixed uint reserved[2];
    }

    /// <summary>Something that a game may react to. Its Kind says which fields are set.</summary>
    public unsafe struct RoomEvent
    {
        public EventKind Kind;
        public Result Error;
        public PeerId Peer;
        public ObjectId Object;
        public Bytes Key, Value, Old, Message;
        fixed uint reserved[8];
    }

    /// <summary>Whose property it is: an object's, a player's, or by default the room's.</summary>
    public struct Scope
    {
        public ObjectId Object;
        public PeerId Peer;

        public static implicit operator Scope(ObjectId id) => new Scope { Object = id };
        public static implicit operator Scope(PeerId id) => new Scope { Peer = id };
    }

    /// <summary>A property's value. An integer is in Number too.</summary>
    public unsafe struct Value
    {
        public ValueKind Kind;
        public long Integer;
        public double Number;
        public Bytes Bytes;
        fixed uint reserved[6];

        public bool Bool => Integer != 0;

        /// <summary>Reads the Value or the Old of a PropertyChanged event.</summary>
        public static Value Decode(Bytes cbor)
        {
            Value value;
            Native.baton_decode(cbor, &value).Must();
            return value;
        }
    }

    /// <summary>Something that happened once. Every peer ends with the same set.</summary>
    public unsafe struct Fact
    {
        public Bytes Key, Value;
        public PeerId Peer;
        public double At;
        fixed uint reserved[4];
    }

    /// <summary>A message between players, sent at the room time Time.</summary>
    public unsafe struct Message
    {
        public PeerId To;
        public ObjectId Object;
        public Bytes Topic, Data;
        public PeerId From;
        public double Time;
        public bool Unreliable;
        fixed uint reserved[5];
    }

    /// <summary>A player's head and hands. Peer is set in those that are read.</summary>
    public unsafe struct Avatar
    {
        public PeerId Peer;
        public Pose Head, Left, Right;
        fixed uint reserved[9];
    }

    /// <summary>A state that an object's owner has sent.</summary>
    public unsafe struct StateUpdate
    {
        public PeerId Peer;
        public ObjectId Object;
        public State Previous, State;
        public bool Held, Teleported;
        fixed uint reserved[3];
    }

    /// <summary>A guess at where another peer's object has got to.</summary>
    public unsafe struct Sweep
    {
        public ObjectId Object;
        public Pose From;
        public State To;
        fixed uint reserved[4];
    }

    /// <summary>Two objects that are joined, within 2 cm, or may touch in this step.</summary>
    public struct Pair
    {
        public ObjectId A, B;
    }

    /// <summary>One instruction to a game's engine.</summary>
    public unsafe struct Change
    {
        public ObjectId Object;
        public BodyAction Action;
        public State State;
        public bool Ours, Held;
        fixed uint reserved[3];
    }

    /// <summary>The state of an awake body after a step.</summary>
    public unsafe struct Motion
    {
        public ObjectId Object;
        public State State;
        fixed uint reserved[3];
    }

    /// <summary>Says what a query sees. The default sees all but sensors.</summary>
    public unsafe struct QueryFilter
    {
        public BodyId Skip;
        public uint Ignore;
        public bool StaticOnly, Sensors;
        fixed uint reserved[4];
    }

    /// <summary>Where a cast stops. Body is None if the way is clear.</summary>
    public unsafe struct Hit
    {
        public BodyId Body;
        public ObjectId Object;
        public float Fraction;
        public Vec3 Point, Normal;
        fixed uint reserved[3];
    }

    /// <summary>A change in what touches what.</summary>
    public unsafe struct ContactEvent
    {
        public BodyId A, B;
        public ContactKind Kind;
        public Vec3 Point, Normal;
        public float Impulse;
        fixed uint reserved[4];
    }

    /// <summary>A body, apart from its <see cref="Baton.Shape"/>. The default is dynamic.</summary>
    public unsafe struct BodyDef
    {
        internal NativeShape Shape;
        public BodyKind Kind;
        public State State;
        public float Mass, Density, Friction, Bounce, RollingResistance, LinearDamping, AngularDamping, GravityScale;
        public uint Layers, Ignore;
        public bool Frictionless, Weightless, Sensor, Asleep;
        fixed uint reserved[7];
    }

    /// <summary>A joint. <see cref="Joints"/> makes them. A hinge turns about the frames' x axis, and a slider moves along it.</summary>
    public unsafe struct JointDef
    {
        public JointKind Kind;
        public Pose FrameA, FrameB;
        public float Min, Max, MotorSpeed, MotorForce;
        public bool Limit, Collide;
        fixed uint reserved[6];
    }

    internal unsafe struct NativeIceServer
    {
        public byte* Url, Username, Password;
        fixed uint reserved[4];
    }

    internal unsafe struct NativeNetwork
    {
        public byte* Token, Name, Game, RootCas;
        public NativeIceServer* IceServers;
        public nint IceServerCount;
        public ushort MinPort, MaxPort;
        public bool Referee, RelayOnly, AnyInterface;
        fixed uint reserved[12];
    }

    internal unsafe struct NativeConfig
    {
        public int TickRate, SendRate, LinkBudget, TotalBudget;
        public float PositionPrecision, RotationPrecision;
        public Vec3 Gravity;
        public bool NoGravity, Spectator;
        public Limits Limits;
        public NativeNetwork Network;
        fixed uint reserved[16];
    }

    internal unsafe struct NativeShape
    {
        public ShapeKind Kind;
        public Vec3 Size;
        public float Radius, Height;
        public Vec3* Points;
        public nint PointCount;
        public int* Indices;
        public nint IndexCount;
        public NativePart* Parts;
        public nint PartCount;
        fixed uint reserved[6];
    }

    internal unsafe struct NativePart
    {
        public NativeShape Shape;
        public Pose Pose;
        fixed uint reserved[3];
    }

    internal unsafe struct NativeDef
    {
        public Bytes Prefab, Data;
        public BodyDef Body;
        public ObjectId JointA, JointB;
        public JointDef Joint;
        public Policy Policy;
        fixed uint reserved[7];
    }
}
