"""What the benchmarks share: their arguments, timing whole processes, and Markdown tables."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

Suite = TypeVar("Suite", bound=Callable[..., None])

# Blades for each unit of density, under the scene's mask, as make_scenes.py prints them.
MASKED_AREA = {"field": 6934.0, "valley": 813589.7, "quad": 171393.2, "planet": 21458.0}


def density(scene: str, millions: float) -> str:
    return f"{millions * 1e6 / MASKED_AREA[scene]:.6g}"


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
    beside: Path | None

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

    def plain_write(self, size: int, source: str = "/dev/zero") -> list[str]:
        """The peer of a command that writes `size` bytes. It syncs them to the disk, as grassbake does."""
        output = self.scratch / "plain"
        return ["dd", f"if={source}", f"of={output}", "bs=1M", f"count={size}", "iflag=count_bytes", "conv=fsync"]


@contextmanager
def bench_from_arguments(description: str, suites: Mapping[str, Suite]) -> Iterator[tuple[Bench, list[Suite]]]:
    """Gives the bench that the command line asks for, with an empty scratch folder, and the suites to run."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("program", type=Path)
    parser.add_argument("scenes", type=Path, help="filled by make_scenes.py and make_shapes.py")
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(suites)}; all by default")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="of the shapes, only those with this text in their name")
    parser.add_argument("--scratch", type=Path, help="the folder to write under; the scenes' by default")
    parser.add_argument("--beside", type=Path, help="another build, to take turns with on the shapes")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=(args.scratch or args.scenes).resolve()) as scratch:
        bench = Bench(
            args.program.resolve(),
            args.scenes,
            Path(scratch),
            args.runs,
            args.only,
            args.beside and args.beside.resolve(),
        )
        yield bench, [suites[name] for name in args.suites or suites]


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def seconds(timing: Timing) -> str:
    return f"{timing.seconds:.3g} s"


def described(timing: Timing) -> str:
    return f"{seconds(timing)}, {timing.peak_megabytes:,.0f} MB"
