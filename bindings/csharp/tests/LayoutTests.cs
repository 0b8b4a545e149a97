using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Sinew.Interop;

namespace Sinew.Tests
{
    internal static unsafe class LayoutTests
    {
        private const BindingFlags Fields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        /// <summary>The file has lines of "Struct size" and "Struct.field offset".</summary>
        public static void EveryStructIsLaidOutAsInTheHeader()
        {
            var structs = typeof(World).Assembly.GetTypes().Where(type => type.IsValueType && !type.IsEnum && type.Name.StartsWith("Sinew", StringComparison.Ordinal));
            var ours = structs.SelectMany(Describe).Select(Plain).ToArray();
            var theirs = File.ReadAllLines(Program.LayoutFile).Select(Plain).ToArray();
            Assert.True(theirs.Length > 500, "the header's layout is cut short");
            Assert.Same(theirs.Except(ours), ours.Except(theirs));
        }

        public static void EveryCallIsInTheLibrary() => Marshal.PrelinkAll(typeof(Native));

        private static IEnumerable<string> Describe(Type type)
        {
            // Structs are passed by pointer, so their size in managed memory is the one that counts.
            var size = typeof(LayoutTests).GetMethod(nameof(SizeOf), BindingFlags.Static | BindingFlags.NonPublic).MakeGenericMethod(type).Invoke(null, null);
            return type.GetFields(Fields).Select(field => $"{type.Name}.{field.Name} {Marshal.OffsetOf(type, field.Name)}").Append($"{type.Name} {size}");
        }

        private static int SizeOf<T>() where T : unmanaged => sizeof(T);

        private static string Plain(string line) => line.Replace("_", "").ToUpperInvariant();
    }
}
