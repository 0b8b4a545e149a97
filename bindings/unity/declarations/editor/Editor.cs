// The part of the API of Unity 2022.3 and 6 that the package uses: signatures alone, so that it compiles without the editor.
using System;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEngine
{
    public sealed class GUILayoutOption { }

    public class GUILayout
    {
        public static extern bool Button(string text, params GUILayoutOption[] options);
    }
}

namespace UnityEditor
{
    public sealed class AssetDatabase
    {
        public static extern string AssetPathToGUID(string path);
        public static extern string GetAssetPath(Object assetObject);
        public static extern Type GetMainAssetTypeAtPath(string assetPath);
        public static extern T LoadAssetAtPath<T>(string assetPath) where T : Object;
        public static extern void ImportAsset(string path);
    }

    public class FileUtil
    {
        public static extern string GetPhysicalPath(string logicalPath);
    }

    public class AssetImporter : Object { }

    public class AssetPostprocessor { }

    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();

        public static event AssemblyReloadCallback beforeAssemblyReload;
    }

    public enum PlayModeStateChange { EnteredEditMode }

    public sealed class EditorApplication
    {
        public static CallbackFunction delayCall;

        public delegate void CallbackFunction();

        public static event Action<PlayModeStateChange> playModeStateChanged;
        public static extern bool isPlaying { get; }
    }

    public class EditorUtility
    {
        public static extern bool DisplayCancelableProgressBar(string title, string info, float progress);
        public static extern void ClearProgressBar();
    }

    public class Editor : ScriptableObject
    {
        public extern Object target { get; }
        public extern bool DrawDefaultInspector();
        public virtual extern void OnInspectorGUI();
        public virtual extern bool RequiresConstantRepaint();
    }

    public enum MessageType { None }

    public sealed class EditorGUILayout
    {
        public static extern void HelpBox(string message, MessageType type);
    }

    public class CustomEditor : Attribute
    {
        public extern CustomEditor(Type inspectedType);
    }

    public sealed class CanEditMultipleObjects : Attribute { }

    public class InitializeOnLoadMethodAttribute : Attribute { }
}

namespace UnityEditor.AssetImporters
{
    public abstract class ScriptedImporter : AssetImporter
    {
        public abstract void OnImportAsset(AssetImportContext ctx);
    }

    public class ScriptedImporterAttribute : Attribute
    {
        public extern ScriptedImporterAttribute(int version, string[] exts, string[] overrideExts);
    }

    public class AssetImportContext
    {
        public extern string assetPath { get; }
        public extern void AddObjectToAsset(string identifier, Object obj);
        public extern void SetMainObject(Object obj);
        public extern void LogImportError(string msg, Object obj = null);
    }
}
