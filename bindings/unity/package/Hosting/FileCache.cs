using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Sinew.Hosting
{
    /// <summary>A package or a JSON asset, as the engine stores it.</summary>
    public interface IFile
    {
        /// <summary>What tells it from other files, and stays when it is edited.</summary>
        string Id { get; }

        /// <summary>The name of its file, which names a JSON asset that has no name of its own.</summary>
        string FileName { get; }

        /// <summary>Its content.</summary>
        byte[] Bytes { get; }
    }

    /// <summary>Loads each file once, and keeps it.</summary>
    public sealed class FileCache : IDisposable
    {
        private const string JsonEnding = ".sinew.json";

        private readonly Dictionary<string, Asset> _files = new Dictionary<string, Asset>();

        /// <summary>Goes up with each reload, after which a file's assets must be found again.</summary>
        public int Version { get; private set; }

        /// <summary>The name to load a path under: "hero.json" for "Assets/hero.sinew.json", whose asset is then "hero".</summary>
        public static string NameOf(string path)
        {
            var name = Path.GetFileName(path);
            return name.EndsWith(JsonEnding, StringComparison.OrdinalIgnoreCase) ? name.Substring(0, name.Length - JsonEnding.Length) + ".json" : name;
        }

        /// <summary>Says what is wrong with a file on its own, or gives null. Names that it cannot find may be in other files.</summary>
        public static string Check(IFile file)
        {
            try
            {
                Read(file).Dispose();
                return null;
            }
            catch (SinewException refusal)
            {
                return refusal.Error == SinewError.NotFound ? null : refusal.Message;
            }
            catch (ArgumentException refusal)
            {
                return refusal.Message;
            }
        }

        /// <summary>Loads a file, unless that has been done. Whatever it names must be loaded already.</summary>
        public Asset Load(IFile file)
        {
            if (!_files.TryGetValue(file.Id, out var loaded))
            {
                _files.Add(file.Id, loaded = Read(file));
            }
            return loaded;
        }

        /// <summary>A file's asset of a kind. The name may be empty if it has only one.</summary>
        public SinewAsset Find(IFile file, string kind, string name = null)
        {
            if (!string.IsNullOrEmpty(name))
            {
                return Load(file).Find(kind, name);
            }
            var assets = Load(file).List(kind);
            if (assets.Length == 1)
            {
                return assets[0];
            }
            var names = string.Join(", ", assets.Select(asset => Library.GetAssetText(asset, SinewText.Name, 0)));
            throw new ArgumentException(assets.Length == 0 ? $"{file.FileName} holds no {kind}." : $"Name one {kind} of {file.FileName}: {names}.");
        }

        /// <summary>Releases a file that no actor's components will look for again. Objects keep what they use.</summary>
        public void Unload(IFile file)
        {
            if (_files.TryGetValue(file.Id, out var loaded))
            {
                _files.Remove(file.Id);
                loaded.Dispose();
            }
        }

        /// <summary>Releases every file.</summary>
        public void Dispose()
        {
            foreach (var loaded in _files.Values)
            {
                loaded.Dispose();
            }
            _files.Clear();
        }

        internal static Asset Read(IFile file) =>
            file.Bytes?.Length > 0 ? Asset.Load(file.FileName, file.Bytes) : throw new ArgumentException($"{file.FileName} is empty.");

        /// <summary>Says whether the file was loaded, and so has been replaced.</summary>
        internal bool Replace(IFile file, World world)
        {
            if (!_files.TryGetValue(file.Id, out var old))
            {
                return false;
            }
            var fresh = Read(file);
            try
            {
                world.ReplaceAssets(new[] { old.Handle }, new[] { fresh.Handle });
            }
            catch
            {
                fresh.Dispose();
                throw;
            }
            _files[file.Id] = fresh;
            old.Dispose();
            Version++;
            return true;
        }
    }
}
