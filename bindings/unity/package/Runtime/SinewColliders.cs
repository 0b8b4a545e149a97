using System;
using Sinew.Hosting;
using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>Gives shapes to the chains and cloth of its character, and of all that is attached to it.</summary>
    [AddComponentMenu("Sinew/Sinew Colliders"), DisallowMultipleComponent]
    public sealed class SinewColliders : SinewAssetPart
    {
        /// <summary>Something whose shapes it also sees without being attached, such as a ship.</summary>
        [Tooltip("Something whose shapes it also sees without being attached, such as a ship.")]
        public SinewColliders Lender;

        [NonSerialized] private Actor _lender;

        /// <inheritdoc/>
        protected override string Kind => "colliders";

        /// <summary>Overrules the asset's priority. For each tag, only the highest in a group counts.</summary>
        public void SetPriority(int priority) => Actor.World.SetColliderPriority(Actor.Handle, priority);

        /// <inheritdoc/>
        protected override void BeforeFrame()
        {
            var lender = Lender != null && Lender.IsRunning ? Lender.Actor : null;
            if (lender != _lender)
            {
                Actor.World.BorrowColliders(Actor.Handle, lender == null ? default : lender.Handle);
                _lender = lender;
            }
        }

        /// <inheritdoc/>
        protected override void Release() => _lender = null;
    }
}
