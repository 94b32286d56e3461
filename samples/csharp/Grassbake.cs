// A C# binding for grassbake/c_api.h, which says what each field means. It needs no unsafe code.
// Space is right-handed, Y up, in metres: negate X for Unity, as its glTF importers do.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Grassbake
{
    [StructLayout(LayoutKind.Sequential)]
    public struct Double3
    {
        public double X, Y, Z;
        public Double3(double x, double y, double z) { X = x; Y = y; Z = z; }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Float3
    {
        public float X, Y, Z;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Box
    {
        public Double3 Min, Max;
    }

    /// A point p is inside if dot(Normal, p) + Distance >= 0, as with UnityEngine.Plane.
    [StructLayout(LayoutKind.Sequential)]
    public struct Plane
    {
        public Double3 Normal;
        public double Distance;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct LayerInfo
    {
        internal IntPtr Name;
        public ulong BladeCount;
        public Box Bounds;
        public int ChunkCount, MaxChunkBlades, TuftBlades;
        public float Curve;
        public Float3 RootColor;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct ChunkInfo
    {
        public Box Bounds;
        public ulong Checksum;
        public int BladeCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Blade
    {
        public Double3 Base;
        public Float3 Up, Facing, Color;
        public float Height, Width, Forward;
    }

    public enum Status { Ok, BadArgument, Unreadable, InvalidFile, TooNew, OutOfMemory }

    public sealed class GrassException : Exception
    {
        public readonly Status Status;
        internal GrassException(Status status, string message) : base(message) { Status = status; }
    }

    public sealed class Layer
    {
        readonly FileHandle file;
        readonly int index;
        public readonly string Name;
        public readonly LayerInfo Info;

        internal Layer(FileHandle file, int index)
        {
            this.file = file;
            this.index = index;
            Native.Check(Native.grassbakeGetLayer(file, index, out Info));
            Name = Marshal.PtrToStringUTF8(Info.Name);
        }

        public ChunkInfo GetChunk(int chunk)
        {
            Native.Check(Native.grassbakeGetChunk(file, index, chunk, out var info));
            return info;
        }

        /// Fills the start of `chunks` and returns how many it filled. Info.ChunkCount is always long enough.
        public int Query(Box box, int[] chunks)
        {
            Native.Check(Native.grassbakeQueryBox(file, index, ref box, chunks, chunks.Length, out var count));
            return Math.Min(count, chunks.Length);
        }

        public int Query(Plane[] frustum, int[] chunks)
        {
            Native.Check(
                Native.grassbakeQueryFrustum(file, index, frustum, frustum.Length, chunks, chunks.Length, out var count));
            return Math.Min(count, chunks.Length);
        }

        /// Fills the start of `blades` with at most `limit`, an even thinning, and returns how many it filled.
        public int Decode(int chunk, Blade[] blades, int limit = int.MaxValue)
        {
            int capacity = Math.Max(0, Math.Min(limit, blades.Length));
            Native.Check(Native.grassbakeDecode(file, index, chunk, blades, capacity, out var count));
            return count;
        }
    }

    /// An open .grass file. Several threads may use it at once. Failures throw GrassException.
    public sealed class GrassFile : IDisposable
    {
        readonly FileHandle file;
        public readonly IReadOnlyList<Layer> Layers;

        public GrassFile(string path)
        {
            Native.Check(Native.grassbakeOpen(Encoding.UTF8.GetBytes(path + "\0"), out file));
            Layers = ReadLayers();
        }

        /// For a TextAsset or a download. The array is pinned, not copied.
        public GrassFile(byte[] bytes)
        {
            var pin = GCHandle.Alloc(bytes, GCHandleType.Pinned);
            Status status = Native.grassbakeOpenMemory(pin.AddrOfPinnedObject(), (UIntPtr)bytes.LongLength, out file);
            if (status == Status.Ok)
                file.PinnedBytes = pin;
            else
                pin.Free();
            Native.Check(status);
            Layers = ReadLayers();
        }

        public void Dispose() => file.Dispose();

        Layer[] ReadLayers()
        {
            var layers = new Layer[Native.grassbakeLayerCount(file)];
            for (int index = 0; index < layers.Length; ++index)
                layers[index] = new Layer(file, index);
            return layers;
        }
    }

    sealed class FileHandle : SafeHandle
    {
        public GCHandle PinnedBytes;

        public FileHandle() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.grassbakeClose(handle);
            if (PinnedBytes.IsAllocated)
                PinnedBytes.Free();
            return true;
        }
    }

    static class Native
    {
        const string Library = "grassbake_c";

        public static void Check(Status status)
        {
            if (status != Status.Ok)
                throw new GrassException(status, Marshal.PtrToStringUTF8(grassbakeLastError()));
        }

        [DllImport(Library)] static extern IntPtr grassbakeLastError();
        [DllImport(Library)] public static extern Status grassbakeOpen(byte[] path, out FileHandle file);
        [DllImport(Library)]
        public static extern Status grassbakeOpenMemory(IntPtr bytes, UIntPtr size, out FileHandle file);
        [DllImport(Library)] public static extern void grassbakeClose(IntPtr file);
        [DllImport(Library)] public static extern int grassbakeLayerCount(FileHandle file);
        [DllImport(Library)] public static extern Status grassbakeGetLayer(FileHandle file, int layer, out LayerInfo info);
        [DllImport(Library)]
        public static extern Status grassbakeGetChunk(FileHandle file, int layer, int chunk, out ChunkInfo info);
        [DllImport(Library)]
        public static extern Status grassbakeQueryBox(FileHandle file, int layer, ref Box box, [Out] int[] chunks,
                                                      int capacity, out int count);
        [DllImport(Library)]
        public static extern Status grassbakeQueryFrustum(FileHandle file, int layer, Plane[] planes, int planeCount,
                                                          [Out] int[] chunks, int capacity, out int count);
        [DllImport(Library)]
        public static extern Status grassbakeDecode(FileHandle file, int layer, int chunk, [Out] Blade[] blades,
                                                    int capacity, out int count);
    }
}
