using System;

namespace Sinew
{
    /// <summary>Items for a call to read or write: a part of an array, or native memory. Arrays convert to one.</summary>
    public readonly unsafe struct Slice<T> where T : unmanaged
    {
        private static T _nothing;
        private readonly T[] _array;
        private readonly int _start;
        private readonly T* _first;
        private readonly int _stride;

        /// <summary>A part of an array.</summary>
        public Slice(T[] array, int start, int count)
        {
            if (start < 0 || count < 0 || count > (array?.Length ?? 0) - start)
            {
                throw new ArgumentOutOfRangeException(nameof(count), "The slice does not lie within its array.");
            }
            _array = array;
            _start = start;
            _first = null;
            _stride = sizeof(T);
            Count = count;
        }

        /// <summary>Memory that does not move, such as a NativeArray's. The stride is in bytes, and 0 means packed.</summary>
        public Slice(T* first, int count, int stride = 0)
        {
            if (count < 0 || stride < 0 || (first == null && count > 0))
            {
                throw new ArgumentOutOfRangeException(nameof(count), "The slice is null, or has a negative size.");
            }
            _array = null;
            _start = 0;
            _first = first;
            _stride = stride == 0 ? sizeof(T) : stride;
            Count = count;
        }

        /// <summary>How many items it has.</summary>
        public int Count { get; }

        internal uint Stride => (uint)_stride;

        /// <summary>The same, for a call that takes no stride.</summary>
        internal Slice<T> Packed =>
            Count == 0 || _stride == sizeof(T) ? this : throw new ArgumentException("This call needs packed items.");

        /// <summary>A whole array. Null is empty.</summary>
        public static implicit operator Slice<T>(T[] array) => new Slice<T>(array, 0, array?.Length ?? 0);

        /// <summary>A part of an array.</summary>
        public static implicit operator Slice<T>(ArraySegment<T> part) => new Slice<T>(part.Array, part.Offset, part.Count);

        /// <summary>For the fixed statement.</summary>
        public ref T GetPinnableReference() => ref Count == 0 ? ref _nothing : ref _array != null ? ref _array[_start] : ref *_first;
    }
}
