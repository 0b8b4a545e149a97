using System;
using System.Collections.Generic;

namespace Sinew.Hosting
{
    /// <summary>Carries all actors' poses between the world and the engine's transforms, in one batch each way.</summary>
    internal sealed class PoseTraffic
    {
        private readonly World _world;
        private readonly IEngine _engine;
        private readonly List<Actor> _read = new List<Actor>(), _written = new List<Actor>();
        private readonly ItemList<SinewObject> _handles = new ItemList<SinewObject>();
        private SinewTransform[] _joints = Array.Empty<SinewTransform>(), _nodes = Array.Empty<SinewTransform>();

        public PoseTraffic(World world, IEngine engine)
        {
            (_world, _engine) = (world, engine);
        }

        public void Regroup(List<Actor> actors)
        {
            _read.Clear();
            _written.Clear();
            _handles.Clear();
            int joints = 0, nodes = 0;
            foreach (var actor in actors)
            {
                if (actor.Binding.Nodes.Count > 0)
                {
                    _written.Add(actor);
                    _handles.Add(actor.Handle);
                    joints += actor.Binding.Rest.Length;
                    nodes += actor.Binding.Nodes.Count;
                    if (actor.Animated != null)
                    {
                        _read.Add(actor);
                    }
                }
            }
            Arrays.Reserve(ref _joints, joints);
            Arrays.Reserve(ref _nodes, nodes);
            _engine.Regroup(_read, _written);
        }

        public void Read()
        {
            if (_read.Count == 0)
            {
                return;
            }
            var first = 0;
            foreach (var actor in _read)
            {
                actor.Animated.Expect(_nodes, first);
                first += actor.Binding.Nodes.Count;
            }
            _engine.ReadNodes(_nodes);
            first = 0;
            foreach (var actor in _read)
            {
                actor.Animated.Take(_nodes, first);
                first += actor.Binding.Nodes.Count;
                actor.Binding.ToJoints(actor.Animated.Input, _joints);
                try
                {
                    _world.SetPose(actor.Handle, 0, new Slice<SinewTransform>(_joints, 0, actor.Binding.Rest.Length));
                }
                catch (SinewException refusal) when (refusal.Error == SinewError.InvalidArgument)
                {
                    actor.Warn(refusal.Message);
                }
            }
        }

        public void Write()
        {
            if (_written.Count == 0)
            {
                return;
            }
            _world.GetPoses(_handles, (Slice<SinewTransform>)_joints);
            int firstJoint = 0, firstNode = 0;
            foreach (var actor in _written)
            {
                actor.Binding.ToNodes(_joints, firstJoint, _nodes, firstNode);
                actor.Animated?.Remember(_nodes, firstNode);
                firstJoint += actor.Binding.Rest.Length;
                firstNode += actor.Binding.Nodes.Count;
            }
            _engine.WriteNodes(_nodes);
        }
    }
}
