using System;
using Sinew.Hosting;
using UnityEngine;
using UnityEngine.Rendering;

namespace Sinew.Unity
{
    /// <summary>The child that draws a cloth. Its vertices are in the character's space.</summary>
    [AddComponentMenu("")]
    internal sealed unsafe class SinewClothView : MonoBehaviour
    {
        [NonSerialized] private Mesh _mesh;
        [NonSerialized] private Vector3[] _positions, _normals;
        [NonSerialized] private Vector4[] _tangents;

        public static SinewClothView Create(Transform character, SinewAsset cloth, Material material)
        {
            var surface = new ClothSurface(cloth);
            var holder = new GameObject(Library.GetAssetText(cloth, SinewText.Name, 0)) { layer = character.gameObject.layer };
            holder.transform.SetParent(character, false);
            var view = holder.AddComponent<SinewClothView>();
            view.Build(surface);
            holder.AddComponent<MeshFilter>().sharedMesh = view._mesh;
            holder.AddComponent<MeshRenderer>().sharedMaterial = material;
            return view;
        }

        public void Show(Actor actor, SinewAsset cloth)
        {
            fixed (Vector3* positions = _positions, normals = _normals)
            fixed (Vector4* tangents = _tangents)
            {
                actor.World.Deform(actor.Handle, cloth, new Slice<SinewVec3>((SinewVec3*)positions, _positions.Length),
                    new Slice<SinewVec3>((SinewVec3*)normals, _normals.Length), new Slice<SinewQuat>((SinewQuat*)tangents, _tangents.Length));
            }
            _mesh.SetVertices(_positions);
            _mesh.SetNormals(_normals);
            if (_tangents.Length > 0)
            {
                _mesh.SetTangents(_tangents);
            }
            _mesh.RecalculateBounds();
        }

        public void Discard()
        {
            Destroy(_mesh);
            Destroy(gameObject);
        }

        private void Build(ClothSurface surface)
        {
            (_positions, _normals) = (new Vector3[surface.VertexCount], new Vector3[surface.VertexCount]);
            _tangents = new Vector4[surface.HasTangents ? surface.VertexCount : 0];
            _mesh = new Mesh { name = name, indexFormat = surface.VertexCount > ushort.MaxValue ? IndexFormat.UInt32 : IndexFormat.UInt16 };
            _mesh.MarkDynamic();
            _mesh.SetVertices(_positions);
            _mesh.uv = Array.ConvertAll(surface.Uvs, uv => new Vector2(uv.U, uv.V));
            _mesh.colors = Array.ConvertAll(surface.Colors, color => new Color(color.X, color.Y, color.Z, color.W));
            _mesh.triangles = surface.Triangles;
        }
    }
}
