"""Drives the real grassview in an X server of its own, under the Vulkan validation layer.

Nothing here waits for a time. Each step waits for a line that the viewer prints, or for its title.
"""

import os
import re
import shlex
import signal
import struct
import subprocess
import tempfile
import time
import unittest
import zlib
from collections.abc import Callable
from pathlib import Path

BIN = Path(os.environ.get("GRASSBAKE_BIN", "build/bin")).resolve()
PATIENCE = 180  # seconds, for a machine that is busy with other things

GROUND = "v 0 0 0\nv 0 0 12\nv 12 1 12\nv 12 1 0\nvt 0 1\nvt 0 0\nvt 1 0\nvt 1 1\nf 1/1 2/2 3/3 4/4\n"
RECIPE = """// a test lawn
{ "ground": "lawn.obj", "layers": { "name": "%s%n##x", "density": 12, "chunk_size": 4, "visibility": "lawn.png" } }
"""


Point = tuple[int, int]

# Where things are in a window of 480x300, with the panels at a scale of 0.6.
TABS = {"Layers": (297, 17), "Level": (330, 17), "Scene": (361, 17), "View": (392, 17), "Stats": (421, 17)}
DENSITY = (418, 68)  # of the only layer
FIRST_MAP = (60, 251)  # under a brush's Density, Size and Colour
WHEAT, POPPY, START_BARE = (310, 105), (170, 185), (72, 236)  # in the gallery
ADD_RULE, ROWS = (438, 100), (400, 212)  # with two layers


def png(rows: list[bytes]) -> bytes:
    def chunk(data: bytes) -> bytes:
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = b"IHDR" + struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 0, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(pixels) + chunk(b"IEND")


def grey_png(value: int) -> bytes:
    return png([bytes([value]) * 64] * 64)


class Driver(unittest.TestCase):
    environment: dict[str, str]
    read: int  # how much of the log has been looked at

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = os.environ | {
            "GRASSBAKE_VULKAN_VALIDATION": "1",
            "GRASSBAKE_DEVICE": "llvmpipe",
            "XDG_STATE_HOME": str(self.folder / "state"),
        }
        self.start_display()
        (self.folder / "lawn.obj").write_text(GROUND)
        (self.folder / "lawn.png").write_bytes(grey_png(255))
        (self.folder / "lawn.json").write_text(RECIPE)

    def start_display(self) -> None:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"]
        self.server = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        self.addCleanup(self.server.terminate)
        assert self.server.stdout is not None
        self.environment["DISPLAY"] = f":{int(self.server.stdout.readline())}"

    def run_program(self, *words: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(words, cwd=self.folder, env=self.environment, capture_output=True, text=True)

    def program(self, name: str) -> list[str]:
        return [str(BIN / name)]

    def grassbake(self, *words: str) -> None:
        result = self.run_program(*self.program("grassbake"), *words)
        self.assertEqual(result.returncode, 0, result.stderr)

    def xdotool(self, line: str) -> str:
        return self.run_program("xdotool", *line.split()).stdout.strip()

    def log(self) -> str:
        return (self.folder / "log").read_text()

    def wait_until(self, what: str, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if self.viewer.poll() is not None or time.monotonic() > deadline:
                self.fail(f"waited in vain for {what}; the viewer said:\n{self.log()}")
            time.sleep(0.02)

    def expect(self, pattern: str) -> re.Match[str]:
        """The next line that matches."""
        line = re.compile(f"^{pattern}.*\n", re.MULTILINE)
        self.wait_until(pattern, lambda: line.search(self.log(), self.read))
        match = line.search(self.log(), self.read)
        assert match is not None
        self.read = match.end()
        return match

    def blades(self, verb: str) -> int:
        return int(self.expect(verb + r": ([\d,]+) blades")[1].replace(",", ""))

    def open(self, *arguments: str) -> None:
        command = [*self.program("grassview"), *arguments, "--window", "480x300", "--ui-scale", "0.6"]
        with (self.folder / "log").open("w") as log:
            self.viewer = subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=log, stderr=log)
        self.enterContext(self.viewer)
        self.addCleanup(self.viewer.kill)
        self.read = 0
        search = "search --onlyvisible --name .-.grassview"  # the title that it has once a frame is drawn
        self.wait_until("the window", lambda: self.xdotool(search))
        self.window = self.xdotool(search)
        self.xdotool(f"windowfocus --sync {self.window} mousemove --window {self.window} 210 150")

    def drag(self, button: int, *points: Point) -> None:
        moves = [f"mousemove --window {self.window} {x} {y}" for x, y in points]
        self.xdotool(f"{moves[0]} mousedown {button} {' '.join(moves[1:])} mouseup {button}")

    def view(self) -> str:
        """The render command for the view, but for its time."""
        self.xdotool("key ctrl+c")
        return re.sub(r" --time \S+", "", self.expect("grassbake render")[0])

    def await_frame(self) -> None:
        """Until a whole frame has seen the keys and buttons as they are now."""
        for _ in range(2):
            self.xdotool("key r")
            self.expect("All the grass")

    def click(self, point: Point, dragged: int = 0) -> None:
        """On a panel, which takes a frame to see each part of it."""
        slide = [f"mousemove_relative {dragged} 0"] if dragged else []
        for action in (f"mousemove --window {self.window} {point[0]} {point[1]}", "mousedown 1", *slide, "mouseup 1"):
            self.xdotool(action)
            self.await_frame()

    def draw(self, key: str, *points: Point) -> None:
        clicks = " ".join(f"mousemove --window {self.window} {x} {y} click 1" for x, y in points)
        self.xdotool(f"key {key} {clicks} key Return")

    def erase_the_map(self, *points: Point) -> None:
        self.xdotool("key 3")
        self.click(FIRST_MAP)
        self.drag(1, *points)

    def is_unsaved(self) -> bool:
        return "*" in self.xdotool(f"getwindowname {self.window}")

    def expect_exit(self) -> None:
        self.assertEqual(self.viewer.wait(PATIENCE), 0, self.log())
        self.assertNotRegex(self.log(), "(?i)validation|VUID")

    def assert_output_is_the_commands_bake(self, recipe: str = "lawn.json") -> None:
        self.grassbake("bake", recipe, "-o", "command.grass")
        self.assertTrue((self.folder / "held.grass").read_bytes() == (self.folder / "command.grass").read_bytes())


class WindowTest(Driver):
    def move_and_resize(self) -> None:
        views = [self.view()]
        self.drag(3, (210, 150), (230, 165))
        views.append(self.view())
        self.xdotool("click 4")
        views.append(self.view())
        self.xdotool("key c keydown w")
        self.await_frame()
        self.xdotool("keyup w")
        views.append(self.view())
        self.xdotool("key c")
        views.append(self.view())
        self.assertEqual(len(set(views)), len(views), views)
        self.xdotool("key Home")
        self.assertEqual(self.view(), views[0])

        self.xdotool(f"windowsize {self.window} 520 340")
        self.wait_until("the new size", lambda: "--resolution 520x340" in self.view())

    def test_a_level_is_dressed_from_a_bare_heightmap(self) -> None:
        (self.folder / "hills.png").write_bytes(png([bytes(x * z // 4 for x in range(32)) for z in range(32)]))
        self.open("hills.png", "--size", "12", "12", "--height-scale", "1", "--density", "10", "-o", "held.grass")
        lawn = self.blades("Baked")

        self.xdotool("key n")
        self.click(WHEAT)
        wheat = self.blades("Add layer") - lawn
        self.draw("o", (170, 130), (250, 120), (260, 170), (180, 175))
        field = self.blades("Draw field") - lawn
        self.assertTrue(0.05 * wheat < field < 0.4 * wheat, (field, wheat))
        self.click(ADD_RULE)
        self.click(ROWS)
        rows = self.blades("Add rows") - lawn
        self.assertAlmostEqual(rows / field, 0.5, delta=0.1)

        self.draw("u", (150, 190), (210, 195), (265, 205))
        road = self.blades("Draw road")
        self.drag(1, (210, 195), (212, 180), (215, 165))
        moved = self.blades("Move a point of road")
        self.assertTrue(moved < road < lawn + rows, (moved, road))

        self.xdotool("key n")
        self.click(START_BARE)
        self.click(POPPY)
        self.assertEqual(self.blades("Add layer"), moved)
        self.drag(1, (200, 110), (230, 110))
        poppies = self.blades("Painted")
        self.drag(1, (240, 140), (260, 140))
        self.assertTrue(moved < poppies < self.blades("Painted"))
        self.xdotool("key ctrl+z")
        self.assertEqual(self.blades("Undone"), poppies)

        self.xdotool("key ctrl+s")
        self.expect("Saved .* of paint, hills.json")
        self.expect("Wrote held.grass")
        self.xdotool("key ctrl+q")
        self.expect_exit()
        self.assert_output_is_the_commands_bake("hills.json")

    def test_a_day_of_work(self) -> None:
        self.open("lawn.json", "-o", "held.grass")
        full = self.blades("Baked")
        self.move_and_resize()

        self.xdotool("key m")
        self.erase_the_map((220, 170), (250, 160), (280, 175))
        painted = self.blades("Painted")
        self.assertLess(painted, 0.95 * full)
        self.wait_until("the unsaved mark", self.is_unsaved)
        self.click((DENSITY[0] + 40, DENSITY[1]), dragged=20)  # the window is wider now
        denser = self.blades("Change density")
        self.assertGreater(denser, painted)
        for key, verb, count in (("z", "Undone", painted), ("z", "Undone", full), ("y", "Redone", painted)):
            self.xdotool(f"key ctrl+{key}")
            self.assertEqual(self.blades(verb), count)
        self.xdotool("key ctrl+s")
        self.expect("Saved lawn.png")
        self.expect("Wrote held.grass")
        self.assert_output_is_the_commands_bake()
        self.wait_until("the mark to go", lambda: not self.is_unsaved())

        self.xdotool("key ctrl+y")
        self.assertEqual(self.blades("Redone"), denser)
        self.xdotool("key ctrl+s")
        self.expect("Saved lawn.json")
        self.expect("Wrote held.grass")
        self.assertRegex((self.folder / "lawn.json").read_text(), '^// a test lawn\n.*"tile_side"')
        self.assert_output_is_the_commands_bake()

        camera = self.view()
        (self.folder / "lawn.json").write_text('{ "ground": ')
        self.expect(r"error\[.*lawn.json")
        (self.folder / "lawn.json").write_text(RECIPE.replace("12", "6"))
        self.assertAlmostEqual(self.blades("Baked") / painted, 0.5, delta=0.05)
        self.assertEqual(self.view(), camera)

        self.xdotool("key 8 key m key t key l key k key F1 key F1")
        self.drag(1, (220, 200), (280, 200))
        self.assertGreater(float(self.expect(r"([\d.]+) m² are mown")[1]), 4)
        self.xdotool("key 7 click 1 key F12")
        self.assertTrue((self.folder / self.expect("Wrote (.*png)")[1]).read_bytes().startswith(b"\x89PNG"))
        command = shlex.split(self.view())
        self.assertTrue(any(word.startswith("--trample") for word in command))
        self.grassbake(*command[1:])

        self.xdotool("key 6 click 1")
        self.assertEqual(self.blades("Painted"), 0)
        self.xdotool("key ctrl+q")
        self.expect("There are unsaved changes")
        theirs = grey_png(100)
        (self.folder / "lawn.png").write_bytes(theirs)
        self.xdotool("key Escape key ctrl+q")
        self.expect("There are unsaved changes")
        self.xdotool("key s")
        self.expect(r"error\[changed-on-disk\]")
        self.assertEqual((self.folder / "lawn.png").read_bytes(), theirs)
        self.xdotool("key o")
        self.expect_exit()
        self.assertNotEqual((self.folder / "lawn.png").read_bytes(), theirs)
        self.assert_output_is_the_commands_bake()

    def test_a_bake_that_is_replaced_while_it_is_shown(self) -> None:
        for name, density in (("old.grass", "8"), ("new.grass", "10")):
            self.grassbake("bake", "lawn.obj", "--density", density, "-o", name)
        self.open("new.grass", "--ground", "lawn.obj", "--compare", "old.grass")
        before = self.blades("Opened")
        for tab in TABS.values():
            self.click(tab)
        (self.folder / "new.grass").write_bytes(b"not grass")
        self.expect(r"error\[grass-invalid\]")
        self.view()
        self.grassbake("bake", "lawn.obj", "--density", "20", "-o", "new.grass")
        self.assertAlmostEqual(self.blades("Opened") / before, 2, delta=0.1)
        self.view()
        self.xdotool("key ctrl+q")
        self.expect_exit()

    def test_tessellation_bakes_nothing_until_it_is_switched_off(self) -> None:
        self.open("lawn.obj", "--visibility", "lawn.png", "--density", "12", "--technique", "tessellation")
        self.click(TABS["View"])  # its settings
        self.xdotool("key 3")
        self.drag(1, (200, 150), (230, 150))
        self.expect("Painted")
        self.xdotool("key ctrl+s")
        self.expect("Saved lawn.png")
        self.grassbake(*shlex.split(self.view())[1:])
        self.assertNotIn("blades", self.log())

        self.xdotool("key g")
        self.assertLess(self.blades("Baked"), 0.97 * 12 * 144)
        self.xdotool("key g")
        self.await_frame()
        self.xdotool("key ctrl+q")
        self.expect_exit()

    def test_unsaved_work_outlives_a_kill_and_the_display(self) -> None:
        def recover() -> int:
            self.open("lawn.json")
            self.expect("This level has unsaved work")
            self.xdotool("key r")
            return self.blades("Recovered")

        self.open("lawn.json")
        self.xdotool("key 3 click 1")
        painted = self.blades("Painted")
        self.wait_until("a copy of the work", lambda: list(self.folder.glob("state/**/*.work")))
        self.viewer.kill()
        self.viewer.wait()
        self.assertEqual(recover(), painted)

        self.draw("u", (160, 190), (260, 200))
        road = self.blades("Draw road")
        self.server.terminate()
        self.assertNotEqual(self.viewer.wait(PATIENCE), 0)
        self.start_display()
        self.assertEqual(recover(), road)
        self.assertEqual((self.folder / "lawn.json").read_text(), RECIPE)

    def test_keys_tapped_within_one_frame_all_reach_a_slider(self) -> None:
        self.open("lawn.json")
        self.blades("Baked")
        self.xdotool(f"mousemove --window {self.window} {DENSITY[0]} {DENSITY[1]}")
        self.await_frame()
        self.viewer.send_signal(signal.SIGSTOP)  # a very slow frame
        self.xdotool("keydown ctrl click 1 keyup ctrl key 2 9 9 BackSpace BackSpace 4 Return")
        self.viewer.send_signal(signal.SIGCONT)

        def save() -> bool:  # the field keeps Ctrl+S to itself until Enter has closed it
            self.xdotool("key ctrl+s")
            return "Saved lawn.json" in self.log()

        self.wait_until("the save", save)
        self.assertIn('"density": 24', (self.folder / "lawn.json").read_text())

    def test_a_click_does_not_land_in_the_gallery_that_a_later_key_opens(self) -> None:
        self.open("lawn.json")
        self.blades("Baked")
        self.viewer.send_signal(signal.SIGSTOP)  # a very slow frame
        self.xdotool(f"mousemove --window {self.window} {POPPY[0]} {POPPY[1]} click --repeat 3 --delay 1 1 key n")
        self.viewer.send_signal(signal.SIGCONT)
        for _ in range(4):
            self.await_frame()
        self.assertNotIn("Add layer", self.log())
        self.click(POPPY)
        self.expect("Add layer")

    def test_mistakes_are_named_before_a_window_opens(self) -> None:
        for arguments, error in (
            (["missing.json"], "missing.json"),
            (["lawn.json", "--density", "3"], "Put the setting in the recipe"),
            (["lawn.obj", "--ground", "lawn.obj"], "--ground goes with a baked file"),
            (["lawn.json", "--compare", ""], "--compare: it is empty"),
            (["lawn.json", "--window", "800x9"], "each from 64 to 16384"),
            (["lawn.json", "--ui-scale", "nan"], "not a number from 0.5 to 4"),
            (["lawn.json", "--window", "800X600"], r"error\[no-window\]"),
            (["lawn.json"], r"error\[no-window\]"),
        ):
            result = self.run_program("env", "-u", "DISPLAY", BIN / "grassview", *arguments)
            self.assertEqual(result.returncode, 2)
            self.assertRegex(result.stderr, error)

    def test_the_baker_needs_no_window_library(self) -> None:
        libraries = self.run_program("ldd", BIN / "grassbake").stdout
        self.assertIn("libc.so", libraries)
        self.assertNotRegex(libraries, "glfw|X11|xcb|wayland|vulkan")


if __name__ == "__main__":
    unittest.main()
