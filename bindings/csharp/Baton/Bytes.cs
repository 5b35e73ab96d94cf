using System;
using System.Text;

namespace Baton
{
    /// <summary>
    /// Bytes or UTF-8 text in the library's memory. Like the span that it came in, it is good only until the call that
    /// gave it is next made, or the room is disposed. Keep it with ToString or ToArray.
    /// </summary>
    public readonly unsafe struct Bytes
    {
        readonly byte* data;
        readonly nint size;

        internal Bytes(byte* data, int size) { this.data = data; this.size = size; }

        public ReadOnlySpan<byte> Span => new ReadOnlySpan<byte>(data, (int)size);

        /// <summary>Compares it with a topic or a key, without allocating.</summary>
        public bool Is(string text)
        {
            if (Encoding.UTF8.GetByteCount(text) != size) return false;
            Span<byte> encoded = size <= 1024 ? stackalloc byte[(int)size + 1] : new byte[size];
            return encoded.Slice(0, Encoding.UTF8.GetBytes(text, encoded)).SequenceEqual(Span);
        }

        public byte[] ToArray() => Span.ToArray();

        public override string ToString() => size == 0 ? "" : Encoding.UTF8.GetString(data, (int)size);
    }
}
