using System;
using Sinew.Hosting;
using Unity.Collections;
using Unity.Jobs;
using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>Answers scene queries with Unity's physics, as four batches that run side by side.</summary>
    internal sealed class PhysicsCaster : IDisposable
    {
        // A command cannot skip the asker's own colliders, so it gathers several hits.
        private const int MostHits = 8;
        private const int CommandsInAJob = 16;
        private const int IgnoreRaycastLayer = 2;

        private readonly Buffers<RaycastCommand, RaycastHit> _rays = new Buffers<RaycastCommand, RaycastHit>();
        private readonly Buffers<SpherecastCommand, RaycastHit> _spheres = new Buffers<SpherecastCommand, RaycastHit>();
        private readonly Buffers<CapsulecastCommand, RaycastHit> _capsules = new Buffers<CapsulecastCommand, RaycastHit>();
        private readonly Buffers<OverlapCapsuleCommand, ColliderHit> _overlaps = new Buffers<OverlapCapsuleCommand, ColliderHit>();
        private CapsuleCollider _probe;

        private delegate TCommand Describe<TCommand>(in SinewSceneQuery query);

        public void Cast(QueryBatch batch)
        {
            // A hit and its body's transform must be of the same moment.
            Physics.SyncTransforms();
            JobHandle rays = default, spheres = default, capsules = default, overlaps = default;
            if (_rays.Fill(batch, CastShape.Ray, (in SinewSceneQuery it) =>
                new RaycastCommand(it.Origin.ToUnity(), it.Direction.ToUnity(), Filter(it), it.Distance)))
            {
                rays = RaycastCommand.ScheduleBatch(_rays.Commands, _rays.Hits, CommandsInAJob, MostHits);
            }
            if (_spheres.Fill(batch, CastShape.Sphere, (in SinewSceneQuery it) =>
                new SpherecastCommand(it.Origin.ToUnity(), it.Radius, it.Direction.ToUnity(), Filter(it), it.Distance)))
            {
                spheres = SpherecastCommand.ScheduleBatch(_spheres.Commands, _spheres.Hits, CommandsInAJob, MostHits);
            }
            if (_capsules.Fill(batch, CastShape.Capsule, (in SinewSceneQuery it) =>
                new CapsulecastCommand(End(it, -1), End(it, 1), it.Radius, it.Direction.ToUnity(), Filter(it), it.Distance)))
            {
                capsules = CapsulecastCommand.ScheduleBatch(_capsules.Commands, _capsules.Hits, CommandsInAJob, MostHits);
            }
            if (_overlaps.Fill(batch, CastShape.Overlap, (in SinewSceneQuery it) =>
                new OverlapCapsuleCommand(End(it, -1), End(it, 1), it.Radius, Filter(it))))
            {
                overlaps = OverlapCapsuleCommand.ScheduleBatch(_overlaps.Commands, _overlaps.Hits, CommandsInAJob, MostHits);
            }
            JobHandle.CombineDependencies(JobHandle.CombineDependencies(rays, spheres), JobHandle.CombineDependencies(capsules, overlaps)).Complete();
            OfferHits(batch, CastShape.Ray, _rays.Hits);
            OfferHits(batch, CastShape.Sphere, _spheres.Hits);
            OfferHits(batch, CastShape.Capsule, _capsules.Hits);
            OfferOverlaps(batch, _overlaps.Hits);
        }

        public void Dispose()
        {
            _rays.Dispose();
            _spheres.Dispose();
            _capsules.Dispose();
            _overlaps.Dispose();
            if (_probe != null)
            {
                UnityEngine.Object.DestroyImmediate(_probe.gameObject);
            }
        }

        private static QueryParameters Filter(in SinewSceneQuery query) =>
            new QueryParameters(unchecked((int)query.Layers), false, QueryTriggerInteraction.Ignore, false);

        private static Vector3 End(in SinewSceneQuery query, float side) => query.Origin.ToUnity() + query.HalfAxis.ToUnity() * side;

        private static bool IsOwn(in SinewSceneQuery query, Collider collider) =>
            SinewRuntime.Director.Find(query.Object)?.Body is SinewCharacter asker && asker.Owns(collider);

        // The hash is the instance id, under a name that every version of Unity has.
        private static void NameBody(QueryBatch batch, int index, Collider collider) =>
            batch.SetBody(index, unchecked((uint)collider.GetHashCode()), collider.transform.ToPlace());

        private static void OfferHits(QueryBatch batch, CastShape shape, NativeArray<RaycastHit> hits)
        {
            var first = 0;
            foreach (var index in batch.Of(shape))
            {
                // Results after the first empty one are left over from earlier batches.
                for (var slot = first; slot < first + MostHits && hits[slot].collider != null; slot++)
                {
                    var hit = hits[slot];
                    if (!IsOwn(batch[index], hit.collider) && batch.OfferHit(index, hit.point.ToPosition(), hit.normal.ToSinew(), hit.distance))
                    {
                        NameBody(batch, index, hit.collider);
                    }
                }
                first += MostHits;
            }
        }

        private void OfferOverlaps(QueryBatch batch, NativeArray<ColliderHit> hits)
        {
            var first = 0;
            foreach (var index in batch.Of(CastShape.Overlap))
            {
                for (var slot = first; slot < first + MostHits && hits[slot].collider != null; slot++)
                {
                    var other = hits[slot].collider;
                    if (!IsOwn(batch[index], other) && FindWayOut(batch[index], other, out var normal, out var depth)
                        && batch.OfferOverlap(index, normal.ToSinew(), depth))
                    {
                        NameBody(batch, index, other);
                    }
                }
                first += MostHits;
            }
        }

        // An overlap command gives no depth, and measuring one takes a live collider. It is kept far from everything.
        private bool FindWayOut(in SinewSceneQuery query, Collider other, out Vector3 normal, out float depth)
        {
            if (_probe == null)
            {
                var holder = new GameObject("Sinew probe") { hideFlags = HideFlags.HideAndDontSave, layer = IgnoreRaycastLayer };
                holder.transform.position = Vector3.up * -50000;
                _probe = holder.AddComponent<CapsuleCollider>();
                _probe.isTrigger = true;
            }
            var axis = query.HalfAxis.ToUnity();
            (_probe.radius, _probe.height) = (query.Radius, 2 * (axis.magnitude + query.Radius));
            var turn = axis.magnitude > 0 ? Quaternion.FromToRotation(Vector3.up, axis) : Quaternion.identity;
            return Physics.ComputePenetration(
                _probe, query.Origin.ToUnity(), turn, other, other.transform.position, other.transform.rotation, out normal, out depth);
        }

        private sealed class Buffers<TCommand, THit> : IDisposable where TCommand : struct where THit : struct
        {
            private NativeArray<TCommand> _commands;
            private NativeArray<THit> _hits;

            public NativeArray<TCommand> Commands { get; private set; }

            public NativeArray<THit> Hits { get; private set; }

            /// <summary>Says whether there is anything to cast.</summary>
            public bool Fill(QueryBatch batch, CastShape shape, Describe<TCommand> describe)
            {
                var indices = batch.Of(shape);
                if (indices.Count == 0)
                {
                    return false;
                }
                if (!_commands.IsCreated || _commands.Length < indices.Count)
                {
                    Dispose();
                    _commands = new NativeArray<TCommand>(2 * indices.Count, Allocator.Persistent);
                    _hits = new NativeArray<THit>(2 * indices.Count * MostHits, Allocator.Persistent);
                }
                for (var slot = 0; slot < indices.Count; slot++)
                {
                    _commands[slot] = describe(batch[indices[slot]]);
                }
                Commands = _commands.GetSubArray(0, indices.Count);
                Hits = _hits.GetSubArray(0, indices.Count * MostHits);
                return true;
            }

            public void Dispose()
            {
                if (_commands.IsCreated)
                {
                    _commands.Dispose();
                    _hits.Dispose();
                }
            }
        }
    }
}
