// The structs of grassbake/portable_api.h and stream_api.h, which say what each field means.
using System;
using System.Runtime.InteropServices;

namespace Grassbake
{
    [StructLayout(LayoutKind.Sequential)]
    public struct Float4
    {
        public float X, Y, Z, W;
        public Float4(float x, float y, float z, float w) { X = x; Y = y; Z = z; W = w; }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Matrix
    {
        public Float4 Column0, Column1, Column2, Column3;
    }

    /// A direction along the ground.
    [StructLayout(LayoutKind.Sequential)]
    public struct Heading
    {
        public float X, Z;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Detail
    {
        public float FadeStart, FadeEnd, BladePixels, SegmentPixels;
        public UIntPtr MemoryBudget;
        byte thinsWhenFull; // a bool would make the marshaller copy the struct
        public float Overlap, ShadowCoarseness;

        public bool ThinsWhenFull { get => thinsWhenFull != 0; set => thinsWhenFull = Convert.ToByte(value); }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Wind
    {
        public Heading Direction;
        public float Strength, Speed, Scale;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Lighting
    {
        public Float3 ToSun, SunColor, SkyColor, HazeColor;
        public float HazeDensity;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Trampler
    {
        public Double3 Centre;
        public float Radius, Strength;
    }

    /// Start from Conditions.Default. The tramplers are an argument of PortableGrass.Update().
    [StructLayout(LayoutKind.Sequential)]
    public struct Conditions
    {
        public double Seconds;
        public Double3 Eye;
        public float FocalPixels;
        public Detail Detail;
        public Wind Wind;
        public Lighting Light;
        internal IntPtr Tramplers;
        internal int TramplerCount;
        public float RecoverySeconds;
        internal int DebugView;

        public static Conditions Default
        {
            get
            {
                Native.Check(Native.grassbakeDefaultConditions(out var conditions));
                return conditions;
            }
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct PortableFrame
    {
        public Conditions Conditions;
        public Matrix ToClip;
        public float Margin, ShadowDistance;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct StreamLimits
    {
        public UIntPtr PoolBytes, UploadBytes;
        public int Chunks, Blades;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct PortableOptions
    {
        public StreamLimits Stream;
        public UIntPtr CutBytes, FetchedBytes;
        public int TestedBlades;
        /// A native function and its first argument, since a job system of the engine's own is native too.
        public IntPtr RunJob, User;
        byte hasNoThreads;

        public bool HasNoThreads { get => hasNoThreads != 0; set => hasNoThreads = Convert.ToByte(value); }
    }

    [Flags]
    public enum DrawFlags { Plant = 1, Shadow = 2, CutsOut = 4 }

    [StructLayout(LayoutKind.Sequential)]
    public struct Draw
    {
        public IntPtr Indices;
        public int IndexCount, VertexCount, InstanceCount, Id, Lod;
        public DrawFlags Flags;

        public ushort[] CopyIndices()
        {
            var indices = new ushort[IndexCount];
            for (int at = 0; at < indices.Length; ++at)
                indices[at] = (ushort)Marshal.ReadInt16(Indices, sizeof(ushort) * at);
            return indices;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct PageRows
    {
        public int Layer, FirstRow, RowCount;
    }

    /// It points into the library's memory, which holds until the next Update() or Dispose().
    [StructLayout(LayoutKind.Sequential)]
    public struct Lists
    {
        public const int TableWidth = 1024, PagesSide = 256, PageLayerBytes = 4 * PagesSide * PagesSide;
        static readonly int DrawBytes = Marshal.SizeOf<Draw>(), PageRowsBytes = Marshal.SizeOf<PageRows>();

        internal IntPtr Draws;
        public IntPtr Table, Pages;
        internal IntPtr ChangedRows;
        public IntPtr Atlas;
        public int DrawCount, TableHeight, TableRows, PageLayers, ChangedRowsCount, AtlasWidth, AtlasHeight, AtlasBytes;
        internal int plantsChanged, filling;

        public bool PlantsChanged => plantsChanged != 0;
        public bool Filling => filling != 0;

        // These read word by word, since Marshal.PtrToStructure() would leave garbage in every frame.
        public Draw GetDraw(int index)
        {
            IntPtr draw = Item(Draws, index, DrawCount, DrawBytes), words = draw + IntPtr.Size;
            return new Draw
            {
                Indices = Marshal.ReadIntPtr(draw), IndexCount = Word(words, 0), VertexCount = Word(words, 1),
                InstanceCount = Word(words, 2), Id = Word(words, 3), Lod = Word(words, 4),
                Flags = (DrawFlags)Word(words, 5)
            };
        }

        public PageRows GetChangedRows(int index)
        {
            IntPtr words = Item(ChangedRows, index, ChangedRowsCount, PageRowsBytes);
            return new PageRows { Layer = Word(words, 0), FirstRow = Word(words, 1), RowCount = Word(words, 2) };
        }

        static int Word(IntPtr words, int index) => Marshal.ReadInt32(words, sizeof(int) * index);

        static IntPtr Item(IntPtr items, int index, int count, int bytes) =>
            index >= 0 && index < count ? items + index * bytes : throw new ArgumentOutOfRangeException(nameof(index));
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct PortableStatistics
    {
        public ulong StoredBlades, ResidentBlades, ListedBlades, DroppedBlades, Triangles, TextureBytes;
        public float DensityScale, DrawDistance;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Request
    {
        public long Offset;
        public int Size, Id;
        internal IntPtr file;

        /// Read it before the next TakeRequests().
        public string File => Marshal.PtrToStringUTF8(file);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct LookField
    {
        internal IntPtr name, help;
        public int Components;
        public float Min, Max;

        public string Name => Marshal.PtrToStringUTF8(name);
        public string Help => Marshal.PtrToStringUTF8(help);

        public static LookField[] GetAll()
        {
            var fields = new LookField[Native.grassbakeLookFieldCount()];
            for (int index = 0; index < fields.Length; ++index)
                Native.Check(Native.grassbakeGetLookField(index, out fields[index]));
            return fields;
        }
    }

    /// An open file or tile set. Loading into default(Tile) makes a new one, and into any other replaces its file.
    [StructLayout(LayoutKind.Sequential)]
    public struct Tile
    {
        public readonly ulong Id;
    }
}
