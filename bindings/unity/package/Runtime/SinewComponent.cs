using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>Gives its character an asset of a kind that has no component of its own. Drive it through the actor's world.</summary>
    [AddComponentMenu("Sinew/Sinew Component")]
    public sealed class SinewComponent : SinewAssetPart
    {
        /// <summary>The kind, as its JSON states it.</summary>
        [Tooltip("Such as creature_rig, mind, retargeter or detail_levels.")]
        public string AssetKind = "creature_rig";

        /// <inheritdoc/>
        protected override string Kind => AssetKind;
    }
}
