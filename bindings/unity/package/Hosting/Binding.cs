using System;
using System.Collections.Generic;
using System.Linq;

namespace Sinew.Hosting
{
    /// <summary>
    /// Pairs a skeleton's joints with a hierarchy's nodes by name. Either side may have more: a joint with no node is folded
    /// into those below it, and a node with no joint is taken to stay as it is.
    /// </summary>
    public sealed class Binding
    {
        private readonly int[] _parents;
        private readonly Pair[] _pairs;

        internal Binding(SinewAsset skeleton, Hierarchy hierarchy)
        {
            _parents = Arrays.Of<int>(skeleton, SinewArrayKind.Parents);
            Rest = Arrays.Of<SinewTransform>(skeleton, SinewArrayKind.RestPose);
            var names = _parents.Select((_, joint) => Library.GetAssetText(skeleton, SinewText.Joint, (uint)joint)).ToArray();
            var (nodes, taken, pairs) = (new int[names.Length], new bool[hierarchy.Count], new List<Pair>());
            foreach (var joint in Enumerable.Range(0, names.Length).OrderBy(Depth))
            {
                var anchor = _parents[joint];
                while (anchor >= 0 && nodes[anchor] < 0)
                {
                    anchor = _parents[anchor];
                }
                var above = anchor < 0 ? 0 : nodes[anchor];
                nodes[joint] = hierarchy.Find(names[joint], above, taken);
                if (nodes[joint] >= 0)
                {
                    taken[nodes[joint]] = true;
                    pairs.Add(new Pair { Joint = joint, Anchor = anchor, Node = nodes[joint], Above = above });
                }
            }
            _pairs = pairs.Select(pair => Bridged(pair, hierarchy, taken, names[pair.Joint])).ToArray();
            Nodes = pairs.Select(pair => pair.Node).ToArray();
            Missing = names.Where((name, joint) => nodes[joint] < 0 && name != Hierarchy.RootJoint).ToArray();
        }

        /// <summary>The nodes that have a joint, in the order in which their transforms are read and written.</summary>
        public IReadOnlyList<int> Nodes { get; }

        /// <summary>The joints that found no node.</summary>
        public IReadOnlyList<string> Missing { get; }

        internal SinewTransform[] Rest { get; }

        /// <summary>Turns the pose that begins at one index into the nodes' transforms, from another index on.</summary>
        internal void ToNodes(SinewTransform[] pose, int firstJoint, SinewTransform[] locals, int firstLocal)
        {
            for (var index = 0; index < _pairs.Length; index++)
            {
                ref var pair = ref _pairs[index];
                var local = pose[firstJoint + pair.Joint];
                if (pair.IsBridged)
                {
                    local = Geometry.Compose(pair.Outward, Folded(pose, firstJoint, pair, local));
                }
                locals[firstLocal + index] = local;
            }
        }

        /// <summary>Turns the nodes' transforms into a pose. Joints with no node are at rest.</summary>
        internal void ToJoints(SinewTransform[] locals, SinewTransform[] pose)
        {
            Array.Copy(Rest, pose, Rest.Length);
            for (var index = 0; index < _pairs.Length; index++)
            {
                ref var pair = ref _pairs[index];
                pose[pair.Joint] = pair.IsBridged ? Geometry.Compose(pair.Inward, locals[index]) : locals[index];
            }
        }

        private int Depth(int joint)
        {
            var depth = 0;
            while ((joint = _parents[joint]) >= 0)
            {
                depth++;
            }
            return depth;
        }

        private SinewTransform Folded(SinewTransform[] pose, int first, in Pair pair, SinewTransform local)
        {
            for (var joint = _parents[pair.Joint]; joint != pair.Anchor; joint = _parents[joint])
            {
                local = Geometry.Compose(pose[first + joint], local);
            }
            return local;
        }

        private Pair Bridged(Pair pair, Hierarchy hierarchy, bool[] taken, string name)
        {
            var between = SinewTransform.Identity;
            for (var node = hierarchy.Parents[pair.Node]; node != pair.Above; node = hierarchy.Parents[node])
            {
                if (taken[node])
                {
                    var other = hierarchy.JointNames()[node];
                    throw new ArgumentException($"\"{name}\" is below \"{other}\" in the scene, but not in the skeleton. Bake this model again.");
                }
                between = Geometry.Compose(hierarchy.Locals[node], between);
            }
            pair.IsBridged = hierarchy.Parents[pair.Node] != pair.Above || _parents[pair.Joint] != pair.Anchor;
            pair.Outward = Geometry.Invert(between);
            pair.Inward = Geometry.Compose(Geometry.Invert(Folded(Rest, 0, pair, SinewTransform.Identity)), between);
            return pair;
        }

        private struct Pair
        {
            public int Joint, Node;

            // The nearest pair above it: -1 and 0 if there is none.
            public int Anchor, Above;

            // Whether a lone joint or node lies between the two pairs.
            public bool IsBridged;
            public SinewTransform Outward, Inward;
        }
    }
}
