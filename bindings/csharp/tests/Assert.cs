using System;
using System.Collections.Generic;
using System.Linq;

namespace Sinew.Tests
{
    internal static class Assert
    {
        public static void True(bool holds, string complaint)
        {
            if (!holds)
            {
                throw new InvalidOperationException(complaint);
            }
        }

        public static void Equal<T>(T expected, T actual) => True(Equals(expected, actual), $"expected {expected}, but got {actual}");

        public static void Same<T>(IEnumerable<T> expected, IEnumerable<T> actual) =>
            True(expected.SequenceEqual(actual), $"expected {string.Join(", ", expected)}, but got {string.Join(", ", actual)}");

        public static void Near(double expected, double actual) =>
            True(Math.Abs(expected - actual) < 1e-3, $"expected about {expected}, but got {actual}");

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T thrown)
            {
                return thrown;
            }
            throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
        }

        public static void Refused(SinewError error, Action action, string mention = "")
        {
            var thrown = Throws<SinewException>(action);
            True(thrown.Error == error && thrown.Message.Contains(mention), $"expected {error}, but got {thrown.Error}: {thrown.Message}");
        }
    }
}
