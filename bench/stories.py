"""Measure `baolero story`: every action for two on every pair of bodies, and whole messages."""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tables import BUILD, json_from, print_table

ACTIONS = "handshake hug high-five give pat hold-hands kiss toast help-up push quarrel"
OWN_BODIES = ["boy:1.9", "girl:1.46", "bun:0.6"]
OWN_MESSAGES = Path(__file__).resolve().parent.parent / "tests" / "language" / "messages.tsv"


def action_row(action: str, bodies: list[str], scorer: Path | None, out: Path) -> str:
    """A pair that the staging says cannot reach is counted, and left out of the gap."""
    pairs = json_from(BUILD / "baolero_pairs", out, action, *bodies)
    scores = [json_from(sys.executable, scorer, pair["bvh"]) for pair in pairs if scorer]
    short = [pair for pair in pairs if any("short" in text for text in pair["warnings"])]
    moved = [pair for pair in pairs if pair["warnings"] and pair not in short]
    gap = max((pair["gap"] for pair in pairs if pair not in short), default=0)
    overlaps = [pair["overlap"] for pair in pairs]
    cells = [
        f"{action} | {len(pairs) - len(short)} of {len(pairs)} | {len(moved)} | {gap:.2%}",
        f"{statistics.median(overlaps):.1%} | {max(overlaps):.1%}",
        f"{max(score['skate'] for score in scores):.3f}" if scores else "no scorer",
        str(sum(score["pops"] for score in scores)) if scores else "no scorer",
    ]
    return " | ".join(cells)


def message_rows(labelled: Path, out: Path) -> Iterator[str]:
    """Time the whole command, with nothing drawn."""
    lines = [line.split("\t") for line in labelled.read_text().splitlines() if line[:1] != "#"]
    right, times_s = 0, []
    for message, wanted, banned in lines:
        began_s = time.monotonic()
        outputs: list[str | Path] = ["-o", out / "plan.xml", "-o", out / "lead.bvh"]
        subprocess.run(
            [BUILD / "baolero", "story", message, *outputs], check=True, capture_output=True
        )
        times_s.append(time.monotonic() - began_s)
        found = set(re.findall('<action name="([^"]+)"', (out / "plan.xml").read_text()))
        right += found >= set(wanted.split()) - {"-"} and not found & set(banned.split())
    yield f"{right} of {len(lines)} | {statistics.median(times_s):.2f} | {max(times_s):.2f}"


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="./run bench stories", description=__doc__)
    parser.add_argument("bodies", nargs="*", metavar="AVATAR:HEIGHT", help="such as bun:0.6")
    parser.add_argument("--scorer", type=Path, help="prints a BVH's scores as JSON")
    parser.add_argument("--messages", type=Path, help="TSV of messages, actions and banned actions")
    parser.add_argument("--actions", default=ACTIONS, help="separated by spaces")
    parser.add_argument("--out", type=Path, help="a folder to keep the sheets in")
    arguments = parser.parse_args()
    if not arguments.bodies and not arguments.messages:
        arguments.bodies, arguments.messages = OWN_BODIES, OWN_MESSAGES
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        out = arguments.out or Path(scratch)
        out.mkdir(exist_ok=True)
        if arguments.messages:
            print_table(
                "Messages", "right | median, s | slowest, s", message_rows(arguments.messages, out)
            )
        if arguments.bodies:
            print_table(
                "Pairs",
                "action | reach | other spot | gap | median overlap | deepest | skate | pops",
                pool.map(
                    lambda action: action_row(action, arguments.bodies, arguments.scorer, out),
                    arguments.actions.split(),
                ),
            )


if __name__ == "__main__":
    main()
