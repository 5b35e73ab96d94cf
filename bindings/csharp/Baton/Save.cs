using System;
using static Baton.Native;

namespace Baton
{
    /// <summary>A saved room. It never changes, so another thread may write it out.</summary>
    public sealed unsafe class Save : IDisposable
    {
        internal readonly ulong Handle;

        internal Save(ulong handle) => Handle = handle;

        /// <summary>Throws, with the cause, if it is cut off, damaged or from a newer release.</summary>
        public static Save Read(ReadOnlySpan<byte> data)
        {
            ulong save;
            fixed (byte* first = data) baton_save_read(new Bytes(first, data.Length), &save).Must();
            return new Save(save);
        }

        public static Save ReadFile(string path)
        {
            ulong save;
            baton_save_read_file(Scratch.Fresh().CString(path), &save).Must();
            return new Save(save);
        }

        public byte[] ToArray() => new ListBuffer<byte>((s, _, p, n, count) => baton_save_write(s, p, n, count)).Read(Handle).ToArray();

        /// <summary>It is atomic: the file holds the old save or the new one, whole.</summary>
        public void WriteFile(string path) => baton_save_write_file(Handle, Scratch.Fresh().CString(path)).Must();

        public void Dispose() => baton_save_free(Handle);
    }
}
