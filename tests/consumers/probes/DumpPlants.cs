// Prints as JSON the base, tip and materials of every plant of a file, as the C# binding has them.
using System;
using System.Collections.Generic;
using System.Linq;
using Grassbake;
using static System.FormattableString;

static class DumpPlants
{
    static string List(IEnumerable<string> items) => "[" + string.Join(",", items) + "]";

    static string Along(Blade blade, float metres) => Invariant(
        $"[{blade.Base.X + metres * blade.Up.X},{blade.Base.Y + metres * blade.Up.Y},{blade.Base.Z + metres * blade.Up.Z}]");

    static string Describe(Plant plant, PlantVertex corner)
    {
        PlantMaterial material = plant.GetMaterial(corner.Material);
        PlantTexture texture = material.Texture < 0 ? new PlantTexture() : plant.GetTexture(material.Texture);
        if (material.AlphaCutoff > 0 && (texture.Rgba[3] != 255 || texture.Rgba.Last() != 0))
            throw new Exception("the texture is not opaque at its top left and clear at its bottom right");
        return Invariant($"[\"{material.Name}\",{material.Color.Y * corner.Color.Y},{texture.Width},{material.AlphaCutoff}]");
    }

    static void Main(string[] arguments)
    {
        var placed = new List<string>();
        var surfaces = new List<string>();
        using (var file = new GrassFile(arguments[0]))
        {
            Layer layer = file.Layers[0];
            var blades = new Blade[layer.Info.MaxChunkBlades];
            var plants = new byte[blades.Length];
            for (int chunk = 0; chunk < layer.Info.ChunkCount; ++chunk)
            {
                int count = layer.Decode(chunk, blades, plants);
                for (int index = 0; index < count; ++index)
                {
                    Plant plant = layer.Plants[plants[index]];
                    PlantLod mesh = plant.GetLod(0);
                    float top = mesh.Vertices.Max(vertex => vertex.Position.Y) * blades[index].Height / plant.Info.Height;
                    placed.Add(List(new[] { Along(blades[index], 0), Along(blades[index], top) }));
                    var firstCorners = mesh.Indices.Where((vertex, at) => at % 3 == 0);
                    surfaces.Add(List(firstCorners.Select(vertex => Describe(plant, mesh.Vertices[vertex]))));
                }
            }
        }
        Console.WriteLine($"{{\"blades\":{List(placed)},\"surfaces\":{List(surfaces)}}}");
    }
}
