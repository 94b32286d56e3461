// Decodes a quarter of the grass on the +X side of a file, as a game might for ground that is far away.
using System;
using Grassbake;

static class CountBlades
{
    static void Main(string[] arguments)
    {
        using (var file = new GrassFile(arguments[0]))
        {
            var frustum = new[] { new Plane { Normal = new Double3(1, 0, 0) } };
            foreach (Layer layer in file.Layers)
            {
                var chunks = new int[layer.Info.ChunkCount];
                var blades = new Blade[layer.Info.MaxChunkBlades];
                int found = layer.Query(frustum, chunks);
                long decoded = 0;
                for (int index = 0; index < found; ++index)
                    decoded += layer.Decode(chunks[index], blades, layer.GetChunk(chunks[index]).BladeCount / 4);
                Console.WriteLine($"{layer.Name}: {decoded} of {layer.Info.BladeCount} blades");
            }
        }
    }
}
