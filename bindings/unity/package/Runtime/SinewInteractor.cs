using System;
using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>Lets its character take part in a set of interactions, with others that have the same set.</summary>
    [AddComponentMenu("Sinew/Sinew Interactor"), DisallowMultipleComponent]
    public sealed class SinewInteractor : SinewAssetPart
    {
        /// <summary>What it is willing to do from the start: "type" or "type/role".</summary>
        [Tooltip("What it is willing to do from the start: type, or type/role.")]
        public string[] Requests = Array.Empty<string>();

        /// <summary>Its tags from the start, which the set must declare.</summary>
        public string[] Tags = Array.Empty<string>();

        /// <summary>Its part in what it is playing, approaching or offered.</summary>
        public SinewInteractionStatus Current => Actor.GetInteraction();

        /// <inheritdoc/>
        protected override string Kind => "interactions";

        /// <summary>Asks for one interaction, until it starts, in place of all other requests.</summary>
        public void RequestOnce(string request, SinewCharacter partner = null) =>
            Actor.Request(new[] { request }, SinewRequest.Once, partner == null ? null : partner.Actor);

        /// <summary>Replaces its standing requests.</summary>
        public void SetRequests(params string[] requests) => Actor.Request(requests);

        /// <summary>Replaces its tags.</summary>
        public void SetTags(params string[] tags) => Actor.World.SetInteractionTags(Actor.Handle, Array.ConvertAll(tags, Library.Name));

        /// <summary>Sets one of the values that the set declares.</summary>
        public void SetValue(string key, float value) => Actor.World.SetInteractionValue(Actor.Handle, Library.Name(key), value);

        /// <summary>Says where its player is heading. A SinewMotionMatcher does so itself.</summary>
        public void Steer(Vector3 velocity) => Actor.Steer(velocity.ToSinew(), default);

        /// <summary>Aborts what it is playing, for all who take part.</summary>
        public void Cancel() => Actor.World.CancelInteraction(Actor.Handle);

        /// <inheritdoc/>
        protected override void Join()
        {
            base.Join();
            SetTags(Tags);
            SetRequests(Requests);
        }
    }
}
