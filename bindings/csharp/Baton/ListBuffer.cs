using System;

namespace Baton
{
    /// <summary>The array for one of the library's lists. It allocates only when the list outgrows it.</summary>
    sealed unsafe class ListBuffer<T> where T : unmanaged
    {
        internal delegate Result Call(ulong room, double time, void* items, nint capacity, nint* count);

        readonly Call call;
        T[] items = new T[16];

        internal ListBuffer(Call call) => this.call = call;

        /// <summary>It is empty until we have joined.</summary>
        internal Span<T> Read(ulong room, double time = 0) => Fill(room, time, out Span<T> list).InPlay() == Result.Ok ? list : default;

        /// <summary>Is Read for a call whose list may come with an error.</summary>
        internal Result Fill(ulong room, double time, out Span<T> list)
        {
            while (true)
            {
                nint count = 0;
                Result result;
                fixed (T* first = items) result = call(room, time, first, items.Length, &count);
                if (result != Result.ShortBuffer)
                {
                    list = items.AsSpan(0, (int)count);
                    return result;
                }
                items = new T[2 * count];
            }
        }
    }
}
