#include "common/files.h"
#include "common/mesh_files.h"

#include "texture.h"

namespace grassbake::test {
namespace {

TEST(PlantTexture, ALargeImageShrinksToTheLimit) {
    const Image wide = makeImage(3000, 100, 1, SampleType::U8, [](uint32_t, uint32_t, uint32_t) { return 0.5; });
    const PlantTexture texture = plants::makeTexture(wide, {}, false);
    EXPECT_EQ(texture.width, kMaxPlantTextureSide);
    EXPECT_EQ(texture.height, 128U);
}

} // namespace
} // namespace grassbake::test
