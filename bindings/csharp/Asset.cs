using System;
using System.Threading;
using Sinew.Interop;

namespace Sinew
{
    /// <summary>Owns an asset, or a file with all that it holds. Worlds that use the asset keep it after it is disposed of.</summary>
    public sealed class Asset : IDisposable
    {
        private long _bits;

        internal Asset(SinewAsset handle)
        {
            _bits = (long)handle.Bits;
            Library.Track(this);
        }

        /// <summary>Its handle, which is null once it is disposed of.</summary>
        public SinewAsset Handle => new SinewAsset { Bits = (ulong)Interlocked.Read(ref _bits) };

        /// <summary>Its handle. That of null is null.</summary>
        public static implicit operator SinewAsset(Asset asset) => asset?.Handle ?? default;

        /// <summary>Loads a model, a package or a JSON asset, with the default settings.</summary>
        public static Asset Load(string path) => Library.LoadFile(new LoadDesc { Path = path });

        /// <summary>Loads the same from memory. The name stands for the file's.</summary>
        public static Asset Load(string name, byte[] bytes) => Library.LoadFile(new LoadDesc { Name = name, Bytes = bytes });

        /// <summary>An asset of this file, which stays the file's.</summary>
        public SinewAsset Find(string kind, string name) => Library.FindAsset(Live(), kind, name);

        /// <summary>This file's assets of one kind, or with null of all. They stay the file's.</summary>
        public SinewAsset[] List(string kind = null)
        {
            var assets = new ItemList<SinewAsset>();
            Library.ListAssets(Live(), kind, assets);
            return assets.ToArray();
        }

        /// <summary>Releases it. Doing so again does nothing.</summary>
        public void Dispose()
        {
            var bits = (ulong)Interlocked.Exchange(ref _bits, 0);
            if (bits != 0)
            {
                Library.Forget(this);
                Check.Status(Native.sinew_asset_release(new SinewAsset { Bits = bits }));
            }
        }

        // A null file would stand for the whole library.
        private SinewAsset Live() => Handle.IsNull ? throw new ObjectDisposedException(nameof(Asset)) : Handle;
    }
}
