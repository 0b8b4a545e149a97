using System;
using System.Linq;
using System.Reflection;
using Sinew.Hosting;

namespace Sinew.Tests
{
    internal static class LifetimeTests
    {
        public static void ASteadyFrameMakesNoGarbage()
        {
            // .NET Standard 2.0 lacks this call, though Mono has it.
            var allocated = (Func<long>)typeof(GC).GetMethod("GetAllocatedBytesForCurrentThread", BindingFlags.Public | BindingFlags.Static)
                .CreateDelegate(typeof(Func<long>));
            var (game, lines) = (new Game(), new ItemList<SinewDebugLine>(4096));
            var (walker, matcher) = (game.SpawnWalker(Figure.Person(), Content.Person), game.Spawn(Figure.Person(), Content.Person));
            var animated = game.Spawn(Figure.Person(), Content.Person, PoseSource.Animator);
            walker.Movement = Movement.Controller;
            game.Give(walker, "foot_placement", MemoryFile.Sample("feet.sinew.json"));
            game.Give(matcher, "graph", Content.Matching);
            game.Give(animated, "chains", Content.Hair);
            game.Spawn(new Figure(), null).Attach(walker, "hand_r", SinewWorldTransform.Identity);
            var cloth = game.Give(animated, "cloth", Content.Cape);
            var points = new SinewVec3[new ClothSurface(cloth).VertexCount];
            long Garbage(int frames)
            {
                var before = allocated();
                for (var frame = 0; frame < frames; frame++)
                {
                    walker.SetParameter("speed", new SinewValue { Kind = SinewValueKind.Float, Number = 1 });
                    matcher.Steer(new SinewVec3(0, 0, 1), default);
                    animated.SetCurve("cloth_weight", 1);
                    game.Director.Step(Game.Frame);
                    game.Director.World.Deform(animated.Handle, cloth, points);
                    walker.GetDebugLines(SinewOverlay.All, lines);
                }
                return allocated() - before;
            }
            Assert.That(Garbage(180) > 0, "the first frames' buffers are counted");
            Assert.Near(Garbage(180), 0, 0, "the garbage in bytes");
            Assert.That(game.RayCount > 0 && lines.Count > 0, "there were rays and lines");
        }

        public static void JobsChangeNothing()
        {
            ulong Run(bool isThreaded)
            {
                var game = new Game { IsThreaded = isThreaded };
                foreach (var index in Enumerable.Range(0, 100))
                {
                    var figure = Figure.Person();
                    figure.Place = SinewWorldTransform.At(index, 0, 0);
                    game.Give(game.SpawnWalker(figure, Content.Person, index / 100f), "foot_placement", MemoryFile.Sample("feet.sinew.json"));
                }
                game.Play(0.2);
                Assert.That(game.JobCount > 0, "there were jobs");
                using (game.Director)
                {
                    return game.Director.World.GetStateHash();
                }
            }
            Assert.That(Run(true) == Run(false), "the states are the same");
        }

        public static void GameCodeMayRemoveAndAddActorsWithinAFrame()
        {
            var (game, figures) = (new Game(), new[] { Figure.Person(), Figure.Person(), Figure.Person(), Figure.Person() });
            var actors = figures.Take(3).Select(figure => game.SpawnWalker(figure, Content.Person)).ToArray();
            actors[0].Movement = actors[1].Movement = Movement.Controller;
            figures[0].OnMove = () => game.Director.Remove(actors[1]);
            figures[2].OnEvent = happened =>
            {
                game.Director.Remove(actors[2]);
                game.SpawnWalker(figures[3], Content.Person);
                Assert.Refuses(() => game.Director.Step(Game.Frame), "within one of Sinew's frames");
            };
            game.Play(3);
            var objects = new ItemList<SinewObject>();
            game.Director.World.GetObjects(objects);
            Assert.That(objects.Count == 2 && !actors[1].IsAlive && !actors[2].IsAlive, "two are left");
            Assert.That(figures[0].Place.Position.Z > 3 && figures[3].Place.Position.Z > 1, "those walk");
        }

        public static void OneBadTransformStopsNobodyElse()
        {
            var (game, lost, broken, sound) = (new Game(), Figure.Person(), Figure.Person(), Figure.Person());
            game.SpawnWalker(lost, Content.Person).Movement = Movement.Game;
            game.Spawn(broken, null, PoseSource.Animator);
            game.SpawnWalker(sound, Content.Person);
            lost.Place = SinewWorldTransform.At(double.NaN, 0, 0);
            broken.Locals[1] = Figure.At(float.NaN, 0, 0);
            sound.Place = SinewWorldTransform.At(0, 0, 10);
            game.Play(1);
            Assert.That(lost.Warnings.Count == 1 && broken.Warnings.Count == 1, "each is warned once");
            Assert.That(sound.Place.Position.Z > 10.5 && sound.Warnings.Count == 0, "the other walks");
        }

        public static void AnEditedFileReachesRunningActorsAndABadOneChangesNothing()
        {
            var (game, figure, taller) = (new Game(), Figure.Person(), Figure.Person());
            taller.Add("hat", "head", Figure.At(0, 0.2f, 0));
            var (faster, hatted) = (Content.Bake(Figure.Person(), 2), Content.Bake(taller, 1));
            var actor = game.SpawnWalker(figure, Content.Person);
            double Speed()
            {
                game.Play(1);
                var start = figure.Place.Position.Z;
                game.Play(1);
                return figure.Place.Position.Z - start;
            }
            Assert.Near(Speed(), Content.WalkSpeed, 0.01, "the first speed");
            game.Director.Reload(faster);
            Assert.Near(Speed(), 2, 0.01, "the speed after the reload");
            Assert.Refuses(() => game.Director.Reload(MemoryFile.Json("walking", "graph", "'root': 'wlak'")), "wlak");
            Assert.Near(Speed(), 2, 0.01, "the speed after a bad graph");
            game.Director.Reload(hatted);
            Assert.Near(Speed(), 1, 0.01, "the speed with another skeleton");
            Assert.That(actor.Binding.Missing.SequenceEqual(new[] { "hat" }), "it is bound anew");
            game.Director.World.RemoveComponent(actor.Handle, game.Director.Files.Find(MemoryFile.Sample("walking.sinew.json"), "graph"));
            Assert.Near(Speed(), 0, 0, "the speed without the graph");
        }

        public static void ADomainReloadLeavesNoNativeMemory()
        {
            var package = Content.Person;
            ulong Session(bool isOrderly)
            {
                var game = new Game();
                var actors = new[] { game.SpawnWalker(Figure.Person(), package), game.Spawn(Figure.Person(), null, PoseSource.Animator) };
                game.Give(actors[1], "chains", Content.Hair);
                game.Play(0.1);
                if (isOrderly)
                {
                    game.Director.Dispose();
                }
                else
                {
                    Library.DisposeAll();
                }
                // Components are disabled after that.
                Array.ForEach(actors, game.Director.Remove);
                Assert.Refuses(() => actors[0].Play("walk"), "disposed");
                return Library.GetMemoryInfo().Bytes;
            }
            var before = Library.GetMemoryInfo().Bytes;
            Assert.Near(Session(true), before, 0, "the bytes held after a shutdown");
            Assert.Near(Session(false), before, 0, "the bytes held after disposing of everything");
        }
    }
}
