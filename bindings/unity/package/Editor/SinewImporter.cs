using System;
using System.IO;
using Sinew.Hosting;
using UnityEditor;
using UnityEditor.AssetImporters;

namespace Sinew.Unity.Editing
{
    /// <summary>Imports .sinew and .sinew.json files, and any .json for which it is chosen in the Inspector.</summary>
    [ScriptedImporter(1, new[] { "sinew", "sinew.json" }, new[] { "json" })]
    internal sealed class SinewImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext ctx)
        {
            var bytes = File.ReadAllBytes(FileUtil.GetPhysicalPath(ctx.assetPath));
            var file = SinewFile.Create(AssetDatabase.AssetPathToGUID(ctx.assetPath), ctx.assetPath, bytes);
            // A flawed file is still imported, so that the components which use it keep their references.
            ctx.AddObjectToAsset("file", file);
            ctx.SetMainObject(file);
            try
            {
                // While a game runs, names would resolve against its assets. Reloading reports the flaws then.
                if (!SinewRuntime.IsRunning && FileCache.Check(file) is string flaw)
                {
                    ctx.LogImportError(flaw, file);
                }
            }
            catch (DllNotFoundException)
            {
                // In a fresh project, the plugin may be imported after this file.
            }
        }
    }
}
