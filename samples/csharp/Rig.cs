using System.Numerics;
using System.Runtime.InteropServices;

namespace Sinew.Samples;

/// <summary>The assets of one kind of character.</summary>
internal sealed unsafe class Rig : IDisposable
{
    private const int JointCount = 8;
    private const float BoneLength = 0.25f;

    private readonly List<SinewAsset> _owned = [];

    public SinewAsset Skeleton { get; private set; }
    public SinewAsset[] Clips { get; private set; } = [];
    public SinewAsset[] Meshes { get; private set; } = [];

    /// <summary>Everything in a model file or a package.</summary>
    public static Rig Load(string path)
    {
        using var pins = new Pins();
        SinewLoadDesc desc;
        Check(sinew_load_desc_init(&desc, (uint)sizeof(SinewLoadDesc)));
        desc.path = pins.Text(path);
        SinewAsset file;
        Check(sinew_file_load(&desc, &file));
        var rig = new Rig { Clips = List(file, pins.Text("clip")), Meshes = List(file, pins.Text("mesh")) };
        rig.Own(file);
        Expect(rig.Clips.Length > 0, "the file has no clip to play");
        SinewClipInfo clip;
        Check(sinew_clip_get_info(rig.Clips[0], &clip, (uint)sizeof(SinewClipInfo)));
        rig.Skeleton = clip.skeleton;
        return rig;
    }

    /// <summary>A swaying stalk, made from arrays as an engine would hand over its own assets.</summary>
    public static Rig Make()
    {
        using var pins = new Pins();
        string[] names = ["root", "s1", "s2", "s3", "s4", "s5", "s6", "tip"];
        var jointNames = pins.Array(names.Select(name => (nint)pins.Text(name)));
        var rig = new Rig();
        rig.Skeleton = rig.MakeSkeleton(pins, jointNames);
        rig.Clips = [rig.MakeClip(pins, "sway", new(0, 0, 0.2f)), rig.MakeClip(pins, "nod", new(0.3f, 0.1f, 0))];
        rig.Meshes = [rig.MakeMesh(pins, jointNames)];
        return rig;
    }

    public void Dispose()
    {
        _owned.ForEach(asset => Check(sinew_asset_release(asset)));
        _owned.Clear();
    }

    private static IEnumerable<int> Joints => Enumerable.Range(0, JointCount);

    private static SinewAsset[] List(SinewAsset file, byte* kind)
    {
        uint count;
        Check(sinew_asset_list(file, kind, null, 0, 0, &count));
        var assets = new SinewAsset[count];
        fixed (SinewAsset* first = assets)
        {
            Check(sinew_asset_list(file, kind, first, count, 0, &count));
        }
        return assets;
    }

    private SinewAsset Own(SinewAsset asset)
    {
        _owned.Add(asset);
        return asset;
    }

    private SinewAsset MakeSkeleton(Pins pins, SinewArray jointNames)
    {
        SinewSkeletonDesc desc;
        Check(sinew_skeleton_desc_init(&desc, (uint)sizeof(SinewSkeletonDesc)));
        desc.name = pins.Text("stalk");
        desc.joint_names = jointNames;
        desc.parents = pins.Array(Joints.Select(joint => joint - 1));
        desc.rest_pose = pins.Array(Joints.Select(joint => new SinewTransform
        {
            translation = new() { y = joint == 0 ? 0 : BoneLength },
            rotation = new() { w = 1 },
            scale = new() { x = 1, y = 1, z = 1 },
        }));
        SinewAsset skeleton;
        Check(sinew_skeleton_create(&desc, &skeleton));
        return Own(skeleton);
    }

    /// <summary>Every joint swings to these Euler angles, to their opposite, and back.</summary>
    private SinewAsset MakeClip(Pins pins, string name, Vector3 swing)
    {
        var times = pins.Array([0, 0.25f, 0.75f, 1]);
        var angles = pins.Array([Vector3.Zero, swing, -swing, Vector3.Zero]);
        SinewClipDesc desc;
        Check(sinew_clip_desc_init(&desc, (uint)sizeof(SinewClipDesc)));
        desc.name = pins.Text(name);
        desc.skeleton = Skeleton;
        desc.tracks = pins.Array(Joints.Select(joint =>
            new SinewTrack { kind = SINEW_TRACK_EULER_XYZ, joint = (uint)joint, times = times, values = angles }));
        desc.looping = 1;
        SinewAsset clip;
        Check(sinew_clip_create(&desc, &clip));
        return Own(clip);
    }

    /// <summary>A ribbon with two vertices at each joint.</summary>
    private SinewAsset MakeMesh(Pins pins, SinewArray jointNames)
    {
        float[] sides = [-0.1f, 0.1f];
        var vertices = Joints.SelectMany(joint => sides.Select(side => (joint, side))).ToArray();
        SinewMeshDesc desc;
        Check(sinew_mesh_desc_init(&desc, (uint)sizeof(SinewMeshDesc)));
        desc.name = pins.Text("ribbon");
        desc.positions = pins.Array(vertices.Select(it => new Vector3(it.side, BoneLength * it.joint, 0)));
        desc.influences = 2;
        desc.skin_joints = jointNames;
        // Matrix4x4 has the memory layout of SinewMatrix.
        desc.inverse_binds = pins.Array(Joints.Select(joint => Matrix4x4.CreateTranslation(0, 0 - BoneLength * joint, 0)));
        desc.skin_indices = pins.Array(vertices.Select(it => new JointPair((ushort)it.joint, (ushort)Math.Max(it.joint - 1, 0))));
        desc.skin_weights = pins.Array(vertices.Select(_ => new Vector2(0.5f)));
        SinewAsset mesh;
        Check(sinew_mesh_create(&desc, &mesh));
        return Own(mesh);
    }

    private readonly record struct JointPair(ushort Own, ushort Below);

    /// <summary>Holds arrays still while descriptors point at them. Sinew copies them, so that is not for long.</summary>
    private sealed class Pins : IDisposable
    {
        private readonly List<GCHandle> _handles = [];

        public SinewArray Array<T>(IEnumerable<T> items) where T : unmanaged
        {
            T[] array = [.. items];
            _handles.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
            return new() { data = (void*)_handles[^1].AddrOfPinnedObject(), count = (uint)array.Length };
        }

        public byte* Text(string text) => (byte*)Array(System.Text.Encoding.UTF8.GetBytes(text + '\0')).data;

        public void Dispose() => _handles.ForEach(handle => handle.Free());
    }
}
