using System.Collections.Generic;
using Sinew.Hosting;
using UnityEngine;

namespace Sinew.Unity
{
    internal static class SceneNodes
    {
        /// <summary>Copies a character's transforms, and lists them in the same order.</summary>
        public static Hierarchy Capture(Transform top, List<Transform> nodes)
        {
            var hierarchy = new Hierarchy();
            nodes.Clear();
            nodes.Add(top);
            AddChildren(hierarchy, nodes, 0);
            return hierarchy;
        }

        private static void AddChildren(Hierarchy hierarchy, List<Transform> nodes, int parent)
        {
            for (var index = 0; index < nodes[parent].childCount; index++)
            {
                var child = nodes[parent].GetChild(index);
                if (MayBeJoint(child))
                {
                    nodes.Add(child);
                    AddChildren(hierarchy, nodes, hierarchy.Add(child.name, parent, child.ToLocal()));
                }
            }
        }

        // Another character has its own skeleton, and a skinned mesh's own transform moves nothing.
        private static bool MayBeJoint(Transform node) =>
            !node.TryGetComponent<SinewCharacter>(out _) && !node.TryGetComponent<SinewClothView>(out _)
            && (node.childCount > 0 || !node.TryGetComponent<SkinnedMeshRenderer>(out _));
    }
}
