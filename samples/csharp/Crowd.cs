using System.Numerics;

namespace Sinew.Samples;

/// <summary>A thousand characters. A frame crosses into Sinew a few times in all, and makes no garbage.</summary>
internal sealed unsafe class Crowd : IDisposable
{
    public const int Size = 1000;
    private const int RowLength = 40;
    private const float Dt = 1f / 60;

    private static readonly SinewWorldTransform Origin = new() { rotation = new() { w = 1 }, scale = 1 };

    private readonly Rig _rig;
    private readonly SinewWorld _world;
    private readonly Actor[] _actors = new Actor[Size];

    // Each of a character's two layers wraps at most once in a frame.
    private readonly SinewEvent[] _events = new SinewEvent[2 * Size];

    public Crowd(Rig rig)
    {
        SinewWorldDesc desc;
        Check(sinew_world_desc_init(&desc, (uint)sizeof(SinewWorldDesc)));
        SinewWorld world;
        Check(sinew_world_create(&desc, &world));
        (_rig, _world) = (rig, world);
        for (var index = 0; index < Size; index++)
        {
            _actors[index] = Spawn(index);
        }
        Palettes = [.. rig.Meshes.Select(mesh => new Matrix4x4[Size * PaletteCount(mesh)])];
    }

    /// <summary>For each mesh, every character's skinning matrices.</summary>
    public Matrix4x4[][] Palettes { get; }

    private static uint Stride => (uint)sizeof(Actor);

    /// <summary>The game walks everybody forward, and fades their upper layer in.</summary>
    public void Play(int frame)
    {
        for (var index = 0; index < Size; index++)
        {
            var (row, column) = Math.DivRem(index, RowLength);
            _actors[index].Base.position = new() { x = 2.0 * column, z = 2.0 * row + frame / 64.0 };
            _actors[index].Blend.weight = (1 + (frame + index) % 127) / 128f;
        }
        fixed (Actor* actors = _actors)
        {
            Check(sinew_objects_set_bases(_world, &actors->Object, Size, Stride, &actors->Base, Stride));
            Check(sinew_objects_update_layers(_world, &actors->Blend, Size, Stride));
        }
    }

    public void Step() => Check(sinew_world_step(_world, Dt, null, null));

    /// <summary>The same frame phase by phase, as it would be scheduled on a job system. It needs no callback.</summary>
    public void StepInParallel()
    {
        Check(sinew_frame_begin(_world, Dt));
        for (uint phase = 0; phase < SINEW_PHASE_COUNT; phase++)
        {
            uint ranges;
            Check(sinew_phase_begin(_world, phase, &ranges));
            Parallel.For(0, ranges, range => Check(sinew_phase_run_ranges(_world, (uint)range, (uint)range + 1)));
            Check(sinew_phase_end(_world));
        }
    }

    /// <summary>A renderer would pass its mapped buffers here, and draw each mesh instanced.</summary>
    public void Fetch()
    {
        for (var mesh = 0; mesh < Palettes.Length; mesh++)
        {
            fixed (Actor* actors = _actors)
            fixed (Matrix4x4* matrices = Palettes[mesh])
            {
                Check(sinew_objects_get_palettes(_world, &actors->Object, Size, Stride, _rig.Meshes[mesh],
                    (SinewMatrix*)matrices, (uint)Palettes[mesh].Length, 0, null));
            }
        }
    }

    public int CountLoops()
    {
        uint count;
        fixed (SinewEvent* events = _events)
        {
            Check(sinew_world_get_events(_world, events, (uint)_events.Length, 0, &count));
        }
        var loops = 0;
        foreach (var happened in _events.AsSpan(0, (int)count))
        {
            loops += happened.kind == SINEW_EVENT_LAYER_LOOPED ? 1 : 0;
        }
        return loops;
    }

    public ulong StateHash()
    {
        ulong hash;
        Check(sinew_world_get_state_hash(_world, &hash));
        return hash;
    }

    public byte[] Snapshot()
    {
        uint size;
        Check(sinew_world_snapshot(_world, null, 0, &size));
        var snapshot = new byte[size];
        fixed (byte* bytes = snapshot)
        {
            Check(sinew_world_snapshot(_world, bytes, size, null));
        }
        return snapshot;
    }

    public void Restore(byte[] snapshot)
    {
        fixed (byte* bytes = snapshot)
        {
            Check(sinew_world_restore(_world, bytes, (uint)snapshot.Length));
        }
    }

    public void Dispose() => Check(sinew_world_destroy(_world));

    private static uint PaletteCount(SinewAsset mesh)
    {
        SinewMeshInfo info;
        Check(sinew_mesh_get_info(mesh, &info, (uint)sizeof(SinewMeshInfo)));
        return info.palette_count;
    }

    private Actor Spawn(int index)
    {
        var actor = new Actor { Base = Origin };
        Check(sinew_object_create(_world, _rig.Skeleton, &actor.Base, &actor.Object));
        var layers = stackalloc SinewLayer[2];
        for (var layer = 0; layer < 2; layer++)
        {
            Check(sinew_layer_init(&layers[layer], _rig.Clips[(index + layer) % _rig.Clips.Length]));
            layers[layer].time = index % 64 / 64f;
            layers[layer].looping = 1;
        }
        Check(sinew_object_set_layers(_world, actor.Object, layers, 2, 0));
        foreach (var mesh in _rig.Meshes)
        {
            Check(sinew_object_add_component(_world, actor.Object, mesh));
        }
        actor.Blend = new() { @object = actor.Object, layer = 1, fields = SINEW_UPDATE_WEIGHT };
        return actor;
    }

    /// <summary>The game's own record of a character. Batch calls read its fields in place.</summary>
    private struct Actor
    {
        public SinewObject Object;
        public SinewWorldTransform Base;
        public SinewLayerUpdate Blend;
    }
}
