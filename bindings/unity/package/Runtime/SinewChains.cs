using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>Swings strands of joints. To collide, its character also needs a <see cref="SinewColliders"/>.</summary>
    [AddComponentMenu("Sinew/Sinew Chains")]
    public sealed class SinewChains : SinewAssetPart
    {
        /// <inheritdoc/>
        protected override string Kind => "chains";

        /// <summary>Blends all of its character's chains, from 0 (as animated) to 1 (simulated).</summary>
        public void SetWeight(float weight) => Actor.SetCurve("chains_weight", weight);
    }
}
