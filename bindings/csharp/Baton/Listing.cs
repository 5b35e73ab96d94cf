using System;

namespace Baton
{
    /// <summary>The array for one of the library's lists. It allocates only when the list outgrows it.</summary>
    sealed unsafe class Listing<T> where T : unmanaged
    {
        internal delegate Result Call(ulong room, double time, void* items, nint capacity, nint* count);

        readonly Call call;
        T[] items = new T[16];

        internal Listing(Call call) => this.call = call;

        /// <summary>It is empty until we have joined.</summary>
        internal Span<T> Read(ulong room, double time = 0)
        {
            while (true)
            {
                nint count = 0;
                Result result;
                fixed (T* first = items) result = call(room, time, first, items.Length, &count);
                if (result != Result.ShortBuffer) return items.AsSpan(0, result.InPlay() == Result.Ok ? (int)count : 0);
                items = new T[2 * count];
            }
        }
    }
}
