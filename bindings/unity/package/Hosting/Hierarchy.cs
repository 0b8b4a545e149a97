using System;
using System.Collections.Generic;
using System.Globalization;

namespace Sinew.Hosting
{
    /// <summary>A copy of a character's transforms, called nodes. Node 0 is the character itself, and parents come first.</summary>
    public sealed class Hierarchy
    {
        /// <summary>The joint that stands for node 0 in a skeleton. Baked clips have their root motion on it.</summary>
        public const string RootJoint = "sinew_root";

        private const string Numbered = " #";

        private readonly List<string> _names = new List<string> { RootJoint };
        private readonly List<int> _parents = new List<int> { -1 };
        private readonly List<SinewTransform> _locals = new List<SinewTransform> { SinewTransform.Identity };

        /// <summary>How many nodes it has.</summary>
        public int Count => _names.Count;

        internal IReadOnlyList<int> Parents => _parents;

        internal IReadOnlyList<SinewTransform> Locals => _locals;

        /// <summary>Adds a node below an earlier one, and gives its index.</summary>
        public int Add(string name, int parent, SinewTransform local)
        {
            if (parent < 0 || parent >= Count)
            {
                throw new ArgumentOutOfRangeException(nameof(parent));
            }
            _names.Add(string.IsNullOrEmpty(name) ? "unnamed" : name);
            _parents.Add(parent);
            _locals.Add(local);
            return Count - 1;
        }

        /// <summary>A joint name for each node. A name that repeats gets a number: "bone", "bone #2".</summary>
        public string[] JointNames()
        {
            var (names, taken) = (_names.ToArray(), new HashSet<string>());
            for (var node = 0; node < names.Length; node++)
            {
                for (var number = 2; !taken.Add(names[node]); number++)
                {
                    names[node] = _names[node] + Numbered + number.ToString(CultureInfo.InvariantCulture);
                }
            }
            return names;
        }

        /// <summary>Makes a skeleton with a joint for each node. With -1, Sinew guesses which node is the hips.</summary>
        public Asset CreateSkeleton(string name, int hips = -1) => Library.CreateSkeleton(new SkeletonDesc
        {
            Axes = SinewAxes.Unity,
            Name = name,
            JointNames = JointNames(),
            Parents = _parents.ToArray(),
            RestPose = _locals.ToArray(),
            Root = hips,
        });

        /// <summary>The first node below another that has a joint's name and is not taken, or -1.</summary>
        internal int Find(string joint, int above, bool[] taken)
        {
            for (var node = above + 1; node < Count; node++)
            {
                if (!taken[node] && _names[node] == joint && IsBelow(node, above))
                {
                    return node;
                }
            }
            var number = joint.LastIndexOf(Numbered, StringComparison.Ordinal);
            return number < 0 ? -1 : Find(joint.Substring(0, number), above, taken);
        }

        private bool IsBelow(int node, int above)
        {
            while (node > above)
            {
                node = _parents[node];
            }
            return node == above;
        }
    }
}
