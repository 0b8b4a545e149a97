using System.Collections.Generic;

namespace Sinew.Hosting
{
    /// <summary>Keeps the actors' bases and their bodies in one place.</summary>
    internal sealed class PlaceTraffic
    {
        private readonly World _world;
        private readonly List<Actor> _chosen = new List<Actor>();
        private readonly ItemList<SinewObject> _handles = new ItemList<SinewObject>();
        private readonly ItemList<SinewWorldTransform> _places = new ItemList<SinewWorldTransform>();
        private readonly ItemList<SinewRootMotion> _motions = new ItemList<SinewRootMotion>();

        public PlaceTraffic(World world)
        {
            _world = world;
        }

        /// <summary>
        /// Moves the bases of the bodies that the game has moved. The others keep their double precision, so slow root motion
        /// is not rounded away far from the origin.
        /// </summary>
        public void Read(List<Actor> actors)
        {
            Clear();
            foreach (var actor in actors)
            {
                var place = actor.Body.Place;
                if (!IsCarried(actor) && (actor.Movement == Movement.Game || !Geometry.AreSame(place, actor.LastPlace)))
                {
                    Choose(actor);
                    _places.Add(actor.LastPlace = place);
                }
            }
            try
            {
                _world.SetBases(_handles, _places);
            }
            catch (SinewException refusal) when (refusal.Error == SinewError.InvalidArgument)
            {
                SetEach();
            }
        }

        /// <summary>Takes root motion through the controllers.</summary>
        public void Correct(List<Actor> actors)
        {
            Clear();
            foreach (var actor in actors)
            {
                if (actor.IsAlive && actor.Movement == Movement.Controller && !IsCarried(actor))
                {
                    Choose(actor);
                }
            }
            _motions.Resize(_chosen.Count);
            _world.GetRootMotions(_handles, _motions);
            for (var index = 0; index < _chosen.Count; index++)
            {
                // One controller's collision may run game code that removes another actor.
                if (_chosen[index].IsAlive)
                {
                    _motions[index].Translation = _chosen[index].Body.Move(_motions[index].Translation);
                }
            }
            _world.CorrectRootMotions(_handles, _motions);
        }

        /// <summary>Moves either the free bodies or the carried ones, which may be children of the joints that carry them.</summary>
        public void Write(List<Actor> actors, bool carried)
        {
            Clear();
            foreach (var actor in actors)
            {
                if (actor.IsAlive && IsCarried(actor) == carried && (carried || actor.Movement != Movement.Game))
                {
                    Choose(actor);
                }
            }
            _places.Resize(_chosen.Count);
            _world.GetBases(_handles, _places);
            for (var index = 0; index < _chosen.Count; index++)
            {
                var actor = _chosen[index];
                actor.Body.Place = _places[index];
                actor.LastPlace = actor.Body.Place;
            }
        }

        private static bool IsCarried(Actor actor) => actor.Carrier != null && actor.Carrier.IsAlive;

        // One bad transform must not stop everybody else.
        private void SetEach()
        {
            for (var index = 0; index < _chosen.Count; index++)
            {
                try
                {
                    _world.SetBases(_handles.Slice(index, 1), _places.Slice(index, 1));
                }
                catch (SinewException refusal) when (refusal.Error == SinewError.InvalidArgument)
                {
                    _chosen[index].Warn(refusal.Message);
                }
            }
        }

        private void Clear()
        {
            _chosen.Clear();
            _handles.Clear();
            _places.Clear();
        }

        private void Choose(Actor actor)
        {
            _chosen.Add(actor);
            _handles.Add(actor.Handle);
        }
    }
}
