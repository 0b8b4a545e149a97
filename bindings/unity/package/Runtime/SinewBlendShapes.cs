using System;
using System.Linq;
using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>Drives a mesh's blend shapes by its character's curves of the same names. A curve at 1 is a weight of 100.</summary>
    [AddComponentMenu("Sinew/Sinew Blend Shapes")]
    public sealed class SinewBlendShapes : SinewPart
    {
        internal const float FullWeight = 100;

        /// <summary>The mesh. It is read when the component is enabled.</summary>
        public SkinnedMeshRenderer Renderer;

        [NonSerialized] private SkinnedMeshRenderer _renderer;
        [NonSerialized] private ulong[] _names;
        [NonSerialized] private float[] _values;

        /// <inheritdoc/>
        protected override void Join()
        {
            _renderer = Renderer != null && Renderer.sharedMesh != null ? Renderer : throw new ArgumentException("It has no mesh.");
            var mesh = _renderer.sharedMesh;
            _names = Enumerable.Range(0, mesh.blendShapeCount).Select(shape => Library.Name(mesh.GetBlendShapeName(shape))).ToArray();
            _values = new float[_names.Length];
        }

        /// <inheritdoc/>
        protected override void AfterFrame()
        {
            Actor.GetCurves(_names, _values);
            for (var shape = 0; shape < _values.Length && _renderer != null; shape++)
            {
                _renderer.SetBlendShapeWeight(shape, _values[shape] * FullWeight);
            }
        }
    }
}
