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
        public Float3(float x, float y, float z) { X = x; Y = y; Z = z; }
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

    [StructLayout(LayoutKind.Sequential)]
    public struct PlantInfo
    {
        public ulong Digest;
        public float Share, Height, Depth, Radius;
        public int LodCount, MaterialCount, TextureCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct PlantVertex
    {
        public Float3 Position, Normal;
        public float U, V;
        public Float3 Color;
        public int Material;
    }

    public enum Wrap { Clamp, Repeat, Mirror }

    public sealed class PlantMaterial
    {
        public string Name;
        public Float3 Color;
        public int Texture;
        public Wrap WrapU, WrapV;
        public float AlphaCutoff;
    }

    public sealed class PlantLod
    {
        public PlantVertex[] Vertices;
        public int[] Indices;
        public float Error;
    }

    public sealed class PlantTexture
    {
        public int Width, Height;
        public byte[] Rgba;
    }

    public enum Status { Ok, BadArgument, Unreadable, InvalidFile, TooNew, OutOfMemory }

    public sealed class GrassException : Exception
    {
        public readonly Status Status;
        internal GrassException(Status status, string message) : base(message) { Status = status; }
    }

    /// A mesh that grows in place of blades. Each method returns a new copy.
    public sealed class Plant
    {
        readonly FileHandle file;
        readonly int layer, index;
        public readonly PlantInfo Info;

        internal Plant(FileHandle file, int layer, int index)
        {
            this.file = file;
            this.layer = layer;
            this.index = index;
            Native.Check(Native.grassbakeGetPlant(file, layer, index, out Info));
        }

        public PlantLod GetLod(int lod)
        {
            Native.Check(Native.grassbakeGetPlantLod(file, layer, index, lod, out var info));
            var vertices = new PlantVertex[info.VertexCount];
            var indices = new int[info.IndexCount];
            Native.Check(Native.grassbakeDecodePlantLod(file, layer, index, lod, vertices, vertices.Length, indices,
                                                        indices.Length));
            return new PlantLod { Vertices = vertices, Indices = indices, Error = info.Error };
        }

        public PlantMaterial GetMaterial(int material)
        {
            Native.Check(Native.grassbakeGetPlantMaterial(file, layer, index, material, out var info));
            return new PlantMaterial
            {
                Name = Marshal.PtrToStringUTF8(info.Name), Color = info.Color, Texture = info.Texture,
                WrapU = info.WrapU, WrapV = info.WrapV, AlphaCutoff = info.AlphaCutoff
            };
        }

        public PlantTexture GetTexture(int texture)
        {
            Native.Check(Native.grassbakeGetPlantTexture(file, layer, index, texture, out var info));
            var rgba = new byte[4 * info.Width * info.Height];
            Native.Check(Native.grassbakeDecodePlantTexture(file, layer, index, texture, rgba, rgba.Length));
            return new PlantTexture { Width = info.Width, Height = info.Height, Rgba = rgba };
        }
    }

    public sealed class Layer
    {
        readonly FileHandle file;
        readonly int index;
        public readonly string Name;
        public readonly LayerInfo Info;
        /// Empty for a layer of grass.
        public readonly IReadOnlyList<Plant> Plants;

        internal Layer(FileHandle file, int index)
        {
            this.file = file;
            this.index = index;
            Native.Check(Native.grassbakeGetLayer(file, index, out Info));
            Name = Marshal.PtrToStringUTF8(Info.Name);
            Native.Check(Native.grassbakeGetPlantCount(file, index, out var count));
            var plants = new Plant[count];
            for (int plant = 0; plant < count; ++plant)
                plants[plant] = new Plant(file, index, plant);
            Plants = plants;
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

        /// The same, and fills the start of `plants` with each blade's index into Plants.
        public int Decode(int chunk, Blade[] blades, byte[] plants, int limit = int.MaxValue)
        {
            int capacity = Math.Max(0, Math.Min(limit, Math.Min(blades.Length, plants.Length)));
            Native.Check(Native.grassbakeDecodeWithPlants(file, index, chunk, blades, plants, capacity, out var count));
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
            Native.Check(Native.grassbakeOpen(Native.Utf8(path), out file));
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

        internal GrassFile(FileHandle file)
        {
            this.file = file;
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

    abstract class ReaderLibrary
    {
        /// portable/Native.cs hides this name, so that with it every call goes to the one library that has them all.
        protected const string Library = "grassbake_c";
    }

    abstract partial class Native : ReaderLibrary
    {
        [StructLayout(LayoutKind.Sequential)]
        public struct LodInfo
        {
            public int VertexCount, IndexCount;
            public float Error;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct MaterialInfo
        {
            public IntPtr Name;
            public Float3 Color;
            public int Texture;
            public Wrap WrapU, WrapV;
            public float AlphaCutoff;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct TextureInfo
        {
            public int Width, Height;
        }

        public static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + "\0");

        public static GrassException ErrorOf(Status status) =>
            status == Status.Ok ? null : new GrassException(status, Marshal.PtrToStringUTF8(grassbakeLastError()));

        public static void Check(Status status)
        {
            if (status != Status.Ok)
                throw ErrorOf(status);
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
        [DllImport(Library)]
        public static extern Status grassbakeDecodeWithPlants(FileHandle file, int layer, int chunk, [Out] Blade[] blades,
                                                              [Out] byte[] plants, int capacity, out int count);
        [DllImport(Library)] public static extern Status grassbakeGetPlantCount(FileHandle file, int layer, out int count);
        [DllImport(Library)]
        public static extern Status grassbakeGetPlant(FileHandle file, int layer, int plant, out PlantInfo info);
        [DllImport(Library)]
        public static extern Status grassbakeGetPlantLod(FileHandle file, int layer, int plant, int lod, out LodInfo info);
        [DllImport(Library)]
        public static extern Status grassbakeGetPlantMaterial(FileHandle file, int layer, int plant, int material,
                                                              out MaterialInfo info);
        [DllImport(Library)]
        public static extern Status grassbakeGetPlantTexture(FileHandle file, int layer, int plant, int texture,
                                                             out TextureInfo info);
        [DllImport(Library)]
        public static extern Status grassbakeDecodePlantLod(FileHandle file, int layer, int plant, int lod,
                                                            [Out] PlantVertex[] vertices, int vertexCapacity,
                                                            [Out] int[] indices, int indexCapacity);
        [DllImport(Library)]
        public static extern Status grassbakeDecodePlantTexture(FileHandle file, int layer, int plant, int texture,
                                                                [Out] byte[] rgba, int capacity);
    }
}
