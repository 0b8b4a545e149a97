using System;

namespace Sinew.Hosting
{
    /// <summary>The little vector arithmetic that this assembly needs.</summary>
    internal static class Geometry
    {
        public static SinewVec3 Plus(this SinewVec3 a, SinewVec3 b) => new SinewVec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        public static SinewPosition Plus(this SinewPosition a, SinewVec3 b) => new SinewPosition(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        public static SinewVec3 Times(this SinewVec3 a, float factor) => new SinewVec3(a.X * factor, a.Y * factor, a.Z * factor);

        public static float Dot(this SinewVec3 a, SinewVec3 b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;

        /// <summary>The child in the space that the parent is in. It is exact if the parent's scale is uniform.</summary>
        public static SinewTransform Compose(in SinewTransform parent, in SinewTransform child) => new SinewTransform(
            parent.Translation.Plus(Rotate(parent.Rotation, Scale(parent.Scale, child.Translation))),
            Multiply(parent.Rotation, child.Rotation),
            Scale(parent.Scale, child.Scale));

        /// <summary>What undoes a transform of uniform scale.</summary>
        public static SinewTransform Invert(in SinewTransform transform)
        {
            var (turn, size) = (transform.Rotation, transform.Scale);
            var rotation = new SinewQuat(-turn.X, -turn.Y, -turn.Z, turn.W);
            var scale = new SinewVec3(Reciprocal(size.X), Reciprocal(size.Y), Reciprocal(size.Z));
            return new SinewTransform(Scale(scale, Rotate(rotation, transform.Translation.Times(-1))), rotation, scale);
        }

        /// <summary>Whether two differ by no more than a trip through an engine's transform may round them.</summary>
        public static bool IsNear(SinewVec3 a, SinewVec3 b) => IsNear(a.X, b.X) && IsNear(a.Y, b.Y) && IsNear(a.Z, b.Z);

        public static bool IsNear(SinewQuat a, SinewQuat b) =>
            IsNear(a.X, b.X) && IsNear(a.Y, b.Y) && IsNear(a.Z, b.Z) && IsNear(a.W, b.W);

        public static bool AreSame(in SinewWorldTransform a, in SinewWorldTransform b) =>
            a.Position.X == b.Position.X && a.Position.Y == b.Position.Y && a.Position.Z == b.Position.Z && a.Scale == b.Scale
            && a.Rotation.X == b.Rotation.X && a.Rotation.Y == b.Rotation.Y && a.Rotation.Z == b.Rotation.Z && a.Rotation.W == b.Rotation.W;

        private static bool IsNear(float a, float b) => Math.Abs(a - b) <= 2e-6f * (1 + Math.Abs(a));

        private static float Reciprocal(float value) => value == 0 ? 1 : 1 / value;

        private static SinewVec3 Scale(SinewVec3 a, SinewVec3 b) => new SinewVec3(a.X * b.X, a.Y * b.Y, a.Z * b.Z);

        private static SinewVec3 Cross(SinewVec3 a, SinewVec3 b) =>
            new SinewVec3(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);

        private static SinewVec3 Rotate(SinewQuat turn, SinewVec3 vector)
        {
            var axis = new SinewVec3(turn.X, turn.Y, turn.Z);
            var twice = Cross(axis, vector).Times(2);
            return vector.Plus(twice.Times(turn.W)).Plus(Cross(axis, twice));
        }

        private static SinewQuat Multiply(SinewQuat a, SinewQuat b)
        {
            SinewVec3 first = new SinewVec3(a.X, a.Y, a.Z), second = new SinewVec3(b.X, b.Y, b.Z);
            var axis = second.Times(a.W).Plus(first.Times(b.W)).Plus(Cross(first, second));
            return new SinewQuat(axis.X, axis.Y, axis.Z, a.W * b.W - first.Dot(second));
        }
    }
}
