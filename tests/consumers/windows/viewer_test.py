"""Drives the zip's grassview.exe under Wine, with the steps of the Linux viewer's test."""

import shlex
import shutil
import sys

from linux_bakes import PROJECT
from unpacked import command, wine_server

sys.path.append(str(PROJECT / "tests/viewer"))
import window_test  # noqa: E402


class Viewer(window_test.Driver):
    def setUp(self) -> None:
        super().setUp()
        del self.environment["GRASSBAKE_VULKAN_VALIDATION"]  # Wine offers no layers
        self.enterContext(wine_server(self.environment))
        files = list(self.folder.iterdir())
        self.folder /= "prés verts"
        self.folder.mkdir()
        for file in files:
            shutil.move(file, self.folder)

    def program(self, name: str) -> list[str]:
        return command(name)

    def test_it_paints_saves_and_copies_a_command_for_windows(self) -> None:
        (self.folder / "lawn.json").rename(self.folder / "pré vert.json")
        self.open("pré vert.json", "-o", "held.grass")
        full = self.blades("Baked")
        self.xdotool("key 3")
        self.drag(1, (220, 170), (250, 160), (270, 175))
        self.assertLess(self.blades("Painted"), 0.95 * full)
        self.xdotool("key ctrl+s")
        self.expect("Saved 1 page of paint, pré vert.json")
        self.expect("Wrote held.grass")
        self.assertEqual(len(list(self.folder.glob("pré vert_paint/*/*.png"))), 1)
        self.assert_output_is_the_commands_bake("pré vert.json")

        copied = self.view()
        self.assertIn('--ground="pré vert.json"', copied)
        self.grassbake(*shlex.split(copied)[1:])
        self.assertTrue((self.folder / "shot.png").read_bytes().startswith(b"\x89PNG"))
        self.xdotool("key ctrl+q")
        self.expect_exit()

    def test_a_bake_is_replaced_while_it_is_shown(self) -> None:
        self.grassbake("bake", "lawn.obj", "--density", "10", "-o", "a.grass")
        self.open("a.grass")
        before = self.blades("Opened")
        self.grassbake("bake", "lawn.obj", "--density", "20", "-o", "a.grass")
        self.assertAlmostEqual(self.blades("Opened") / before, 2, delta=0.1)
        self.xdotool("key ctrl+q")
        self.expect_exit()
        self.assertEqual([path.name for path in self.folder.glob(".*")], [])
