using System;
using System.Collections.Generic;
using static Baton.Native;

namespace Baton
{
    /// <summary>A height field whose rows a mirror reverses. The default stands for any other shape, and changes nothing.</summary>
    readonly unsafe struct Grid
    {
        readonly int columns, rows;

        Grid(int columns, int rows) => (this.columns, this.rows) = (columns, rows);

        int TrianglesInARow => 2 * (columns - 1);

        internal bool IsMirrored => rows > 1;

        internal static Grid Of(in NativeShape s, Axes axes) =>
            axes == Axes.Unity && s.Kind == ShapeKind.HeightField && s.More != null && s.More->Columns > 1
                ? new Grid(s.More->Columns, (int)(s.More->HeightCount / s.More->Columns))
                : default;

        internal void Flip(Span<float> heights, Span<byte> materials)
        {
            if (!IsMirrored) return;
            ReverseRows(heights, columns);
            ReverseRows(materials, TrianglesInARow);
        }

        internal int Flip(int triangle) => IsMirrored ? (rows - 2 - triangle / TrianglesInARow) * TrianglesInARow + triangle % TrianglesInARow : triangle;

        static void ReverseRows<T>(Span<T> items, int width)
        {
            items.Reverse();
            for (; items.Length >= width; items = items.Slice(width)) items.Slice(0, width).Reverse();
        }
    }

    /// <summary>Numbers a world's triangles as the game does, for which it must know which bodies are mirrored height fields.</summary>
    sealed unsafe class Grids
    {
        // Nothing says when a shared body has gone, so those are all forgotten at this count.
        const int MostShared = 4096;

        readonly Dictionary<BodyId, Grid> local = new Dictionary<BodyId, Grid>(), shared = new Dictionary<BodyId, Grid>();

        /// <summary>Notes the new shape of a body that is not shared.</summary>
        internal void Set(BodyId body, Grid grid)
        {
            if (grid.IsMirrored) local[body] = grid;
            else local.Remove(body);
        }

        /// <summary>A body keeps its id when its object is given another shape.</summary>
        internal void ForgetShared() => shared.Clear();

        internal int Flip(ulong world, Axes axes, BodyId body, int part)
        {
            if (axes != Axes.Unity || body == BodyId.None) return part;
            if (local.TryGetValue(body, out Grid grid) || shared.TryGetValue(body, out grid)) return grid.Flip(part);
            ObjectId id;
            NativeDef def;
            baton_object(world, body, &id).Must();
            if (id == default || baton_describe(world, id, &def).InPlay() != Result.Ok) return part;
            if (shared.Count == MostShared) shared.Clear();
            return (shared[body] = Grid.Of(def.Body.Shape, axes)).Flip(part);
        }
    }
}
