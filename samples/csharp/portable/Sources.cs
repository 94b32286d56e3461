// Lets the library read from managed streams.
using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Grassbake
{
    /// UTF-8 copies that last until it is disposed.
    sealed class NativeStrings : IDisposable
    {
        public readonly IntPtr[] Pointers;
        GCHandle pin;

        public NativeStrings(params string[] texts)
        {
            Pointers = Array.ConvertAll(texts, Marshal.StringToCoTaskMemUTF8);
            pin = GCHandle.Alloc(Pointers, GCHandleType.Pinned);
        }

        public IntPtr Address => pin.AddrOfPinnedObject();

        public void Dispose()
        {
            Array.ForEach(Pointers, Marshal.FreeCoTaskMem);
            pin.Free();
        }
    }

    /// Ahead-of-time compilers know this attribute by its name, and need it on a method that native code calls.
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type callback) { }
    }

    /// No exception may leave a callback. The library reports a failed one as an unreadable file.
    [StructLayout(LayoutKind.Sequential)]
    struct Source
    {
        delegate byte ReadCallback(IntPtr user, long offset, IntPtr bytes, UIntPtr count);
        delegate void CloseCallback(IntPtr user);
        static readonly ReadCallback OnRead = ReadStream;
        static readonly CloseCallback OnClose = CloseStream;
        [ThreadStatic] static byte[] scratch;

        public IntPtr Name;
        public long Size;
        public IntPtr User, Read, Close;

        public static Source Of(Stream file, IntPtr name) => new Source
        {
            Name = name, Size = file.Length, User = GCHandle.ToIntPtr(GCHandle.Alloc(file)),
            Read = Marshal.GetFunctionPointerForDelegate(OnRead), Close = Marshal.GetFunctionPointerForDelegate(OnClose)
        };

        [MonoPInvokeCallback(typeof(ReadCallback))]
        static byte ReadStream(IntPtr user, long offset, IntPtr bytes, UIntPtr count)
        {
            try
            {
                var file = (Stream)GCHandle.FromIntPtr(user).Target;
                scratch = scratch ?? new byte[1 << 16];
                lock (file)
                {
                    file.Position = offset;
                    for (long left = (long)count; left > 0;)
                    {
                        int read = file.Read(scratch, 0, (int)Math.Min(left, scratch.Length));
                        if (read == 0)
                            return 0;
                        Marshal.Copy(scratch, 0, bytes, read);
                        bytes += read;
                        left -= read;
                    }
                }
                return 1;
            }
            catch (Exception)
            {
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(CloseCallback))]
        static void CloseStream(IntPtr user)
        {
            GCHandle handle = GCHandle.FromIntPtr(user);
            var file = (Stream)handle.Target;
            handle.Free();
            try
            {
                file.Dispose();
            }
            catch (Exception)
            {
                // It was only read, so nothing is lost.
            }
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    struct SetSource
    {
        delegate byte OpenCallback(IntPtr user, IntPtr fileName, out Source source);
        static readonly OpenCallback OnOpen = OpenStream;

        public IntPtr Name, FileNames;
        public int FileCount;
        public IntPtr User, Open;

        public static SetSource Of(IntPtr opener, IntPtr name, NativeStrings files) => new SetSource
        {
            Name = name, FileNames = files.Address, FileCount = files.Pointers.Length, User = opener,
            Open = Marshal.GetFunctionPointerForDelegate(OnOpen)
        };

        [MonoPInvokeCallback(typeof(OpenCallback))]
        static byte OpenStream(IntPtr user, IntPtr fileName, out Source source)
        {
            try
            {
                var open = (Func<string, Stream>)GCHandle.FromIntPtr(user).Target;
                source = Source.Of(open(Marshal.PtrToStringUTF8(fileName)), fileName);
                return 1;
            }
            catch (Exception)
            {
                source = default(Source);
                return 0;
            }
        }
    }
}
