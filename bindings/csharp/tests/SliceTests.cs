using System;
using System.Linq;

namespace Sinew.Tests
{
    internal static unsafe class SliceTests
    {
        public static void ASliceTouchesOnlyItsPart()
        {
            var (world, bases) = (new World(), new SinewWorldTransform[4]);
            var objects = new Arm().Spawn(world, 4);
            world.GetBases(new ArraySegment<SinewObject>(objects, 2, 2), new Slice<SinewWorldTransform>(bases, 1, 2));
            Assert.Same(new double[] { 0, 2, 3, 0 }, bases.Select(it => it.Position.X));
            Assert.Throws<ArgumentOutOfRangeException>(() => _ = new Slice<SinewObject>(objects, 3, 2));
            Assert.Throws<ArgumentOutOfRangeException>(() => _ = new Slice<SinewObject>(objects, -1, 2));
            world.GetBases(default, default);
        }

        public static void AStrideReachesIntoTheHostsStructs()
        {
            var world = new World();
            var objects = new Arm().Spawn(world, 3);
            var actors = objects.Select(it => new Actor { Object = it, Health = 7 }).ToArray();
            fixed (Actor* first = actors)
            {
                world.GetBases(new Slice<SinewObject>(&first->Object, 3, sizeof(Actor)), new Slice<SinewWorldTransform>(&first->Base, 3, sizeof(Actor)));
                var names = new Slice<ulong>(&first->Object.Bits, 3, sizeof(Actor));
                Assert.Throws<ArgumentException>(() => world.GetCurves(objects, names, new float[9]));
            }
            Assert.Same(new double[] { 7, 8, 9 }, actors.Select(it => it.Base.Position.X + it.Health));
        }

        public static void ABufferSaysHowMuchItNeeds()
        {
            var world = new World();
            new Arm().Spawn(world, 3);
            Assert.Equal(3, world.GetObjects(default(Slice<SinewObject>)));
            Assert.Equal(3, world.GetObjects(new SinewObject[5]));
            Assert.Refused(SinewError.BufferTooSmall, () => world.GetObjects(new SinewObject[2]));
        }

        public static void AListGrowsAndShrinksWithTheResult()
        {
            var world = new World();
            var objects = new Arm().Spawn(world, 5);
            foreach (var capacity in new[] { 0, 2, 5, 9 })
            {
                var poses = new ItemList<SinewTransform>(capacity);
                world.GetPoses(objects, poses);
                Assert.Equal(10, poses.Count);
                world.GetPoses(new[] { objects[0] }, poses);
                Assert.Same(new float[] { 0, 1 }, poses.ToArray().Select(it => it.Translation.Y));
                Assert.Refused(SinewError.InvalidHandle, () => world.GetPoses(new SinewObject[1], poses));
                Assert.Equal(0, poses.Count);
            }
        }

        public static void AListIsEditedInPlace()
        {
            var list = new ItemList<int>();
            Array.ForEach(new[] { 1, 2, 3 }, list.Add);
            foreach (ref var item in list)
            {
                item *= 2;
            }
            Assert.Same(new[] { 2, 4, 6 }, list.ToArray());
            Assert.Throws<ArgumentOutOfRangeException>(() => _ = list[3]);
            Assert.Throws<ArgumentOutOfRangeException>(() => list.Slice(2, 2));
            Assert.Throws<ArgumentOutOfRangeException>(() => list.Resize(-1));
        }

        public static void ASnapshotRollsBack()
        {
            var (world, bytes) = (new World(), new ItemList<byte>());
            new Arm().Spawn(world, 3);
            var hash = world.GetStateHash();
            world.Snapshot(bytes);
            world.Step(0.25f);
            Assert.True(world.GetStateHash() != hash, "nothing moved");
            world.Restore(bytes);
            Assert.Equal(hash, world.GetStateHash());
        }

        private struct Actor
        {
            public SinewObject Object;
            public int Health;
            public SinewWorldTransform Base;
        }
    }
}
