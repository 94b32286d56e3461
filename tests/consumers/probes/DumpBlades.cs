// Writes every blade of a file to stdout, field by field, having used the rest of the binding on the way.
using System;
using System.IO;
using Grassbake;

static class DumpBlades
{
    static void Require(bool condition, string what)
    {
        if (!condition)
            throw new Exception(what);
    }

    static void Main(string[] arguments)
    {
        try
        {
            new GrassFile("déjà.grass");
            Require(false, "a missing file opened");
        }
        catch (GrassException error)
        {
            Require(error.Status == Status.Unreadable && error.Message.Contains("déjà"), error.Message);
        }
        using (var file = new GrassFile(File.ReadAllBytes(arguments[0])))
        using (var output = new BinaryWriter(new BufferedStream(Console.OpenStandardOutput())))
        {
            GC.Collect();
            foreach (Layer layer in file.Layers)
            {
                var chunks = new int[layer.Info.ChunkCount];
                Require(layer.Query(layer.Info.Bounds, chunks) == chunks.Length, "the bounds miss a chunk");
                Array.Sort(chunks);
                var blades = new Blade[layer.Info.MaxChunkBlades];
                foreach (int chunk in chunks)
                {
                    int count = layer.Decode(chunk, blades);
                    Require(count == layer.GetChunk(chunk).BladeCount, "a chunk's count is wrong");
                    foreach (Blade blade in new ArraySegment<Blade>(blades, 0, count))
                        Write(output, blade);
                }
            }
        }
    }

    static void Write(BinaryWriter output, Blade blade)
    {
        foreach (double value in new[] { blade.Base.X, blade.Base.Y, blade.Base.Z })
            output.Write(value);
        foreach (Float3 vector in new[] { blade.Up, blade.Facing, blade.Color })
            foreach (float value in new[] { vector.X, vector.Y, vector.Z })
                output.Write(value);
        foreach (float value in new[] { blade.Height, blade.Width, blade.Forward })
            output.Write(value);
    }
}
