// The part of the API of Unity 2022.3 and 6 that the package uses: signatures alone, so that it compiles without the editor.
using System;
using Unity.Jobs;

namespace Unity.Collections
{
    public enum Allocator { Persistent }

    public enum NativeArrayOptions { ClearMemory }

    public struct NativeArray<T> where T : struct
    {
        public extern NativeArray(int length, Allocator allocator, NativeArrayOptions options = NativeArrayOptions.ClearMemory);
        public extern int Length { get; }
        public extern bool IsCreated { get; }
        public extern T this[int index] { get; set; }
        public extern NativeArray<T> GetSubArray(int start, int length);
        public extern void Dispose();
    }
}

namespace Unity.Collections.LowLevel.Unsafe
{
    public sealed class NativeDisableUnsafePtrRestrictionAttribute : Attribute { }
}

namespace Unity.Jobs
{
    public struct JobHandle
    {
        public static extern JobHandle CombineDependencies(JobHandle job0, JobHandle job1);
        public extern void Complete();
    }

    public interface IJobParallelFor
    {
        void Execute(int index);
    }

    public static class IJobParallelForExtensions
    {
        public static extern JobHandle Schedule<T>(this T jobData, int arrayLength, int innerloopBatchCount, JobHandle dependsOn = default)
            where T : struct, IJobParallelFor;
    }
}

namespace UnityEngine.Jobs
{
    public struct TransformAccess
    {
        public extern bool isValid { get; }
        public extern Vector3 localPosition { get; set; }
        public extern Quaternion localRotation { get; set; }
        public extern Vector3 localScale { get; set; }
    }

    public struct TransformAccessArray
    {
        public extern TransformAccessArray(Transform[] transforms, int desiredJobCount = -1);
        public extern bool isCreated { get; }
        public extern void Dispose();
    }

    public interface IJobParallelForTransform
    {
        void Execute(int index, TransformAccess transform);
    }

    public static class IJobParallelForTransformExtensions
    {
        public static extern JobHandle Schedule<T>(this T jobData, TransformAccessArray transforms, JobHandle dependsOn = default)
            where T : struct, IJobParallelForTransform;
        public static extern JobHandle ScheduleReadOnly<T>(this T jobData, TransformAccessArray transforms, int batchSize, JobHandle dependsOn = default)
            where T : struct, IJobParallelForTransform;
    }
}
