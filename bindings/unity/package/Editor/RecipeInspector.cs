using System;
using UnityEditor;
using UnityEngine;

namespace Sinew.Unity.Editing
{
    [CustomEditor(typeof(SinewRecipe))]
    internal sealed class RecipeInspector : Editor
    {
        public override void OnInspectorGUI()
        {
            DrawDefaultInspector();
            if (GUILayout.Button("Bake"))
            {
                // Importing in the middle of an Inspector's layout would upset it.
                var recipe = (SinewRecipe)target;
                EditorApplication.delayCall += () => Bake(recipe);
            }
        }

        private static void Bake(SinewRecipe recipe)
        {
            try
            {
                Debug.Log($"Baked {Baking.Bake(recipe)}", recipe);
            }
            catch (Exception refusal) when (refusal is SinewException || refusal is ArgumentException || refusal is OperationCanceledException)
            {
                Debug.LogError($"{recipe.name} was not baked. {refusal.Message}", recipe);
            }
        }
    }
}
