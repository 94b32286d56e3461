// This folder adds grassbake/portable_api.h and stream_api.h to Grassbake.cs, and docs/engines.md says how to draw.
// With it, the binding needs the library grassbake_portable_c and no other.
using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Grassbake
{
    /// Streams, culls and thins grass for the host to draw. Use it from one thread at a time.
    /// Failures throw GrassException.
    public sealed class PortableGrass : IDisposable
    {
        readonly PortableHandle grass;
        readonly LevelHandle level;

        public PortableGrass(PortableOptions options = default(PortableOptions))
        {
            Native.Check(Native.grassbakePortableCreate(ref options, out grass));
            level = Native.grassbakePortableLevel(grass);
            level.Keep(grass);
        }

        public void Dispose()
        {
            level.Dispose();
            grass.Dispose();
        }

        /// Call it once a frame, and apply every result. It allocates nothing.
        public Lists Update(PortableFrame frame, Trampler[] tramplers = null, int tramplerLimit = int.MaxValue)
        {
            var pin = GCHandle.Alloc(tramplers, GCHandleType.Pinned);
            try
            {
                frame.Conditions.Tramplers = pin.AddrOfPinnedObject();
                frame.Conditions.TramplerCount = Math.Max(0, Math.Min(tramplerLimit, tramplers?.Length ?? 0));
                Native.Check(Native.grassbakePortableUpdate(grass, ref frame, out var lists));
                return lists;
            }
            finally
            {
                pin.Free();
            }
        }

        /// For a loading screen. Returns false if the last update lacked nothing.
        public bool WaitForStreaming()
        {
            Native.Check(Native.grassbakePortableWaitForStreaming(grass, out var needsMore));
            return needsMore != 0;
        }

        public PortableStatistics GetStatistics()
        {
            Native.Check(Native.grassbakePortableGetStatistics(grass, out var statistics));
            return statistics;
        }

        /// A chunk or a file that streaming found damaged or unreadable, or null once there are no more.
        public GrassException TakeError() => Native.ErrorOf(Native.grassbakeTakeError(level));

        /// Opens a file, or the folder of a tile set.
        public Tile Load(string path, Tile tile = default(Tile))
        {
            Native.Check(Native.grassbakeLoadTile(level, Native.Utf8(path), ref tile));
            return tile;
        }

        /// Streams from `file`, which must be able to seek. It is read from other threads, one at a time, and disposed
        /// when it is no longer needed. `name` is for error messages.
        public Tile Load(string name, Stream file, Tile tile = default(Tile))
        {
            using (var names = new NativeStrings(name))
            {
                Source source = Source.Of(file, names.Pointers[0]);
                Native.Check(Native.grassbakeLoadTileFrom(level, ref source, ref tile));
                return tile;
            }
        }

        /// The same for a tile set, whose folder holds `fileNames`. `open` is called from any thread.
        public Tile LoadSet(string name, string[] fileNames, Func<string, Stream> open, Tile tile = default(Tile))
        {
            using (NativeStrings names = new NativeStrings(name), files = new NativeStrings(fileNames))
            {
                var set = SetSource.Of(grass.Keep(open), names.Pointers[0], files);
                Native.Check(Native.grassbakeLoadSetFrom(level, ref set, ref tile));
                return tile;
            }
        }

        /// For a file whose bytes the host fetches. While this returns false, answer the requests and call it again.
        public bool Fetch(string name, ref Tile tile)
        {
            Native.Check(Native.grassbakePortableFetchTile(grass, Native.Utf8(name), ref tile, out var isLoaded));
            return isLoaded != 0;
        }

        public bool FetchSet(string name, string[] fileNames, ref Tile tile)
        {
            using (var files = new NativeStrings(fileNames))
            {
                Native.Check(Native.grassbakePortableFetchSet(grass, Native.Utf8(name), files.Pointers,
                                                              fileNames.Length, ref tile, out var isLoaded));
                return isLoaded != 0;
            }
        }

        /// Fills the start of `requests` and returns how many it filled. Answer each with Supply() or Fail().
        public int TakeRequests(Request[] requests, int gap = 8192)
        {
            Native.Check(Native.grassbakePortableTakeRequests(grass, gap, requests, requests.Length, out var count));
            return count;
        }

        public void Supply(int request, long fileSize, byte[] bytes) =>
            Native.Check(Native.grassbakePortableSupply(grass, request, fileSize, bytes, (UIntPtr)bytes.Length));

        public void Fail(int request, string reason) =>
            Native.Check(Native.grassbakePortableFail(grass, request, Native.Utf8(reason)));

        public void Remove(Tile tile) => Native.Check(Native.grassbakeRemoveTile(level, tile.Id));

        /// The tile's layers and blades. Of a set, it has only the layers.
        public GrassFile Open(Tile tile)
        {
            Native.Check(Native.grassbakeOpenTile(level, tile.Id, out var file));
            return new GrassFile(file);
        }

        /// One number, or three for a colour.
        public float[] GetLook(Tile tile, int layer, string field)
        {
            var values = new float[ComponentsOf(field)];
            Native.Check(Native.grassbakeGetLook(level, tile.Id, layer, Native.Utf8(field), values));
            return values;
        }

        public void SetLook(Tile tile, int layer, string field, params float[] values)
        {
            if (values.Length != ComponentsOf(field))
                throw new GrassException(Status.BadArgument, $"{field} takes {ComponentsOf(field)} numbers");
            Native.Check(Native.grassbakeSetLook(level, tile.Id, layer, Native.Utf8(field), values));
        }

        /// Clippings fly from `seconds`, on the clock of Conditions. Without it there are none.
        public void Cut(Double3 centre, double radius, double height, double? seconds = null) =>
            Native.Check(Native.grassbakeCut(level, ref centre, radius, height,
                                             seconds.HasValue ? new[] { seconds.Value } : null));

        public void Regrow(Double3 centre, double radius) =>
            Native.Check(Native.grassbakeRegrow(level, ref centre, radius));

        public byte[] SaveCuts()
        {
            Native.Check(Native.grassbakeSaveCuts(level, null, UIntPtr.Zero, out var size));
            var bytes = new byte[(long)size];
            Native.Check(Native.grassbakeSaveCuts(level, bytes, size, out size));
            return bytes;
        }

        /// Replaces all cuts. With null, it removes them.
        public void LoadCuts(byte[] bytes) =>
            Native.Check(Native.grassbakeLoadCuts(level, bytes, (UIntPtr)(bytes?.Length ?? 0)));

        static int ComponentsOf(string field)
        {
            foreach (LookField known in LookField.GetAll())
                if (known.Name == field)
                    return known.Components;
            throw new GrassException(Status.BadArgument, $"a look has no field called \"{field}\"");
        }
    }
}
