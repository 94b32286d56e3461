#!/usr/bin/python3
"""Times whole bakes, and Blender's scatter beside them, writing to a tmpfs. Prints Markdown tables."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

import numpy as np
from make_scenes import Array
from scipy.spatial import cKDTree

# Blades for each unit of density, under the scene's mask, as make_scenes.py prints them.
MASKED_AREA = {"field": 6934.0, "valley": 813589.7, "quad": 171393.2, "planet": 21458.0}
HEIGHTS = "--size {0} {0} --height-scale {1} --density {2}"


def density(scene: str, millions: float) -> str:
    return f"{millions * 1e6 / MASKED_AREA[scene]:.6g}"


def masked(scene: str, millions: float, mesh: str = "", mask: str = "") -> str:
    return f"{mesh or scene + '.glb'} --visibility {mask or scene + '_mask.png'} --density {density(scene, millions)}"


SHAPES = {
    "10,000 blades on a 16 m tile": "tile.glb --density 39",
    "valley 50M": masked("valley", 50),
    "valley 50M, `--dry-run`": masked("valley", 50) + " --dry-run",
    "valley 50M, tufts of 8": masked("valley", 50) + " --tuft-blades 8",
    "valley 50M, three layers, colour, 5,000 rocks": "level.json",
    "valley 500M": masked("valley", 500),
    "two huge triangles": masked("quad", 50),
    "a sphere": masked("planet", 10) + " --max-slope 180",
    "2M tiny triangles in random order": "shuffled.glb --density 100",
    "10,000 instanced nodes": "instances.glb --density 10",
    "a nearly black map": masked("valley", 500, mask="dark_mask.png"),
    "a 16k map": masked("valley", 10, mask="huge_mask.png"),
    "valley as OBJ": masked("valley", 10, mesh="valley.obj"),
    "valley as FBX": masked("valley", 10, mesh="valley.fbx"),
    "4097² heightmap": "heights4097.r16 " + HEIGHTS.format(2048, 200, 22.8),
    "8193² heightmap": "heights8193.r16 " + HEIGHTS.format(4096, 400, 5.7),
    "60 km sparse heightmap": "heights1025.r16 " + HEIGHTS.format(60000, 4000, 0.001),
}


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_megabytes: float
    stdout: str


@dataclass(frozen=True)
class Bench:
    program: Path
    scenes: Path
    scratch: Path
    runs: int
    only: str

    def once(self, command: list[str]) -> Timing:
        for old in self.scratch.iterdir():
            old.unlink()
        start = time.perf_counter()
        # GNU time is small, so the peak is not that of the Python process that it was forked from.
        done = subprocess.run(
            ["time", "-f", "%M", *command], cwd=self.scenes, capture_output=True, text=True, check=True
        )
        return Timing(time.perf_counter() - start, int(done.stderr.split()[-1]) * 1024 / 1e6, done.stdout)

    def medians(self, *commands: list[str]) -> list[Timing]:
        """Takes turns, so that a noisy machine treats the commands alike."""
        rounds = [[self.once(command) for command in commands] for _ in range(self.runs)]
        return [sorted(timings, key=attrgetter("seconds"))[self.runs // 2] for timings in zip(*rounds)]

    def bake(self, arguments: str) -> list[str]:
        return [str(self.program), "bake", *arguments.split(), "--json", "-o", str(self.scratch / "out.grass")]

    def blender(self, mesh: str, *arguments: str) -> list[str]:
        script = str(Path(__file__).resolve().with_name("blender_scatter.py"))
        start = ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", script, "--"]
        return [*start, mesh, str(self.scratch / "out.bin"), *arguments]

    def floor(self, arguments: str, size: int) -> list[str]:
        """Reads the files named, and writes as many zeros as the bake does, on one thread."""
        files = " ".join(word for word in arguments.split() if (self.scenes / word).exists())
        zeros = f"dd if=/dev/zero of={self.scratch}/zeros bs=1M count={size} iflag=count_bytes status=none"
        return ["sh", "-c", f"cat {files} >/dev/null; {zeros}"]


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def described(timing: Timing) -> str:
    return f"{timing.seconds:.3g} s, {timing.peak_megabytes:,.0f} MB"


def compare_with_blender(bench: Bench, mode: str, cases: list[tuple[str, int]]) -> None:
    print_heading("Scene", "grassbake", f"Blender, {mode}", "Ratio")
    for scene, millions in cases:
        peer = ["--density", density(scene, millions), "--mask", f"{scene}_mask.png", "--mode", mode]
        ours, theirs = bench.medians(bench.bake(masked(scene, millions)), bench.blender(f"{scene}.glb", *peer))
        print_row(f"{scene} {millions}M", described(ours), described(theirs), f"{theirs.seconds / ours.seconds:.0f}×")


def random_mode(bench: Bench) -> None:
    compare_with_blender(bench, "random", [("field", 10), ("valley", 10), ("valley", 50)])


def poisson_mode(bench: Bench) -> None:
    compare_with_blender(bench, "poisson", [("field", 10)])


def spacing(bench: Bench) -> None:
    """On flat ground, at one blade a square metre, where a hexagonal grid gives 1."""

    def print_gaps(name: str, points: Array) -> None:
        gaps = cKDTree(points).query(points, k=2)[0][:, 1] / (2 * 500**2 / (3**0.5 * len(points))) ** 0.5
        print_row(name, f"{gaps.min():.2f}", f"{gaps.mean():.2f}")

    print_heading("Sampler", "Closest pair", "Mean nearest")
    bench.once(bench.bake("quad.glb --density 1"))
    table = bench.scratch / "out.csv"
    subprocess.run([bench.program, "export", bench.scratch / "out.grass", "-o", table], check=True, capture_output=True)
    columns: Array = np.genfromtxt(table, delimiter=",", names=True)
    print_gaps("grassbake", np.stack([columns["x"], columns["z"]], axis=1))
    for mode in ("poisson", "random"):
        bench.once(bench.blender("quad.glb", "--density", "1", "--mode", mode))
        print_gaps(f"Blender, {mode}", np.fromfile(bench.scratch / "out.bin", "<f4").reshape(2, -1, 3)[0])


def shapes(bench: Bench) -> None:
    print_heading("Input", "Blades", "Bytes a blade", "grassbake", "Floor")
    for name, arguments in SHAPES.items():
        if bench.only in name:
            report = json.loads(bench.once(bench.bake(arguments)).stdout)
            floor = bench.floor(arguments, 0 if report["estimate"] else report["bytes"])
            ours, least = bench.medians(bench.bake(arguments), floor)
            size = report["bytes"] / report["blades"]
            print_row(name, f"{report['blades']:,}", f"{size:.2f}", described(ours), f"{least.seconds:.2g} s")


def threads(bench: Bench) -> None:
    counts = [1, os.cpu_count() or 1]
    print_heading("Input", "One thread", f"{counts[1]} threads", "Gain", "Floor")
    cases = {name: SHAPES[name] for name in ("valley 50M", "4097² heightmap")}
    for name, arguments in (cases | {"valley 1,000M": masked("valley", 1000)}).items():
        floor = bench.floor(arguments, json.loads(bench.once(bench.bake(arguments)).stdout)["bytes"])
        one, every, least = bench.medians(*(bench.bake(f"{arguments} --threads {count}") for count in counts), floor)
        print_row(
            name, described(one), described(every), f"{one.seconds / every.seconds:.1f}×", f"{least.seconds:.2g} s"
        )


SUITES: dict[str, Callable[[Bench], None]] = {
    "random": random_mode,
    "poisson": poisson_mode,
    "spacing": spacing,
    "shapes": shapes,
    "threads": threads,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("scenes", type=Path, help="filled by make_scenes.py and make_shapes.py")
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; all by default")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="shapes: only those with this text in their name")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        bench = Bench(args.program.resolve(), args.scenes, Path(scratch), args.runs, args.only)
        for suite in args.suites or SUITES:
            SUITES[suite](bench)


if __name__ == "__main__":
    main()
