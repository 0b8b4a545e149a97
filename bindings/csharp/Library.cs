using System;
using System.Collections.Generic;
using System.Text;
using Sinew.Interop;

namespace Sinew
{
    /// <summary>The calls that need no world: loading, making and describing assets.</summary>
    public static unsafe partial class Library
    {
        private static readonly HashSet<IDisposable> Owners = new HashSet<IDisposable>();

        /// <summary>The native library's version: major * 1000000 + minor * 1000 + patch.</summary>
        public static uint Version => Native.sinew_version_get();

        /// <summary>Throws unless the native library has all that this assembly calls. A new world does so too.</summary>
        public static void CheckVersion() => CheckVersion(SinewConstants.Version);

        /// <summary>A name's id for the per-frame calls, as sinew_name_hash gives it. ASCII names make no garbage.</summary>
        public static ulong Name(string name)
        {
            const ulong Start = 0xcbf29ce484222325, Prime = 0x100000001b3;
            ulong hash = Start, seen = 0;
            foreach (var letter in Check.NotNull(name, nameof(name)))
            {
                hash = unchecked((hash ^ letter) * Prime);
                seen |= letter;
            }
            if (seen >= 0x80)
            {
                hash = Start;
                foreach (var part in Encoding.UTF8.GetBytes(name))
                {
                    hash = unchecked((hash ^ part) * Prime);
                }
            }
            return hash;
        }

        /// <summary>Takes all later memory from two native functions, as sinew.h describes them.</summary>
        public static void SetAllocator(IntPtr allocate, IntPtr free, IntPtr context) =>
            Check.Status(Native.sinew_memory_set_allocator(allocate, free, (void*)context));

        /// <summary>Disposes of every world and asset. Call it before the assembly is unloaded, with no call under way.</summary>
        public static void DisposeAll()
        {
            List<IDisposable> owners;
            lock (Owners)
            {
                owners = new List<IDisposable>(Owners);
            }
            owners.ForEach(owner => owner.Dispose());
        }

        /// <summary>
        /// Counts the interactions that can start with a role in each cell of a polar map, by ring and then by sector, and
        /// returns the map's radius in metres.
        /// </summary>
        public static float GetInteractionsCoverage(SinewAsset set, string name, string role, float? facing, uint[,] counts)
        {
            float turn = facing.GetValueOrDefault(), radius;
            uint rings = (uint)Check.NotNull(counts, nameof(counts)).GetLength(0), sectors = (uint)counts.GetLength(1);
            fixed (byte* nameText = Utf8.Bytes(name), roleText = Utf8.Bytes(role))
            fixed (uint* cells = counts)
            {
                var wanted = facing.HasValue ? &turn : null;
                Check.Status(Native.sinew_interactions_get_coverage(set, nameText, roleText, wanted, rings, sectors, cells, &radius));
            }
            return radius;
        }

        internal static string LastMessage() => Utf8.Read(Native.sinew_error_get_message());

        internal static void Track(IDisposable owner)
        {
            lock (Owners)
            {
                Owners.Add(owner);
            }
        }

        internal static void Forget(IDisposable owner)
        {
            lock (Owners)
            {
                Owners.Remove(owner);
            }
        }
    }
}
