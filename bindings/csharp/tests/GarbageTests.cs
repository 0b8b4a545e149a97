using System;

namespace Sinew.Tests
{
    internal static class GarbageTests
    {
        // Both run times have it, but .NET Standard 2.0 does not declare it.
        private static readonly Func<long> Allocated =
            (Func<long>)typeof(GC).GetMethod("GetAllocatedBytesForCurrentThread").CreateDelegate(typeof(Func<long>));

        public static void TheMeterSeesOneSmallArray() => Assert.True(Measure(() => GC.KeepAlive(new byte[1])) > 0, "it saw nothing");

        public static void FramesMakeNone()
        {
            var (arm, world, jobs) = (new Arm(), new World(), new InOrder());
            var objects = arm.Spawn(world, 100);
            var (bases, names, values, positions) = (new SinewWorldTransform[100], new ulong[1], new float[100], new SinewVec3[3]);
            var (events, palettes, poses) = (new ItemList<SinewEvent>(), new ItemList<SinewMatrix>(), new ItemList<SinewTransform>());
            var (snapshot, loops) = (new ItemList<byte>(), 0);
            void Frames()
            {
                for (var frame = 0; frame < 40; frame++)
                {
                    world.GetBases(objects, bases);
                    bases[0].Position.Z += 1;
                    world.SetBases(objects, bases);
                    world.Step(0.1f, frame % 2 == 0 ? jobs : null);
                    names[0] = Library.Name("effort");
                    world.GetCurves(objects, names, values);
                    world.GetEvents(events);
                    foreach (ref var happened in events)
                    {
                        loops += happened.Kind == SinewEventKind.LayerLooped && happened.Object == objects[0] ? 1 : 0;
                    }
                    world.GetPoses(objects, poses);
                    world.SetPose(objects[1], 0, poses.Slice(0, 2));
                    world.GetPalettes(objects, arm.Mesh, palettes);
                    world.SetLure(objects[0], null);
                    world.Deform(objects[0], arm.Mesh, positions);
                    world.Snapshot(snapshot);
                }
            }
            // These bind the calls and grow the lists.
            Frames();
            Assert.Equal(0, Measure(Frames));
            Assert.True(loops >= 7, "the events were not read");
        }

        private static long Measure(Action action)
        {
            var before = Allocated();
            action();
            return Allocated() - before;
        }

        private sealed class InOrder : IJobs
        {
            public void Run(World world, uint rangeCount) => world.RunPhaseRanges(0, rangeCount);
        }
    }
}
