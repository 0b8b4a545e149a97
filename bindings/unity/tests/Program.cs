using System;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Sinew.Tests
{
    /// <summary>Runs the public static methods of each class whose name ends in "Tests".</summary>
    internal static class Program
    {
        public static string SampleFolder { get; private set; }

        public static string Scratch { get; } = Path.Combine(AppDomain.CurrentDomain.BaseDirectory, "scratch");

        private static int Main(string[] arguments)
        {
            SampleFolder = arguments[0];
            Directory.CreateDirectory(Scratch);
            var tests = typeof(Program).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToArray();
            var failures = tests.Count(test => !Passes(test));
            Console.WriteLine($"{tests.Length - failures} of {tests.Length} tests passed");
            return failures == 0 && tests.Length > 0 ? 0 : 1;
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
                Console.Error.WriteLine($"{test.Name} failed: {failure.InnerException}");
                return false;
            }
            finally
            {
                Library.DisposeAll();
            }
        }
    }

    internal static class Assert
    {
        public static void That(bool holds, string what)
        {
            if (!holds)
            {
                throw new InvalidOperationException("expected that " + what);
            }
        }

        public static void Near(double found, double expected, double tolerance, string what) =>
            That(Math.Abs(found - expected) <= tolerance, $"{what} is {expected}, but it is {found}");

        public static void Refuses(Action action, string words)
        {
            string message = null;
            try
            {
                action();
            }
            catch (Exception refusal)
            {
                message = refusal.Message;
            }
            That(message != null && message.Contains(words), $"it is refused with \"{words}\", but got \"{message}\"");
        }
    }
}
