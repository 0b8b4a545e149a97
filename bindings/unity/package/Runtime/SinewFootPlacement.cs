using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>Locks planted feet, and fits them to the colliders on its character's query layers.</summary>
    [AddComponentMenu("Sinew/Sinew Foot Placement"), DisallowMultipleComponent]
    public sealed class SinewFootPlacement : SinewAssetPart
    {
        /// <inheritdoc/>
        protected override string Kind => "foot_placement";
    }
}
