using System;
using System.IO;
using System.Linq;
using Sinew.Hosting;

namespace Sinew.Tests
{
    /// <summary>A baked person, and assets for it.</summary>
    internal static class Content
    {
        public const float WalkSpeed = 1.2f;

        public static readonly MemoryFile Hair = MemoryFile.Json("hair", "chains", "'sets': [{'name': 'tail', 'roots': ['hair_0'], 'bones': {'stiffness': 1.5, 'damping': 8}}]");
        public static readonly MemoryFile Cape = MemoryFile.Json("cape", "cloth", "'mesh': 'cape', 'skeleton': 'person', 'max_edge': 0.2, 'pins': [{'above': 1.39}]");
        public static readonly MemoryFile Matching = MemoryFile.Json("matching", "graph", "'root': {'match': {'database': 'takes'}}");

        private static MemoryFile _person;

        public static MemoryFile Person => _person ??= Bake(Figure.Person(), WalkSpeed);

        /// <summary>Bakes "idle", "walk" with a curve "smile", the mesh "cape" and the database "takes".</summary>
        public static MemoryFile Bake(Figure figure, float speed)
        {
            using var baker = new Baker("person", figure.Capture(), figure.Node("hips"), new[] { "smile", "unused" });
            baker.AddClip("idle", 1, 30, true, (time, locals, curves) => figure.Locals.CopyTo(locals));
            baker.AddClip("walk", 1, 30, true, (time, locals, curves) =>
            {
                Walk(figure, time, speed, locals);
                curves[0] = 0.75f;
            });
            baker.AddBuilt(MemoryFile.Json("takes", "motion_database", "'skeleton': 'person'"));
            AddCape(baker, figure);
            return Save(baker);
        }

        public static MemoryFile Save(Baker baker)
        {
            var path = Path.Combine(Program.Scratch, "baked.sinew");
            baker.Save(path);
            return new MemoryFile(path, File.ReadAllBytes(path));
        }

        public static void Walk(Figure figure, float time, float speed, SinewTransform[] locals)
        {
            figure.Locals.CopyTo(locals);
            locals[0].Translation.Z = speed * time;
            foreach (var (side, phase) in new[] { ("_l", 0), ("_r", Math.PI) })
            {
                var angle = 2 * Math.PI * time + phase;
                locals[figure.Node("thigh" + side)].Rotation = Figure.Turn(1, 0, 0, 0.3 * Math.Sin(angle));
                locals[figure.Node("shin" + side)].Rotation = Figure.Turn(1, 0, 0, 0.9 * Math.Max(0, -Math.Cos(angle)));
            }
            locals[figure.Node("upper_arm_r")].Rotation = Figure.Turn(0, 0, 1, -1);
        }

        // A sheet that faces up, and reaches back from the chest's right side.
        private static void AddCape(Baker baker, Figure figure)
        {
            var bind = default(SinewMatrix);
            (bind[0], bind[5], bind[10], bind[15], bind[13]) = (1, 1, 1, 1, -1.33f);
            var mesh = new MeshDesc
            {
                Name = "cape",
                Positions = new[] { new SinewVec3(0.1f, 1.4f, -0.2f), new SinewVec3(0.5f, 1.4f, -0.2f), new SinewVec3(0.1f, 1.3f, -0.8f), new SinewVec3(0.5f, 1.3f, -0.8f) },
                Normals = Array.Empty<SinewVec3>(),
                Tangents = Array.Empty<SinewQuat>(),
                Colors = Array.Empty<SinewQuat>(),
                Indices = new[] { 0, 1, 2, 2, 1, 3 },
                InverseBinds = new[] { bind },
                SkinIndexSize = sizeof(int),
                SkinIndices = new Items(new int[16], 4),
                SkinWeights = new Items(Enumerable.Range(0, 16).Select(index => index % 4 == 0 ? 1f : 0).ToArray(), 4),
            };
            baker.AddMesh(mesh, new[] { new Uv(0, 1), new Uv(1, 1), new Uv(0, 0), new Uv(1, 0) }, new[] { figure.Node("chest") });
        }
    }
}
