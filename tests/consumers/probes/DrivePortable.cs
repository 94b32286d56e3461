// Uses every call of samples/csharp/portable on a file and on its tile set. Then it writes what drive_portable.c does.
using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Grassbake;

static class DrivePortable
{
    sealed class WatchedStream : MemoryStream
    {
        public bool Fails;
        public WatchedStream(string path) : base(File.ReadAllBytes(path)) { }
        public override int Read(byte[] bytes, int at, int count) =>
            Fails ? throw new IOException() : base.Read(bytes, at, Math.Min(count, 1000));
    }

    static readonly Double3 Ahead = new Double3(-3, 2, 16);
    static readonly Trampler[] Tramplers = { new Trampler { Centre = Ahead, Radius = 2, Strength = 3 } };

    static PortableFrame Frame()
    {
        var frame = new PortableFrame { Conditions = Conditions.Default, Margin = 0.5f, ShadowDistance = 10 };
        frame.Conditions.Seconds = 5;
        frame.Conditions.Eye = new Double3(-3, 3.5, 20);
        frame.Conditions.FocalPixels = 300;
        frame.Conditions.Detail.FadeStart = 20;
        frame.Conditions.Detail.FadeEnd = 30;
        frame.ToClip = new Matrix
        {
            Column0 = new Float4(1, 0, 0, 0), Column1 = new Float4(0, 2, 0, 0), Column2 = new Float4(0, 0, 0, -1)
        };
        return frame;
    }

    static void Require(bool condition, string what)
    {
        if (!condition)
            throw new Exception(what);
    }

    static void RequireFailure(Status status, string words, Action action)
    {
        try
        {
            action();
        }
        catch (GrassException error)
        {
            Require(error.Status == status && error.Message.Contains(words), error.Message);
            return;
        }
        throw new Exception("no failure with " + words);
    }

    static Lists Settle(PortableGrass grass, Action answer = null)
    {
        for (;; grass.WaitForStreaming())
        {
            Lists lists = grass.Update(Frame(), Tramplers);
            if (!lists.Filling)
                return lists;
            answer?.Invoke();
            GC.Collect(); // callbacks and their streams must outlive it
        }
    }

    static ulong ListedAfter(Action<PortableGrass> load)
    {
        using (var grass = new PortableGrass())
        {
            load(grass);
            Settle(grass);
            Require(grass.TakeError() == null, "streaming failed");
            return grass.GetStatistics().ListedBlades;
        }
    }

    static void Fetch(PortableGrass grass, Func<bool> load)
    {
        var requests = new Request[16];
        Action answer = () =>
        {
            foreach (Request request in requests.Take(grass.TakeRequests(requests)))
            {
                if (!File.Exists(request.File))
                {
                    grass.Fail(request.Id, "HTTP 404");
                    continue;
                }
                using (var file = new BinaryReader(File.OpenRead(request.File)))
                {
                    file.BaseStream.Position = request.Offset;
                    grass.Supply(request.Id, file.BaseStream.Length, file.ReadBytes(request.Size));
                }
            }
        };
        while (!load())
            answer();
        Settle(grass, answer);
    }

    static void EveryWayToLoadListsTheSameBlades(string file, string set)
    {
        ulong listed = ListedAfter(grass => grass.Load(file));
        Require(listed > 10000, "too little grass");
        var stream = new WatchedStream(file);
        Require(ListedAfter(grass => grass.Load("entry", stream)) == listed, "a stream differs");
        Require(!stream.CanRead, "the stream was left open");
        Tile tile = default(Tile), setTile = default(Tile);
        Require(ListedAfter(grass => Fetch(grass, () => grass.Fetch(file, ref tile))) == listed, "fetching differs");
        Require(ListedAfter(grass => grass.Load(file, grass.Load(set))) == listed, "a tile was not replaced");
        Require(ListedAfter(grass => grass.Remove(grass.Load(file))) == 0, "a tile was not removed");

        listed = ListedAfter(grass => grass.Load(set));
        Require(listed > 10000, "too little grass in the set");
        string[] names = Directory.GetFiles(set).Select(Path.GetFileName).ToArray();
        Func<string, Stream> open = name => File.OpenRead(Path.Combine(set, name));
        Require(ListedAfter(grass => grass.LoadSet(set, names, open)) == listed, "a set's streams differ");
        Require(ListedAfter(grass => Fetch(grass, () => grass.FetchSet(set, names, ref setTile))) == listed,
                "a fetched set differs");
    }

    static void FailuresAreNamed(string file)
    {
        var grass = new PortableGrass(new PortableOptions { HasNoThreads = true });
        Tile tile = default(Tile);
        RequireFailure(Status.Unreadable, "déjà", () => grass.Load("déjà.grass"));
        RequireFailure(Status.InvalidFile, "déjà", () => grass.Load("déjà", new MemoryStream(new byte[999])));
        RequireFailure(Status.Unreadable, "404", () => Fetch(grass, () => grass.Fetch("absent.grass", ref tile)));
        RequireFailure(Status.Unreadable, "x0_z0.grass",
                       () => grass.LoadSet("set", new[] { "x0_z0.grass" }, name => throw new IOException()));
        RequireFailure(Status.BadArgument, "not open", () => grass.Open(tile));

        var stream = new WatchedStream(file);
        tile = grass.Load("entry", stream);
        RequireFailure(Status.BadArgument, "3 numbers", () => grass.SetLook(tile, 0, "tip_color", 1));
        RequireFailure(Status.BadArgument, "tallness", () => grass.GetLook(tile, 0, "tallness"));
        stream.Fails = true;
        Settle(grass);
        Require(grass.TakeError().Message.Contains("entry"), "a failed read was not reported");

        grass.Dispose();
        try
        {
            grass.Remove(tile);
            Require(false, "a disposed level was used");
        }
        catch (ObjectDisposedException) { }
    }

    static void LooksAndCutsComeBack(string file)
    {
        using (var grass = new PortableGrass())
        {
            Tile tile = grass.Load(file);
            using (GrassFile opened = grass.Open(tile))
                Require(opened.Layers[1].Name == "oats", "the tile's file is wrong");
            Require(LookField.GetAll().Any(field => field.Name == "height" && field.Help != ""), "no field is height");
            grass.SetLook(tile, 1, "tip_color", 0.5f, 0.25f, 1);
            Require(grass.GetLook(tile, 1, "tip_color").SequenceEqual(new[] { 0.5f, 0.25f, 1 }), "the look was lost");

            byte[] uncut = grass.SaveCuts();
            grass.Cut(Ahead, 2, 0.1);
            byte[] cut = grass.SaveCuts();
            grass.LoadCuts(null);
            Require(!cut.SequenceEqual(uncut) && grass.SaveCuts().SequenceEqual(uncut), "the cuts were not removed");
            grass.LoadCuts(cut);
            Require(grass.SaveCuts().SequenceEqual(cut), "the cuts were not loaded");
            grass.Regrow(Ahead, 5);
            Require(grass.SaveCuts().SequenceEqual(uncut), "the grass did not regrow");
        }
    }

    static void AFrameLeavesNoGarbage(string file)
    {
        using (var grass = new PortableGrass())
        {
            grass.Load(file);
            Settle(grass).GetDraw(0);
            long before = GC.GetAllocatedBytesForCurrentThread();
            grass.Update(Frame(), Tramplers).GetDraw(0);
            grass.Update(Frame());
            grass.TakeError();
            Require(GC.GetAllocatedBytesForCurrentThread() == before, "a frame allocated");
        }
    }

    static void WriteFrames(string file, BinaryWriter output)
    {
        Action<IntPtr, int> write = (start, count) =>
        {
            var bytes = new byte[count];
            Marshal.Copy(start, bytes, 0, count);
            output.Write(bytes);
        };
        using (var grass = new PortableGrass(new PortableOptions { HasNoThreads = true }))
        {
            grass.Load(file);
            grass.Cut(Ahead, 1, 0.1, 4.5);
            Lists lists;
            do
            {
                lists = grass.Update(Frame(), Tramplers);
                write(lists.Table, 16 * Lists.TableWidth * lists.TableRows);
                if (lists.PlantsChanged)
                    write(lists.Atlas, lists.AtlasBytes);
                foreach (PageRows rows in Enumerable.Range(0, lists.ChangedRowsCount).Select(lists.GetChangedRows))
                    write(lists.Pages + Lists.PageLayerBytes * rows.Layer + 4 * Lists.PagesSide * rows.FirstRow,
                          4 * Lists.PagesSide * rows.RowCount);
                foreach (Draw draw in Enumerable.Range(0, lists.DrawCount).Select(lists.GetDraw))
                {
                    Array.ForEach(draw.CopyIndices(), output.Write);
                    Array.ForEach(new[] { draw.VertexCount, draw.InstanceCount, draw.Id, draw.Lod, (int)draw.Flags },
                                  output.Write);
                }
            } while (lists.Filling);
        }
    }

    static void Main(string[] arguments)
    {
        EveryWayToLoadListsTheSameBlades(arguments[0], arguments[1]);
        FailuresAreNamed(arguments[0]);
        LooksAndCutsComeBack(arguments[0]);
        AFrameLeavesNoGarbage(arguments[0]);
        using (var output = new BinaryWriter(new BufferedStream(Console.OpenStandardOutput())))
            WriteFrames(arguments[0], output);
    }
}
