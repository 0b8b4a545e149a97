using System;

namespace Sinew.Hosting
{
    internal static class Arrays
    {
        /// <summary>One of an asset's arrays, in Unity's axes.</summary>
        public static T[] Of<T>(SinewAsset asset, SinewArrayKind which) where T : unmanaged
        {
            var items = new ItemList<T>();
            Library.GetAssetArray(asset, which, 0, SinewAxes.Unity, items);
            return items.ToArray();
        }

        public static void Reserve<T>(ref T[] items, int count)
        {
            if (items.Length < count)
            {
                Array.Resize(ref items, Math.Max(count, 2 * items.Length));
            }
        }
    }
}
