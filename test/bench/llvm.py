"""The commands of the LLVM version that FIRE is built with."""

from pathlib import Path

VERSION = (Path(__file__).resolve().parents[2] / "scripts/llvm-version").read_text().strip()
CLANG = (f"clang-{VERSION}", f"clang++-{VERSION}")
