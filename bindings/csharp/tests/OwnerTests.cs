using System;
using System.Text;

namespace Sinew.Tests
{
    internal static class OwnerTests
    {
        private static readonly byte[] Feet = Encoding.UTF8.GetBytes("{\"kind\": \"foot_placement\", \"version\": 1}");

        public static void ADisposedWorldRefusesCalls()
        {
            var world = new World();
            world.Dispose();
            world.Dispose();
            Assert.True(world.Handle.IsNull, "it kept its handle");
            Assert.Refused(SinewError.InvalidHandle, () => world.Step(0.1f));
        }

        public static void AWorldKeepsTheAssetsThatItUses()
        {
            var (arm, world, places) = (new Arm(), new World(), new SinewWorldTransform[1]);
            var objects = arm.Spawn(world, 1);
            SinewAsset handle = arm.Clip;
            arm.Clip.Dispose();
            arm.Clip.Dispose();
            arm.Skeleton.Dispose();
            Assert.Refused(SinewError.InvalidHandle, () => Library.GetClipInfo(handle));
            GC.Collect();
            world.Step(0.5f);
            world.LocateJoint(objects, 1, places);
            Assert.Near(-Math.Sqrt(0.5), places[0].Position.X);
        }

        public static void AFileOwnsItsContents()
        {
            var file = Asset.Load("feet.json", Feet);
            var feet = file.Find("foot_placement", "feet");
            Assert.Same(new[] { feet }, file.List());
            Assert.Equal(0, file.List("clip").Length);
            file.Dispose();
            Assert.Throws<ObjectDisposedException>(() => file.List());
            Assert.Refused(SinewError.InvalidHandle, () => Library.GetAssetHash(feet));
        }

        public static void DisposingOfAllGivesTheMemoryBack()
        {
            var before = Library.GetMemoryInfo().Bytes;
            new Arm().Spawn(new World(), 50);
            Asset.Load("feet.json", Feet);
            Assert.True(Library.GetMemoryInfo().Bytes > before, "nothing was counted");
            Library.DisposeAll();
            Assert.Equal(before, Library.GetMemoryInfo().Bytes);
        }

        public static void AWorldInAPhaseCanBeDisposedOf()
        {
            var world = new World();
            new Arm().Spawn(world, 1);
            world.BeginFrame(0.1f);
            world.BeginPhase(SinewPhase.Pose);
            world.Dispose();
            Assert.True(world.Handle.IsNull, "it kept its handle");
        }
    }
}
