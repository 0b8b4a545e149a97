using System;
using System.Linq;

namespace Sinew.Tests
{
    /// <summary>Two joints made from arrays, a clip that turns the upper one by a right angle in a second, and a triangle.</summary>
    internal sealed class Arm
    {
        public static readonly string[] Joints = { "shoulder", "ellbogen_ü" };

        public Arm()
        {
            var elbow = SinewTransform.Identity;
            elbow.Translation.Y = 1;
            Skeleton = Library.CreateSkeleton(new SkeletonDesc
            {
                Name = "arm",
                JointNames = Joints,
                Parents = new[] { -1, 0 },
                RestPose = new[] { SinewTransform.Identity, elbow },
            });
            var times = new float[] { 0, 1 };
            Clip = Library.CreateClip(new ClipDesc
            {
                Name = "swing",
                Skeleton = Skeleton,
                Looping = true,
                Tags = new[] { "test" },
                Tracks = new[]
                {
                    new Track { Kind = SinewTrackKind.EulerXyz, Times = times, Values = new SinewVec3[] { default, new(0, 0, (float)Math.PI / 2) } },
                    new Track { Kind = SinewTrackKind.Curve, Name = "effort", Times = times, Values = new float[] { 0, 4 } },
                },
            });
            Mesh = Library.CreateMesh(Triangle());
        }

        public Asset Skeleton { get; }

        public Asset Clip { get; }

        public Asset Mesh { get; }

        /// <summary>Its first corner is the elbow.</summary>
        public static MeshDesc Triangle()
        {
            var bind = default(SinewMatrix);
            bind[0] = bind[5] = bind[10] = bind[15] = 1;
            bind[13] = -1;
            return new MeshDesc
            {
                Name = "triangle",
                Positions = new SinewVec3[] { new(0, 1, 0), new(1, 1, 0), new(0, 2, 0) },
                Normals = Enumerable.Repeat(new SinewVec3(0, 0, 1), 3).ToArray(),
                Uvs = new Items(new float[] { 0, 0, 1, 0, 0, 1 }, 2),
                Indices = new ushort[] { 0, 1, 2 },
                IndexSize = 2,
                Influences = 1,
                SkinJoints = new[] { Joints[1] },
                InverseBinds = new[] { bind },
                SkinIndices = new ushort[3],
                SkinWeights = new float[] { 1, 1, 1 },
                MorphTargets = new[] { new MorphTarget { Name = "effort", Vertices = new uint[] { 2 }, Positions = new SinewVec3[] { new(0, 0, 1) } } },
            };
        }

        /// <summary>Arms a metre apart along X, each playing the clip.</summary>
        public SinewObject[] Spawn(World world, int count) => Enumerable.Range(0, count).Select(index =>
        {
            var arm = world.CreateObject(Skeleton, SinewWorldTransform.At(index, 0, 0));
            world.AddComponent(arm, Mesh);
            world.SetLayers(arm, new[] { Library.InitLayer(Clip) });
            return arm;
        }).ToArray();
    }
}
