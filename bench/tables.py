"""What the benchmarks share."""

import json
import subprocess
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parent.parent / "build" / "release"
PEER = Path(__file__).resolve().parent / "three-vrm"
CAST = ("bun", "pony", "boy", "girl")


def baolero(*arguments: str | Path) -> None:
    """Run the real command."""
    subprocess.run([BUILD / "baolero", *arguments], check=True, capture_output=True)


def seconds_for(*arguments: str | Path) -> float:
    """Time the real command."""
    began = time.perf_counter()
    baolero(*arguments)
    return time.perf_counter() - began


def json_from(*command: str | Path) -> Any:
    """Run a program and return the JSON that it prints."""
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def print_table(title: str, header: str, rows: Iterable[str]) -> None:
    """Print rows as they come. Their cells are already joined by bars."""
    print(f"\n## {title}\n\n| {header} |\n|{'---|' * (header.count('|') + 1)}")
    for row in rows:
        print(f"| {row} |", flush=True)
