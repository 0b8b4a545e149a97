using System;
using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>Simulates a cloth and draws it. To collide, its character also needs a <see cref="SinewColliders"/>.</summary>
    [AddComponentMenu("Sinew/Sinew Cloth")]
    public sealed class SinewCloth : SinewAssetPart
    {
        /// <summary>The renderer of the mesh that it was made from, which is hidden while the cloth runs.</summary>
        [Tooltip("The renderer of the mesh that it was made from, which is hidden while the cloth runs.")]
        public Renderer Replaces;

        /// <summary>What to draw it with. With none, it is that renderer's.</summary>
        [Tooltip("With none, it is the replaced renderer's.")]
        public Material Material;

        [NonSerialized] private SinewClothView _view;
        [NonSerialized] private Renderer _hidden;
        [NonSerialized] private SinewAsset _cloth;
        [NonSerialized] private int _version;

        /// <inheritdoc/>
        protected override string Kind => "cloth";

        /// <summary>Blends all of its character's cloth, from 0 (skinned) to 1 (simulated).</summary>
        public void SetWeight(float weight) => Actor.SetCurve("cloth_weight", weight);

        /// <inheritdoc/>
        protected override void AfterFrame()
        {
            var version = SinewRuntime.Director.Files.Version;
            if (_view == null || version != _version)
            {
                Release();
                (_cloth, _version) = (FindAsset(), version);
                _view = SinewClothView.Create(transform, _cloth, Material == null && Replaces != null ? Replaces.sharedMaterial : Material);
                if (Replaces != null && Replaces.enabled)
                {
                    (_hidden, Replaces.enabled) = (Replaces, false);
                }
            }
            _view.Show(Actor, _cloth);
        }

        /// <inheritdoc/>
        protected override void Release()
        {
            if (_view != null)
            {
                _view.Discard();
            }
            if (_hidden != null)
            {
                _hidden.enabled = true;
            }
            (_view, _hidden) = (null, null);
        }
    }
}
