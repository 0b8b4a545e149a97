// A program written for Sinew 0.1. It must build and pass, unchanged, with every later release.

using System;
using System.Linq;
using System.Threading.Tasks;
using Sinew;

var origin = SinewWorldTransform.Identity;
Library.CheckVersion();

// Two bones of 1 m along X, and a loop of 2 s that raises them to Y and lowers them again.
var bone = SinewTransform.Identity;
bone.Translation.X = 1;
using var arm = Library.CreateSkeleton(new SkeletonDesc
{
    Name = "arm",
    JointNames = new[] { "shoulder", "elbow", "hand" },
    Parents = new[] { -1, 0, 1 },
    RestPose = new[] { SinewTransform.Identity, bone, bone },
});
var times = new float[] { 0, 1, 2 };
using var raise = Library.CreateClip(new ClipDesc
{
    Name = "raise",
    Skeleton = arm,
    Looping = true,
    Tracks = new[]
    {
        new Track { Kind = SinewTrackKind.Quaternion, Times = times, Values = new[] { SinewQuat.Identity, new SinewQuat(0, 0, 1, 1), SinewQuat.Identity } },
        new Track { Kind = SinewTrackKind.Curve, Name = "effort", Times = times, Values = new float[] { 0, 1, 0 } },
    },
});

foreach (var part in new Action<World>[] { PlaysSkinsAndRollsBack, RefusesBadInput, WalksByAGraph, ReachesAndDangles, SitsDown, FlocksAndFalls, HasAFloorAndWind })
{
    using var world = new World();
    part(world);
}
ConvertsAndPacks();

void PlaysSkinsAndRollsBack(World world)
{
    var (obj, sword) = (Spawn(world), world.CreateObject(default, origin));
    using var sleeve = Library.CreateMesh(new MeshDesc { Name = "arm/sleeve", Positions = new[] { new SinewVec3(1, 0, 0) }, RigidJoint = "elbow" });
    world.SetLayers(obj, new[] { Library.InitLayer(raise) });
    world.AddComponent(obj, sleeve);
    world.AttachToJoint(sword, obj, Library.FindSkeletonJoint(arm, "hand"), origin);
    world.Step(1, new Pool());

    var (matrices, vertices, held, effort) = (new SinewMatrix[3], new SinewVec3[1], new SinewWorldTransform[1], new float[1]);
    Expect(world.GetModelMatrices(new[] { obj }, matrices) == 3 && Near(matrices[2][13], 2), "the hand's matrix");
    world.Deform(obj, sleeve, vertices);
    world.GetBases(new[] { sword }, held);
    world.GetCurves(new[] { obj }, new[] { Library.Name("effort") }, effort);
    Expect(Near(vertices[0].Y, 2) && Near(held[0].Position.Y, 2) && Near(effort[0], 1), "the sleeve, the sword and the curve");

    var (snapshot, events) = (new ItemList<byte>(), new ItemList<SinewEvent>());
    world.Snapshot(snapshot);
    world.Step(1.5f);
    world.GetEvents(events);
    Expect(events.Count == 1 && events[0].Kind == SinewEventKind.LayerLooped && events[0].Object == obj, "the loop's event");
    world.Restore(snapshot);
    Expect(Near(Hand(world, obj).Y, 2), "the restored pose");
}

void RefusesBadInput(World world)
{
    var obj = Spawn(world);
    world.DestroyObject(obj);
    Refuses(SinewError.NotFound, () => Library.FindSkeletonJoint(arm, "elbw"));
    Refuses(SinewError.InvalidArgument, () => world.Step(float.NaN));
    Refuses(SinewError.InvalidHandle, () => world.SetPaused(obj, paused: true));
}

void WalksByAGraph(World world)
{
    var (obj, motions) = (Spawn(world, "graph"), new SinewRootMotion[1]);
    var yes = new SinewValue { Kind = SinewValueKind.Bool, Integer = 1 };
    world.SetParameters(new[] { new SinewParameterUpdate { Object = obj, Name = Library.Name("go"), Value = yes } });
    Run(world, 10);
    world.GetRootMotions(new[] { obj }, motions);
    var step = motions[0].Translation;
    Expect(Near(world.GetStateWeight(obj, Library.Name("walk")), 1) && Near(60 * Math.Sqrt((step.X * step.X) + (step.Z * step.Z)), 2), "the walk");
}

void ReachesAndDangles(World world)
{
    var (reaching, dangling, padded, pads) = (Spawn(world, "reach"), Spawn(world, "chains"), Spawn(world, "colliders"), new SinewCollider[1]);
    world.SetIkTargets(new[] { new SinewIkTarget { Object = reaching, Name = Library.Name("hand"), Position = new SinewPosition(1, 1, 0.5), Weight = 1 } });
    Run(world, 30);
    Expect(Near(Hand(world, reaching).Y, 1) && Near(Hand(world, reaching).Z, 0.5) && Hand(world, dangling).Y < -0.01, "the hands");
    Expect(world.GetColliders(padded, pads) == 1 && pads[0].Kind == SinewColliderKind.Capsule && Near(pads[0].Position.X, 2), "the pad");
}

void SitsDown(World world)
{
    var (obj, rejections, statuses) = (Spawn(world, "interactions"), new ItemList<SinewRejection>(), new SinewInteractionStatus[1]);
    var seats = new[] { new SinewLocator { Position = new SinewPosition(0, 0, 9) } };
    seats[0].SetTags(0, Library.Name("seat"));
    world.SetInteractionRequests(obj, new[] { new SinewInteractionRequest { Kind = Library.Name("sit"), Flags = SinewRequest.Once } });
    world.SetLocators(42, seats);
    Run(world, 1);
    world.GetInteractionRejections(obj, rejections);
    Expect(rejections[0].Reason == SinewRejectionReason.Distance, "the seat is too far");
    seats[0].Position.Z = 2;
    world.SetLocators(42, seats);
    Run(world, 2);
    world.GetInteractionStatuses(new[] { obj }, statuses);
    Expect(statuses[0].Stage == SinewInteractionStage.Playing, "it sits");
}

void FlocksAndFalls(World world)
{
    var (flock, doll, states, bodies) = (Spawn(world, "flock"), Spawn(world, "ragdoll"), new SinewRagdollState[1], new ItemList<SinewBody>());
    var agents = new[] { new SinewAgent { Id = 7, Velocity = new SinewVec3(1, 0, 0) } };
    world.SetFlockAgents(flock, agents);
    world.SetFlockGoal(flock, SinewFlockGoal.Direction, new SinewPosition(1, 0, 0));
    world.SetRagdollBehavior(doll, SinewRagdollBehavior.Limp);
    Run(world, 30);
    world.GetRagdollStates(new[] { doll }, states);
    world.GetRagdollDescription(doll, bodies);
    Expect(world.GetFlockAgents(flock, agents) == 1 && agents[0].Position.X > 0.2, "the agent's way");
    Expect(states[0].Flags.HasFlag(SinewSensed.Simulated) && states[0].Velocity.Y < -3 && Near(bodies.ToArray().Sum(it => it.Mass), 30), "the fall");
}

void HasAFloorAndWind(World world)
{
    using var floor = Library.CreateShape(new ShapeDesc { Name = "floor", Kind = SinewShape.Box, HalfSize = new SinewVec3(4, 0.5f, 4) });
    var (wind, answers, air) = (SinewWindDesc.Default, new SinewSceneAnswer[1], new SinewVec3[1]);
    (wind.Velocity.X, wind.Gusts) = (3, 0);
    world.SetSolid(5, floor, origin, layers: 1);
    world.SetWind(wind);
    world.Cast(new[] { new SinewSceneQuery { Origin = new SinewPosition(0, 3, 0), Direction = new SinewVec3(0, -1, 0), Distance = 5, Layers = 1 } }, answers);
    world.SampleWind(new SinewPosition[1], air);
    Expect(answers[0].Hit && answers[0].Id == 5 && Near(answers[0].Distance, 2.5) && Near(air[0].X, 3), "the floor and the wind");
}

void ConvertsAndPacks()
{
    using var world = new World(SinewAxes.Unity);
    var (obj, bytes) = (Spawn(world), new ItemList<byte>());
    Run(world, 1);
    Expect(Near(Hand(world, obj).X, -2), "the hand in Unity's axes");
    Library.WritePackage(new PackageDesc { Assets = new SinewAsset[] { raise } }, bytes);
    using var file = Asset.Load("package", bytes.ToArray());
    Expect(Near(Library.SampleClipCurve(file.Find("clip", "raise"), 0.5f, "effort"), 0.5), "the packed clip");
}

// An arm, with the assets of files in the content's folder as its components.
SinewObject Spawn(World world, params string[] names)
{
    var obj = world.CreateObject(arm, origin);
    foreach (var name in names)
    {
        using var file = Asset.Load($"{args[0]}/{name}.json");
        world.AddComponent(obj, file.List().Single());
    }
    return obj;
}

static void Run(World world, int frames)
{
    for (var frame = 0; frame < frames; frame++)
    {
        world.Step(1f / 60);
    }
}

static SinewPosition Hand(World world, SinewObject obj)
{
    var places = new SinewWorldTransform[1];
    world.LocateJoint(new[] { obj }, 2, places);
    return places[0].Position;
}

static bool Near(double value, double wanted) => Math.Abs(value - wanted) < 0.01;

static void Expect(bool holds, string what)
{
    if (!holds)
    {
        throw new InvalidOperationException($"This is wrong: {what}.");
    }
}

static void Refuses(SinewError error, Action call)
{
    try
    {
        call();
    }
    catch (SinewException refusal) when (refusal.Error == error)
    {
        return;
    }
    Expect(false, $"a call that should give {error}");
}

internal sealed class Pool : IJobs
{
    public void Run(World world, uint rangeCount) => Parallel.For(0, rangeCount, index => world.RunPhaseRanges((uint)index, (uint)index + 1));
}
