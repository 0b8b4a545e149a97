using System;
using System.Collections.Generic;
using System.Linq;
using Sinew.Hosting;
using Sinew.Interop;
using Unity.Collections.LowLevel.Unsafe;
using Unity.Jobs;
using UnityEngine.Jobs;

namespace Sinew.Unity
{
    /// <summary>Runs Sinew's batches as Unity's jobs. Each is complete on return, so no job outlives its pinned memory.</summary>
    internal sealed unsafe class UnityServices : IEngine, IDisposable
    {
        private const int NodesInABatch = 128;

        private readonly PhysicsCaster _caster = new PhysicsCaster();
        private TransformAccessArray _read, _written;

        public void Run(World world, uint rangeCount) => new RangesJob { World = world.Handle }.Schedule((int)rangeCount, 1).Complete();

        public void Regroup(IReadOnlyList<Actor> read, IReadOnlyList<Actor> written)
        {
            FreeNodes();
            (_read, _written) = (NodesOf(read), NodesOf(written));
        }

        public void ReadNodes(SinewTransform[] locals)
        {
            fixed (SinewTransform* first = locals)
            {
                new ReadJob { Locals = first }.ScheduleReadOnly(_read, NodesInABatch).Complete();
            }
        }

        public void WriteNodes(SinewTransform[] locals)
        {
            fixed (SinewTransform* first = locals)
            {
                new WriteJob { Locals = first }.Schedule(_written).Complete();
            }
        }

        public void Cast(QueryBatch batch) => _caster.Cast(batch);

        public void Dispose()
        {
            FreeNodes();
            _caster.Dispose();
        }

        private static TransformAccessArray NodesOf(IReadOnlyList<Actor> actors) => new TransformAccessArray(
            actors.SelectMany(actor => actor.Binding.Nodes.Select(node => ((SinewCharacter)actor.Body).Nodes[node])).ToArray());

        private void FreeNodes()
        {
            if (_read.isCreated)
            {
                _read.Dispose();
            }
            if (_written.isCreated)
            {
                _written.Dispose();
            }
        }

        private struct RangesJob : IJobParallelFor
        {
            public SinewWorld World;

            // A failure poisons the world, so the main thread hears of it when it ends the phase.
            public void Execute(int index) => _ = Native.sinew_phase_run_ranges(World, (uint)index, (uint)index + 1);
        }

        private struct ReadJob : IJobParallelForTransform
        {
            [NativeDisableUnsafePtrRestriction] public SinewTransform* Locals;

            public void Execute(int index, TransformAccess transform)
            {
                if (transform.isValid)
                {
                    Locals[index] = new SinewTransform(
                        transform.localPosition.ToSinew(), transform.localRotation.ToSinew(), transform.localScale.ToSinew());
                }
            }
        }

        private struct WriteJob : IJobParallelForTransform
        {
            [NativeDisableUnsafePtrRestriction] public SinewTransform* Locals;

            public void Execute(int index, TransformAccess transform)
            {
                transform.localPosition = Locals[index].Translation.ToUnity();
                transform.localRotation = Locals[index].Rotation.ToUnity();
                transform.localScale = Locals[index].Scale.ToUnity();
            }
        }
    }
}
