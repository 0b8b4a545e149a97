using System;

namespace Sinew.Hosting
{
    /// <summary>The shapes that an engine casts in separate batches.</summary>
    public enum CastShape
    {
        /// <summary>A ray.</summary>
        Ray,

        /// <summary>A moving sphere.</summary>
        Sphere,

        /// <summary>A moving capsule.</summary>
        Capsule,

        /// <summary>A still sphere or capsule.</summary>
        Overlap,
    }

    /// <summary>The open scene queries, sorted by shape. The engine offers hits in any order, and the best of each is kept.</summary>
    public sealed class QueryBatch
    {
        private readonly ItemList<SinewSceneQuery> _queries = new ItemList<SinewSceneQuery>();
        private readonly ItemList<SinewSceneAnswer> _answers = new ItemList<SinewSceneAnswer>();
        private readonly ItemList<int>[] _byShape = { new ItemList<int>(), new ItemList<int>(), new ItemList<int>(), new ItemList<int>() };

        /// <summary>A query, by its index.</summary>
        public ref readonly SinewSceneQuery this[int index] => ref _queries[index];

        /// <summary>The indices of the queries of one shape.</summary>
        public ItemList<int> Of(CastShape shape) => _byShape[(int)shape];

        /// <summary>Offers what a ray or a sweep met, and says whether it is the nearest so far.</summary>
        public bool OfferHit(int index, SinewPosition position, SinewVec3 normal, float distance)
        {
            ref var query = ref _queries[index];
            ref var answer = ref _answers[index];
            if (!(distance >= 0 && distance <= query.Distance) || (answer.Hit && distance >= answer.Distance))
            {
                return false;
            }
            // Unity gives no point for a sweep that starts inside a collider.
            var isInside = distance == 0 || !(normal.Dot(normal) > 0.5f);
            answer.Position = isInside ? query.Origin.Plus(query.Direction.Times(distance)) : position;
            answer.Normal = isInside ? query.Direction.Times(-1) : normal;
            (answer.Hit, answer.Distance, answer.Id) = (true, distance, 0);
            return true;
        }

        /// <summary>Offers the way out of what an overlap is in, and says whether it is the deepest so far.</summary>
        public bool OfferOverlap(int index, SinewVec3 normal, float depth)
        {
            ref var query = ref _queries[index];
            ref var answer = ref _answers[index];
            if (!(depth >= 0 && normal.Dot(normal) > 0.5f) || (answer.Hit && depth <= answer.Distance))
            {
                return false;
            }
            var deeperEnd = query.Origin.Plus(query.HalfAxis.Times(-Math.Sign(query.HalfAxis.Dot(normal))));
            answer.Position = deeperEnd.Plus(normal.Times(depth - query.Radius));
            (answer.Hit, answer.Normal, answer.Distance, answer.Id) = (true, normal, depth, 0);
            return true;
        }

        /// <summary>Names the body of the offer that was last taken, so that feet ride on it when it moves.</summary>
        public void SetBody(int index, ulong id, SinewWorldTransform place) => (_answers[index].Id, _answers[index].Transform) = (id, place);

        /// <summary>Has an engine answer a world's open queries. The director does so between phases.</summary>
        public void Answer(World world, IEngine engine)
        {
            world.GetSceneQueries(_queries);
            if (_queries.Count > 0)
            {
                Sort();
                engine.Cast(this);
                world.AnswerSceneQueries(_answers);
            }
        }

        /// <summary>Has an engine cast any queries, and gives their answers, which last until the batch is used again.</summary>
        public ItemList<SinewSceneAnswer> Cast(SinewSceneQuery[] queries, IEngine engine)
        {
            _queries.Clear();
            foreach (var query in queries)
            {
                _queries.Add(query);
            }
            Sort();
            engine.Cast(this);
            return _answers;
        }

        private static CastShape ShapeOf(in SinewSceneQuery query) => query.Kind switch
        {
            SinewQuery.Overlap => CastShape.Overlap,
            SinewQuery.Sweep when query.Radius > 0 => query.HalfAxis.Dot(query.HalfAxis) > 0 ? CastShape.Capsule : CastShape.Sphere,
            _ => CastShape.Ray,
        };

        private void Sort()
        {
            _answers.Clear();
            foreach (var indices in _byShape)
            {
                indices.Clear();
            }
            foreach (ref var query in _queries)
            {
                Of(ShapeOf(query)).Add(_answers.Count);
                _answers.Add(new SinewSceneAnswer { Object = query.Object, Frame = query.Frame, Tag = query.Tag });
            }
        }
    }
}
