#!/usr/bin/env python3
"""Draws the sample meadow, and the pictures of walkthrough.md and recipe.md. Needs build/bin/grassbake and Pillow."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

HERE = Path(__file__).resolve().parent
PROGRAM = HERE.parents[1] / "build/bin/grassbake"
MEADOW = HERE.parents[1] / "samples/meadow"
GROUND = str(MEADOW / "meadow.glb")
WIDTH = 1200  # pixels across a row of panels
CAPTION = 30

Settings = dict[str, Any]

PATH_MAP = {"file": str(MEADOW / "growth.png"), "channel": "r"}


def recipe(layer: Settings, **blocker: float) -> Settings:
    return {
        "ground": GROUND,
        "blockers": [{"include": "Rocks", **blocker}, {"include": "Pond"}],
        "layers": {"density": 200, **layer},
    }


def render(level: Path, camera: str, size: tuple[int, int]) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        shot = [*camera.split(), f"--resolution={size[0]}x{size[1]}", "--supersample=2"]
        for arguments in (
            ["bake", str(level), "-o", "level.grass"],
            ["render", "level.grass", "--ground", str(level), "-o", "level.png", *shot],
        ):
            subprocess.run([str(PROGRAM), *arguments], cwd=folder, check=True)
        return Image.open(Path(folder, "level.png")).convert("RGB")


def save_row(name: str, eye: str, target: str, panels: dict[str, Settings]) -> None:
    """One panel for each recipe, from the same camera, with its caption below."""
    step, height = WIDTH // len(panels), 290
    row = Image.new("RGB", (WIDTH, height + CAPTION), "white")
    font = ImageFont.truetype("DejaVuSansMono.ttf", 13)
    for index, (caption, settings) in enumerate(panels.items()):
        with tempfile.TemporaryDirectory() as folder:
            level = Path(folder, "level.json")
            level.write_text(json.dumps(settings))
            row.paste(render(level, f"--eye={eye} --target={target}", (step - 4, height)), (index * step + 2, 0))
        ImageDraw.Draw(row).text(((index + 0.5) * step, height + CAPTION / 2), caption, "black", font, anchor="mm")
    row.save(HERE / f"recipe_{name}.jpg", quality=84, optimize=True)


def save_walkthrough() -> None:
    """With the recipe and the camera that the page shows."""
    page = (HERE.parent / "walkthrough.md").read_text()
    with tempfile.TemporaryDirectory() as folder:
        level = Path(shutil.copytree(MEADOW, folder, dirs_exist_ok=True), "level.json")
        level.write_text(re.findall(r"```jsonc\n(.*?)```", page, flags=re.S)[0])
        picture = render(level, re.findall(r"--eye=\S+ --target=\S+", page)[0], (960, 540))
    picture.save(HERE / "walkthrough.jpg", quality=82, optimize=True)


def main() -> None:
    save_walkthrough()
    camera = "--eye=-5,5,22.5 --target=0.8,0.9,2 --fov=42 --sun=-100,26"
    render(MEADOW / "meadow.json", camera, (1500, 750)).save(HERE / "meadow.jpg", quality=82, optimize=True)

    # Yellow stands out from the green ground.
    yellow: Settings = {"tip_color": "#f0d060", "root_color": "#c0a040", "root_shade": 0}
    low = {"look": {**yellow, "height": 0.25}}
    blockers = {
        "no margin": recipe(low),
        '"margin": 0.6': recipe(low, margin=0.6),
        '"soft": 1.5, with "taper": 1': recipe({**low, "taper": 1}, soft=1.5),
    }
    save_row("blockers", "16.5,6.5,1.5", "13.5,1,-4", blockers)

    gold = {"density": 40, "look": {**yellow, "width": 0.08}}
    factors: dict[str, Settings] = {
        '"visibility"': {"visibility": {**PATH_MAP, "channel": "b"}},
        '"slope": {"max": 10, "soft": 4}': {"slope": {"max": 10, "soft": 4}},
        '"altitude": {"min": 4, "soft": 1}': {"altitude": {"min": 4, "soft": 1}},
        '"noise": {"coverage": 0.4}': {"noise": {"coverage": 0.4}},
    }
    save_row("factors", "0,85,55", "0,0,3", {name: recipe({**gold, **rule}) for name, rule in factors.items()})

    lane = {"curve": [[-40, 30], [-15, 5], [10, 22], [40, -25]]}
    rules: dict[str, Settings] = {
        '"near": {"min": 3, "max": 8}': {"near": {**lane, "min": 3, "max": 8}},
        '"avoid": "poppy"': {"avoid": "poppy"},
        '"rows": {"spacing": 6}': {"rows": {"spacing": 6, "bearing": 30}},
        '"avoid", with "radius": 3': {"avoid": {"layer": "poppy", "radius": 3}},
    }
    levels = {name: recipe({**gold, **rule}) for name, rule in rules.items()}
    patches: Settings = {"species": "poppy", "density": 60, "noise": {"size": 15}}
    lone: Settings = {"species": "poppy", "density": 0.01, "look": {"height": 5}}
    for name, poppies in zip(list(levels)[1::2], (patches, lone)):
        levels[name]["layers"] = [levels[name]["layers"], poppies]
    save_row("rules", "0,85,55", "0,0,3", levels)

    edge = {"visibility": {**PATH_MAP, "channel": "b"}, "look": {"dryness": 0, "patchiness": 0}}
    sizes = {
        "a visibility map": recipe(edge),
        '"taper": 1': recipe({**edge, "taper": 1}),
        '"color_from_ground": true': recipe({**edge, "taper": 1, "color_from_ground": True}),
    }
    save_row("taper", "-1,~1.2,19", "-4,~0.2,14", sizes)

    looks: dict[str, tuple[int, Settings]] = {
        "the default": (200, {}),
        "short, dense and even": (1500, {"height": 0.1, "width": 0.012, "patchiness": 0.1, "dryness": 0}),
        "thin, dry and arching": (120, {"height": 0.8, "width": 0.015, "forward": 0.7, "curve": 3.5, "dryness": 1}),
        "tall, upright and dark": (60, {"height": 1.3, "bend": 0.05, "forward": 0.1, "tip_color": "#4c8450"}),
    }
    plot = {"region": [-19, -14, -16, -11]}
    plots = {name: {**recipe({"density": density, "look": look}), **plot} for name, (density, look) in looks.items()}
    save_row("looks", "-15,~1.5,-9.3", "-17.5,~0.4,-12.5", plots)


if __name__ == "__main__":
    main()
