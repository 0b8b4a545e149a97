using System;
using System.Linq;
using Sinew.Hosting;
using static Sinew.Tests.BakingTests;

namespace Sinew.Tests
{
    internal static class MotionTests
    {
        public static void TheSampleWalksTheWayThatItsTransformFaces()
        {
            var (game, figure, steps) = (new Game(), Figure.Person(), 0);
            figure.OnEvent = happened => steps += happened.Kind == SinewEventKind.Footstep ? 1 : 0;
            game.SpawnWalker(figure, Content.Person);
            game.Play(1.5);
            figure.Place = new SinewWorldTransform(new SinewPosition(5, 0, 0), Figure.Turn(0, 1, 0, Math.PI / 2), 1);
            game.Play(2);
            Assert.Near(Distance(figure.Place.Position, new SinewPosition(5 + 2 * Content.WalkSpeed, 0, 0)), 0, 0.01, "the miss");
            Assert.Near(Distance(figure.Locate("hips"), figure.Place.Position), 0.93, 0.01, "the hips' distance from the base");
            Assert.That(steps >= 4, $"footsteps come, but there were {steps}");
        }

        public static void AControllerOrTheGameHasTheLastWord()
        {
            var (game, blocked, held) = (new Game(), Figure.Person(), Figure.Person());
            blocked.Wall = 0.5;
            game.SpawnWalker(blocked, Content.Person).Movement = Movement.Controller;
            var actor = game.SpawnWalker(held, Content.Person);
            actor.Movement = Movement.Game;
            game.Play(2);
            Assert.Near(blocked.Place.Position.Z, 0.5, 1e-5, "where the wall stops it");
            Assert.Near(held.Place.Position.Z, 0, 0, "where the game holds it");
            actor.Movement = Movement.RootMotion;
            game.Play(1);
            Assert.Near(held.Place.Position.Z, Content.WalkSpeed, 0.01, "where it gets once let go");
        }

        public static void MotionMatchingFollowsTheStickAndAPath()
        {
            var (game, figure) = (new Game(), Figure.Person());
            var actor = game.Spawn(figure, Content.Person);
            game.Give(actor, "graph", Content.Matching);
            actor.Steer(new SinewVec3(0.72f, 0, 0.96f), default);
            game.Play(3);
            var start = figure.Place.Position;
            game.Play(1);
            Assert.Near(figure.Place.Position.X - start.X, 0.72, 0.15, "the speed to the right");
            var end = new SinewPosition(figure.Place.Position.X, 0, figure.Place.Position.Z + 3);
            actor.Follow(new[] { new SinewWaypoint { Position = end, Time = 3 } });
            game.Play(3);
            Assert.Near(Distance(figure.Place.Position, end), 0, 0.2, "the miss");
        }

        public static void FeetFindTheEnginesGroundWithEitherSourceOfPoses()
        {
            var game = new Game { Slope = 0.3f };
            foreach (var source in new[] { PoseSource.Sinew, PoseSource.Animator })
            {
                var figure = Figure.Person();
                var actor = source == PoseSource.Sinew ? game.SpawnWalker(figure, Content.Person, 0) : game.Spawn(figure, null, source);
                game.Give(actor, "foot_placement", MemoryFile.Sample("feet.sinew.json"));
                game.Play(2);
                foreach (var toe in new[] { figure.Locate("toe_l"), figure.Locate("toe_r") })
                {
                    Assert.Near(toe.Y - 0.3 * toe.X, 0.02, 0.01, $"a toe's height over the slope, from {source}");
                }
            }
        }

        public static void HairSwingsAfterTheAnimatorAndKeepsItsRestPose()
        {
            var (game, figure) = (new Game(), Figure.Person(Figure.At(0, 0, 0)));
            var actor = game.Spawn(figure, Content.Person, PoseSource.Animator);
            actor.Movement = Movement.Game;
            game.Give(actor, "chains", Content.Hair);
            double Sag() => figure.Locate("hair_0").Y - figure.Locate("hair_2").Y;
            game.Play(2);
            var sag = Sag();
            Assert.That(sag > 0.02 && sag < 0.2, $"it sags a little, but it sags {sag}");
            game.Director.Reload(Content.Person);
            game.Play(3);
            Assert.Near(Sag(), sag, 1e-3, "the sag, which must not feed on itself,");

            figure.Locals[figure.Node("head")] = Figure.At(0, 0.1f, 0, Figure.Turn(0, 1, 0, Math.PI / 2));
            game.Play(3);
            Assert.That(figure.Locate("hair_2").X < -0.3, "the hair follows the animator's head");
            actor.SetCurve("chains_weight", 0);
            game.Play(0.1);
            Assert.Near(Sag(), 0, 1e-5, "the sag at weight 0");
        }

        public static void ClothHangsInUnitysAxesAndWinding()
        {
            var game = new Game();
            var actor = game.Spawn(Figure.Person(), Content.Person, PoseSource.Animator);
            var cloth = game.Give(actor, "cloth", Content.Cape);
            var surface = new ClothSurface(cloth);
            SinewVec3[] points = new SinewVec3[surface.VertexCount], normals = new SinewVec3[surface.VertexCount];
            game.Director.Step(0);
            game.Director.World.Deform(actor.Handle, cloth, points, normals);
            var (a, b, c) = (points[surface.Triangles[0]], points[surface.Triangles[1]], points[surface.Triangles[2]]);
            Assert.That((b.Z - a.Z) * (c.X - a.X) - (b.X - a.X) * (c.Z - a.Z) > 0 && normals[0].Y > 0.9, "its front faces up");
            Assert.That(points.Zip(surface.Uvs, (point, uv) => Math.Abs(point.Z + 0.8 - 0.6 * uv.V)).Max() < 1e-3, "V rises to the pins");
            game.Play(4);
            game.Director.World.Deform(actor.Handle, cloth, points);
            Assert.Near(points.Min(point => point.Y), 0.8, 0.05, "the hem's height");
            Assert.That(points.All(point => point.X > 0), "it is on the right");
        }

        public static void AnInteractionStartsAtALocator()
        {
            var (game, figure, starts) = (new Game(), Figure.Person(), 0);
            figure.OnEvent = happened => starts += happened.Kind == SinewEventKind.InteractionStarted ? 1 : 0;
            var actor = game.SpawnWalker(figure, Content.Person, 0);
            game.Give(actor, "interactions", MemoryFile.Json("chores", "interactions", @"'tags': ['door'], 'interactions': [{'name': 'open', 'roles': [
                {'name': 'user', 'clip': 'idle'}, {'name': 'door', 'locator': {'position': [1, 0, 1]}, 'rules': {'tags': ['door']}}]}]"));
            var door = new SinewLocator { Position = new SinewPosition(-1.1, 0, 1.2) };
            door.SetTags(0, Library.Name("door"));
            game.Director.World.SetLocators(7, new[] { door });
            actor.Steer(default, default);
            game.Play(0.2);
            Assert.That(starts == 0, "nothing starts unasked");
            actor.Request(new[] { "open/user" }, SinewRequest.Once);
            game.Play(0.6);
            Assert.That(starts == 1 && actor.GetInteraction().Stage == SinewInteractionStage.Playing, "it plays");
            Assert.Near(Distance(figure.Place.Position, door.Position), Math.Sqrt(2), 0.02, "the distance to the door");
        }

        public static void WhatIsCarriedFollowsAndStaysWhenItsCarrierGoes()
        {
            var (game, person, sword) = (new Game(), Figure.Person(), new Figure());
            var carrier = game.SpawnWalker(person, Content.Person);
            game.Spawn(sword, null).Attach(carrier, "hand_r", SinewWorldTransform.Identity);
            game.Play(1);
            Assert.Near(Distance(sword.Place.Position, person.Locate("hand_r")), 0, 1e-4, "the gap to the hand");
            game.Director.Remove(carrier);
            sword.Place = SinewWorldTransform.At(9, 0, 0);
            game.Play(0.1);
            Assert.That(sword.Place.Position.X == 9 && sword.Warnings.Count == 0, "the game moves it again");
        }

        public static void TheBestOfferOfEachShapeIsKept()
        {
            var (down, up) = (new SinewVec3(0, -1, 0), new SinewVec3(0, 1, 0));
            var ray = new SinewSceneQuery { Origin = new SinewPosition(0, 1, 0), Direction = down, Distance = 2 };
            var (sphere, capsule, overlap) = (ray, ray, ray);
            (sphere.Kind, sphere.Radius) = (SinewQuery.Sweep, 0.2f);
            (capsule.Kind, capsule.Radius, capsule.HalfAxis) = (SinewQuery.Sweep, 0.2f, up);
            (overlap.Kind, overlap.Radius, overlap.HalfAxis) = (SinewQuery.Overlap, 0.2f, up);
            var game = new Game
            {
                OnCast = batch =>
                {
                    Assert.That(Enumerable.Range(0, 4).All(shape => batch.Of((CastShape)shape).ToArray().SequenceEqual(new[] { shape })), "they are sorted");
                    var taken = new[] { 1.5f, 0.5f, 1, 3, float.NaN }.Select(distance => batch.OfferHit(0, default, up, distance));
                    Assert.That(taken.SequenceEqual(new[] { true, true, false, false, false }), "only nearer hits count");
                    batch.OfferHit(1, default, default, 0);
                    Assert.That(batch.OfferOverlap(3, up, 0.3f) && !batch.OfferOverlap(3, down, 0.1f), "only deeper overlaps count");
                },
            };
            var answers = new QueryBatch().Cast(new[] { ray, sphere, capsule, overlap }, game);
            Assert.That(answers[0].Distance == 0.5f && !answers[2].Hit, "the ray hits and the capsule misses");
            Assert.That(answers[1].Position.Y == 1 && answers[1].Normal.Y == 1, "a start inside has a point and a normal");
            Assert.Near(answers[3].Position.Y, 0.1, 1e-6, "the surface's height");
        }
    }
}
