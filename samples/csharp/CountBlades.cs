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
                var plants = new byte[blades.Length];
                var grown = new long[Math.Max(layer.Plants.Count, 1)];
                int found = layer.Query(frustum, chunks);
                long decoded = 0;
                for (int index = 0; index < found; ++index)
                {
                    int count = layer.Decode(chunks[index], blades, plants, layer.GetChunk(chunks[index]).BladeCount / 4);
                    decoded += count;
                    for (int blade = 0; blade < count; ++blade)
                        ++grown[plants[blade]];
                }
                Console.WriteLine($"{layer.Name}: {decoded} of {layer.Info.BladeCount} blades");
                for (int plant = 0; plant < layer.Plants.Count; ++plant)
                {
                    int triangles = layer.Plants[plant].GetLod(0).Indices.Length / 3;
                    Console.WriteLine($"  {grown[plant]} are plant {plant}, which has {triangles} triangles");
                }
            }
        }
    }
}
