using System;

namespace Sinew
{
    /// <summary>A call that Sinew refused. It changed nothing, and the message names the argument and the cause.</summary>
    public sealed class SinewException : Exception
    {
        internal SinewException(SinewError error, string message) : base(message)
        {
            Error = error;
        }

        /// <summary>What kind of failure it was.</summary>
        public SinewError Error { get; }
    }

    internal static class Check
    {
        public static void Status(int status)
        {
            if (status != 0)
            {
                throw new SinewException((SinewError)status, Library.LastMessage());
            }
        }

        public static int Index(int index, int count) =>
            (uint)index < (uint)count ? index : throw new ArgumentOutOfRangeException(nameof(index));

        public static T NotNull<T>(T value, string name) where T : class => value ?? throw new ArgumentNullException(name);

        public static void SameCount(int count, long expected, string name)
        {
            if (count != expected)
            {
                throw new ArgumentException($"It has {count} items, but must have {expected}.", name);
            }
        }
    }
}
