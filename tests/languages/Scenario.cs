// The scenario through the safe C# layer. The same assembly runs under .NET and Mono.

using System;
using Sinew;

using var file = Asset.Load(args[0]);
using var world = new World();

using var ramp = Library.CreateShape(new ShapeDesc
{
    Name = "ramp",
    Kind = SinewShape.Triangles,
    Positions = new SinewVec3[] { new(-8, -0.5f, -8), new(-8, -0.5f, 8), new(8, 0.5f, 8), new(8, 0.5f, -8) },
    Indices = new uint[] { 0, 1, 2, 0, 2, 3 },
});
world.SetSolid(1, ramp, SinewWorldTransform.Identity, uint.MaxValue);

var start = new SinewWorldTransform(new(1, 0, -2), new(0, 0.28f, 0, 0.96f), 1);
var hero = world.CreateObject(file.Find("skeleton", "actor"), start);
world.AddComponent(hero, file.Find("graph", "matching"));
world.AddComponent(hero, file.Find("foot_placement", "feet"));
foreach (var (name, kind) in new[] { ("hair", "chains"), ("cloak", "cloth") })
{
    var worn = world.CreateObject(file.Find("skeleton", name), start);
    world.AddComponent(worn, file.Find(kind, name));
    world.AttachToSkeleton(worn, hero);
}

var goals = new[] { new SinewGoal { Object = hero, Kind = SinewGoalKind.Velocity } };
for (var frame = 0; frame < 120; frame++)
{
    goals[0].Velocity = frame < 60 ? new(1, 0, 2) : new(-2, 0, 1);
    world.SetGoals(goals, default);
    world.Step(1f / 60);
    Console.WriteLine($"{world.GetStateHash():x16}");
}
