using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Sinew.Interop;

namespace Sinew
{
    /// <summary>Holds a descriptor's strings and arrays still for one call.</summary>
    internal sealed unsafe class Pins : IDisposable
    {
        private readonly List<GCHandle> _handles = new List<GCHandle>();

        public T* One<T>(T item) where T : unmanaged => (T*)Pin(new[] { item });

        public byte* Text(string text) => (byte*)Pin(Utf8.Bytes(text));

        public SinewArray Array<T>(T[] items) where T : unmanaged =>
            new SinewArray { Data = Pin(items), Count = (uint)(items?.Length ?? 0), Stride = (uint)sizeof(T) };

        public SinewArray Items(Items items) =>
            new SinewArray { Data = Pin(items.Elements), Count = (uint)items.Count, Stride = (uint)items.Stride };

        public SinewArray Texts(string[] texts) => Each(texts, text => (IntPtr)Text(text));

        public SinewArray Each<T, TNative>(T[] items, Converter<T, TNative> pin) where T : class where TNative : unmanaged =>
            items == null ? default : Array(System.Array.ConvertAll(items, item => pin(Check.NotNull(item, "an item"))));

        public void Dispose() => _handles.ForEach(handle => handle.Free());

        private void* Pin(Array items)
        {
            if (items == null)
            {
                return null;
            }
            var handle = GCHandle.Alloc(items, GCHandleType.Pinned);
            _handles.Add(handle);
            return (void*)handle.AddrOfPinnedObject();
        }
    }
}
