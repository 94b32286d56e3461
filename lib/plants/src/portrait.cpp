#include "portrait.h"

#include "scene/exact_math.h"

namespace grassbake::plants {
namespace {

constexpr size_t kSide = Portrait::kSide;

/// Portraits look alike once what differs is no more than this share of what the original shows.
constexpr float kUnseenShare = 0.35F;
/// The share by which the sums over two portraits may differ.
constexpr double kTotalsSlack = 0.15;

/// Across the picture, up it, and toward the viewer. Each view is rolled, so that no stem runs along a column.
glm::mat3 axesOf(size_t view) {
    const double height = view < Portrait::kLevelViews ? 0 : view == Portrait::kLevelViews ? 90 : 40;
    return glm::dmat3(rotationAbout(1, 10 + 45 * static_cast<double>(view)) * rotationAbout(0, -height) *
                      rotationAbout(2, 17));
}

float cross2(glm::vec2 a, glm::vec2 b) {
    return a.x * b.y - a.y * b.x;
}

/// Of the square that a portrait shows, in the plant's metres.
float frameSideOf(const glsl::PlantBounds& bounds) {
    return 2.2F * glm::length(glm::vec2(bounds.radius, (bounds.height + bounds.depth) / 2));
}

/// The least and the greatest X at which a triangle meets row `y`.
glm::vec2 spanInRow(const std::array<glm::vec3, 3>& corners, float y) {
    glm::vec2 span(HUGE_VALF, -HUGE_VALF);
    for (size_t edge = 0; edge < 3; ++edge) {
        const glm::vec3 from = corners[edge];
        const glm::vec3 to = corners[(edge + 1) % 3];
        if (from.y != to.y && std::min(from.y, to.y) <= y && y <= std::max(from.y, to.y)) {
            const float x = from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y));
            span = {std::min(span.x, x), std::max(span.y, x)};
        }
    }
    return span;
}

/// The first and the end of the rows or columns from `span.x` to `span.y`.
glm::uvec2 pixelsIn(glm::vec2 span) {
    return glm::clamp(glm::vec2(std::ceil(span.x), span.y + 1), 0.0F, float{kSide});
}

/// The square roots of the colour, which follow what the eye sees, and 1 for being covered.
glm::vec4 looksOf(const Portrait::Pixel& pixel) {
    return {glm::sqrt(pixel.color), 1};
}

float magnitude(glm::vec4 value) {
    const glm::vec4 each = glm::abs(value);
    return each.r + each.g + each.b + each.a;
}

} // namespace

/// One view, with a depth test.
class Studio::Canvas {
public:
    Canvas(const Studio& studio, size_t view)
        : studio_(studio), view_(view), axes_(axesOf(view)), pixels_(kSide * kSide, {0, 0, 0, -HUGE_VALF}) {}

    [[nodiscard]] glm::vec3 toViewer() const { return axes_[2]; }

    /// `shade(weights)` gives what surfaceAt() does, for a point with those weights on the corners.
    void drawTriangle(const glm::mat3& corners, const auto& shade) {
        std::array<glm::vec3, 3> at{};
        for (size_t corner = 0; corner < 3; ++corner)
            at[corner] = (corners[static_cast<int>(corner)] - studio_.centre_) * axes_ / studio_.pixelSize_ + kMiddle;
        const float area = cross2(at[1] - at[0], at[2] - at[0]);
        if (!(std::abs(area) > 1e-12F))
            return;
        const glm::uvec2 rows =
            pixelsIn({std::min({at[0].y, at[1].y, at[2].y}), std::max({at[0].y, at[1].y, at[2].y})});
        for (uint32_t y = rows[0]; y < rows[1]; ++y) {
            const glm::uvec2 columns = pixelsIn(spanInRow(at, static_cast<float>(y)));
            for (uint32_t x = columns[0]; x < columns[1]; ++x) {
                const glm::vec3 point(x, y, 0);
                const glm::vec3 weights =
                    glm::vec3(cross2(at[1] - point, at[2] - point), cross2(at[2] - point, at[0] - point),
                              cross2(at[0] - point, at[1] - point)) /
                    area;
                const float depth = glm::dot(weights, {at[0].z, at[1].z, at[2].z});
                glm::vec4& pixel = pixels_[y * kSide + x];
                if (std::min({weights.x, weights.y, weights.z}) < 0 || depth <= pixel.w)
                    continue;
                if (const glm::vec4 surface = shade(weights); surface.a > 0)
                    pixel = {glm::vec3(surface), depth};
            }
        }
    }

    void addTo(Portrait& portrait) const {
        for (size_t index = 0; index < pixels_.size(); ++index) {
            if (const glm::vec4 pixel = pixels_[index]; pixel.w > -HUGE_VALF) {
                const size_t row = index / kSide;
                const glm::vec3 seen = (glm::vec3(index % kSide, row, pixel.w) - kMiddle) * studio_.pixelSize_;
                portrait.pixels.push_back(
                    {static_cast<uint32_t>(view_ * pixels_.size() + index), studio_.centre_ + axes_ * seen, pixel});
            }
        }
    }

private:
    /// Off the middle, where the largest squares of differenceOf() meet, and would cut a stem in two.
    static constexpr float kMiddle = 0.4623F * kSide;

    const Studio& studio_;
    size_t view_;
    glm::mat3 axes_;
    std::vector<glm::vec4> pixels_; ///< colour, and nearness
};

Studio::Studio(const Plant& plant)
    : plant_(plant), centre_(0, (plant.bounds.height - plant.bounds.depth) / 2, 0),
      pixelSize_(frameSideOf(plant.bounds) / kSide) {
    for (const PlantTexture& texture : plant.textures)
        texels_.push_back(texture.texels());
}

glm::vec4 Studio::surfaceAt(const PlantMaterial& material, glm::vec2 uv) const {
    static const auto kLinear = [] {
        std::array<float, 256> table{};
        for (size_t byte = 0; byte < table.size(); ++byte)
            table[byte] = static_cast<float>(srgbToLinear(static_cast<double>(byte) / 255));
        return table;
    }();
    if (material.texture == PlantMaterial::kNoTexture)
        return {material.color, 1};
    const PlantTexture& texture = plant_.textures[material.texture];
    const auto texelOf = [](float coordinate, Wrap wrap, uint32_t side) {
        const float place = glsl::wrapped(coordinate, static_cast<uint32_t>(wrap)) * static_cast<float>(side);
        return std::min(static_cast<uint32_t>(place), side - 1);
    };
    const glm::u8vec4 texel =
        texels_[material.texture][texelOf(uv.y, material.wrap[1], texture.height) * texture.width +
                                  texelOf(uv.x, material.wrap[0], texture.width)];
    return {material.color * glm::vec3(kLinear[texel.r], kLinear[texel.g], kLinear[texel.b]),
            static_cast<float>(texel.a) >= 255 * material.alphaCutoff};
}

Portrait Studio::draw(const PlantMesh& mesh) const {
    std::vector<glsl::PlantVertex> vertices(mesh.vertices.size());
    std::ranges::transform(mesh.vertices, vertices.begin(),
                           [&](PackedPlantVertex vertex) { return glsl::unpackPlantVertex(vertex, plant_.bounds); });
    Portrait portrait{.pixelSize = pixelSize_};
    for (size_t view = 0; view < Portrait::kViews; ++view) {
        Canvas canvas(*this, view);
        for (const glm::u16vec3 corners : mesh.triangles) {
            const glsl::PlantVertex& a = vertices[corners.x];
            const glsl::PlantVertex& b = vertices[corners.y];
            const glsl::PlantVertex& c = vertices[corners.z];
            canvas.drawTriangle({a.position, b.position, c.position}, [&](glm::vec3 weights) {
                return surfaceAt(plant_.materials[a.material], glm::mat3x2(a.uv, b.uv, c.uv) * weights) *
                       glm::vec4(glm::mat3(a.color, b.color, c.color) * weights, 1);
            });
        }
        canvas.addTo(portrait);
    }
    return portrait;
}

Portrait Studio::draw(std::span<const glsl::Splat> splats) const {
    Portrait portrait{.pixelSize = pixelSize_};
    for (size_t view = 0; view < Portrait::kViews; ++view) {
        Canvas canvas(*this, view);
        for (const glsl::Splat& splat : splats) {
            const auto corner = [&](uint32_t index) { return glsl::splatCorner(splat, index, canvas.toViewer(), 1); };
            canvas.drawTriangle({corner(0), corner(1), corner(2)},
                                [&](glm::vec3) { return glm::vec4(splat.color, 1); });
        }
        canvas.addTo(portrait);
    }
    return portrait;
}

double overdrawOf(const PlantMesh& mesh, const glsl::PlantBounds& bounds) {
    const auto at = [&](uint16_t index) {
        return glsl::unpackPlantVertex(mesh.vertices[index], bounds).position / frameSideOf(bounds);
    };
    double area = 0;
    for (const glm::u16vec3 corners : mesh.triangles)
        area += glm::length(glm::cross(at(corners.y) - at(corners.x), at(corners.z) - at(corners.x))) / 2;
    return area;
}

bool haveSameTotals(const Portrait& original, const Portrait& copy) {
    const auto totalOf = [](const Portrait& portrait) {
        glm::dvec4 total(0);
        for (const Portrait::Pixel& pixel : portrait.pixels)
            total += glm::dvec4(pixel.color, 1);
        return total;
    };
    const glm::dvec4 wanted = totalOf(original);
    const glm::dvec4 brightest(glm::dvec3(std::max({wanted.r, wanted.g, wanted.b})), wanted.a);
    return glm::all(glm::lessThanEqual(glm::abs(totalOf(copy) - wanted), kTotalsSlack * (wanted + brightest) / 2.0));
}

float differenceOf(const Portrait& original, const Portrait& copy) {
    // The views lie one above another, and each round adds up squares of four.
    std::vector<glm::vec4> difference(Portrait::kViews * kSide * kSide, glm::vec4(0));
    float unseen = 0;
    for (const Portrait::Pixel& pixel : original.pixels) {
        difference[pixel.place] = looksOf(pixel);
        unseen += kUnseenShare * magnitude(looksOf(pixel));
    }
    for (const Portrait::Pixel& pixel : copy.pixels)
        difference[pixel.place] -= looksOf(pixel);

    float square = original.pixelSize;
    float before = 0;
    for (size_t side = kSide; side > 0; side /= 2, square *= 2) {
        float seen = 0;
        for (const glm::vec4 value : std::span(difference).first(Portrait::kViews * side * side))
            seen += magnitude(value);
        if (seen <= unseen)
            return side == kSide ? square : square * (1 - 0.5F * (unseen - seen) / (before - seen));
        before = seen;
        for (size_t row = 0; side > 1 && row < Portrait::kViews * side; row += 2)
            for (size_t at = row * side; at < (row + 1) * side; at += 2)
                difference[row / 2 * (side / 2) + at % side / 2] =
                    difference[at] + difference[at + 1] + difference[at + side] + difference[at + side + 1];
    }
    return square;
}

} // namespace grassbake::plants
