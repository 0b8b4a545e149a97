using System.Numerics;

namespace Sinew.Samples;

/// <summary>Small steps that the samples share.</summary>
internal static class Helpers
{
    public const float FrameTime = 1f / 60;

    public static void Expect(bool holds, string complaint)
    {
        if (!holds)
        {
            throw new InvalidOperationException(complaint);
        }
    }

    /// <summary>On the ground, and turned to its left from facing +Z.</summary>
    public static SinewWorldTransform Standing(double x, double z, float radians = 0) =>
        new(new(x, 0, z), new(0, MathF.Sin(radians / 2), 0, MathF.Cos(radians / 2)), 1);

    public static SinewObject Spawn(this World world, SinewAsset skeleton, SinewWorldTransform place, params SinewAsset[] components)
    {
        var spawned = world.CreateObject(skeleton, place);
        foreach (var component in components)
        {
            world.AddComponent(spawned, component);
        }
        return spawned;
    }

    /// <summary>A game would look the joint up once, and keep its arrays.</summary>
    public static Vector3 Locate(this World world, SinewObject character, string joint)
    {
        var places = new SinewWorldTransform[1];
        world.LocateJoint(new[] { character }, Library.FindSkeletonJoint(world.GetInfo(character).Skeleton, joint), places);
        return places[0].Position.ToVector();
    }

    public static Vector3 ToVector(this SinewPosition position) => new((float)position.X, (float)position.Y, (float)position.Z);
}
