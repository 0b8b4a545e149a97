using System.Linq;

namespace Sinew.Hosting
{
    /// <summary>The mesh to draw a cloth with, in Unity's conventions. <see cref="World.Deform"/> gives its vertices.</summary>
    public sealed class ClothSurface
    {
        /// <summary>Reads a cloth's mesh.</summary>
        public ClothSurface(SinewAsset cloth)
        {
            using var mesh = Library.CreateClothMesh(cloth);
            VertexCount = (int)Library.GetMeshInfo(mesh).VertexCount;
            Triangles = Arrays.Of<int>(mesh, SinewArrayKind.Indices);
            Uvs = Arrays.Of<Uv>(mesh, SinewArrayKind.Uvs).Select(uv => uv.Flipped).ToArray();
            Colors = Arrays.Of<SinewQuat>(mesh, SinewArrayKind.Colors);
            HasTangents = Arrays.Of<SinewQuat>(mesh, SinewArrayKind.Tangents).Length > 0;
        }

        /// <summary>How many vertices it has.</summary>
        public int VertexCount { get; }

        /// <summary>Three indices for each triangle, clockwise.</summary>
        public int[] Triangles { get; }

        /// <summary>Texture coordinates from the bottom left, or none.</summary>
        public Uv[] Uvs { get; }

        /// <summary>Vertex colours as RGBA, or none.</summary>
        public SinewQuat[] Colors { get; }

        /// <summary>Whether deforming can give tangents.</summary>
        public bool HasTangents { get; }
    }

    /// <summary>Texture coordinates.</summary>
    public readonly struct Uv
    {
        /// <summary>From its two parts.</summary>
        public Uv(float u, float v)
        {
            (U, V) = (u, v);
        }

        /// <summary>Across.</summary>
        public float U { get; }

        /// <summary>Up in Unity, and down in Sinew.</summary>
        public float V { get; }

        internal Uv Flipped => new Uv(U, 1 - V);
    }
}
