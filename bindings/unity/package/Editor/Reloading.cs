using System;
using UnityEditor;
using UnityEngine;

namespace Sinew.Unity.Editing
{
    /// <summary>Frees native memory before a domain reload, and hands edited files to a running game.</summary>
    internal sealed class Reloading : AssetPostprocessor
    {
        [InitializeOnLoadMethod]
        private static void Subscribe()
        {
            // Unity never unloads a plugin, so whatever this domain leaves in it would stay until the editor closes.
            AssemblyReloadEvents.beforeAssemblyReload += () =>
            {
                SinewRuntime.Shutdown();
                Library.DisposeAll();
            };
            EditorApplication.playModeStateChanged += change =>
            {
                if (change == PlayModeStateChange.EnteredEditMode)
                {
                    SinewRuntime.Shutdown();
                }
            };
        }

        private static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom)
        {
            foreach (var path in imported)
            {
                if (SinewRuntime.IsRunning && AssetDatabase.GetMainAssetTypeAtPath(path) == typeof(SinewFile))
                {
                    Reload(AssetDatabase.LoadAssetAtPath<SinewFile>(path));
                }
            }
        }

        private static void Reload(SinewFile file)
        {
            try
            {
                SinewRuntime.Director.Reload(file);
            }
            catch (Exception refusal) when (refusal is SinewException || refusal is ArgumentException)
            {
                Debug.LogError($"The game goes on with the last version. {refusal.Message}", file);
            }
        }
    }
}
