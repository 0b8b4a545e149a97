using System;

namespace Sinew
{
    /// <summary>
    /// A list that a call fills or reads. It grows as needed and keeps its memory, so one that is used in every frame makes
    /// no garbage.
    /// </summary>
    public sealed class ItemList<T> where T : unmanaged
    {
        private T[] _items;

        /// <summary>An empty list with room for so many items.</summary>
        public ItemList(int capacity = 0)
        {
            _items = new T[capacity];
        }

        /// <summary>How many items it has.</summary>
        public int Count { get; private set; }

        internal Slice<T> Room => _items;

        /// <summary>An item, in place.</summary>
        public ref T this[int index] => ref _items[Check.Index(index, Count)];

        /// <summary>Its items, for a call to read.</summary>
        public static implicit operator Slice<T>(ItemList<T> list) =>
            list == null ? default : new Slice<T>(list._items, 0, list.Count);

        /// <summary>Some of its items.</summary>
        public Slice<T> Slice(int start, int count) =>
            count <= Count - start ? new Slice<T>(_items, start, count) : throw new ArgumentOutOfRangeException(nameof(count));

        /// <summary>Appends an item.</summary>
        public void Add(T item)
        {
            Resize(Count + 1);
            _items[Count - 1] = item;
        }

        /// <summary>Empties it, and keeps its memory.</summary>
        public void Clear() => Count = 0;

        /// <summary>Sets its count. Items that it gains hold whatever was there before.</summary>
        public void Resize(int count)
        {
            if (count > _items.Length)
            {
                Array.Resize(ref _items, Math.Max(count, (int)Math.Min(2L * _items.Length, int.MaxValue / 2)));
            }
            Count = count >= 0 ? count : throw new ArgumentOutOfRangeException(nameof(count));
        }

        /// <summary>A copy of its items.</summary>
        public T[] ToArray()
        {
            var copy = new T[Count];
            Array.Copy(_items, copy, Count);
            return copy;
        }

        /// <summary>For foreach, without garbage.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        /// <summary>Takes the outcome of a call that filled it, and says whether to call again now that it has grown.</summary>
        internal bool MustGrow(int status, uint needed)
        {
            var grows = needed > _items.Length && (status == 0 || status == (int)SinewError.BufferTooSmall);
            Resize(grows || status == 0 ? checked((int)needed) : 0);
            return grows;
        }

        /// <summary>Goes through a list.</summary>
        public struct Enumerator
        {
            private readonly ItemList<T> _list;
            private int _index;

            internal Enumerator(ItemList<T> list)
            {
                _list = list;
                _index = -1;
            }

            /// <summary>The item that it is at.</summary>
            public ref T Current => ref _list[_index];

            /// <summary>Goes to the next item, if there is one.</summary>
            public bool MoveNext() => ++_index < _list.Count;
        }
    }
}
