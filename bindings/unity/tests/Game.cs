using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using System.Threading.Tasks;
using Sinew.Hosting;

namespace Sinew.Tests
{
    internal sealed class MemoryFile : IFile
    {
        public MemoryFile(string path, byte[] bytes)
        {
            (Id, FileName, Bytes) = (path, FileCache.NameOf(path), bytes);
        }

        public string Id { get; }

        public string FileName { get; }

        public byte[] Bytes { get; }

        /// <summary>JSON of version 1, written with single quotes.</summary>
        public static MemoryFile Json(string name, string kind, string keys) =>
            new MemoryFile(name + ".sinew.json", Encoding.UTF8.GetBytes($"{{'kind': '{kind}', 'version': 1, {keys}}}".Replace('\'', '"')));

        public static MemoryFile Sample(string name) => new MemoryFile(name, File.ReadAllBytes(Path.Combine(Program.SampleFolder, name)));
    }

    /// <summary>A stand-in for the engine, whose ground is a plane.</summary>
    internal sealed class Game : IEngine
    {
        public const float Frame = 1f / 60;

        private IReadOnlyList<Actor> _read, _written;

        public Game()
        {
            Director = new Director(this);
        }

        public Director Director { get; }

        /// <summary>The ground's rise towards +X.</summary>
        public float Slope { get; set; }

        public bool IsThreaded { get; set; }

        public int JobCount { get; private set; }

        public int RayCount { get; private set; }

        /// <summary>What is done in place of casting against the ground.</summary>
        public Action<QueryBatch> OnCast { get; set; }

        public Actor Spawn(Figure figure, IFile package, PoseSource source = PoseSource.Sinew) =>
            Director.Add("figure", figure, figure.Capture(), package == null ? default : Director.Files.Find(package, "skeleton"), source);

        public SinewAsset Give(Actor actor, string kind, IFile file)
        {
            var asset = Director.Files.Find(file, kind);
            Director.World.AddComponent(actor.Handle, asset);
            return asset;
        }

        /// <summary>Sets a character up as the Walking sample does.</summary>
        public Actor SpawnWalker(Figure figure, IFile package, float speed = 1)
        {
            var actor = Spawn(figure, package);
            Give(actor, "graph", MemoryFile.Sample("walking.sinew.json"));
            actor.SetParameter("speed", new SinewValue { Kind = SinewValueKind.Float, Number = speed });
            return actor;
        }

        public void Play(double seconds)
        {
            for (var frame = 0; frame < Math.Round(seconds / Frame); frame++)
            {
                Director.Step(Frame);
            }
        }

        public void Run(World world, uint rangeCount)
        {
            JobCount++;
            if (IsThreaded)
            {
                RunOnThreads(world, rangeCount);
            }
        }

        public void Regroup(IReadOnlyList<Actor> read, IReadOnlyList<Actor> written) => (_read, _written) = (read, written);

        public void ReadNodes(SinewTransform[] locals) => Copy(_read, locals, isRead: true);

        public void WriteNodes(SinewTransform[] locals) => Copy(_written, locals, isRead: false);

        public void Cast(QueryBatch batch)
        {
            OnCast?.Invoke(batch);
            var length = (float)Math.Sqrt(1 + Slope * Slope);
            foreach (var index in batch.Of(CastShape.Ray))
            {
                var (origin, way) = (batch[index].Origin, batch[index].Direction);
                var distance = (float)(Slope * origin.X - origin.Y) / (way.Y - Slope * way.X);
                var point = new SinewPosition(origin.X + distance * way.X, origin.Y + distance * way.Y, origin.Z + distance * way.Z);
                if (OnCast == null && batch.OfferHit(index, point, new SinewVec3(-Slope / length, 1 / length, 0), distance))
                {
                    batch.SetBody(index, 1, SinewWorldTransform.Identity);
                }
                RayCount++;
            }
        }

        private static void RunOnThreads(World world, uint rangeCount) =>
            Parallel.For(0, rangeCount, range => world.RunPhaseRanges((uint)range, (uint)range + 1));

        private static void Copy(IReadOnlyList<Actor> actors, SinewTransform[] locals, bool isRead)
        {
            for (int index = 0, slot = 0; index < actors.Count; index++)
            {
                var (nodes, own) = (actors[index].Binding.Nodes, ((Figure)actors[index].Body).Locals);
                for (var node = 0; node < nodes.Count; node++, slot++)
                {
                    locals[slot] = own[nodes[node]] = isRead ? own[nodes[node]] : locals[slot];
                }
            }
        }
    }
}
