using System;
using System.Collections.Generic;
using System.Linq;

namespace Sinew.Hosting
{
    /// <summary>
    /// What the engine's animator last said of an actor's nodes. Nodes that it does not write, such as hair, still hold Sinew's
    /// last output. Reading that back would pile up IK, and leave strands no pose to return to.
    /// </summary>
    public sealed class AnimatorPose
    {
        private readonly SinewTransform[] _written;

        internal AnimatorPose(Binding binding, Hierarchy hierarchy)
        {
            Input = binding.Nodes.Select(node => hierarchy.Locals[node]).ToArray();
            _written = Input.ToArray();
        }

        /// <summary>Each bound node without Sinew's changes. Write them back when the actor is removed.</summary>
        public IReadOnlyList<SinewTransform> Locals => Input;

        internal SinewTransform[] Input { get; }

        /// <summary>Fills in what reading would give if nothing had changed.</summary>
        internal void Expect(SinewTransform[] locals, int first) => Array.Copy(_written, 0, locals, first, _written.Length);

        /// <summary>Takes whatever is no longer as Sinew wrote it.</summary>
        internal void Take(SinewTransform[] locals, int first)
        {
            for (var index = 0; index < Input.Length; index++)
            {
                ref SinewTransform read = ref locals[first + index], written = ref _written[index], input = ref Input[index];
                input.Translation = Geometry.IsNear(written.Translation, read.Translation) ? input.Translation : read.Translation;
                input.Rotation = Geometry.IsNear(written.Rotation, read.Rotation) ? input.Rotation : read.Rotation;
                input.Scale = Geometry.IsNear(written.Scale, read.Scale) ? input.Scale : read.Scale;
            }
        }

        internal void Remember(SinewTransform[] locals, int first) => Array.Copy(locals, first, _written, 0, _written.Length);
    }
}
