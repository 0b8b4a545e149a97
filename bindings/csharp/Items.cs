using System;
using System.Runtime.InteropServices;

namespace Sinew
{
    /// <summary>A descriptor's array whose type depends on its other fields. Any array of numbers or plain structs will do.</summary>
    public readonly struct Items
    {
        /// <summary>An array in which each item is so many elements, such as the four floats of a colour.</summary>
        public Items(Array elements, int elementsPerItem)
        {
            if (elementsPerItem < 1 || (elements?.Length ?? 0) % elementsPerItem != 0)
            {
                throw new ArgumentException("The array does not hold a whole number of items.", nameof(elements));
            }
            Elements = elements;
            Count = (elements?.Length ?? 0) / elementsPerItem;
            Stride = elements == null ? 0 : checked(Marshal.SizeOf(elements.GetType().GetElementType()) * elementsPerItem);
        }

        internal Array Elements { get; }

        internal int Count { get; }

        internal int Stride { get; }

        /// <summary>An array with one element for each item.</summary>
        public static implicit operator Items(Array elements) => new Items(elements, 1);
    }
}
