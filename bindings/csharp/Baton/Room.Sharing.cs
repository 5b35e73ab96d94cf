using System;
using static Baton.Native;

namespace Baton
{
    public partial struct Scope
    {
        public static implicit operator Scope(ObjectId id) => new Scope { Object = id };
        public static implicit operator Scope(PeerId id) => new Scope { Peer = id };
    }

    public unsafe partial struct Value
    {
        public bool Bool => Integer != 0;

        /// <summary>Reads the Value or the Old of a PropertyChanged event.</summary>
        public static Value Decode(Bytes cbor)
        {
            Value value;
            baton_decode(cbor, &value).Must();
            return value;
        }
    }

    public abstract unsafe partial class Room
    {
        readonly ListBuffer<Message> messages = new ListBuffer<Message>((s, _, p, n, count) => baton_messages(s, p, n, count));
        readonly ListBuffer<Fact> facts = new ListBuffer<Fact>((s, _, p, n, count) => baton_facts(s, p, n, count));
        ListBuffer<Bytes> keys;
        Scope keysOf;

        /// <summary>Sets a property. Only a change is sent, so this may be called every frame.</summary>
        public Result Set(Scope scope, string key, bool value) => Put(scope, key, new Value { Kind = ValueKind.Bool, Integer = value ? 1 : 0 }, Scratch.Fresh());

        public Result Set(Scope scope, string key, long value) => Put(scope, key, new Value { Kind = ValueKind.Integer, Integer = value }, Scratch.Fresh());

        public Result Set(Scope scope, string key, double value) => Put(scope, key, new Value { Kind = ValueKind.Number, Number = value }, Scratch.Fresh());

        public Result Set(Scope scope, string key, string value)
        {
            Scratch scratch = Scratch.Fresh();
            return Put(scope, key, new Value { Kind = value == null ? ValueKind.None : ValueKind.Text, Bytes = scratch.Text(value) }, scratch);
        }

        /// <summary>Sets it to bytes, or with the kind Cbor, to the value that they encode.</summary>
        public Result Set(Scope scope, string key, ReadOnlySpan<byte> value, ValueKind kind = ValueKind.Bytes)
        {
            Scratch scratch = Scratch.Fresh();
            return Put(scope, key, new Value { Kind = kind, Bytes = scratch.Data(value) }, scratch);
        }

        public Result Delete(Scope scope, string key) => Put(scope, key, default, Scratch.Fresh());

        Result Put(Scope scope, string key, Value value, Scratch scratch) => baton_set(Handle, &scope, scratch.CString(key), &value).InPlay();

        /// <summary>Its kind is None if it is not set.</summary>
        public Value Get(Scope scope, string key)
        {
            Value value = default;
            baton_get(Handle, &scope, Scratch.Fresh().CString(key), &value).InPlay();
            return value;
        }

        /// <summary>The keys that are set, in order.</summary>
        public ReadOnlySpan<Bytes> Properties(Scope scope)
        {
            keysOf = scope;
            keys ??= new ListBuffer<Bytes>((s, _, p, n, count) =>
            {
                Scope asked = keysOf;
                return baton_properties(s, &asked, p, n, count);
            });
            return keys.Read(Handle);
        }

        /// <summary>States a fact, unless the room has that key. With a witness, only that object's owner may.</summary>
        public Result Announce(string key, ReadOnlySpan<byte> value = default, ObjectId witness = default)
        {
            Scratch scratch = Scratch.Fresh();
            return baton_announce(Handle, scratch.CString(key), scratch.Data(value), witness).InPlay();
        }

        /// <summary>The fact with a key, if the room has one.</summary>
        public Fact? Fact(string key)
        {
            Fact fact;
            return baton_fact(Handle, Scratch.Fresh().CString(key), &fact).InPlay() == Result.Ok ? fact : (Fact?)null;
        }

        /// <summary>The room's facts, earliest first.</summary>
        public ReadOnlySpan<Fact> Facts() => facts.Read(Handle);

        /// <summary>Sends up to 256 KiB to one peer, to whoever owns an object, or by default to everyone else.</summary>
        public Result Send(string topic, ReadOnlySpan<byte> data = default, Scope to = default, bool unreliable = false) => Send(topic, data, to, unreliable, 0);

        /// <summary>
        /// The same, and says what becomes of an unreliable message that finds the link busy. A higher priority goes first, and one below
        /// zero waits for objects' motion. The lifetime is how many seconds it may wait: by default 0.1, once a later one on its topic is waiting.
        /// </summary>
        public Result Send(string topic, ReadOnlySpan<byte> data, Scope to, bool unreliable, int priority, double lifetime = 0)
        {
            Scratch scratch = Scratch.Fresh();
            var message = new Message { To = to.Peer, Object = to.Object, Topic = scratch.Text(topic), Data = scratch.Data(data), Unreliable = unreliable, Priority = priority, Lifetime = lifetime };
            return baton_send(Handle, &message).InPlay();
        }

        /// <summary>Takes what has arrived. Call it every frame, or senders are held back.</summary>
        public ReadOnlySpan<Message> Messages() => messages.Read(Handle);

        /// <summary>Sets the least time between one player's messages on a topic. Set it on every peer.</summary>
        public void SetCooldown(string topic, double seconds) => baton_set_cooldown(Handle, Scratch.Fresh().CString(topic), seconds).Must();

        /// <summary>Has the messages, property changes and facts whose names start with a prefix wait until playback reaches them.</summary>
        public void SetInStep(string prefix, bool on = true) => baton_set_in_step(Handle, Scratch.Fresh().CString(prefix), on).Must();

        /// <summary>Saves the room without its players. Until the scene's first Ready it gives NotReady, and null.</summary>
        public Result Save(out Save save)
        {
            ulong handle;
            Result result = baton_save(Handle, &handle).InPlay();
            save = result == Result.Ok ? new Save(handle) : null;
            return result;
        }

        /// <summary>Merges a save into the room. To start from one, call it before the first tick.</summary>
        public Result Load(Save save) => baton_load(Handle, save?.Handle ?? 0).InPlay();

        /// <summary>Replaces the room on every peer with a save, or with nothing.</summary>
        public Result ChangeScene(string name, Save save = null) => baton_change_scene(Handle, Scratch.Fresh().CString(name), save?.Handle ?? 0).InPlay();

        public Bytes Scene
        {
            get
            {
                Bytes name = default;
                baton_scene(Handle, &name).InPlay();
                return name;
            }
        }
    }
}
