using System;
using System.Threading.Tasks;

namespace Sinew.Tests
{
    internal static class JobTests
    {
        public static void ThreadsGiveTheSameState()
        {
            var (arm, ranges) = (new Arm(), 0u);
            var pool = new Jobs((world, count) =>
            {
                ranges = Math.Max(ranges, count);
                // The callback must outlive a collection.
                GC.Collect();
                RunOnPool(world, count);
            });
            var alone = Play(arm, world => world.Step(0.1f));
            Assert.Equal(alone, Play(arm, world => world.Step(0.1f, pool)));
            Assert.True(ranges > 1, "there was nothing to share");
            Assert.Equal(alone, Play(arm, world => ByPhases(world, phase => world.RunPhase(phase, pool))));
            Assert.Equal(alone, Play(arm, world => ByPhases(world, phase =>
            {
                RunOnPool(world, world.BeginPhase(phase));
                world.EndPhase();
            })));
        }

        public static void AJobsExceptionComesAfterTheWholeFrame()
        {
            var (arm, failing) = (new Arm(), new Jobs((_, _) => throw new TimeoutException()));
            Assert.Equal(Play(arm, world => world.Step(0.1f)), Play(arm, world => Assert.Throws<TimeoutException>(() => world.Step(0.1f, failing))));
        }

        public static void AJobMayStepAnotherWorldButNotItsOwn()
        {
            var (arm, inner) = (new Arm(), new World());
            arm.Spawn(inner, 200);
            var nested = new Jobs((world, count) =>
            {
                inner.Step(0.1f, new Jobs(RunOnPool));
                Assert.Refused(SinewError.Busy, () => world.Step(0.1f));
                Assert.Refused(SinewError.Busy, world.Dispose);
                world.RunPhaseRanges(0, count);
            });
            Assert.Equal(Play(arm, world => world.Step(0.1f)), Play(arm, world => world.Step(0.1f, nested)));
            Assert.True(inner.GetInfo().Frame > 0, "the job never ran");
        }

        private static void RunOnPool(World world, uint count) =>
            Parallel.For(0, (int)count, range => world.RunPhaseRanges((uint)range, (uint)range + 1));

        private static void ByPhases(World world, Action<SinewPhase> run)
        {
            world.BeginFrame(0.1f);
            for (var phase = SinewPhase.Decide; phase < SinewPhase.Count; phase++)
            {
                run(phase);
            }
        }

        private static ulong Play(Arm arm, Action<World> step)
        {
            using var world = new World();
            arm.Spawn(world, 200);
            for (var frame = 0; frame < 3; frame++)
            {
                step(world);
            }
            return world.GetStateHash();
        }

        private sealed class Jobs : IJobs
        {
            private readonly Action<World, uint> _run;

            public Jobs(Action<World, uint> run)
            {
                _run = run;
            }

            public void Run(World world, uint rangeCount) => _run(world, rangeCount);
        }
    }
}
