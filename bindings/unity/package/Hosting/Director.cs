using System;
using System.Collections.Generic;

namespace Sinew.Hosting
{
    /// <summary>Owns a world in Unity's axes with its files and actors, and runs its frames. Use it from one thread.</summary>
    public sealed class Director : IDisposable
    {
        private readonly IEngine _engine;
        private readonly Dictionary<SinewObject, Actor> _actors = new Dictionary<SinewObject, Actor>();

        // A frame works on a copy, since game code that it calls may add and remove actors.
        private readonly List<Actor> _all = new List<Actor>(), _inFrame = new List<Actor>();
        private readonly List<SinewObject> _removed = new List<SinewObject>();
        private readonly ItemList<SinewEvent> _events = new ItemList<SinewEvent>();
        private readonly ItemList<SinewWarning> _warnings = new ItemList<SinewWarning>();
        private readonly QueryBatch _queries = new QueryBatch();
        private readonly PlaceTraffic _places;
        private readonly PoseTraffic _poses;
        private bool _hasChanged, _isStepping;

        /// <summary>An empty world, which uses this engine.</summary>
        public Director(IEngine engine)
        {
            _engine = engine;
            World = new World(SinewAxes.Unity);
            _places = new PlaceTraffic(World);
            _poses = new PoseTraffic(World, engine);
        }

        /// <summary>Comes after each phase: the moment to veto an interaction, edit a pose or step ragdolls.</summary>
        public event Action<SinewPhase> PhaseEnded;

        /// <summary>The world. Objects that you create in it yourself step with the rest.</summary>
        public World World { get; }

        /// <summary>The files that have been loaded.</summary>
        public FileCache Files { get; } = new FileCache();

        /// <summary>Adds an actor. With a null skeleton, it gets one of this name that is made from the hierarchy.</summary>
        public Actor Add(string name, IBody body, Hierarchy hierarchy, SinewAsset skeleton, PoseSource source)
        {
            var own = skeleton.IsNull ? hierarchy.CreateSkeleton(name) : null;
            Actor actor;
            try
            {
                actor = new Actor(this, body, hierarchy, own?.Handle ?? skeleton, source) { OwnSkeleton = own };
            }
            catch
            {
                own?.Dispose();
                throw;
            }
            _actors.Add(actor.Handle, actor);
            _all.Add(actor);
            _hasChanged = true;
            return actor;
        }

        /// <summary>Removes an actor, if it is still there. In the middle of a frame, its object lasts to the end of that.</summary>
        public void Remove(Actor actor)
        {
            if (actor.IsAlive && actor.World == World)
            {
                _removed.Add(actor.Handle);
                _actors.Remove(actor.Handle);
                _all.Remove(actor);
                actor.Forget();
                actor.OwnSkeleton?.Dispose();
                _hasChanged = true;
                if (!_isStepping)
                {
                    DestroyRemoved();
                }
            }
        }

        /// <summary>The actor of an object, or null.</summary>
        public Actor Find(SinewObject handle) => _actors.TryGetValue(handle, out var actor) ? actor : null;

        /// <summary>Replaces a loaded file while its users keep running. If the world refuses it, this throws and nothing changes.</summary>
        public void Reload(IFile file)
        {
            RefuseInFrame();
            if (!Files.Replace(file, World))
            {
                return;
            }
            _hasChanged = true;
            foreach (var actor in _all.ToArray())
            {
                var skeleton = World.GetInfo(actor.Handle).Skeleton;
                try
                {
                    if (actor.OwnSkeleton == null && !skeleton.IsNull && skeleton != actor.Skeleton)
                    {
                        actor.Bind(skeleton);
                    }
                }
                catch (Exception misfit) when (misfit is ArgumentException || misfit is SinewException)
                {
                    actor.Warn($"It stops, because the new skeleton does not fit: {misfit.Message}");
                    Remove(actor);
                }
            }
        }

        /// <summary>Runs a frame: from the transforms, through every phase, back to the transforms. Then it sends the events.</summary>
        public void Step(float dt)
        {
            RefuseInFrame();
            if (_hasChanged)
            {
                _inFrame.Clear();
                _inFrame.AddRange(_all);
                _poses.Regroup(_inFrame);
                _hasChanged = false;
            }
            _isStepping = true;
            try
            {
                _places.Read(_inFrame);
                _poses.Read();
                World.BeginFrame(dt);
                for (var phase = SinewPhase.Decide; phase < SinewPhase.Count; phase++)
                {
                    Run(phase);
                }
                _places.Write(_inFrame, carried: false);
                _poses.Write();
                _places.Write(_inFrame, carried: true);
                Report();
            }
            finally
            {
                _isStepping = false;
                DestroyRemoved();
            }
        }

        /// <summary>Frees the world and the files. Its actors are no longer alive, and removing them does nothing.</summary>
        public void Dispose()
        {
            World.Dispose();
            _all.ForEach(actor => actor.OwnSkeleton?.Dispose());
            _all.Clear();
            _actors.Clear();
            _removed.Clear();
            Files.Dispose();
        }

        private void Run(SinewPhase phase)
        {
            var ranges = World.BeginPhase(phase);
            try
            {
                // Ending a phase runs what is left, and one range is not worth a job.
                if (ranges > 1)
                {
                    _engine.Run(World, ranges);
                }
            }
            finally
            {
                World.EndPhase();
            }
            if (phase == SinewPhase.Animate)
            {
                _places.Correct(_inFrame);
            }
            else if (phase == SinewPhase.Decide || phase == SinewPhase.Pose || phase == SinewPhase.Output)
            {
                _queries.Answer(World, _engine);
            }
            PhaseEnded?.Invoke(phase);
        }

        private void Report()
        {
            World.GetWarnings(_warnings);
            World.GetEvents(_events);
            foreach (ref var warning in _warnings)
            {
                Find(warning.Object)?.Warn(warning.Message);
            }
            foreach (ref var happened in _events)
            {
                Find(happened.Object)?.Body.Receive(happened);
            }
        }

        private void DestroyRemoved()
        {
            foreach (var handle in _removed)
            {
                World.DestroyObject(handle);
            }
            _removed.Clear();
        }

        private void RefuseInFrame()
        {
            if (_isStepping)
            {
                throw new InvalidOperationException("This cannot be done from within one of Sinew's frames.");
            }
        }
    }
}
