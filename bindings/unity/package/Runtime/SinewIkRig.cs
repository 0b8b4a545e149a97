using System;
using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>Makes its character's IK chains reach for transforms.</summary>
    [AddComponentMenu("Sinew/Sinew IK Rig")]
    public sealed class SinewIkRig : SinewAssetPart
    {
        /// <summary>The rig's targets that follow a transform.</summary>
        public Goal[] Goals = Array.Empty<Goal>();

        /// <inheritdoc/>
        protected override string Kind => "ik_rig";

        /// <inheritdoc/>
        protected override void BeforeFrame()
        {
            foreach (var goal in Goals)
            {
                var place = (goal.Target == null ? transform : goal.Target).ToPlace();
                Actor.SetIkTarget(new SinewIkTarget
                {
                    Name = Library.Name(goal.Name),
                    Position = place.Position,
                    Rotation = place.Rotation,
                    Weight = goal.Target == null ? 0 : goal.Weight,
                    RotationWeight = goal.RotationWeight,
                });
            }
        }

        /// <summary>One target.</summary>
        [Serializable]
        public sealed class Goal
        {
            /// <summary>Its name in the rig.</summary>
            public string Name;

            /// <summary>What to reach for or aim at.</summary>
            public Transform Target;

            /// <summary>With 0 the animation is left alone.</summary>
            [Range(0, 1)] public float Weight = 1;

            /// <summary>How much the target's rotation counts.</summary>
            [Range(0, 1)] public float RotationWeight;
        }
    }
}
