using System;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Sinew
{
    /// <summary>A descriptor's array whose type depends on its other fields. It holds floats, integers of up to 32 bits, or structs of those.</summary>
    public readonly struct Items
    {
        /// <summary>An array in which each item is so many elements, such as the four floats of a colour.</summary>
        public Items(Array elements, int elementsPerItem)
        {
            if (elementsPerItem < 1 || (elements?.Length ?? 0) % elementsPerItem != 0)
            {
                throw new ArgumentException("The array does not hold a whole number of items.", nameof(elements));
            }
            if (elements != null && !IsPlain(elements.GetType().GetElementType()))
            {
                throw new ArgumentException("The array must hold floats, integers of up to 32 bits, or structs of those.", nameof(elements));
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

        // Sinew would misread a double, and the marshalled size of a bool or char is not its size in an array.
        private static bool IsPlain(Type type)
        {
            const BindingFlags All = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
            return type.IsPrimitive
                ? Type.GetTypeCode(type) is >= TypeCode.SByte and <= TypeCode.UInt32 or TypeCode.Single
                : type.IsValueType && Array.TrueForAll(type.GetFields(All), field => IsPlain(field.FieldType));
        }
    }
}
