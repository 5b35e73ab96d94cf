namespace Baton
{
    /// <summary>A peer on the game's own transport, for SetMembers. Every peer must be given the same roles.</summary>
    public struct MemberDef
    {
        public PeerId Id;
        public string Name;
        /// <summary>It is allowed to be one.</summary>
        public bool Referee;
        /// <summary>It is no player, but a hub.</summary>
        public bool Hub;
        /// <summary>It has no player's seat, and can change nothing. It may send messages, and speak.</summary>
        public bool Watcher;
        /// <summary>It may not kick.</summary>
        public bool NoKick;

        internal readonly Member ToNative(Scratch scratch) => new Member
        {
            Id = Id, Name = scratch.Text(Name), Route = Route.Direct, Referee = Referee, Hub = Hub, Watcher = Watcher, NoKick = NoKick,
        };
    }
}
