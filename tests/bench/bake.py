#!/usr/bin/python3
"""Times whole bakes, beside Blender's scatter and a plain write of as many bytes. Prints Markdown tables."""

import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
from harness import Bench, bench_from_arguments, density, described, print_heading, print_row, seconds
from make_scenes import Array
from scipy.spatial import cKDTree

HEIGHTS = "--size {0} {0} --height-scale {1} --density {2}"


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


def bake(bench: Bench, arguments: str) -> list[str]:
    return [str(bench.program), "bake", *arguments.split(), "--json", "-o", str(bench.scratch / "out.grass")]


def blender(bench: Bench, mesh: str, *arguments: str) -> list[str]:
    script = str(Path(__file__).resolve().with_name("blender_scatter.py"))
    start = ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", script, "--"]
    return [*start, mesh, str(bench.scratch / "out.bin"), *arguments]


def trial_bake(bench: Bench, arguments: str) -> tuple[int, int, list[str]]:
    """Bakes once, untimed. Returns the blades, the bytes, and a plain write of what the bake wrote."""
    report = json.loads(bench.once(bake(bench, arguments)).stdout)
    return report["blades"], report["bytes"], bench.plain_write(0 if report["estimate"] else report["bytes"])


def beside_blender(bench: Bench) -> None:
    print_heading("Scene", "grassbake", "`dd`", "Blender", "Ratio")
    cases = [("field", 10, "random"), ("valley", 10, "random"), ("valley", 50, "random"), ("field", 10, "poisson")]
    for scene, millions, mode in cases:
        arguments = masked(scene, millions)
        _, _, write = trial_bake(bench, arguments)
        scatter = ["--density", density(scene, millions), "--mask", f"{scene}_mask.png", "--mode", mode]
        ours, plain, theirs = bench.medians(bake(bench, arguments), write, blender(bench, f"{scene}.glb", *scatter))
        ratio = f"{theirs.seconds / ours.seconds:.0f}×"
        print_row(f"{scene} {millions}M", described(ours), seconds(plain), f"{mode}: {described(theirs)}", ratio)


def spacing(bench: Bench) -> None:
    """On flat ground, at one blade a square metre, where a hexagonal grid gives 1."""

    def print_gaps(name: str, points: Array) -> None:
        gaps = cKDTree(points).query(points, k=2)[0][:, 1] / (2 * 500**2 / (3**0.5 * len(points))) ** 0.5
        print_row(name, f"{gaps.min():.2f}", f"{gaps.mean():.2f}")

    print_heading("Sampler", "Closest pair", "Mean nearest")
    bench.once(bake(bench, "quad.glb --density 1"))
    table = bench.scratch / "out.csv"
    subprocess.run([bench.program, "export", bench.scratch / "out.grass", "-o", table], check=True, capture_output=True)
    columns: Array = np.genfromtxt(table, delimiter=",", names=True)
    print_gaps("grassbake", np.stack([columns["x"], columns["z"]], axis=1))
    for mode in ("poisson", "random"):
        bench.once(blender(bench, "quad.glb", "--density", "1", "--mode", mode))
        print_gaps(f"Blender, {mode}", np.fromfile(bench.scratch / "out.bin", "<f4").reshape(2, -1, 3)[0])


def shapes(bench: Bench) -> None:
    others = [str(bench.beside)] if bench.beside else []
    print_heading("Input", "Blades", "Bytes a blade", "grassbake", "`dd`", *others)
    for name, arguments in SHAPES.items():
        if bench.only in name:
            blades, size, write = trial_bake(bench, arguments)
            command = bake(bench, arguments)
            ours, plain, *theirs = bench.medians(command, write, *([other, *command[1:]] for other in others))
            cells = [f"{described(each)}, {json.loads(each.stdout)['bytes'] / blades:.2f} bytes" for each in theirs]
            print_row(name, f"{blades:,}", f"{size / blades:.2f}", described(ours), seconds(plain), *cells)


def rules(bench: Bench) -> None:
    """A level with every rule, beside as many blades with none: in as many layers, and in one."""
    level = json.loads(bench.once(bake(bench, "dressed.json")).stdout)
    at_one, _, _ = trial_bake(bench, "valley.glb --density 1")
    layers = [{"name": layer["name"], "density": layer["blades"] / at_one} for layer in level["layers"]]
    plain = bench.scenes / "undressed.json"
    plain.write_text(json.dumps({"ground": "valley.glb", "layers": layers}))
    inputs = {
        "Every rule": "dressed.json",
        "The same layers with no rule": plain.name,
        "One layer with no rule": f"valley.glb --density {level['blades'] / at_one}",
    }
    print_heading(f"{level['blades']:,} blades", "grassbake", "Every rule takes")
    times = bench.medians(*(bake(bench, arguments) for arguments in inputs.values()))
    for name, each in zip(inputs, times):
        print_row(name, described(each), f"{times[0].seconds / each.seconds:.1f}×")


def threads(bench: Bench) -> None:
    counts = [1, os.cpu_count() or 1]
    print_heading("Input", "One thread", f"{counts[1]} threads", "Gain", "`dd`")
    cases = {name: SHAPES[name] for name in ("valley 50M", "4097² heightmap")}
    for name, arguments in (cases | {"valley 1,000M": masked("valley", 1000)}).items():
        _, _, write = trial_bake(bench, arguments)
        one, every, plain = bench.medians(*(bake(bench, f"{arguments} --threads {count}") for count in counts), write)
        print_row(name, described(one), described(every), f"{one.seconds / every.seconds:.1f}×", seconds(plain))


SUITES: dict[str, Callable[[Bench], None]] = {
    "blender": beside_blender,
    "spacing": spacing,
    "shapes": shapes,
    "rules": rules,
    "threads": threads,
}


def main() -> None:
    with bench_from_arguments(__doc__, SUITES) as (bench, suites):
        for suite in suites:
            suite(bench)


if __name__ == "__main__":
    main()
