using System;
using System.IO;
using System.Linq;
using System.Text;
using Sinew.Hosting;

namespace Sinew.Tests
{
    internal static class BakingTests
    {
        public static void ABakedClipPutsTheTransformsWhereTheSamplerHadThem()
        {
            var (game, played, sampled) = (new Game(), Figure.Person(), Figure.Person());
            var actor = game.Spawn(played, Content.Person);
            game.Director.World.SetLayers(actor.Handle, new[] { Library.InitLayer(game.Director.Files.Find(Content.Person, "clip", "walk")) });
            game.Play(0.4);
            var locals = new SinewTransform[sampled.Locals.Count];
            Content.Walk(sampled, 0.4f, Content.WalkSpeed, locals);
            sampled.Locals.Clear();
            sampled.Locals.AddRange(locals);
            sampled.Place = SinewWorldTransform.At(0, 0, locals[0].Translation.Z);
            foreach (var name in new[] { "toe_l", "toe_r", "hand_l", "hand_r", "hair_2" })
            {
                Assert.Near(Distance(played.Locate(name), sampled.Locate(name)), 0, 3e-4, name + "'s error");
            }
            var values = new float[2];
            actor.GetCurves(new[] { Library.Name("smile"), Library.Name("unused") }, values);
            Assert.Near(values[0], 0.75, 1e-3, "the curve");
            Assert.Near(values[1], 0, 0, "a curve that no clip has");
        }

        public static void ExtraTransformsBetweenJointsAreBridged()
        {
            var (game, plain) = (new Game(), Figure.Person());
            var held = Figure.Person(Figure.At(0.3f, 1, -2, Figure.Turn(1, 0, 0, -Math.PI / 2), 0.01f));
            game.SpawnWalker(plain, Content.Person);
            Assert.That(game.SpawnWalker(held, Content.Person).Binding.Missing.Count == 0, "every joint is bound");
            game.Play(0.7);
            Assert.Near(Distance(plain.Locate("toe_l"), held.Locate("toe_l")), 0, 1e-4, "the gap between the two");
        }

        public static void RepeatedNamesBindToTheirOwnBranches()
        {
            Figure Make(string first, string second)
            {
                var figure = new Figure();
                figure.Chain("", (first, 1, 0, 0), ("tip", 0, 1, 0));
                figure.Chain("", (second, -1, 0, 0), ("tip", 0, 1, 0));
                return figure;
            }
            using var baker = new Baker("fork", Make("a", "b").Capture(), -1, Array.Empty<string>());
            var actor = new Game().Spawn(Make("b", "a"), Content.Save(baker));
            Assert.That(actor.Binding.Nodes.SequenceEqual(new[] { 3, 1, 4, 2 }), "a's tip is the later one");
        }

        public static void AHierarchyThatContradictsTheSkeletonIsRefused()
        {
            var figure = new Figure();
            figure.Chain("", ("hips", 0, 1, 0), ("spine", 0, 0, 0), ("thigh_l", 0, 0, 0));
            Assert.Refuses(() => new Game().Spawn(figure, Content.Person), "\"thigh_l\" is below \"spine\"");
        }

        public static void BadRecipesAreRefusedAndLeaveThePackageWhole()
        {
            var figure = Figure.Person();
            using var baker = new Baker("person", figure.Capture(), -1, Array.Empty<string>());
            ClipSampler still = (time, locals, curves) => figure.Locals.CopyTo(locals);
            baker.AddClip("pose", 0, 30, false, still);
            Assert.Refuses(() => baker.AddClip("pose", 1, 30, false, still), "More than one clip is called \"pose\"");
            Assert.Refuses(() => baker.AddClip("endless", float.PositiveInfinity, 30, false, still), "cannot be sampled");
            Assert.Refuses(() => baker.AddMesh(new MeshDesc { Name = "coat" }, Array.Empty<Uv>(), new[] { -1 }), "has a bone that is missing");
            var before = Content.Save(baker);
            baker.AddBuilt(MemoryFile.Sample("feet.sinew.json"));
            Assert.Refuses(() => Content.Save(baker), "foot_placement");
            Assert.That(File.ReadAllBytes(before.Id).SequenceEqual(before.Bytes), "the package is as it was");
        }

        public static void ImportingReportsFlawsButNotNamesInOtherFiles()
        {
            var files = new[]
            {
                Content.Person, Content.Hair, Content.Cape, Content.Matching, MemoryFile.Sample("walking.sinew.json"),
                MemoryFile.Json("takes", "motion_database", "'mirror': false"),
            };
            foreach (var file in files)
            {
                Assert.That(FileCache.Check(file) == null, $"{file.FileName} passes, but: {FileCache.Check(file)}");
            }
            void Fails(string name, byte[] bytes, string words)
            {
                var flaw = FileCache.Check(new MemoryFile(name, bytes));
                Assert.That(flaw != null && flaw.Contains(words), $"{name} has \"{words}\", but: {flaw}");
            }
            Fails("Assets/a.sinew.json", Encoding.UTF8.GetBytes("{\n\"kind\": "), "a.json:2");
            Fails("b.sinew", Content.Person.Bytes.Take(200).ToArray(), "b.sinew");
            Fails("c.sinew", Array.Empty<byte>(), "c.sinew is empty");
            Fails("d.sinew.json", MemoryFile.Json("d", "foot_placement", "'lokc': true").Bytes, "lokc");
            Assert.Refuses(() => new FileCache().Find(Content.Person, "clip"), "idle, walk");
        }

        public static void ARealModelWalksOnceItIsBaked()
        {
            var data = Environment.GetEnvironmentVariable("SINEW_DATA");
            if (string.IsNullOrEmpty(data))
            {
                return;
            }
            var (figure, package) = BakeAsUnityWould(Path.Combine(data, "gltf/characters/kaykit_knight.glb"));
            var game = new Game();
            game.Give(game.SpawnWalker(figure, package), "foot_placement", MemoryFile.Sample("feet.sinew.json"));
            game.Play(1);
            var (start, slowest) = (figure.Place.Position, double.MaxValue);
            for (var frame = 0; frame < 120; frame++)
            {
                var toe = figure.Locate("toes.l");
                game.Director.Step(Game.Frame);
                slowest = Math.Min(slowest, Distance(toe, figure.Locate("toes.l")) / Game.Frame);
            }
            Assert.That(figure.Place.Position.Z - start.Z > 0.6 && figure.Warnings.Count == 0, "it walks forward");
            Assert.That(figure.Locate("toes.l").X < figure.Locate("toes.r").X, "its left is -X");
            Assert.Near(slowest, 0, 0.02, "a planted toe's speed");
        }

        internal static double Distance(SinewPosition a, SinewPosition b) =>
            Math.Sqrt((a.X - b.X) * (a.X - b.X) + (a.Y - b.Y) * (a.Y - b.Y) + (a.Z - b.Z) * (a.Z - b.Z));

        // Sinew's own importer stands in for Unity's.
        private static (Figure, IFile) BakeAsUnityWould(string path)
        {
            using var model = Asset.Load(path);
            var (skeleton, parents, pose, figure) = (model.List("skeleton")[0], new ItemList<int>(), new ItemList<SinewTransform>(), new Figure());
            Library.GetAssetArray(skeleton, SinewArrayKind.Parents, 0, SinewAxes.Unity, parents);
            Library.GetAssetArray(skeleton, SinewArrayKind.RestPose, 0, SinewAxes.Unity, pose);
            string Name(int joint) => joint < 0 ? "" : Library.GetAssetText(skeleton, SinewText.Joint, (uint)joint);
            void AddChildren(int parent)
            {
                foreach (var joint in Enumerable.Range(0, parents.Count).Where(joint => parents[joint] == parent))
                {
                    figure.Add(Name(joint), Name(parent), pose[joint]);
                    AddChildren(joint);
                }
            }
            AddChildren(-1);
            using var baker = new Baker("knight", figure.Capture(), -1, Array.Empty<string>());
            foreach (var (name, clip) in new[] { ("idle", model.Find("clip", "Idle")), ("walk", model.Find("clip", "Walking_A")) })
            {
                baker.AddClip(name, Library.GetClipInfo(clip).Duration, 30, true, (time, locals, curves) =>
                {
                    Library.SampleClipPose(clip, time, SinewAxes.Unity, pose);
                    locals[0] = SinewTransform.Identity;
                    for (var joint = 0; joint < pose.Count; joint++)
                    {
                        locals[figure.Node(Name(joint))] = pose[joint];
                    }
                });
            }
            return (figure, Content.Save(baker));
        }
    }
}
