from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from . import _native
from ._arrays import RecipeArrays
from ._native import PathLike, Region, Report

_PROGRESS_SECONDS = 0.05


def bake(
    recipe: PathLike | Mapping[str, Any],
    output: PathLike | None = None,
    *,
    folder: PathLike = "",
    region: Region | None = None,
    tile_size: float | None = None,
    density_scale: float = 1,
    threads: int = 0,
    dry_run: bool = False,
    force: bool = False,
    progress: Callable[[float], object] | None = None,
) -> Report:
    """Bakes as `grassbake bake` does, and returns what its --json prints.

    `recipe` is a recipe's path, or its keys. Among those an array may stand for an image, a `Mesh` for a mesh file, and
    paths start at `folder`. `progress` gets the share that is done, on this thread. An exception from it cancels the
    bake, as Ctrl-C does.
    """
    if threads < 0:
        raise ValueError("threads is negative; pass 0 for every core")
    job = _native.BakeJob(
        output=_native.string(output),
        region=_native.corners(region),
        tileSize=_native.number(tile_size),
        densityScale=_native.number(density_scale),
        threads=threads,
        dryRun=dry_run,
        force=force,
    )
    arrays = RecipeArrays()
    if isinstance(recipe, Mapping):
        job.recipeText = _native.string(json.dumps(arrays.without_arrays(recipe), indent=1, ensure_ascii=False))
        job.recipePath = _native.string(Path(folder, "the recipe"))
        job.meshes, job.meshCount = (_native.Mesh * len(arrays.meshes))(*arrays.meshes), len(arrays.meshes)
        job.images, job.imageCount = (_native.Image * len(arrays.images))(*arrays.images), len(arrays.images)
    else:
        job.recipePath = _native.string(Path(folder, recipe))
    return _run_beside(job, arrays, progress or (lambda done: None))


def species() -> dict[str, str]:
    """The built-in species' names, each with a summary."""
    return {each["name"]: each["summary"] for each in _native.run(_native.library.grassbakeSpecies)["species"]}


def _run_beside(job: _native.BakeJob, arrays: RecipeArrays, progress: Callable[[float], object]) -> Report:
    """Bakes on another thread, because Python raises KeyboardInterrupt only between its own instructions."""
    done, is_cancelled = 0.0, False

    def note(_user: None, share: float) -> bool:
        nonlocal done
        done = share
        return is_cancelled

    def work(_held: RecipeArrays) -> Report:  # which must outlive this call, if a second Ctrl-C ends the wait for it
        return _native.run(_native.library.grassbakeBake, job)

    job.progress = _native.Progress(note)
    with ThreadPoolExecutor(1) as pool:
        try:
            baking = pool.submit(work, arrays)
            while not wait([baking], _PROGRESS_SECONDS).done:
                progress(done)
        finally:
            is_cancelled = True
    report = baking.result()
    progress(1.0)
    return report
