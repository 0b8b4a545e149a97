using System;
using UnityEngine;

namespace Sinew.Unity.Editing
{
    /// <summary>What to bake into the package of the same name beside it.</summary>
    [CreateAssetMenu(menuName = "Sinew/Recipe", fileName = "character")]
    public sealed class SinewRecipe : ScriptableObject
    {
        /// <summary>The model or prefab. For Humanoid clips it needs its Animator and Avatar.</summary>
        [Tooltip("The model or prefab. For Humanoid clips it needs its Animator and Avatar.")]
        public GameObject Model;

        /// <summary>The clips to sample on it.</summary>
        public Take[] Clips = Array.Empty<Take>();

        /// <summary>The names of its skinned meshes that cloth is made from.</summary>
        [Tooltip("The names of its skinned meshes that cloth is made from.")]
        public string[] ClothMeshes = Array.Empty<string>();

        /// <summary>Motion databases and gait spaces to build now, so that the game need not.</summary>
        [Tooltip("Motion databases and gait spaces to build now, so that the game need not.")]
        public SinewFile[] Databases = Array.Empty<SinewFile>();

        /// <summary>Samples a second. With 0 it is each clip's own rate.</summary>
        [Tooltip("Samples a second. With 0 it is each clip's own rate.")]
        public float SampleRate;

        /// <summary>Whether Unity's foot IK corrects Humanoid clips that were made for another body.</summary>
        public bool HumanoidFootIk = true;

        /// <summary>How clips are stored.</summary>
        public SinewEncoding Encoding;

        /// <summary>How far encoding may move a point of skin.</summary>
        public float MaxErrorInMillimetres = 0.1f;

        /// <summary>One clip.</summary>
        [Serializable]
        public sealed class Take
        {
            /// <summary>A Humanoid, Generic or Legacy clip. It loops if Unity's does.</summary>
            public AnimationClip Clip;

            /// <summary>What graphs call it. With none, it is the clip's name.</summary>
            [Tooltip("What graphs call it. With none, it is the clip's name.")]
            public string Name;
        }
    }
}
