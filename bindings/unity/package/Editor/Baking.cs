using System;
using System.IO;
using System.Linq;
using Sinew.Hosting;
using UnityEditor;
using UnityEngine;

namespace Sinew.Unity.Editing
{
    /// <summary>Bakes recipes, from the Inspector or from a build script.</summary>
    public static class Baking
    {
        /// <summary>Writes a recipe's package beside it, and gives its path. If it throws, the old package is left whole.</summary>
        public static string Bake(SinewRecipe recipe)
        {
            var path = Path.ChangeExtension(AssetDatabase.GetAssetPath(recipe), "sinew");
            Require(!string.IsNullOrEmpty(path), "Save the recipe as an asset first.");
            Require(!EditorApplication.isPlaying, "Leave play mode first: a copy of the model would run its scripts.");
            Require(recipe.Model != null, "The recipe has no model.");
            Require(recipe.Clips.All(take => take.Clip != null) && recipe.Databases.All(file => file != null), "A list of the recipe has an empty place.");

            using var model = new ModelCopy(recipe.Model);
            Require(model.HasBones, "The model has no bones to write to. Turn off Optimize Game Objects in its Rig settings.");
            using var baker = new Baker(recipe.name, model.Hierarchy, model.Hips, model.Curves);
            (baker.Encoding, baker.MaxError) = (recipe.Encoding, recipe.MaxErrorInMillimetres / 1000);
            try
            {
                for (var index = 0; index < recipe.Clips.Length; index++)
                {
                    if (EditorUtility.DisplayCancelableProgressBar("Baking " + recipe.name, recipe.Clips[index].Clip.name, (float)index / recipe.Clips.Length))
                    {
                        throw new OperationCanceledException();
                    }
                    AddClip(baker, recipe, recipe.Clips[index]);
                }
            }
            finally
            {
                EditorUtility.ClearProgressBar();
            }
            foreach (var name in recipe.ClothMeshes)
            {
                AddMesh(baker, model, name);
            }
            foreach (var database in recipe.Databases)
            {
                baker.AddBuilt(database);
            }
            baker.Save(FileUtil.GetPhysicalPath(path));
            AssetDatabase.ImportAsset(path);
            return path;
        }

        private static void AddClip(Baker baker, SinewRecipe recipe, SinewRecipe.Take take)
        {
            // A fresh copy, so that nothing of the last clip stays in the bones that this one leaves alone.
            using var model = new ModelCopy(recipe.Model);
            var (clip, name) = (take.Clip, string.IsNullOrEmpty(take.Name) ? take.Clip.name : take.Name);
            var rate = recipe.SampleRate > 0 ? recipe.SampleRate : clip.frameRate;
            baker.AddClip(name, clip.length, rate, clip.isLooping, model.Play(clip, recipe.HumanoidFootIk));
        }

        private static void AddMesh(Baker baker, ModelCopy model, string name)
        {
            var skin = Array.Find(model.Skins, candidate => candidate.name == name);
            Require(skin != null, $"The model has no skinned mesh \"{name}\". It has: {string.Join(", ", model.Skins.Select(it => it.name))}.");
            var mesh = skin.sharedMesh;
            var weights = mesh.boneWeights;
            Require(weights.Length > 0, $"The mesh \"{name}\" has no skin weights.");
            var desc = new MeshDesc
            {
                Name = name,
                Positions = Array.ConvertAll(mesh.vertices, vertex => vertex.ToSinew()),
                Normals = Array.ConvertAll(mesh.normals, normal => normal.ToSinew()),
                Tangents = mesh.tangents,
                Colors = mesh.colors,
                Indices = mesh.triangles,
                InverseBinds = Array.ConvertAll(mesh.bindposes, ToSinew),
                SkinIndexSize = sizeof(int),
                SkinIndices = new Items(weights.SelectMany(it => new[] { it.boneIndex0, it.boneIndex1, it.boneIndex2, it.boneIndex3 }).ToArray(), 4),
                SkinWeights = new Items(weights.SelectMany(it => new[] { it.weight0, it.weight1, it.weight2, it.weight3 }).ToArray(), 4),
            };
            baker.AddMesh(desc, Array.ConvertAll(mesh.uv, uv => new Uv(uv.x, uv.y)), Array.ConvertAll(skin.bones, model.Nodes.IndexOf));
        }

        private static SinewMatrix ToSinew(Matrix4x4 matrix)
        {
            var copy = default(SinewMatrix);
            for (var index = 0; index < 16; index++)
            {
                copy[index] = matrix[index];
            }
            return copy;
        }

        private static void Require(bool holds, string otherwise)
        {
            if (!holds)
            {
                throw new ArgumentException(otherwise);
            }
        }
    }
}
