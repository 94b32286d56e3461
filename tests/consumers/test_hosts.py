"""Builds Vulkan hosts against an installation of this build, and runs them under validation."""

import numpy as np
from PIL import Image
from workshop import PROJECT, Workshop

RELEASE = "436293a"  # 0.1.0


class Hosts(Workshop):
    def setUp(self) -> None:
        super().setUp()
        self.shell(f"cmake --install '{PROJECT}/build' --prefix installed")
        self.shell("grassbake bake meadow.json --region 10 10 26 26 -o patch.grass")
        self.environment["VK_INSTANCE_LAYERS"] = "VK_LAYER_KHRONOS_validation"

    def check_host(self, source: str, program: str, options: str = "") -> str:
        self.shell(f'cmake -G Ninja -S {source} -B host -DCMAKE_PREFIX_PATH="$PWD/installed" {options}')
        self.shell("cmake --build host")
        printed = self.shell(f"host/{program} patch.grass frame.ppm")
        self.assertNotIn("Validation", printed)
        _, green, blue = np.array(Image.open(self.folder / "frame.ppm"), int).reshape(-1, 3).T
        self.assertGreater(np.mean((green > 80) & (green > blue + 20)), 0.02, "there is no grass")
        return printed

    def test_the_first_releases_sample_still_draws(self) -> None:
        self.shell(f"git -C '{PROJECT}' archive {RELEASE}:samples/embed --prefix old/ | tar -x")
        self.check_host("old", "embed")

    def test_the_deferred_sample_with_vma(self) -> None:
        root = f"'{PROJECT}/tests/consumers/debian.sh' trixie libvulkan-memory-allocator-dev --"
        self.shell(f"mkdir vma; {root} cp /usr/include/vk_mem_alloc.h vma")
        printed = self.check_host("samples/deferred", "deferred", '-DVMA_INCLUDE_DIR="$PWD/vma"')
        self.assertIn("Memory comes from VMA", printed)
