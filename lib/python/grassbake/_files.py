"""The commands that go from baked files to a report."""

from __future__ import annotations

from collections.abc import Sequence

from . import _native
from ._native import PathLike, Region, Report, string


def diff(
    old: PathLike,
    new: PathLike,
    *,
    max_changed_percent: float | None = None,
    tolerance: float = 0,
    ignore_look: bool = False,
    image: PathLike | None = None,
    force: bool = False,
) -> Report:
    """Compares as `grassbake diff` does, and returns what its --json prints. Its "passed" is the verdict."""
    limit = _native.number(max_changed_percent)
    job = _native.DiffJob(string(old), string(new), string(image), limit, tolerance, ignore_look, force)
    return _native.run(_native.library.grassbakeDiff, job)


def export(
    path: PathLike,
    output: PathLike,
    *,
    layer: str | Sequence[str] | None = None,
    region: Region | None = None,
    fraction: float = 1,
    widen: bool = False,
    preset: str = "gltf",
    mesh: PathLike | None = None,
    force: bool = False,
) -> Report:
    """Exports as `grassbake export` does, and returns what its --json prints."""
    selection = _native.selection(layer, region, fraction, widen, preset)
    job = _native.ExportJob(string(path), string(output), string(mesh), selection, force)
    return _native.run(_native.library.grassbakeExport, job)
