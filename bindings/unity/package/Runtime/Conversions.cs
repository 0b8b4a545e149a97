using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>Between Unity's types and Sinew's. The world is in Unity's axes, so the numbers stay as they are.</summary>
    public static class Conversions
    {
        /// <summary>As Sinew's vector.</summary>
        public static SinewVec3 ToSinew(this Vector3 vector) => new SinewVec3(vector.x, vector.y, vector.z);

        /// <summary>As a position in Sinew's world.</summary>
        public static SinewPosition ToPosition(this Vector3 point) => new SinewPosition(point.x, point.y, point.z);

        /// <summary>As Sinew's rotation.</summary>
        public static SinewQuat ToSinew(this Quaternion turn) => new SinewQuat(turn.x, turn.y, turn.z, turn.w);

        /// <summary>As Unity's vector.</summary>
        public static Vector3 ToUnity(this SinewVec3 vector) => new Vector3(vector.X, vector.Y, vector.Z);

        /// <summary>As Unity's vector, in single precision.</summary>
        public static Vector3 ToUnity(this SinewPosition point) => new Vector3((float)point.X, (float)point.Y, (float)point.Z);

        /// <summary>As Unity's rotation.</summary>
        public static Quaternion ToUnity(this SinewQuat turn) => new Quaternion(turn.X, turn.Y, turn.Z, turn.W);

        /// <summary>Where a transform is in the world, with the scale that is given.</summary>
        public static SinewWorldTransform ToPlace(this Transform node, float scale = 1) =>
            new SinewWorldTransform(node.position.ToPosition(), node.rotation.ToSinew(), scale);

        internal static SinewTransform ToLocal(this Transform node) =>
            new SinewTransform(node.localPosition.ToSinew(), node.localRotation.ToSinew(), node.localScale.ToSinew());
    }
}
