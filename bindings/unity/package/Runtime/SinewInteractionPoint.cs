using System;
using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>A point or a line that can fill a role in an interaction, such as a door's handle or a wall.</summary>
    [AddComponentMenu("Sinew/Sinew Interaction Point")]
    public sealed unsafe class SinewInteractionPoint : MonoBehaviour
    {
        private const int MostTags = 4;

        /// <summary>What it is: up to four tags. They are read when it is enabled or moves.</summary>
        public string[] Tags = Array.Empty<string>();

        /// <summary>From here to the line's end, in its own space. Zero makes it a point.</summary>
        [Tooltip("From here to the line's end, in its own space. Zero makes it a point.")]
        public Vector3 Line;

        /// <summary>Whether it faces its forward axis. Otherwise it is met from any side.</summary>
        [Tooltip("Whether it faces its forward axis. Otherwise it is met from any side.")]
        public bool HasFacing = true;

        [NonSerialized] private Vector3 _position, _line, _facing;

        /// <summary>Its id as a member of an interaction.</summary>
        public ulong Id => unchecked((uint)GetHashCode());

        private Vector3 Facing => HasFacing ? transform.forward : Vector3.zero;

        private void OnEnable() => Place();

        private void Update()
        {
            if (transform.position != _position || transform.TransformVector(Line) != _line || Facing != _facing)
            {
                Place();
            }
        }

        private void OnDisable()
        {
            if (SinewRuntime.IsRunning)
            {
                SinewRuntime.Director.World.SetLocators(Id, default);
            }
        }

        private void OnDrawGizmosSelected()
        {
            Gizmos.DrawLine(transform.position, transform.position + transform.TransformVector(Line));
            Gizmos.DrawLine(transform.position, transform.position + Facing * 0.3f);
        }

        private void Place()
        {
            (_position, _line, _facing) = (transform.position, transform.TransformVector(Line), Facing);
            if (Tags.Length > MostTags)
            {
                Debug.LogError($"{name}: an interaction point has at most {MostTags} tags.", this);
                return;
            }
            var locator = new SinewLocator { Position = _position.ToPosition(), Line = _line.ToSinew(), Facing = _facing.ToSinew() };
            for (var index = 0; index < Tags.Length; index++)
            {
                locator.SetTags(index, Library.Name(Tags[index]));
            }
            SinewRuntime.Director.World.SetLocators(Id, new Slice<SinewLocator>(&locator, 1));
        }
    }
}
