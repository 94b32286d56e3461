#!/usr/bin/python3
"""Times the add-on beside Godot's MultiMesh of the exported matrices, and flies it over the valley.

Run it as `tests/consumers/run.sh godot bench SCENES`, on the folder of tests/bench/make_scenes.py. Prints Markdown.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy as np
from harness import density, print_heading, print_row
from project import RENDERERS, Project, run

EYE_HEIGHT = 1.7


def bake(scenes: Path, scene: str, millions: int, folder: Path) -> Path:
    grass = folder / f"{scene}.grass"
    ground, mask = scenes / f"{scene}.glb", scenes / f"{scene}_mask.png"
    run("grassbake", "bake", ground, "--visibility", mask, "--density", density(scene, millions), "-o", grass)
    return grass


def circle(grass: Path, radius: float, count: int) -> list[dict[str, list[float]]]:
    """Views at eye height around the level's middle, each toward the ground 25 m ahead."""
    sample = grass.with_suffix(".csv")
    run("grassbake", "export", grass, "--fraction", 0.002, "-o", sample)
    roots = np.loadtxt(sample, delimiter=",", skiprows=1, usecols=(0, 1, 2))

    def over(x: float, z: float, height: float) -> list[float]:
        return [x, roots[np.hypot(roots[:, 0] - x, roots[:, 2] - z).argmin(), 1] + height, z]

    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return [
        {"eye": over(radius * x, radius * z, EYE_HEIGHT), "target": over(radius * x - 25 * z, radius * z + 25 * x, 0)}
        for x, z in zip(np.cos(angles), np.sin(angles))
    ]


def summary(runs: list[Any]) -> tuple[float, float, float]:
    """The medians of a frame's mean seconds, of the most megabytes, and of the seconds to the first picture."""
    return (
        median(mean(one["frames"]) for one in runs),
        median(max(one["megabytes"]) for one in runs),
        median(one["first_picture"] for one in runs),
    )


def compare(project: Project, field: Path, arguments: argparse.Namespace) -> None:
    matrices = field.with_suffix(".json")
    run("grassbake", "export", field, "--preset", "godot", "-o", matrices)
    views = circle(field, 20, 4)
    options = ("--resolution", arguments.resolution)
    print_heading("Renderer", "Drawn by", "Coverage", "Frame", "Memory", "First picture", "with no shader cache")
    for renderer in arguments.renderers:
        runs: dict[Path, list[Any]] = {field: [], matrices: []}
        for masked in [len(views)] + [0] * arguments.runs:  # the first run also fills the shader caches
            for level, results in runs.items():
                order: dict[str, Any] = {"level": str(level), "views": views, "masked": masked}
                results.append(project.job("bench", renderer, *options, ground="res://field.glb", **order))
        for name, (cold, *warm) in zip(("Grass3D", "MultiMesh"), runs.values()):
            frame, megabytes, first = summary(warm)
            figures = (f"{frame:.3g} s", f"{megabytes:.0f} MB", f"{first:.3g} s", f"{cold['first_picture']:.3g} s")
            print_row(renderer, name, f"{mean(cold['coverage']):.1%}", *figures)
        ours, theirs = (summary(results[1:]) for results in runs.values())
        print_row(renderer, "Ratio", "", *(f"{peer / own:.1f}×" for own, peer in zip(ours, theirs)), "")


def fly(project: Project, valley: Path, arguments: argparse.Namespace) -> None:
    laps, steps = 4, 40
    views = circle(valley, 300, steps) * laps
    order: dict[str, Any] = {"level": str(valley), "views": views, "masked": 4}
    print_heading("Renderer", "Coverage", *(f"Most memory in lap {lap + 1}" for lap in range(laps)))
    for renderer in arguments.renderers:
        flight = project.job("bench", renderer, "--resolution", arguments.resolution, **order)
        most = np.reshape(flight["megabytes"], (laps, steps)).max(axis=1)
        print_row(renderer, f"{mean(flight['coverage']):.1%}", *(f"{megabytes:.0f} MB" for megabytes in most))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path)
    parser.add_argument("--renderers", nargs="+", choices=RENDERERS, default=list(RENDERERS))
    parser.add_argument("--resolution", default="960x540")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", choices=("compare", "fly"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        project = Project(folder)
        shutil.copy(arguments.scenes / "field.glb", project.folder)
        project.scan()
        if arguments.only != "fly":
            compare(project, bake(arguments.scenes, "field", 5, folder), arguments)
        if arguments.only != "compare":
            fly(project, bake(arguments.scenes, "valley", 50, folder), arguments)


if __name__ == "__main__":
    main()
