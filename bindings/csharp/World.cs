using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Sinew.Interop;

namespace Sinew
{
    /// <summary>The host's parallel-for. Sinew starts no threads of its own.</summary>
    public interface IJobs
    {
        /// <summary>
        /// Has any threads call <see cref="World.RunPhaseRanges"/> on parts that cover 0 to the count once, and returns when all
        /// are done.
        /// </summary>
        void Run(World world, uint rangeCount);
    }

    /// <summary>Owns a world. Each method is a C call with the verb first, and follows its threading rule.</summary>
    public sealed unsafe partial class World : IDisposable
    {
        // Kept, so that the pointer to it stays valid.
        private static readonly ParallelFor Callback = RunJobs;
        private static readonly IntPtr CallbackPointer = Marshal.GetFunctionPointerForDelegate(Callback);

        // The callback comes on the thread that steps.
        [ThreadStatic] private static Stepping _stepping;

        /// <summary>An empty world in these axes.</summary>
        public World(SinewAxes axes = SinewAxes.Gltf) : this(InAxes(axes))
        {
        }

        /// <summary>An empty world. Start the descriptor from its Default.</summary>
        public World(SinewWorldDesc desc)
        {
            Library.CheckVersion();
            SinewWorld handle;
            Check.Status(Native.sinew_world_create(&desc, &handle));
            Handle = handle;
            Library.Track(this);
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void ParallelFor(IntPtr context, SinewWorld world, uint rangeCount);

        /// <summary>Its handle, which is null once it is disposed of.</summary>
        public SinewWorld Handle { get; private set; }

        /// <summary>Destroys it and its objects. Doing so again does nothing. Exclusive.</summary>
        public void Dispose()
        {
            if (!Handle.IsNull)
            {
                Check.Status(Native.sinew_world_destroy(Handle));
                Handle = default;
                Library.Forget(this);
            }
        }

        /// <summary>Runs a whole frame, on the host's threads or else on this one. Exclusive.</summary>
        public void Step(float dt, IJobs jobs = null)
        {
            var outer = Enter(jobs);
            Leave(outer, Native.sinew_world_step(Handle, dt, jobs == null ? IntPtr.Zero : CallbackPointer, null));
        }

        /// <summary>Runs one phase, on the host's threads or else on this one. Exclusive.</summary>
        public void RunPhase(SinewPhase phase, IJobs jobs = null)
        {
            var outer = Enter(jobs);
            Leave(outer, Native.sinew_phase_run(Handle, (uint)phase, jobs == null ? IntPtr.Zero : CallbackPointer, null));
        }

        /// <summary>Sets curves. There is a value for each name, for object after object. Shared.</summary>
        public void SetCurves(Slice<SinewObject> objects, Slice<ulong> names, Slice<float> values)
        {
            Check.SameCount(values.Count, (long)objects.Count * names.Count, nameof(values));
            fixed (SinewObject* first = objects)
            fixed (ulong* ids = names.Packed)
            fixed (float* numbers = values.Packed)
            {
                Check.Status(Native.sinew_objects_set_curves(Handle, first, (uint)objects.Count, objects.Stride, ids, (uint)names.Count, numbers, 0));
            }
        }

        /// <summary>Reads curves, in the same order. Shared.</summary>
        public void GetCurves(Slice<SinewObject> objects, Slice<ulong> names, Slice<float> values)
        {
            Check.SameCount(values.Count, (long)objects.Count * names.Count, nameof(values));
            fixed (SinewObject* first = objects)
            fixed (ulong* ids = names.Packed)
            fixed (float* numbers = values.Packed)
            {
                Check.Status(Native.sinew_objects_get_curves(Handle, first, (uint)objects.Count, objects.Stride, ids, (uint)names.Count, numbers, 0));
            }
        }

        /// <summary>
        /// Skins a mesh, or reads a cloth, in base space: as many vertices as there are positions, from the first one on.
        /// Normals and tangents may be left out; a tangent is four floats, as a SinewQuat is. Shared.
        /// </summary>
        public void Deform(SinewObject obj, SinewAsset mesh, Slice<SinewVec3> positions, Slice<SinewVec3> normals = default,
            Slice<SinewQuat> tangents = default, uint firstVertex = 0, bool skipNormalizing = false)
        {
            Check.SameCount(normals.Count == 0 ? positions.Count : normals.Count, positions.Count, nameof(normals));
            Check.SameCount(tangents.Count == 0 ? positions.Count : tangents.Count, positions.Count, nameof(tangents));
            var desc = SinewDeformDesc.Default;
            desc.FirstVertex = firstVertex;
            desc.VertexCount = (uint)positions.Count;
            desc.SkipNormalizing = skipNormalizing;
            desc.PositionsStride = positions.Stride;
            desc.NormalsStride = normals.Stride;
            desc.TangentsStride = tangents.Stride;
            fixed (SinewVec3* firstPosition = positions, firstNormal = normals)
            fixed (SinewQuat* firstTangent = tangents)
            {
                desc.Positions = firstPosition;
                desc.Normals = normals.Count == 0 ? null : firstNormal;
                desc.Tangents = tangents.Count == 0 ? null : firstTangent;
                Check.Status(Native.sinew_object_deform(Handle, obj, mesh, &desc));
            }
        }

        private static SinewWorldDesc InAxes(SinewAxes axes)
        {
            var desc = SinewWorldDesc.Default;
            desc.Axes = axes;
            return desc;
        }

        private Stepping Enter(IJobs jobs)
        {
            var outer = _stepping;
            _stepping = new Stepping { World = this, Jobs = jobs };
            return outer;
        }

        private static void Leave(Stepping outer, int status)
        {
            var thrown = _stepping.Thrown;
            _stepping = outer;
            thrown?.Throw();
            Check.Status(status);
        }

        // Nothing may be thrown through Sinew, which runs the ranges that were left out by itself.
        [MonoPInvokeCallback(typeof(ParallelFor))]
        private static void RunJobs(IntPtr context, SinewWorld world, uint rangeCount)
        {
            try
            {
                _stepping.Jobs.Run(_stepping.World, rangeCount);
            }
            catch (Exception exception)
            {
                _stepping.Thrown ??= ExceptionDispatchInfo.Capture(exception);
            }
        }

        private struct Stepping
        {
            public World World;
            public IJobs Jobs;
            public ExceptionDispatchInfo Thrown;
        }

        /// <summary>IL2CPP knows a callback by an attribute of this name.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type)
            {
                Type = type;
            }

            public Type Type { get; }
        }
    }
}
