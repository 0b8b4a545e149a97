using System.Numerics;
using static Sinew.Samples.Helpers;

namespace Sinew.Samples;

/// <summary>A sword in the hand, hair of chains, a cloth cloak, and trousers that are changed on the run.</summary>
internal static class Equipment
{
    public static void Run(Asset package)
    {
        using var world = new World();
        var skeleton = package.Find("skeleton", "athlete");
        var hero = world.Spawn(skeleton, Standing(0, 0), package.Find("colliders", "body"));
        world.SetLayers(hero, new[] { Library.InitLayer(package.Find("clip", "jog")) });

        // A prop rides on one joint.
        var sword = world.Spawn(package.Find("skeleton", "sword"), Standing(0, 0));
        world.AttachToJoint(sword, hero, Library.FindSkeletonJoint(skeleton, "grip_r"), SinewWorldTransform.Identity);

        // Clothes are objects that follow the wearer's joints by name. One sees the others' shapes only if it has
        // colliders of its own, though they be none.
        SinewObject PutOn(string model, string colliders, params SinewAsset[] components)
        {
            var worn = world.Spawn(package.Find("skeleton", model), Standing(0, 0), [package.Find("colliders", colliders), .. components]);
            world.AttachToSkeleton(worn, hero);
            return worn;
        }
        var cloth = package.Find("cloth", "cloak");
        var cloak = PutOn("cloak", "none", cloth);
        PutOn("hair", "none", package.Find("chains", "hair"));

        Jog(world, hero, 0, 40);
        var hanging = Trail(world, cloak, cloth);
        Expect(OwnerOfLegs(world, cloak) == hero, "the cloak does not see the bare legs");

        var trousers = PutOn("bulky_trousers", "trousers");
        Jog(world, hero, 5, 45);
        var streaming = Trail(world, cloak, cloth);
        Expect(OwnerOfLegs(world, cloak) == trousers, "the trousers have not replaced the legs");

        world.DestroyObject(trousers);
        Jog(world, hero, 5, 1);
        Expect(OwnerOfLegs(world, cloak) == hero, "the legs have not come back");

        Console.WriteLine($"equipment: the cloak trails by {hanging:f2} m on the spot, and by {streaming:f2} m on the run");
        Expect(streaming > hanging + 0.15f, "the cloak does not stream");
        var swords = new SinewWorldTransform[1];
        world.GetBases(new[] { sword }, swords);
        Expect(Vector3.Distance(swords[0].Position.ToVector(), world.Locate(hero, "grip_r")) < 1e-4f, "the sword left the hand");
    }

    /// <summary>The clip plays in place, and the game moves the base.</summary>
    private static void Jog(World world, SinewObject hero, float speed, int frames)
    {
        var (heroes, bases) = (new[] { hero }, new SinewWorldTransform[1]);
        for (var frame = 0; frame < frames; frame++)
        {
            world.GetBases(heroes, bases);
            bases[0].Position.Z += speed * FrameTime;
            world.SetBases(heroes, bases);
            world.Step(FrameTime);
        }
    }

    /// <summary>Of all that is worn, the highest priority supplies each part's shapes.</summary>
    private static SinewObject OwnerOfLegs(World world, SinewObject viewer)
    {
        var shapes = new ItemList<SinewCollider>();
        world.GetColliders(viewer, shapes);
        return shapes.ToArray().FirstOrDefault(shape => shape.Tag == Library.Name("legs") && shape.OverriddenBy.IsNull).Owner;
    }

    /// <summary>How far behind its wearer a cloth reaches. A renderer draws the cloth's mesh with these vertices.</summary>
    private static float Trail(World world, SinewObject worn, SinewAsset cloth)
    {
        using var mesh = Library.CreateClothMesh(cloth);
        var positions = new SinewVec3[Library.GetMeshInfo(mesh).VertexCount];
        world.Deform(worn, cloth, positions);
        return -positions.Min(position => position.Z);
    }
}
