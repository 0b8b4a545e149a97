using System;
using Sinew.Hosting;
using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>Has another character carry this one, so that they move together and share their colliders.</summary>
    [AddComponentMenu("Sinew/Sinew Attachment"), DisallowMultipleComponent]
    public sealed class SinewAttachment : SinewPart
    {
        /// <summary>Who carries it. It may change at any time.</summary>
        public SinewCharacter Carrier;

        /// <summary>The joint that it rides on, as a sword does. With none it follows the whole skeleton, as clothes do.</summary>
        [Tooltip("The joint that it rides on, as a sword does. With none it follows the whole skeleton, as clothes do.")]
        public string Joint;

        /// <summary>Its position in that joint's frame.</summary>
        public Vector3 Offset;

        /// <summary>Its rotation in that joint's frame.</summary>
        public Vector3 EulerAngles;

        [NonSerialized] private Actor _carrier;
        [NonSerialized] private string _joint;
        [NonSerialized] private Vector3 _offset, _angles;

        /// <inheritdoc/>
        protected override void BeforeFrame()
        {
            var carrier = Carrier != null && Carrier.IsRunning ? Carrier.Actor : null;
            if (carrier == _carrier && Joint == _joint && Offset == _offset && EulerAngles == _angles)
            {
                return;
            }
            if (carrier == null)
            {
                Actor.Detach();
            }
            else
            {
                var scale = Actor.Body.Place.Scale / carrier.Body.Place.Scale;
                Actor.Attach(carrier, Joint, new SinewWorldTransform(Offset.ToPosition(), Quaternion.Euler(EulerAngles).ToSinew(), scale));
            }
            (_carrier, _joint, _offset, _angles) = (carrier, Joint, Offset, EulerAngles);
        }

        /// <inheritdoc/>
        protected override void Leave() => Actor.Detach();

        /// <inheritdoc/>
        protected override void Release() => _carrier = null;
    }
}
