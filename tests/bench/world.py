#!/usr/bin/python3
"""Times a tile set of the world that make_world.py writes, and how a bake's cost follows its settings."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from harness import Bench, Timing, bench_from_arguments, described, print_heading, print_row, seconds
from PIL import Image


def run(bench: Bench, *words: object) -> Timing:
    """In the scratch folder, which keeps what earlier commands wrote. Status 1 only says that two bakes differ."""
    start = time.perf_counter()
    command = ["time", "-f", "%M", *map(str, words)]
    done = subprocess.run(command, cwd=bench.scratch, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise RuntimeError(done.stderr)
    return Timing(time.perf_counter() - start, int(done.stderr.split()[-1]) * 1024 / 1e6, done.stdout)


def sculpt(path: Path, rows: slice) -> None:
    samples = np.fromfile(path, "<u2").reshape(513, 513)
    samples[rows, rows] += 40
    samples.tofile(path)


def move_a_rock(path: Path) -> None:
    head, tail = path.read_bytes().split(b'"translation":[', 1)
    path.write_bytes(head + b'"translation":[' + (b"1" if tail[:1] != b"1" else b"2") + tail[1:])


def touch_all(folder: Path) -> None:
    for path in folder.rglob("*"):
        path.touch()


def updates(bench: Bench) -> None:
    world = Path(shutil.copytree(bench.scenes / "world", bench.scratch / "world"))
    bake = [bench.program, "bake", "world/world.json", "--tile-size", 512, "-o", "set", "--json"]
    whole = run(bench, *bake)
    report = json.loads(whole.stdout)
    print(f"\n{report['blades']:,} blades in {report['bytes'] / 1e9:.2f} GB")
    print_heading("The world", "Tiles baked", "`bake`", "`diff`", "Both, of the whole")
    print_row("from nothing", report["tiles"]["baked"], described(whole), "", "")
    edits: dict[str, Callable[[], object]] = {
        "nothing changed": lambda: None,
        "one tile sculpted": lambda: sculpt(world / "tiles/h_x7_y7.r16", slice(200, 300)),
        "the same, up to all its edges": lambda: sculpt(world / "tiles/h_x7_y7.r16", slice(None)),
        "one rock moved": lambda: move_a_rock(world / "rocks.glb"),
        "every file touched": lambda: touch_all(world),
    }
    for name, edit in edits.items():
        shutil.rmtree(bench.scratch / "old", ignore_errors=True)
        shutil.copytree(bench.scratch / "set", bench.scratch / "old")
        edit()
        subprocess.run(["sync"], check=True)
        update, diff = run(bench, *bake), run(bench, bench.program, "diff", "old", "set")
        share = (update.seconds + diff.seconds) / whole.seconds
        print_row(name, json.loads(update.stdout)["tiles"]["baked"], described(update), seconds(diff), f"{share:.1%}")
    print("\ndd:", seconds(run(bench, *bench.plain_write(report["bytes"]))))
    for folder in ("world", "set", "old"):
        shutil.rmtree(bench.scratch / folder)


def settings(bench: Bench) -> None:
    """Four of the world's tiles, each time with one thing changed. `--beside` takes turns with another build."""
    world = (bench.scenes / "world").resolve()
    Image.new("L", (4096, 4096)).save(world / "black.png")
    corners = "".join(f"v {x} {y} {z}\n" for x in (-9, 1033) for y in (-9, 999) for z in (-9, 1033))
    (world / "sea.obj").write_text(corners + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n")
    tiles = [
        {"file": f"tiles/h_x{x}_y{z}.r16", "size": 512, "height_scale": 600, "translate": [512 * x, 0, 512 * z]}
        for x in (0, 1)
        for z in (0, 1)
    ]
    cases: dict[str, dict[str, object]] = {
        "one layer of 36 blades a square metre": {},
        "twelve layers of 3": {"layers": [{"name": f"{n}", "density": 3} for n in range(12)]},
        "one layer of 0.1": {"layers": {"density": 0.1}},
        "a black map": {"layers": {"density": 36, "visibility": {"file": "black.png", "rect": [0, 0, 1024, 1024]}}},
        "all outside `altitude`": {"layers": {"density": 36, "altitude": {"min": 900}}},
        "all inside a blocker": {"blockers": {"file": "sea.obj", "up": "y"}},
        "rocks": {"blockers": {"file": "rocks.glb"}},
        **{f"rocks, `soft` {soft}": {"blockers": {"file": "rocks.glb", "soft": soft}} for soft in (2, 10, 50)},
    }
    programs = [bench.program, *([bench.beside] if bench.beside else [])]
    print_heading("1 km² with", *map(str, programs))
    for name, changes in cases.items():
        (world / "case.json").write_text(json.dumps({"ground": tiles, "layers": {"density": 36}, **changes}))
        output = str(bench.scratch / "out.grass")
        commands = [[str(program), "bake", "world/case.json", "-o", output] for program in programs]
        print_row(name, *map(described, bench.medians(*commands)))


if __name__ == "__main__":
    with bench_from_arguments(__doc__, {"updates": updates, "settings": settings}) as (the_bench, chosen):
        for suite in chosen:
            suite(the_bench)
