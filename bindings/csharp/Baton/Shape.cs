using System;

namespace Baton
{
    /// <summary>The form of a body, in its own frame.</summary>
    public unsafe struct Shape
    {
        const int MaxDepth = 4, CylinderPoints = 64;

        // These are of 1/64, 3/64 ... 15/64 of a turn, as in the core. MathF.Cos differs between systems.
        static readonly float[] Cosines = { 0.99518473f, 0.95694034f, 0.88192126f, 0.77301045f, 0.63439328f, 0.47139674f, 0.29028468f, 0.09801714f };

        public ShapeKind Kind;
        public Vec3 Size;
        public float Radius, Height;
        public Vec3[] Points;
        public int[] Indices;
        public Part[] Parts;
        /// <summary>A height field's, in rows of Columns.</summary>
        public float[] Heights;
        public int Columns;
        /// <summary>None, or one for each triangle of a mesh or a height field, as in <see cref="Part.Material"/>.</summary>
        public byte[] Materials;

        public static Shape Sphere(float radius) => new Shape { Kind = ShapeKind.Sphere, Radius = radius };

        /// <summary>The sizes are whole, not halves.</summary>
        public static Shape Box(float x, float y, float z) => new Shape { Kind = ShapeKind.Box, Size = new Vec3(x, y, z) };

        /// <summary>The height is along y, and takes in both caps.</summary>
        public static Shape Capsule(float radius, float height) => new Shape { Kind = ShapeKind.Capsule, Radius = radius, Height = height };

        /// <summary>An upright hull of 32 sides, whose points are Go's and JavaScript's, bit for bit, in either <see cref="Axes"/>.</summary>
        public static Shape Cylinder(float radius, float height)
        {
            float r = Math.Max(radius, 0), y = Math.Max(height, 0) / 2;
            var points = new Vec3[CylinderPoints];
            for (int i = 0; i < points.Length; i++)
            {
                float x = r * Cosines[i / 8], z = r * Cosines[7 - i / 8];
                points[i] = new Vec3((i & 4) == 0 ? x : -x, (i & 2) == 0 ? y : -y, (i & 1) == 0 ? z : -z);
            }
            return Hull(points);
        }

        /// <summary>It is upright and round, and so rolls freely.</summary>
        public static Shape TrueCylinder(float radius, float height) => new Shape { Kind = ShapeKind.TrueCylinder, Radius = radius, Height = height };

        /// <summary>A mirror would only exchange such points in pairs, and so change the hash of a declared scene.</summary>
        readonly bool PairedLikeACylinder()
        {
            if (Kind != ShapeKind.Hull || Points?.Length != CylinderPoints) return false;
            for (int i = 0; i < Points.Length; i += 2)
                if (Points[i].X != Points[i + 1].X || Points[i].Y != Points[i + 1].Y || Points[i].Z != -Points[i + 1].Z) return false;
            return true;
        }

        public static Shape Hull(params Vec3[] points) => new Shape { Kind = ShapeKind.Hull, Points = points };

        public static Shape Compound(params Part[] parts) => new Shape { Kind = ShapeKind.Compound, Parts = parts };

        /// <summary>For static bodies. Both sides are solid, so winding does not matter.</summary>
        public static Shape Mesh(Vec3[] points, int[] indices) => new Shape { Kind = ShapeKind.Mesh, Points = points, Indices = indices };

        /// <summary>
        /// For static bodies: a grid round the origin, in rows of columns along x, which follow each other along z. Cell c has the
        /// triangles 2c, on the side of lesser x, and 2c + 1. Their diagonal leaves out the cell's first height; in Unity's axes it starts there.
        /// </summary>
        public static Shape HeightField(float width, float depth, int columns, float[] heights) =>
            new Shape { Kind = ShapeKind.HeightField, Size = new Vec3(width, 0, depth), Columns = columns, Heights = heights };

        internal readonly NativeBodyDef ToBody(in BodyDef body, Scratch scratch, Axes axes)
        {
            NativeBodyDef native = axes.Flip(body).ToNative(scratch);
            native.Shape = ToNative(scratch, axes);
            return native;
        }

        internal readonly NativeShape ToNative(Scratch scratch, Axes axes, int depth = 0)
        {
            if (depth > MaxDepth) throw new BatonException(Result.Invalid, $"compounds nest at most {MaxDepth} deep");
            var s = new NativeShape
            {
                Kind = Kind, Size = Size, Radius = Radius, Height = Height,
                Points = scratch.Copy<Vec3>(Points), PointCount = Points?.Length ?? 0,
                Indices = (uint*)scratch.Copy<int>(Indices), IndexCount = Indices?.Length ?? 0,
                Parts = scratch.Take<NativePart>(Parts?.Length ?? 0), PartCount = Parts?.Length ?? 0,
                More = scratch.One(new NativeShapeMore
                {
                    Heights = scratch.Copy<float>(Heights), HeightCount = Heights?.Length ?? 0, Columns = Columns,
                    Materials = scratch.Copy<byte>(Materials), MaterialCount = Materials?.Length ?? 0,
                }),
            };
            Grid.Of(s, axes).Flip(new Span<float>(s.More->Heights, (int)s.More->HeightCount), new Span<byte>(s.More->Materials, (int)s.More->MaterialCount));
            if (!PairedLikeACylinder()) axes.Flip(new Span<Vec3>(s.Points, (int)s.PointCount));
            for (int i = 0; i < s.PartCount; i++)
                s.Parts[i] = new NativePart { Shape = Parts[i].Shape.ToNative(scratch, axes, depth + 1), Pose = axes.Flip(Parts[i].Pose), Material = Parts[i].Material };
            return s;
        }

        internal static Shape From(in NativeShape s, Axes axes)
        {
            NativeShapeMore more = s.More == null ? default : *s.More;
            var shape = new Shape
            {
                Kind = s.Kind, Size = s.Size, Radius = s.Radius, Height = s.Height, Parts = new Part[s.PartCount],
                Points = new Span<Vec3>(s.Points, (int)s.PointCount).ToArray(), Indices = new Span<int>(s.Indices, (int)s.IndexCount).ToArray(),
                Heights = new Span<float>(more.Heights, (int)more.HeightCount).ToArray(), Columns = more.Columns,
                Materials = new Span<byte>(more.Materials, (int)more.MaterialCount).ToArray(),
            };
            Grid.Of(s, axes).Flip(shape.Heights, shape.Materials);
            if (!shape.PairedLikeACylinder()) axes.Flip(shape.Points.AsSpan());
            for (int i = 0; i < s.PartCount; i++)
                shape.Parts[i] = new Part { Shape = From(s.Parts[i].Shape, axes), Pose = axes.Flip(s.Parts[i].Pose), Material = s.Parts[i].Material };
            return shape;
        }
    }

    /// <summary>A shape's place in a compound.</summary>
    public struct Part
    {
        public Shape Shape;
        public Pose Pose;
        /// <summary>Counts from 1 in the body's Materials. Zero is that of what the part is in.</summary>
        public byte Material;
    }
}
