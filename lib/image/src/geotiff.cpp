#include "tiff_file.h"

#include "base/parsing.h"
#include "base/paths.h"

#include <glm/geometric.hpp>
#include <pugixml.hpp>

#include <cmath>
#include <map>

namespace grassbake::importer {
namespace {

constexpr uint32_t kPixelScaleTag = 33550;
constexpr uint32_t kTiePointTag = 33922;
constexpr uint32_t kTransformationTag = 34264;
constexpr uint32_t kKeyDirectoryTag = 34735;

enum GeoKey : uint16_t {
    kModelType = 1024,
    kProjectedSystem = 3072,
    kLinearUnits = 3076,
    kVerticalSystem = 4096,
    kVerticalUnits = 4099,
};

// Values of those keys. Units and systems are EPSG codes.
constexpr uint16_t kGeographicModel = 2;
constexpr uint16_t kMetre = 9001;
constexpr uint16_t kFoot = 9002;
constexpr uint16_t kSurveyFoot = 9003;

/// A key whose value is one number, or 0.
uint16_t geoKey(const TiffFile& tiff, GeoKey key) {
    const std::span<const uint16_t> directory = tiff.shorts(kKeyDirectoryTag);
    for (size_t at = 4; at + 4 <= directory.size(); at += 4)
        if (directory[at] == key && directory[at + 1] == 0)
            return directory[at + 3];
    return 0;
}

bool gridIsInMetres(const TiffFile& tiff) {
    using Codes = std::pair<uint16_t, uint16_t>;
    // A Mercator metre is a metre on the ground only at the equator.
    constexpr std::array<Codes, 3> kMercator{{{3395, 3395}, {3785, 3785}, {3857, 3857}}};
    // A file may leave its unit to follow from its system. These are UTM on the common datums, and national grids.
    constexpr std::array<Codes, 15> kMetric{{{2056, 2056},
                                             {2154, 2154},
                                             {2193, 2193},
                                             {3006, 3006},
                                             {3035, 3035},
                                             {3067, 3067},
                                             {6328, 6348},
                                             {7846, 7859},
                                             {25828, 25838},
                                             {26901, 26923},
                                             {27700, 27700},
                                             {28348, 28358},
                                             {28992, 28992},
                                             {32601, 32660},
                                             {32701, 32760}}};
    const auto holdsSystem = [system = geoKey(tiff, kProjectedSystem)](const Codes& codes) {
        return system >= codes.first && system <= codes.second;
    };
    if (geoKey(tiff, kModelType) == kGeographicModel || std::ranges::any_of(kMercator, holdsSystem))
        return false;
    const uint16_t unit = geoKey(tiff, kLinearUnits);
    return unit != 0 ? unit == kMetre : std::ranges::any_of(kMetric, holdsSystem);
}

/// In the grid's own unit.
std::optional<glm::dvec2> pixelSize(const TiffFile& tiff) {
    if (const std::span<const double> scale = tiff.doubles(kPixelScaleTag); scale.size() >= 2)
        return glm::abs(glm::dvec2(scale[0], scale[1]));
    if (const std::span<const double> matrix = tiff.doubles(kTransformationTag); matrix.size() == 16)
        return glm::dvec2(glm::length(glm::dvec2(matrix[0], matrix[4])), glm::length(glm::dvec2(matrix[1], matrix[5])));
    return std::nullopt;
}

double metresPerHeightUnit(const TiffFile& tiff, std::string_view unitName) {
    // The vertical systems in feet, for a file that leaves its unit to follow from its system.
    constexpr std::array<uint16_t, 3> kInSurveyFeet{5702, 6360, 8052};
    constexpr std::array<uint16_t, 6> kInFeet{5754, 6130, 6131, 6132, 8050, 8228};
    const uint16_t system = geoKey(tiff, kVerticalSystem);
    const uint16_t unit = geoKey(tiff, kVerticalUnits);
    const std::string name = lowerCase(unitName);
    if (unit == kSurveyFoot || name == "us survey foot" ||
        (unit == 0 && std::ranges::count(kInSurveyFeet, system) != 0))
        return 1200.0 / 3937;
    const bool inFeet = unit == kFoot || name == "ft" || name == "foot" || name == "feet" ||
                        (unit == 0 && std::ranges::count(kInFeet, system) != 0);
    return inFeet ? 0.3048 : 1;
}

/// A band's scale, offset, unittype and nodatavalue as GDAL writes them. What lies beside the file counts over its tag.
std::map<std::string, std::string> bandProperties(const TiffFile& tiff, const std::filesystem::path& path,
                                                  uint32_t band, std::vector<std::filesystem::path>& sideFiles) {
    std::map<std::string, std::string> properties;
    pugi::xml_document document;
    const std::string_view tag = tiff.text(TIFFTAG_GDAL_METADATA);
    document.load_buffer(tag.data(), tag.size());
    for (const pugi::xml_node item : document.child("GDALMetadata").children("Item"))
        if (item.attribute("sample").as_uint() == band)
            properties[item.attribute("role").value()] = item.text().get();

    const std::filesystem::path beside = std::filesystem::path(path) += kMetadataSuffix;
    if (!isThere(beside))
        return properties;
    const auto file = openInput(sideFiles.emplace_back(beside));
    const std::string text = readWhole(*file);
    if (const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size()); !parsed)
        throw malformed(*file, "the XML cannot be read: {}", parsed.description());
    for (const pugi::xml_node each : document.child("PAMDataset").children("PAMRasterBand"))
        if (each.attribute("band").as_uint() == band + 1)
            for (const pugi::xml_node property : each)
                properties[lowerCase(property.name())] = property.text().get();
    return properties;
}

} // namespace

GeoTags readGeoTags(const TiffFile& tiff, const std::filesystem::path& path, uint32_t band) {
    const std::optional<glm::dvec2> pixel = pixelSize(tiff);
    const std::span<const double> tiePoint = tiff.doubles(kTiePointTag);
    HeightsHeader header{.georeferenced = pixel || !tiePoint.empty()};
    if (gridIsInMetres(tiff))
        header.spacing = pixel;

    // With a vertical system, the scale and offset are the Z of the georeferencing.
    if (const std::span<const double> scale = tiff.doubles(kPixelScaleTag);
        geoKey(tiff, kVerticalSystem) != 0 && scale.size() >= 3 && scale[2] != 0 && tiePoint.size() >= 6) {
        header.scale = scale[2];
        header.offset = tiePoint[5] - tiePoint[2] * scale[2];
    }
    std::map<std::string, std::string> properties = bandProperties(tiff, path, band, header.sideFiles);
    const double unit = metresPerHeightUnit(tiff, properties["unittype"]);
    header.scale = leadingNumber(properties["scale"]).value_or(header.scale) * unit;
    header.offset = leadingNumber(properties["offset"]).value_or(header.offset) * unit;
    if (!std::isfinite(header.scale + header.offset) || header.scale == 0)
        throw malformed(tiff.source(), "the heights have a scale of {} and an offset of {}", header.scale,
                        header.offset);
    return {header, leadingNumber(properties["nodatavalue"])};
}

} // namespace grassbake::importer
