// The calls themselves, and the handles that they take.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Grassbake
{
    sealed class PortableHandle : SafeHandle
    {
        readonly List<GCHandle> kept = new List<GCHandle>();

        public PortableHandle() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid => handle == IntPtr.Zero;

        /// A pointer by which callbacks can reach `target` until the renderer is destroyed.
        public IntPtr Keep(object target)
        {
            kept.Add(GCHandle.Alloc(target));
            return GCHandle.ToIntPtr(kept[kept.Count - 1]);
        }

        protected override bool ReleaseHandle()
        {
            Native.grassbakePortableDestroy(handle);
            kept.ForEach(target => target.Free());
            return true;
        }
    }

    /// A level belongs to its renderer, so this keeps the renderer from being destroyed during a call.
    sealed class LevelHandle : SafeHandle
    {
        PortableHandle owner;

        public LevelHandle() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid => handle == IntPtr.Zero;

        public void Keep(PortableHandle renderer)
        {
            bool isKept = false;
            renderer.DangerousAddRef(ref isKept);
            owner = renderer;
        }

        protected override bool ReleaseHandle()
        {
            owner?.DangerousRelease();
            return true;
        }
    }

    partial class Native
    {
        new const string Library = "grassbake_portable_c";

        [DllImport(Library)]
        public static extern Status grassbakePortableCreate(ref PortableOptions options, out PortableHandle grass);
        [DllImport(Library)] public static extern void grassbakePortableDestroy(IntPtr grass);
        [DllImport(Library)] public static extern LevelHandle grassbakePortableLevel(PortableHandle grass);
        [DllImport(Library)]
        public static extern Status grassbakePortableUpdate(PortableHandle grass, ref PortableFrame frame,
                                                            out Lists lists);
        [DllImport(Library)]
        public static extern Status grassbakePortableWaitForStreaming(PortableHandle grass, out byte needsMore);
        [DllImport(Library)]
        public static extern Status grassbakePortableGetStatistics(PortableHandle grass,
                                                                   out PortableStatistics statistics);
        [DllImport(Library)]
        public static extern Status grassbakePortableFetchTile(PortableHandle grass, byte[] name, ref Tile tile,
                                                               out byte isLoaded);
        [DllImport(Library)]
        public static extern Status grassbakePortableFetchSet(PortableHandle grass, byte[] name, IntPtr[] fileNames,
                                                              int fileCount, ref Tile tile, out byte isLoaded);
        [DllImport(Library)]
        public static extern Status grassbakePortableTakeRequests(PortableHandle grass, int gap,
                                                                  [Out] Request[] requests, int capacity,
                                                                  out int count);
        [DllImport(Library)]
        public static extern Status grassbakePortableSupply(PortableHandle grass, int request, long fileSize,
                                                            byte[] bytes, UIntPtr count);
        [DllImport(Library)]
        public static extern Status grassbakePortableFail(PortableHandle grass, int request, byte[] reason);

        [DllImport(Library)] public static extern Status grassbakeDefaultConditions(out Conditions conditions);
        [DllImport(Library)]
        public static extern Status grassbakeLoadTile(LevelHandle level, byte[] path, ref Tile tile);
        [DllImport(Library)]
        public static extern Status grassbakeLoadTileFrom(LevelHandle level, ref Source source, ref Tile tile);
        [DllImport(Library)]
        public static extern Status grassbakeLoadSetFrom(LevelHandle level, ref SetSource source, ref Tile tile);
        [DllImport(Library)] public static extern Status grassbakeRemoveTile(LevelHandle level, ulong tile);
        [DllImport(Library)]
        public static extern Status grassbakeOpenTile(LevelHandle level, ulong tile, out FileHandle file);
        [DllImport(Library)] public static extern Status grassbakeTakeError(LevelHandle level);
        [DllImport(Library)] public static extern int grassbakeLookFieldCount();
        [DllImport(Library)] public static extern Status grassbakeGetLookField(int index, out LookField field);
        [DllImport(Library)]
        public static extern Status grassbakeGetLook(LevelHandle level, ulong tile, int layer, byte[] field,
                                                     [Out] float[] values);
        [DllImport(Library)]
        public static extern Status grassbakeSetLook(LevelHandle level, ulong tile, int layer, byte[] field,
                                                     float[] values);
        [DllImport(Library)]
        public static extern Status grassbakeCut(LevelHandle level, ref Double3 centre, double radius, double height,
                                                 double[] seconds);
        [DllImport(Library)]
        public static extern Status grassbakeRegrow(LevelHandle level, ref Double3 centre, double radius);
        [DllImport(Library)]
        public static extern Status grassbakeSaveCuts(LevelHandle level, [Out] byte[] bytes, UIntPtr capacity,
                                                      out UIntPtr size);
        [DllImport(Library)]
        public static extern Status grassbakeLoadCuts(LevelHandle level, byte[] bytes, UIntPtr size);
    }
}
