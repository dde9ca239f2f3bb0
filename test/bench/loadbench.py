"""Shared functions of the trace and load benchmarks."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parent.parent / "tools"))


@dataclass
class Measurement:
    output: str
    cpu_seconds: float
    megabytes: float

    def parse_json(self) -> dict:
        return json.loads(self.output)


def measure_command(*arguments: object) -> Measurement:
    """Runs a command, and returns its output, total CPU time and peak memory."""
    with tempfile.TemporaryFile("w+") as output, tempfile.NamedTemporaryFile("r") as peak_file:
        # A child of Python would inherit Python's peak RSS.
        child = subprocess.Popen(["time", "-qf%M", "-o", peak_file.name, *map(str, arguments)], stdout=output)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"{arguments} failed")
        output.seek(0)
        return Measurement(output.read(), usage.ru_utime + usage.ru_stime, int(peak_file.read()) / 1024)


def run_load(file: Path, url: str, *options: object) -> Measurement:
    return measure_command("fire", "load", file, "--target", url, "--json", *options)


def run_parts(parts: dict[str, Callable[[Path], None]], names: list[str]) -> None:
    """Runs the `parts` listed in `names`, or all, each in its own temporary directory."""
    for name in names or parts:
        with tempfile.TemporaryDirectory() as directory:
            parts[name](Path(directory))
