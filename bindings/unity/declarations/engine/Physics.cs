// The part of the API of Unity 2022.3 and 6 that the package uses: signatures alone, so that it compiles without the editor.
using Unity.Collections;
using Unity.Jobs;

namespace UnityEngine
{
    public class Physics
    {
        public const int DefaultRaycastLayers = ~(1 << 2);
        public static extern void SyncTransforms();
        public static extern bool ComputePenetration(Collider colliderA, Vector3 positionA, Quaternion rotationA,
            Collider colliderB, Vector3 positionB, Quaternion rotationB, out Vector3 direction, out float distance);
    }

    public class Collider : Component
    {
        public extern bool enabled { get; }
        public extern bool isTrigger { get; set; }
    }

    public class CapsuleCollider : Collider
    {
        public extern float radius { get; set; }
        public extern float height { get; set; }
    }

    public class CharacterController : Collider
    {
        public extern CollisionFlags Move(Vector3 motion);
    }

    public enum CollisionFlags { None }

    public enum QueryTriggerInteraction { Ignore }

    public struct QueryParameters
    {
        public extern QueryParameters(int layerMask, bool hitMultipleFaces, QueryTriggerInteraction hitTriggers, bool hitBackfaces);
    }

    public struct RaycastHit
    {
        public extern Collider collider { get; }
        public extern Vector3 point { get; }
        public extern Vector3 normal { get; }
        public extern float distance { get; }
    }

    public struct ColliderHit
    {
        public extern Collider collider { get; }
    }

    public struct RaycastCommand
    {
        public extern RaycastCommand(Vector3 from, Vector3 direction, QueryParameters queryParameters, float distance);
        public static extern JobHandle ScheduleBatch(
            NativeArray<RaycastCommand> commands, NativeArray<RaycastHit> results, int minCommandsPerJob, int maxHits, JobHandle dependsOn = default);
    }

    public struct SpherecastCommand
    {
        public extern SpherecastCommand(Vector3 origin, float radius, Vector3 direction, QueryParameters queryParameters, float distance);
        public static extern JobHandle ScheduleBatch(
            NativeArray<SpherecastCommand> commands, NativeArray<RaycastHit> results, int minCommandsPerJob, int maxHits, JobHandle dependsOn = default);
    }

    public struct CapsulecastCommand
    {
        public extern CapsulecastCommand(Vector3 p1, Vector3 p2, float radius, Vector3 direction, QueryParameters queryParameters, float distance);
        public static extern JobHandle ScheduleBatch(
            NativeArray<CapsulecastCommand> commands, NativeArray<RaycastHit> results, int minCommandsPerJob, int maxHits, JobHandle dependsOn = default);
    }

    public struct OverlapCapsuleCommand
    {
        public extern OverlapCapsuleCommand(Vector3 point0, Vector3 point1, float radius, QueryParameters queryParameters);
        public static extern JobHandle ScheduleBatch(
            NativeArray<OverlapCapsuleCommand> commands, NativeArray<ColliderHit> results, int minCommandsPerJob, int maxHits, JobHandle dependsOn = default);
    }
}
