"""Fuzzes each parser with libFuzzer, and prints a table. Call it as `./run fuzz`.

Each target's corpus is kept in build/sanitize/fuzz/NAME/corpus, so a later run goes on from there.
An input that fails is saved beside that folder, with its report. The exit status is then 1.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build/sanitize"
FUZZER = BUILD / "baolero_fuzz"
MAX_FINDINGS = 3
OPTIONS = [
    "-max_len=65536",
    "-timeout=30",
    "-rss_limit_mb=4096",
    "-mutate_depth=3",
    "-print_final_stats=1",
    "-print_funcs=0",
    "-reload=0",
]


@dataclass
class Outcome:
    """Coverage is counted in edges of the control flow, before and after."""

    executions: int = 0
    cpu_s: float = 0
    edges: list[int] = field(default_factory=list)
    findings: list[Path] = field(default_factory=list)


def children_cpu_s() -> float:
    times = os.times()
    return times.children_user + times.children_system


def run_fuzzer(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    # A fuzzer that crashes cannot remove its own temporary files.
    with tempfile.TemporaryDirectory() as temporary:
        return subprocess.run(
            [FUZZER, *arguments],
            env={"UBSAN_OPTIONS": "print_stacktrace=1", **os.environ, "TMPDIR": temporary},
            capture_output=True,
            text=True,
            errors="replace",
        )


def fuzz(name: str, seconds: int) -> Outcome:
    """libFuzzer stops at a finding, so it is started again while there is time."""
    folder = BUILD / "fuzz" / name
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    seeded = run_fuzzer("--seeds", name, corpus)
    if seeded.returncode != 0:
        sys.exit(seeded.stderr)

    outcome = Outcome(cpu_s=-children_cpu_s())
    end = time.monotonic() + seconds
    while len(outcome.findings) < MAX_FINDINGS and (left_s := round(end - time.monotonic())) > 0:
        limits = [f"-max_total_time={left_s}", f"-artifact_prefix={folder}/"]
        run = run_fuzzer(f"--target={name}", *OPTIONS, *limits, corpus)
        outcome.executions += sum(map(int, re.findall(r"executed_units: (\d+)", run.stderr)))
        outcome.edges += map(int, re.findall(r" cov: (\d+)", run.stderr))
        if run.returncode == 0:
            break
        saved = re.findall(r"Test unit written to (.+)", run.stderr)
        if not saved:
            sys.exit(run.stderr)
        outcome.findings.append(Path(saved[-1]))
        outcome.findings[-1].with_suffix(".log").write_text(run.stderr)
    outcome.cpu_s += children_cpu_s()
    return outcome


def main() -> int:
    names = run_fuzzer().stdout.split()
    parser = argparse.ArgumentParser(prog="./run fuzz", description=__doc__)
    parser.add_argument("name", nargs="?", default="all", choices=["all", *names])
    parser.add_argument("seconds", nargs="?", default=30, type=int, help="for each target")
    arguments = parser.parse_args()
    if not names:
        sys.exit(f"{FUZZER} does not start.")

    print(f"{'target':14}{'executions':>11}{'CPU s':>7}{'edges before':>14}{'after':>7}")
    failed = False
    for name in names if arguments.name == "all" else [arguments.name]:
        outcome = fuzz(name, arguments.seconds)
        edges = outcome.edges or [0]
        print(f"{name:14}{outcome.executions:11}{outcome.cpu_s:7.0f}{edges[0]:14}{max(edges):7}")
        for finding in outcome.findings:
            print(f"  found {finding}")
        sys.stdout.flush()
        failed |= bool(outcome.findings)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
