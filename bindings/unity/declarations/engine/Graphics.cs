// The part of the API of Unity 2022.3 and 6 that the package uses: signatures alone, so that it compiles without the editor.
namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public extern Vector2(float x, float y);
    }

    public struct Vector3
    {
        public float x, y, z;
        public extern Vector3(float x, float y, float z);
        public static extern Vector3 zero { get; }
        public static extern Vector3 one { get; }
        public static extern Vector3 up { get; }
        public extern float magnitude { get; }
        public static extern Vector3 operator +(Vector3 a, Vector3 b);
        public static extern Vector3 operator -(Vector3 a, Vector3 b);
        public static extern Vector3 operator *(Vector3 a, float d);
        public static extern bool operator ==(Vector3 lhs, Vector3 rhs);
        public static extern bool operator !=(Vector3 lhs, Vector3 rhs);
    }

    public struct Vector4
    {
        public float x, y, z, w;
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public extern Quaternion(float x, float y, float z, float w);
        public static extern Quaternion identity { get; }
        public static extern Quaternion Euler(Vector3 euler);
        public static extern Quaternion FromToRotation(Vector3 fromDirection, Vector3 toDirection);
        public static extern Quaternion LookRotation(Vector3 forward);
        public static extern Quaternion RotateTowards(Quaternion from, Quaternion to, float maxDegreesDelta);
    }

    public struct Matrix4x4
    {
        public extern float this[int index] { get; }
    }

    public struct Color
    {
        public extern Color(float r, float g, float b, float a);
    }

    public struct Color32
    {
        public extern Color32(byte r, byte g, byte b, byte a);
        public static extern implicit operator Color(Color32 c);
    }

    public struct BoneWeight
    {
        public extern int boneIndex0 { get; }
        public extern int boneIndex1 { get; }
        public extern int boneIndex2 { get; }
        public extern int boneIndex3 { get; }
        public extern float weight0 { get; }
        public extern float weight1 { get; }
        public extern float weight2 { get; }
        public extern float weight3 { get; }
    }

    public sealed class Mesh : Object
    {
        public extern Mesh();
        public extern Rendering.IndexFormat indexFormat { get; set; }
        public extern Vector3[] vertices { get; }
        public extern Vector3[] normals { get; }
        public extern Vector4[] tangents { get; }
        public extern Vector2[] uv { get; set; }
        public extern Color[] colors { get; set; }
        public extern int[] triangles { get; set; }
        public extern BoneWeight[] boneWeights { get; }
        public extern Matrix4x4[] bindposes { get; }
        public extern int blendShapeCount { get; }
        public extern string GetBlendShapeName(int shapeIndex);
        public extern void MarkDynamic();
        public extern void RecalculateBounds();
        public extern void SetVertices(Vector3[] inVertices);
        public extern void SetNormals(Vector3[] inNormals);
        public extern void SetTangents(Vector4[] inTangents);
    }

    public class Material : Object { }

    public sealed class MeshFilter : Component
    {
        public extern Mesh sharedMesh { get; set; }
    }

    public class Renderer : Component
    {
        public extern bool enabled { get; set; }
        public extern Material sharedMaterial { get; set; }
    }

    public class MeshRenderer : Renderer { }

    public class SkinnedMeshRenderer : Renderer
    {
        public extern Mesh sharedMesh { get; }
        public extern Transform[] bones { get; }
        public extern float GetBlendShapeWeight(int index);
        public extern void SetBlendShapeWeight(int index, float value);
    }

    public sealed class Gizmos
    {
        public static extern Color color { get; set; }
        public static extern void DrawLine(Vector3 from, Vector3 to);
    }
}

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
}
