"""Uses the zip's grassbake.exe under Wine, with nothing else of the build in reach."""

import json
import os
import pty
import re
import select
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from linux_bakes import flags_for
from unpacked import LINUX_BAKES, command, unpacked, wine_server

DRIVES = Path(os.environ["WINEPREFIX"]) / "dosdevices"
SYSTEM_DLLS = {"advapi32", "bcrypt", "gdi32", "imm32", "kernel32", "msvcrt", "shell32", "user32", "vulkan-1"}
SLOW_BAKE = ["bake", "meadow.glb", "--scale", "200", "--density", "2", "--threads", "1", "-o", "a.grass"]


class Baker(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.enterClassContext(wine_server(os.environ))

    def setUp(self) -> None:
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.top / "prés verts"
        shutil.copytree(unpacked() / "share/doc/grassbake/samples/meadow", self.folder)

    def grassbake(self, *words: str, folder: Path | None = None, status: int = 0) -> str:
        line = [*command("grassbake"), *words]
        result = subprocess.run(line, cwd=folder or self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        output = result.stdout.decode()
        self.assertEqual(result.returncode, status, output)
        return output

    def assert_linux_bytes(self, path: Path, name: str = "meadow") -> None:
        self.assertTrue(path.read_bytes() == (LINUX_BAKES / f"{name}.grass").read_bytes(), path)

    def mount(self, name: str) -> None:
        """Makes the test's folder a drive or a share."""
        link = DRIVES / name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(self.top)
        self.addCleanup(link.unlink)

    def test_the_meadow_has_the_linux_bytes(self) -> None:
        self.assertIn("prés.grass: ", self.grassbake("bake", "meadow.json", "-o", "prés.grass"))
        self.assert_linux_bytes(self.folder / "prés.grass")
        report = self.grassbake("info", "prés verts\\prés.grass", "--json", folder=self.top)
        self.assertGreater(json.loads(report)["blades"], 100_000)
        self.assertNotIn("\r", report)

    def test_other_libraries_formats_have_the_linux_bytes(self) -> None:
        inputs = [path for path in LINUX_BAKES.iterdir() if path.suffix != ".grass"]
        self.assertGreaterEqual(len(inputs), 8)
        for path in inputs:
            with self.subTest(path.name):
                shutil.copy(path, self.folder / f"草{path.name}")
                self.grassbake("bake", f"草{path.name}", *flags_for(path.name), "-o", "a.grass")
                self.assert_linux_bytes(self.folder / "a.grass", path.name)

    def test_every_kind_of_path_serves_every_kind_of_file(self) -> None:
        self.mount("g:")
        self.mount("unc/server/art")
        long = "\\".join(["草" * 60] * 5)
        for start, inside in (
            ("G:\\", "drive"),
            ("\\\\server\\art\\", "share"),
            ("//server/art/", "slashes"),
            (f"{self.top}/", "rooted"),
            ("G:\\", long),
            ("\\\\server\\art\\", f"{long}\\share"),
            ("\\\\?\\G:\\", "prefixed"),
        ):
            with self.subTest(start=start, inside=inside[-8:]):
                real, there = self.top / inside.replace("\\", "/"), f"{start}{inside}\\"
                real.mkdir(parents=True)
                shutil.copy(LINUX_BAKES / "a.stl", real)
                self.grassbake("bake", f"{there}a.stl", *flags_for("a.stl"), "-o", f"{there}a.grass")
                self.assert_linux_bytes(real / "a.grass", "a.stl")
                self.assertIn("is-input", self.grassbake("bake", f"{there}a.stl", "-o", f"{there}A.stl", status=2))

                # A recipe on another drive names the mesh in full, and one beside the mesh names it alone.
                self.grassbake("init", f"{there}a.stl", "-o", "far.json", "--force")
                self.grassbake("init", f"{there}a.stl", "-o", f"{there}near.json")
                self.assertIn('"a.stl"', (real / "near.json").read_text())
                (self.folder / "pattern.json").write_text(json.dumps({"ground": f"{there}*.stl", "layers": {}}))
                for recipe in ("far.json", "pattern.json", f"{there}near.json"):
                    self.grassbake("bake", recipe, "--tile-size", "32", "-o", f"{there}set")
                self.grassbake("validate", f"{there}set")
                for density in ("1", "2"):  # the second export removes the first one's buffer
                    self.grassbake("bake", f"{there}a.stl", "--density", density, "-o", f"{there}a.grass")
                    self.grassbake("export", f"{there}a.grass", "-o", f"{there}blades.json")
                self.assertEqual(len(list(real.glob("*.bin"))), 1)

    def test_merge_expands_wildcards_and_a_depfile_keeps_its_drive(self) -> None:
        self.mount("g:")
        for part in (1, 2):
            self.grassbake("bake", "meadow.json", "--shard", f"{part}/2", "-o", f"part{part}.grass")
        self.grassbake("merge", "part*.grass", "-o", "whole.grass")
        self.assert_linux_bytes(self.folder / "whole.grass")
        self.grassbake("bake", "G:\\prés verts\\meadow.glb", "--density", "1", "-o", "a.grass", "--depfile", "a.d")
        self.assertIn("\n  G:/prés\\ verts/meadow.glb\n", (self.folder / "a.d").read_text())

    def test_a_console_shows_progress_and_its_keys_stop_a_bake_cleanly(self) -> None:
        (self.folder / "a.grass").write_text("old")
        before = sorted(self.folder.iterdir())
        # 0x3A is the low byte of STATUS_CONTROL_C_EXIT. On Ctrl+Break, Wine ends a program with 0 and calls no handler.
        for name, key, statuses in (("Ctrl+C", b"\x03", {0x3A}), ("Ctrl+Break", b"\x1c", {0x3A, 0})):
            with self.subTest(name):
                process, terminal = pty.fork()
                if process == 0:
                    os.chdir(self.folder)
                    os.execvp("wine", [*command("grassbake"), *SLOW_BAKE])
                self.addCleanup(os.close, terminal)
                shown = b""
                while not re.search(rb"\].*\d%", shown):
                    self.assertTrue(select.select([terminal], [], [], 180)[0], shown)
                    shown += os.read(terminal, 4096)
                os.write(terminal, key)
                self.assertIn(os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]), statuses)
                self.assertEqual(sorted(self.folder.iterdir()), before)
                self.assertEqual((self.folder / "a.grass").read_text(), "old")

    def test_the_zip_needs_only_windows_and_has_the_licences(self) -> None:
        programs = [path for path in unpacked().rglob("*") if path.suffix in (".exe", ".dll")]
        wanted = {
            "grassbake",
            "grassview",
            "grassbake_bake_c",
            "grassbake_c",
            "grassbake_godot",
            "grassbake_portable_c",
            "grassbake_runtime_c",
        }
        self.assertLessEqual(wanted, {path.stem for path in programs})
        for path in programs:
            headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", path], text=True)
            needed = set(re.findall(r"dll name: (.*)\.dll", headers.lower()))
            self.assertLessEqual(needed, SYSTEM_DLLS - ({"vulkan-1"} if path.stem != "grassview" else set()), path)
        for library in ("assimp", "draco", "gcc", "onetbb", "openexr", "tiff"):
            self.assertIn("copyright", (unpacked() / "licences" / f"{library}.txt").read_text().lower())
