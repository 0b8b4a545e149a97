using System;
using System.Collections.Generic;
using System.Linq;
using Sinew.Hosting;

namespace Sinew.Tests
{
    /// <summary>A stand-in for a character's transforms in Unity, where its right is +X.</summary>
    internal sealed class Figure : IBody
    {
        private readonly List<string> _names = new List<string> { "" };
        private readonly List<int> _parents = new List<int> { -1 };

        public List<SinewTransform> Locals { get; } = new List<SinewTransform> { SinewTransform.Identity };

        public SinewWorldTransform Place { get; set; } = SinewWorldTransform.Identity;

        public List<string> Warnings { get; } = new List<string>();

        /// <summary>Its controller stops at this Z.</summary>
        public double Wall { get; set; } = double.MaxValue;

        public Action<SinewEvent> OnEvent { get; set; }

        public Action OnMove { get; set; }

        /// <summary>A person whose ankles are 8 cm up, with a level ponytail. Its bones may sit below one more transform.</summary>
        public static Figure Person(SinewTransform? holder = null)
        {
            var figure = new Figure();
            if (holder.HasValue)
            {
                figure.Add("holder", "", holder.Value);
            }
            figure.Chain(holder.HasValue ? "holder" : "", ("hips", 0, 0.93f, 0), ("spine", 0, 0.2f, 0), ("chest", 0, 0.2f, 0), ("neck", 0, 0.15f, 0),
                ("head", 0, 0.1f, 0), ("hair_0", 0, 0.1f, -0.1f), ("hair_1", 0, 0, -0.15f), ("hair_2", 0, 0, -0.15f));
            foreach (var (side, x) in new[] { ("_l", -1), ("_r", 1) })
            {
                figure.Chain("hips", ("thigh" + side, 0.1f * x, -0.05f, 0), ("shin" + side, 0, -0.4f, 0.08f), ("foot" + side, 0, -0.4f, -0.08f),
                    ("toe" + side, 0, -0.06f, 0.14f));
                figure.Chain("chest", ("upper_arm" + side, 0.2f * x, 0.1f, 0), ("forearm" + side, 0.28f * x, 0, -0.02f), ("hand" + side, 0.26f * x, 0, 0.02f));
            }
            return figure;
        }

        public static SinewTransform At(float x, float y, float z, SinewQuat? turn = null, float scale = 1) =>
            new SinewTransform(new SinewVec3(x, y, z), turn ?? SinewQuat.Identity, new SinewVec3(scale, scale, scale));

        public static SinewQuat Turn(int x, int y, int z, double radians)
        {
            var sine = (float)Math.Sin(radians / 2);
            return new SinewQuat(x * sine, y * sine, z * sine, (float)Math.Cos(radians / 2));
        }

        public int Node(string name) => _names.IndexOf(name);

        public void Add(string name, string parent, SinewTransform local)
        {
            _parents.Add(Node(parent));
            _names.Add(name);
            Locals.Add(local);
        }

        public void Chain(string parent, params (string Name, float X, float Y, float Z)[] links)
        {
            foreach (var link in links)
            {
                Add(link.Name, parent, At(link.X, link.Y, link.Z));
                parent = link.Name;
            }
        }

        public Hierarchy Capture()
        {
            var hierarchy = new Hierarchy();
            foreach (var node in Enumerable.Range(1, _names.Count - 1))
            {
                hierarchy.Add(_names[node], _parents[node], Locals[node]);
            }
            return hierarchy;
        }

        /// <summary>Where a node is in the world, worked out from the transforms alone.</summary>
        public SinewPosition Locate(string name)
        {
            var point = default(SinewPosition);
            for (var node = Node(name); node > 0; node = _parents[node])
            {
                var (offset, scale) = (Locals[node].Translation, Locals[node].Scale.X);
                point = Apply(new SinewWorldTransform(new SinewPosition(offset.X, offset.Y, offset.Z), Locals[node].Rotation, scale), point);
            }
            return Apply(Place, point);
        }

        public SinewVec3 Move(SinewVec3 translation)
        {
            OnMove?.Invoke();
            return new SinewVec3(translation.X, translation.Y, (float)Math.Min(translation.Z, Wall - Place.Position.Z));
        }

        public void Receive(in SinewEvent happened) => OnEvent?.Invoke(happened);

        public void Warn(string message) => Warnings.Add(message);

        private static SinewPosition Apply(SinewWorldTransform place, SinewPosition point)
        {
            var (x, y, z, w) = (place.Rotation.X, place.Rotation.Y, place.Rotation.Z, place.Rotation.W);
            double Row(double a, double b, double c) => place.Scale * (a * point.X + b * point.Y + c * point.Z);
            return new SinewPosition(
                place.Position.X + Row(1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
                place.Position.Y + Row(2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
                place.Position.Z + Row(2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)));
        }
    }
}
