using System;
using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>Steers the match nodes of its character's graph, and gives interactions the same intent.</summary>
    [AddComponentMenu("Sinew/Sinew Motion Matcher"), DisallowMultipleComponent, RequireComponent(typeof(SinewGraph))]
    public sealed class SinewMotionMatcher : SinewPart
    {
        /// <summary>The wanted velocity in the world, in metres a second.</summary>
        public Vector3 Velocity;

        /// <summary>The direction to face. Zero faces the way of travel.</summary>
        [Tooltip("Zero faces the way of travel.")]
        public Vector3 Facing;

        [NonSerialized] private bool _followsPath;

        /// <summary>Passes each waypoint at its time and stops at the last, or goes by <see cref="Velocity"/> once that is set again.</summary>
        public void Follow(params SinewWaypoint[] path)
        {
            Actor.Follow(path);
            (Velocity, _followsPath) = (Vector3.zero, true);
        }

        /// <inheritdoc/>
        protected override void BeforeFrame()
        {
            _followsPath &= Velocity.magnitude == 0;
            if (!_followsPath && GetComponent<SinewGraph>().IsRunning)
            {
                Actor.Steer(Velocity.ToSinew(), Facing.ToSinew());
            }
        }

        /// <inheritdoc/>
        protected override void Leave()
        {
            if (TryGetComponent<SinewGraph>(out var graph) && graph.IsRunning)
            {
                try
                {
                    Actor.Steer(default, default);
                }
                catch (SinewException)
                {
                    // The graph has no match node, which the frame has reported.
                }
            }
        }

        /// <inheritdoc/>
        protected override void Release() => _followsPath = false;
    }
}
