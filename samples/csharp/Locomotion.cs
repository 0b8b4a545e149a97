using System.Numerics;
using static Sinew.Samples.Helpers;

namespace Sinew.Samples;

/// <summary>Motion matching: characters follow their sticks, in a frame loop that makes no garbage.</summary>
internal sealed class Locomotion : IDisposable
{
    private const int Count = 8;
    private const float Speed = 2.5f;

    private readonly World _world = new();
    private readonly SinewObject[] _characters = new SinewObject[Count];
    private readonly SinewGoal[] _goals = new SinewGoal[Count];
    private readonly SinewWorldTransform[] _bases = new SinewWorldTransform[Count];
    private readonly ItemList<SinewMatrix> _palettes = new();
    private readonly SinewAsset _mesh;

    private Locomotion(Asset package)
    {
        _mesh = package.Find("mesh", "actor/body");
        for (var index = 0; index < Count; index++)
        {
            _characters[index] = _world.Spawn(package.Find("skeleton", "actor"), Standing(2 * index, 0),
                package.Find("graph", "matching"), package.Find("foot_placement", "feet"), _mesh);
        }
    }

    public static void Run(Asset package)
    {
        using var game = new Locomotion(package);
        game.Play(120);
        var before = game._bases.ToArray();

        var allocated = GC.GetAllocatedBytesForCurrentThread();
        game.Play(60);
        allocated = GC.GetAllocatedBytesForCurrentThread() - allocated;

        var error = Enumerable.Range(0, Count).Max(index =>
            Vector3.Distance(game._bases[index].Position.ToVector() - before[index].Position.ToVector(), Stick(index)));
        Console.WriteLine($"locomotion: all are within {error:f2} m/s of their sticks, with {allocated} bytes of garbage");
        Expect(error < 0.2f * Speed, "somebody does not follow the stick");
        Expect(allocated == 0, "the frames made garbage");
    }

    public void Dispose() => _world.Dispose();

    private static Vector3 Stick(int index) => Speed * new Vector3(MathF.Sin(MathF.Tau * index / Count), 0, MathF.Cos(MathF.Tau * index / Count));

    private void Play(int frames)
    {
        for (var frame = 0; frame < frames; frame++)
        {
            for (var index = 0; index < Count; index++)
            {
                var stick = Stick(index);
                _goals[index] = new() { Object = _characters[index], Kind = SinewGoalKind.Velocity, Velocity = new(stick.X, 0, stick.Z) };
            }
            _world.SetGoals(_goals, waypoints: default);
            _world.Step(FrameTime);

            // A renderer skins the mesh with each character's share of the palettes, and draws it at the base.
            _world.GetBases(_characters, _bases);
            _world.GetPalettes(_characters, _mesh, _palettes);
        }
    }
}
