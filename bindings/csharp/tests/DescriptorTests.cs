using System;
using System.Linq;
using System.Text;
using Sinew.Interop;

namespace Sinew.Tests
{
    internal static unsafe class DescriptorTests
    {
        public static void ArraysAndNamesComeBack()
        {
            var (arm, parents, uvs) = (new Arm(), new ItemList<int>(), new ItemList<Uv>());
            Library.GetAssetArray(arm.Skeleton, SinewArrayKind.Parents, 0, SinewAxes.Gltf, parents);
            Library.GetAssetArray(arm.Mesh, SinewArrayKind.Uvs, 0, SinewAxes.Gltf, uvs);
            Assert.Same(new[] { -1, 0 }, parents.ToArray());
            Assert.Same(new float[] { 0, 1, 2 }, uvs.ToArray().Select(it => it.U + (2 * it.V)));
            Assert.Equal(Arm.Joints[1], Library.GetAssetText(arm.Skeleton, SinewText.Joint, 1));
            Assert.Equal("test", Library.GetAssetText(arm.Clip, SinewText.Tag, 0));
            Assert.Equal("", Library.GetAssetText(arm.Mesh, SinewText.TextureType, 0));
            Assert.True(Library.GetClipInfo(arm.Clip).Looping, "the flag was lost");
        }

        public static void TracksSkinAndMorphsMoveTheMesh()
        {
            var (arm, world, positions, normals) = (new Arm(), new World(), new SinewVec3[3], new SinewVec3[3]);
            var objects = arm.Spawn(world, 1);
            world.Step(0.5f);
            world.Deform(objects[0], arm.Mesh, positions, normals);
            Assert.Near(-Math.Sqrt(2), positions[2].X);
            Assert.Near(2, positions[2].Z);
            Assert.Near(1, normals[0].Z);
        }

        public static void ADescriptorStartsFromTheDefaults()
        {
            var desc = new MeshDesc();
            Assert.Equal((4u, 4u, 2u), (desc.Influences, desc.IndexSize, desc.SkinIndexSize));
            Assert.Equal(1f, SinewPlayDesc.Default.Speed);
            Assert.Equal(SinewAxes.Unreal, new World(SinewAxes.Unreal).GetInfo().Axes);
        }

        public static void ItemsThatAreTooSmallAreRefused()
        {
            var desc = Arm.Triangle();
            desc.Uvs = new float[3];
            Assert.Refused(SinewError.InvalidArgument, () => Library.CreateMesh(desc), "uvs");
            // A bool is marshalled as four bytes, but takes one in an array.
            desc.Uvs = default;
            Assert.Throws<ArgumentException>(() => desc.SkinWeights = new bool[3]);
            Assert.Throws<ArgumentException>(() => desc.SkinWeights = new double[3]);
            Assert.Throws<ArgumentException>(() => desc.Uvs = new Items(new float[5], 2));
        }

        public static void APackageIsWrittenAndLoaded()
        {
            var (arm, bytes) = (new Arm(), new ItemList<byte>());
            var graph = new Document { File = "moves.json", Text = "{\"kind\": \"graph\", \"version\": 1, \"root\": \"swing\"}" };
            Library.WritePackage(new PackageDesc { Assets = new SinewAsset[] { arm.Skeleton, arm.Clip }, Documents = new[] { graph } }, bytes);
            var file = Asset.Load("arm.sinew", bytes.ToArray());
            Assert.Equal(Library.GetAssetHash(arm.Clip), Library.GetAssetHash(file.Find("clip", "swing")));
            Assert.Equal(1, file.List("graph").Length);
        }

        public static void NamesHashAsInTheLibrary()
        {
            foreach (var name in new[] { "", "speed", "Füße", "腕🦴" })
            {
                fixed (byte* text = Encoding.UTF8.GetBytes(name + "\0"))
                {
                    ulong hash;
                    Assert.Equal(0, Native.sinew_name_hash(text, &hash));
                    Assert.Equal(hash, Library.Name(name));
                }
            }
        }

#pragma warning disable CS0649 // Native code fills it.
        private struct Uv
        {
            public float U, V;
        }
    }
}
