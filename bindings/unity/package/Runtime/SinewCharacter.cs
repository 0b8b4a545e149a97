using System;
using System.Collections.Generic;
using System.Linq;
using Sinew.Hosting;
using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>Makes a model, a piece of equipment or a prop an object in Sinew's world. The other components build on it.</summary>
    [AddComponentMenu("Sinew/Sinew Character"), DisallowMultipleComponent]
    public sealed class SinewCharacter : MonoBehaviour, IBody
    {
        private static readonly ItemList<SinewDebugLine> Lines = new ItemList<SinewDebugLine>();

        /// <summary>The package with its skeleton. With none, the skeleton is made from the transforms below.</summary>
        [Tooltip("The package with its skeleton. With none, the skeleton is made from the transforms below.")]
        public SinewFile Package;

        /// <summary>The skeleton's name, if the package has several.</summary>
        [Tooltip("The skeleton's name, if the package has several.")]
        public string Skeleton;

        /// <summary>Files that its components' assets name, such as more clips or a tag table. They load in this order.</summary>
        [Tooltip("Files that its components' assets name, such as more clips or a tag table. They load in this order.")]
        public SinewFile[] MoreFiles = Array.Empty<SinewFile>();

        /// <summary>Who animates it. It is read when the component is enabled.</summary>
        [Tooltip("With Animator, Sinew adds only IK, hair and cloth to the pose that Unity has made.")]
        public PoseSource PoseSource;

        /// <summary>What its feet and senses can meet. It is read when the component is enabled.</summary>
        public LayerMask QueryLayers = Physics.DefaultRaycastLayers;

        /// <summary>Colliders on or below this are not met. With none, it is the character.</summary>
        [Tooltip("Its queries skip the colliders on or below this. With none, it is the character.")]
        public Transform OwnColliders;

        /// <summary>The debug lines to draw as gizmos in play mode.</summary>
        public SinewOverlay Overlays;

        [SerializeField] private Movement _movement;

        // Unity would otherwise carry private fields through a domain reload.
        [NonSerialized] private Actor _actor;
        [NonSerialized] private CharacterController _controller;
        [NonSerialized] private Vector3 _extraMotion;

        /// <summary>Its events, such as footsteps and the starts of interactions. They come before LateUpdate.</summary>
        public event Action<SinewEvent> Happened;

        /// <summary>Whether it is in the world: it is enabled, and its files have loaded.</summary>
        public bool IsRunning => _actor != null && _actor.IsAlive;

        /// <summary>Its side in the world. This throws unless it is running.</summary>
        public Actor Actor => IsRunning ? _actor : throw new InvalidOperationException($"The Sinew character \"{name}\" is not running.");

        /// <summary>What moves it.</summary>
        public Movement Movement
        {
            get => _movement;
            set
            {
                _movement = value;
                if (IsRunning)
                {
                    _actor.Movement = value;
                }
            }
        }

        SinewWorldTransform IBody.Place
        {
            get => transform.ToPlace(Math.Max(Math.Abs(transform.lossyScale.y), 1e-3f));
            set => transform.SetPositionAndRotation(value.Position.ToUnity(), value.Rotation.ToUnity());
        }

        internal List<Transform> Nodes { get; } = new List<Transform>();

        /// <summary>Puts it somewhere else, without hair, cloth or feet taking the jump for motion.</summary>
        public void Teleport(Vector3 position, Quaternion rotation)
        {
            transform.SetPositionAndRotation(position, rotation);
            // A character controller would otherwise move on from where it was.
            Physics.SyncTransforms();
            if (IsRunning)
            {
                _actor.Teleport();
            }
        }

        /// <summary>Adds to the controller's next move, as for gravity. One move a frame keeps isGrounded true.</summary>
        public void AddMotion(Vector3 translation) => _extraMotion += translation;

        SinewVec3 IBody.Move(SinewVec3 translation)
        {
            var (before, way) = (transform.position, translation.ToUnity() + _extraMotion);
            _extraMotion = Vector3.zero;
            if ((_controller == null && !TryGetComponent(out _controller)) || !_controller.enabled)
            {
                return way.ToSinew();
            }
            _controller.Move(way);
            return this == null ? default : (transform.position - before).ToSinew();
        }

        void IBody.Receive(in SinewEvent happened)
        {
            try
            {
                Happened?.Invoke(happened);
            }
            catch (Exception exception)
            {
                Debug.LogException(exception, this);
            }
        }

        void IBody.Warn(string message) => Debug.LogWarning($"{name}: {message}", this);

        internal bool Owns(Collider other) => other.transform.IsChildOf(OwnColliders == null ? transform : OwnColliders);

        private void OnEnable()
        {
            try
            {
                Enter(SinewRuntime.Director);
            }
            catch (Exception refusal) when (refusal is SinewException || refusal is ArgumentException)
            {
                Debug.LogError($"{name}: {refusal.Message}", this);
                return;
            }
            foreach (var part in GetComponents<SinewPart>())
            {
                part.TryJoin();
            }
        }

        private void OnDisable()
        {
            foreach (var part in GetComponents<SinewPart>())
            {
                part.Quit();
            }
            RestoreAnimatorPose();
            if (IsRunning)
            {
                SinewRuntime.Director.Remove(_actor);
            }
            _actor = null;
        }

        private void OnValidate() => Movement = _movement;

        private void OnDrawGizmos()
        {
            if (IsRunning && Overlays != 0)
            {
                _actor.GetDebugLines(Overlays, Lines);
                foreach (ref var line in Lines)
                {
                    Gizmos.color = new Color32((byte)(line.Color >> 16), (byte)(line.Color >> 8), (byte)line.Color, 255);
                    Gizmos.DrawLine(line.From.ToUnity(), line.To.ToUnity());
                }
            }
        }

        private void Enter(Director director)
        {
            var skeleton = Package == null ? default : director.Files.Find(Package, "skeleton", Skeleton);
            foreach (var file in MoreFiles.Where(file => file != null))
            {
                director.Files.Load(file);
            }
            _actor = director.Add(name, this, SceneNodes.Capture(transform, Nodes), skeleton, PoseSource);
            _actor.Movement = _movement;
            director.World.SetQueryFilter(_actor.Handle, unchecked((uint)QueryLayers.value), 0);

            var missing = _actor.Binding.Missing;
            if (missing.Count > 0 && !TryGetComponent<SinewAttachment>(out _))
            {
                Debug.LogWarning($"{name}: {missing.Count} joints have no transform, such as \"{missing[0]}\".", this);
            }
            if (PoseSource == PoseSource.Sinew && TryGetComponent<Animator>(out var animator) && animator.enabled
                && animator.runtimeAnimatorController != null)
            {
                Debug.LogWarning($"{name}: Sinew overwrites its Animator's pose. Disable that, or make it the Pose Source.", this);
            }
        }

        // Otherwise the next start would take swung hair for its rest pose.
        private void RestoreAnimatorPose()
        {
            for (var index = 0; _actor?.Animated != null && index < _actor.Binding.Nodes.Count; index++)
            {
                var (node, local) = (Nodes[_actor.Binding.Nodes[index]], _actor.Animated.Locals[index]);
                if (node != null)
                {
                    (node.localPosition, node.localRotation) = (local.Translation.ToUnity(), local.Rotation.ToUnity());
                }
            }
        }
    }
}
