using System;
using System.Linq;

namespace Sinew.Hosting
{
    /// <summary>One of the engine's characters, as an object in a <see cref="Director"/>'s world.</summary>
    public sealed unsafe class Actor
    {
        private readonly Director _director;
        private readonly Hierarchy _hierarchy;
        private SinewObject _handle;
        private Movement _movement;
        private string _lastWarning;

        internal Actor(Director director, IBody body, Hierarchy hierarchy, SinewAsset skeleton, PoseSource source)
        {
            (_director, _hierarchy, Body, Source) = (director, hierarchy, body, source);
            Bind(skeleton);
            LastPlace = body.Place;
            _handle = World.CreateObject(skeleton, LastPlace);
        }

        /// <summary>The world that it is in, for the calls that this class lacks.</summary>
        public World World => _director.World;

        /// <summary>Its object. This throws once it has been removed.</summary>
        public SinewObject Handle => IsAlive ? _handle : throw new ObjectDisposedException(nameof(Actor));

        /// <summary>Whether it and its world still exist.</summary>
        public bool IsAlive => !_handle.IsNull && !World.Handle.IsNull;

        /// <summary>The engine's side of it.</summary>
        public IBody Body { get; }

        /// <summary>Where its pose comes from.</summary>
        public PoseSource Source { get; }

        /// <summary>Its skeleton, which a reload may replace.</summary>
        public SinewAsset Skeleton { get; private set; }

        /// <summary>Which nodes its joints move.</summary>
        public Binding Binding { get; private set; }

        /// <summary>The animator's side of its pose, or null if Sinew animates it.</summary>
        public AnimatorPose Animated { get; private set; }

        /// <summary>What carries it, or null.</summary>
        public Actor Carrier { get; private set; }

        /// <summary>What moves it while nothing carries it.</summary>
        public Movement Movement
        {
            get => _movement;
            set
            {
                if (value != _movement)
                {
                    World.SetRootMotionApplied(Handle, value != Movement.Game);
                    _movement = value;
                }
            }
        }

        /// <summary>Where its body was when the world last agreed with it.</summary>
        internal SinewWorldTransform LastPlace { get; set; }

        internal Asset OwnSkeleton { get; set; }

        /// <summary>Takes its body's place as a jump, which nothing treats as motion.</summary>
        public void Teleport()
        {
            World.Teleport(Handle, Body.Place);
            LastPlace = Body.Place;
        }

        /// <summary>Rides on a joint of another, as a sword does. With no joint it follows the other's skeleton, as clothes do.</summary>
        public void Attach(Actor carrier, string joint, SinewWorldTransform offset)
        {
            if (string.IsNullOrEmpty(joint))
            {
                World.AttachToSkeleton(Handle, carrier.Handle);
            }
            else
            {
                World.AttachToJoint(Handle, carrier.Handle, Library.FindSkeletonJoint(carrier.Skeleton, joint), offset);
            }
            Carrier = carrier;
        }

        /// <summary>Leaves what carries it, and stays where it is.</summary>
        public void Detach()
        {
            World.Detach(Handle);
            Carrier = null;
        }

        /// <summary>Sets a parameter of its graph.</summary>
        public void SetParameter(string name, SinewValue value)
        {
            var update = new SinewParameterUpdate { Object = Handle, Name = Library.Name(name), Value = value };
            World.SetParameters(new Slice<SinewParameterUpdate>(&update, 1));
        }

        /// <summary>Plays one of its graph's clips, in a slot or else in the first.</summary>
        public void Play(string clip, string slot = null)
        {
            var desc = SinewPlayDesc.Default;
            (desc.Name, desc.Slot) = (Library.Name(clip), NameOrNone(slot));
            World.Play(Handle, desc);
        }

        /// <summary>Empties a slot, or else the first.</summary>
        public void Stop(string slot = null) => World.Stop(Handle, NameOrNone(slot), null);

        /// <summary>Tells its motion matching and its interactions which way to go and to face. A zero facing faces the way of travel.</summary>
        public void Steer(SinewVec3 velocity, SinewVec3 facing)
        {
            var goal = new SinewGoal { Object = Handle, Kind = SinewGoalKind.Velocity, Velocity = velocity, Facing = facing };
            World.SetGoals(new Slice<SinewGoal>(&goal, 1), default);
        }

        /// <summary>Tells its motion matching to pass each waypoint at its time, and to stop at the last.</summary>
        public void Follow(Slice<SinewWaypoint> path)
        {
            var goal = new SinewGoal { Object = Handle, Kind = SinewGoalKind.Path, WaypointCount = (uint)path.Count };
            World.SetGoals(new Slice<SinewGoal>(&goal, 1), path);
        }

        /// <summary>Replaces the interactions that it is willing to do. Each is "type" or "type/role".</summary>
        public void Request(string[] requests, SinewRequest flags = 0, Actor partner = null)
        {
            var other = partner == null ? default : partner.Handle;
            World.SetInteractionRequests(Handle, Array.ConvertAll(requests, request =>
            {
                var parts = request.Split(new[] { '/' }, 2);
                var role = parts.Length > 1 ? NameOrNone(parts[1].Trim()) : 0;
                return new SinewInteractionRequest { Kind = Library.Name(parts[0].Trim()), Role = role, Partner = other, Flags = flags };
            }));
        }

        /// <summary>Its part in what it is playing, approaching or offered.</summary>
        public SinewInteractionStatus GetInteraction()
        {
            var (handle, interaction) = (Handle, default(SinewInteractionStatus));
            World.GetInteractionStatuses(new Slice<SinewObject>(&handle, 1), new Slice<SinewInteractionStatus>(&interaction, 1));
            return interaction;
        }

        /// <summary>Sets a target of its IK rig. The target's object is filled in.</summary>
        public void SetIkTarget(SinewIkTarget target)
        {
            target.Object = Handle;
            World.SetIkTargets(new Slice<SinewIkTarget>(&target, 1));
        }

        /// <summary>Overrides a curve, such as "cloth_weight".</summary>
        public void SetCurve(string name, float value)
        {
            var (handle, id) = (Handle, Library.Name(name));
            World.SetCurves(new Slice<SinewObject>(&handle, 1), new Slice<ulong>(&id, 1), new Slice<float>(&value, 1));
        }

        /// <summary>Reads curves by their ids.</summary>
        public void GetCurves(Slice<ulong> names, Slice<float> values)
        {
            var handle = Handle;
            World.GetCurves(new Slice<SinewObject>(&handle, 1), names, values);
        }

        /// <summary>Gives its debug lines.</summary>
        public void GetDebugLines(SinewOverlay overlays, ItemList<SinewDebugLine> lines)
        {
            var handle = Handle;
            World.GetDebugLines(new Slice<SinewObject>(&handle, 1), overlays, lines);
        }

        internal void Bind(SinewAsset skeleton)
        {
            var binding = new Binding(skeleton, _hierarchy);
            if (Source == PoseSource.Animator && (Animated == null || !binding.Nodes.SequenceEqual(Binding.Nodes)))
            {
                Animated = new AnimatorPose(binding, _hierarchy);
            }
            (Binding, Skeleton) = (binding, skeleton);
        }

        /// <summary>Tells its body, unless that would only repeat the last warning.</summary>
        internal void Warn(string message)
        {
            if (message != _lastWarning)
            {
                Body.Warn(_lastWarning = message);
            }
        }

        internal void Forget() => _handle = default;

        private static ulong NameOrNone(string name) => string.IsNullOrEmpty(name) ? 0 : Library.Name(name);
    }
}
