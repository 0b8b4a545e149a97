using Sinew.Hosting;
using UnityEngine;

namespace Sinew.Unity
{
    /// <summary>An imported .sinew package or .sinew.json asset.</summary>
    [PreferBinarySerialization]
    public sealed class SinewFile : ScriptableObject, IFile
    {
        [SerializeField, HideInInspector] private string _id;
        [SerializeField, HideInInspector] private string _fileName;
        [SerializeField, HideInInspector] private byte[] _bytes;

        string IFile.Id => _id;

        string IFile.FileName => _fileName;

        byte[] IFile.Bytes => _bytes;

        /// <summary>Wraps bytes from anywhere, such as a download. Files with one id are versions of one file.</summary>
        public static SinewFile Create(string id, string path, byte[] bytes)
        {
            var file = CreateInstance<SinewFile>();
            (file._id, file._fileName, file._bytes) = (id, FileCache.NameOf(path), bytes);
            return file;
        }
    }
}
