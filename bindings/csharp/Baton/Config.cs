using System;

namespace Baton
{
    /// <summary>Configures a room. The default works. BatonConfig in baton.h describes the fields.</summary>
    public sealed unsafe class Config
    {
        public const int Unlimited = -1;

#if UNITY_5_3_OR_NEWER
        public Axes Axes = Axes.Unity;
#else
        public Axes Axes = Axes.RightHanded;
#endif
        public int TickRate, SendRate, LinkBudget, TotalBudget;
        public float PositionPrecision, RotationPrecision;
        public Vec3 Gravity;
        public bool NoGravity, Spectator;
        public Limits Limits;
        public Network Network;

        internal NativeConfig ToNative(Scratch scratch) => new NativeConfig
        {
            TickRate = TickRate, SendRate = SendRate, LinkBudget = LinkBudget, TotalBudget = TotalBudget,
            PositionPrecision = PositionPrecision, RotationPrecision = RotationPrecision, Gravity = Axes.Flip(Gravity),
            NoGravity = NoGravity, Spectator = Spectator, Limits = Axes.Flip(Limits), Network = Network.ToNative(scratch),
        };
    }

    /// <summary>Says how to reach the room. The default contacts only the signaling server and what that names.</summary>
    public unsafe struct Network
    {
        public string Token, Name, Game, RootCas;
        public IceServer[] IceServers;
        public ushort MinPort, MaxPort;
        public bool Referee, RelayOnly, AnyInterface;

        internal NativeNetwork ToNative(Scratch s)
        {
            ReadOnlySpan<IceServer> from = IceServers;
            NativeIceServer* servers = s.Take<NativeIceServer>(from.Length);
            for (int i = 0; i < from.Length; i++)
                servers[i] = new NativeIceServer { Url = s.CString(from[i].Url), Username = s.CString(from[i].Username), Password = s.CString(from[i].Password) };
            return new NativeNetwork
            {
                Token = s.CString(Token), Name = s.CString(Name), Game = s.CString(Game), RootCas = s.CString(RootCas),
                IceServers = servers, IceServerCount = from.Length, MinPort = MinPort, MaxPort = MaxPort,
                Referee = Referee, RelayOnly = RelayOnly, AnyInterface = AnyInterface,
            };
        }
    }

    /// <summary>A STUN or TURN server, like "turn:example.org:3478".</summary>
    public struct IceServer
    {
        public string Url, Username, Password;
    }
}
