#include "usda_prototypes.h"

#include "usda_text.h"

namespace grassbake::exporting {
namespace {

// The shaders are those of the UsdPreviewSurface specification. {path} is their material's.

constexpr std::string_view kUsdMaterial = R"(        def Material "{prim}" (customData = {{string material = {name}}})
        {{
            token outputs:surface.connect = <{path}/Surface.outputs:surface>
            def Shader "Surface"
            {{
                uniform token info:id = "UsdPreviewSurface"
                color3f inputs:diffuseColor.connect = <{path}/Color.outputs:{output}>
                float inputs:roughness = 0.7
{cutOut}                token outputs:surface
            }}
{color}        }}
)";

constexpr std::string_view kUsdCutOut = R"(                float inputs:opacity.connect = <{path}/Color.outputs:a>
                float inputs:opacityThreshold = {cutoff}
)";

constexpr std::string_view kUsdVertexColor = R"(            def Shader "Color"
            {
                uniform token info:id = "UsdPrimvarReader_float3"
                string inputs:varname = "displayColor"
                float3 outputs:result
            }
)";

constexpr std::string_view kUsdTextureColor = R"(            def Shader "Uv"
            {{
                uniform token info:id = "UsdPrimvarReader_float2"
                string inputs:varname = "st"
                float2 outputs:result
            }}
            def Shader "Color"
            {{
                uniform token info:id = "UsdUVTexture"
                asset inputs:file = @./{file}@
                token inputs:sourceColorSpace = "sRGB"
                float2 inputs:st.connect = <{path}/Uv.outputs:result>
                token inputs:wrapS = "{wrapS}"
                token inputs:wrapT = "{wrapT}"
                float4 inputs:scale = ({red},{green},{blue},1)
                float3 outputs:rgb
                float outputs:a
            }}
)";

/// No preview shader multiplies two inputs that vary, so a texture is scaled by the mean of the vertices' colours.
std::string textureShaders(const Part& part, std::string_view path, const TextureFiles& textures) {
    const Material& material = part.material;
    glm::dvec3 sum(0);
    for (const glm::vec3 color : part.colors)
        sum += color;
    const glm::vec3 scale = material.baseColor * glm::vec3(sum / static_cast<double>(part.colors.size()));
    return fmt::format(kUsdTextureColor, fmt::arg("path", path),
                       fmt::arg("file", textures.nameOf(material.baseColorTexture)),
                       fmt::arg("wrapS", wrapName(material.wrap[0])), fmt::arg("wrapT", wrapName(material.wrap[1])),
                       fmt::arg("red", scale.r), fmt::arg("green", scale.g), fmt::arg("blue", scale.b));
}

/// Returns the material's path.
std::string appendUsdMaterial(Buffer& out, std::string_view prototype, size_t index, const Part& part,
                              const TextureFiles& textures) {
    const Material& material = part.material;
    const std::string prim = primName("Material", index, material.name);
    std::string path = fmt::format("{}/{}/{}", kUsdPrototypes, prototype, prim);
    const bool isTextured = !material.baseColorTexture.empty();
    const std::string cutOut =
        isTextured && material.alphaCutoff > 0
            ? fmt::format(kUsdCutOut, fmt::arg("path", path), fmt::arg("cutoff", material.alphaCutoff))
            : "";
    const std::string color = isTextured ? textureShaders(part, path, textures) : std::string(kUsdVertexColor);
    out.append(fmt::format(kUsdMaterial, fmt::arg("prim", prim), fmt::arg("name", usdString(material.name)),
                           fmt::arg("path", path), fmt::arg("output", isTextured ? "rgb" : "result"),
                           fmt::arg("cutOut", cutOut), fmt::arg("color", color)));
    return path;
}

/// `material` is a path, or empty.
void appendUsdMesh(Buffer& out, size_t index, const Part& part, bool colored, std::string_view material) {
    const size_t points = part.positions.size();
    const WorldBox box = part.bounds();
    out.append(fmt::format("        def Mesh \"Part{}\"{}\n        {{\n            uniform bool doubleSided = 1\n"
                           "            uniform token subdivisionScheme = \"none\"\n",
                           index, material.empty() ? "" : R"( (prepend apiSchemas = ["MaterialBindingAPI"]))"));
    if (!material.empty())
        out.append(fmt::format("            rel material:binding = <{}>\n", material));
    appendArray(out, "float3[] extent", 2, [&](size_t end) { return glm::vec3(end == 0 ? box.min : box.max); });
    appendArray(out, "int[] faceVertexCounts", part.triangles.size(), [](size_t) { return 3U; });
    appendArray(out, "int[] faceVertexIndices", 3 * part.triangles.size(),
                [&](size_t at) { return part.triangles[at / 3][static_cast<int>(at % 3)]; });
    appendArray(out, "point3f[] points", points, [&](size_t at) { return part.positions[at]; });
    appendArray(out, "normal3f[] primvars:normals", points, [&](size_t at) { return part.normals[at]; });
    appendArray(out, "texCoord2f[] primvars:st", points,
                [&](size_t at) { return glm::vec2(part.uvs[at].x, 1 - part.uvs[at].y); });
    if (colored)
        appendArray(out, "color3f[] primvars:displayColor", points,
                    [&](size_t at) { return part.colors[at] * part.material.baseColor; });
    out.append("        }\n");
}

} // namespace

void appendPrototype(Buffer& out, std::string_view name, const Prototype& prototype, const TextureFiles& textures) {
    out.append(fmt::format("        def Xform \"{}\"\n        {{\n", name));
    for (size_t index = 0; index < prototype.parts.size(); ++index) {
        const Part& part = prototype.parts[index];
        const std::string material =
            prototype.kind == Prototype::Kind::Plant ? appendUsdMaterial(out, name, index, part, textures) : "";
        // Our blade has no colour of its own, since that would hide each instance's.
        appendUsdMesh(out, index, part, prototype.kind != Prototype::Kind::Blade, material);
    }
    out.append("        }\n");
}

} // namespace grassbake::exporting
