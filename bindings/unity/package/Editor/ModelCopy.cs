using System;
using System.Collections.Generic;
using System.Linq;
using Sinew.Hosting;
using UnityEngine;
using UnityEngine.Animations;
using UnityEngine.Playables;
using Object = UnityEngine.Object;

namespace Sinew.Unity.Editing
{
    /// <summary>A hidden copy of a model at the origin, which one clip may pose. Only an Animator can turn muscle curves into bones.</summary>
    internal sealed class ModelCopy : IDisposable
    {
        private readonly GameObject _model;
        private readonly Animator _animator;
        private readonly List<(string Name, SkinnedMeshRenderer Renderer, int Index)> _shapes = new List<(string, SkinnedMeshRenderer, int)>();
        private PlayableGraph _graph;

        public ModelCopy(GameObject model)
        {
            _model = Object.Instantiate(model);
            _model.hideFlags = HideFlags.HideAndDontSave;
            _model.SetActive(true);
            _model.transform.SetPositionAndRotation(Vector3.zero, Quaternion.identity);
            _model.transform.localScale = Vector3.one;
            _animator = _model.TryGetComponent<Animator>(out var own) ? own : _model.AddComponent<Animator>();
            _animator.runtimeAnimatorController = null;
            (_animator.enabled, _animator.applyRootMotion, _animator.fireEvents) = (true, true, false);
            _animator.cullingMode = AnimatorCullingMode.AlwaysAnimate;
            Hierarchy = SceneNodes.Capture(_model.transform, Nodes);
            Skins = _model.GetComponentsInChildren<SkinnedMeshRenderer>(true).Where(skin => skin.sharedMesh != null).ToArray();
            _shapes.AddRange(Skins
                .SelectMany(skin => Enumerable.Range(0, skin.sharedMesh.blendShapeCount).Select(index => (skin.sharedMesh.GetBlendShapeName(index), skin, index)))
                .GroupBy(shape => shape.Item1, (_, namesakes) => namesakes.First()));
        }

        public Hierarchy Hierarchy { get; }

        public List<Transform> Nodes { get; } = new List<Transform>();

        public SkinnedMeshRenderer[] Skins { get; }

        public string[] Curves => _shapes.Select(shape => shape.Name).ToArray();

        public bool HasBones => _animator.hasTransformHierarchy;

        public int Hips => _animator.isHuman ? Nodes.IndexOf(_animator.GetBoneTransform(HumanBodyBones.Hips)) : -1;

        public ClipSampler Play(AnimationClip clip, bool footIk)
        {
            if (clip.humanMotion && !_animator.isHuman)
            {
                throw new ArgumentException($"The clip \"{clip.name}\" is Humanoid, but the model has no Humanoid Avatar.");
            }
            if (!clip.legacy)
            {
                _graph = PlayableGraph.Create("Sinew baker");
                _graph.SetTimeUpdateMode(DirectorUpdateMode.Manual);
                var playable = AnimationClipPlayable.Create(_graph, clip);
                playable.SetApplyFootIK(footIk);
                AnimationPlayableOutput.Create(_graph, "pose", _animator).SetSourcePlayable(playable);
                _graph.Play();
            }
            var now = 0f;
            return (time, locals, curves) =>
            {
                if (clip.legacy)
                {
                    clip.SampleAnimation(_model, time);
                }
                else
                {
                    // Stepping, unlike seeking, adds the root motion to the model's transform.
                    _graph.Evaluate(time - now);
                }
                now = time;
                Read(locals, curves);
            };
        }

        public void Dispose()
        {
            if (_graph.IsValid())
            {
                _graph.Destroy();
            }
            Object.DestroyImmediate(_model);
        }

        private void Read(SinewTransform[] locals, float[] curves)
        {
            for (var node = 0; node < Nodes.Count; node++)
            {
                locals[node] = Nodes[node].ToLocal();
            }
            for (var curve = 0; curve < _shapes.Count; curve++)
            {
                curves[curve] = _shapes[curve].Renderer.GetBlendShapeWeight(_shapes[curve].Index) / SinewBlendShapes.FullWeight;
            }
        }
    }
}
