using System;
using System.Text;

namespace Sinew
{
    /// <summary>Text as the C ABI has it: UTF-8 that ends in a zero.</summary>
    internal static unsafe class Utf8
    {
        public static byte[] Bytes(string text)
        {
            if (text == null)
            {
                return null;
            }
            return text.IndexOf('\0') < 0
                ? Encoding.UTF8.GetBytes(text + "\0")
                : throw new ArgumentException("A name or path holds a zero character.", nameof(text));
        }

        public static string Read(byte* text, int capacity = int.MaxValue)
        {
            var length = 0;
            while (length < capacity && text[length] != 0)
            {
                length++;
            }
            return Encoding.UTF8.GetString(text, length);
        }

        public static string Read(ItemList<byte> text)
        {
            fixed (byte* first = text.Room)
            {
                return Read(first, text.Count);
            }
        }
    }
}
