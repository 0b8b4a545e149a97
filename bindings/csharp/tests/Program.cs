using System;
using System.Linq;
using System.Reflection;

namespace Sinew.Tests
{
    /// <summary>Runs each public method of each class whose name ends in "Tests".</summary>
    internal static class Program
    {
        /// <summary>What the C compiler says of sinew.h's structs.</summary>
        public static string LayoutFile { get; private set; }

        private static int Main(string[] arguments)
        {
            LayoutFile = arguments.Single();
            var tests = typeof(Program).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToArray();
            var passed = tests.Count(Passes);
            Console.WriteLine($"{passed} of {tests.Length} tests passed under {(Type.GetType("Mono.Runtime") == null ? ".NET" : "Mono")}");
            return passed > 0 && passed == tests.Length ? 0 : 1;
        }

        private static bool Passes(MethodInfo test)
        {
            try
            {
                test.Invoke(null, null);
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.Error.WriteLine($"{test.DeclaringType.Name}.{test.Name}: {failure.InnerException}");
                return false;
            }
            finally
            {
                Library.DisposeAll();
            }
        }
    }
}
