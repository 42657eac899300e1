"""Measure motion compression beside ACL, and print the tables of docs/internals/benchmarks.md."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tables import BUILD, json_from, print_table

TIMER = BUILD / "baolero_compression_bench"
DEBIAN_CLIPS = sorted(Path("/usr/share/assimp/models/BVH").glob("01_*.bvh"))
METHODS = {"ours": "ours", "locked": "ours, feet locked", "acl": "ACL"}


def size_row(name: str, report: dict[str, Any]) -> str:
    """Give the bytes of each method, and how ours compare."""
    ours, locked = report["ours"]["bytes"], report["locked"]["bytes"]
    peer = (report.get("acl") or {}).get("bytes")
    cells = [
        name,
        f"{report['frames']:,} x {report['joints']}",
        f"{report['raw_bytes']:,}",
        f"{ours:,}",
        f"{locked:,}",
        f"{report['raw_bytes'] / locked:.0f}",
        f"{report['moving_bytes'] / locked:.1f}",
        f"{peer:,}" if peer else "-",
        f"{peer / ours:.2f}, {peer / locked:.2f}" if peer else "-",
        f"{report['moving_bytes'] / max(report['keys']['bytes'], 1):.1f}",
    ]
    return " | ".join(cells)


def cost_rows(name: str, report: dict[str, Any]) -> Iterator[str]:
    """Give the errors and the times of each method."""
    for key, method in METHODS.items():
        if found := report.get(key):
            errors = " | ".join(f"{error:.3f}" for error in found["error"])
            times = " | ".join(f"{time:.2f}" for time in found["sample_us"])
            yield f"{name} | {method} | {errors} | {times} | {found['compress_s']:.2f}"


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="./run bench compression", description=__doc__)
    parser.add_argument("motions", nargs="*", type=Path, default=DEBIAN_CLIPS, help="BVH files")
    parser.add_argument("--avatar", type=Path, help="fit them to its skeleton and its skin first")
    parser.add_argument("--tolerance", default="1", metavar="MM")
    parser.add_argument("--fps", nargs="+", default=["0", "30"], help="0 is each clip's own rate")
    arguments = parser.parse_args()
    if not arguments.motions:
        parser.error("give BVH files, or install Debian's assimp-testmodels for two of CMU's")
    avatar = [arguments.avatar] if arguments.avatar else []
    reports = {}
    for fps in arguments.fps:
        for motion in arguments.motions:
            report = json_from(TIMER, motion, fps, arguments.tolerance, *avatar)
            reports[f"{motion.stem} at {report['fps']:.0f}"] = report
    for name, report in reports.items():
        if "acl" not in report:
            print("ACL is absent. Set ACL to its folder, with external/rtm, to measure beside it.")
            break
        if not report["acl"]:
            print(f"No setting that was tried brings ACL within the tolerance on {name}.")
    print_table(
        f"Bytes within {arguments.tolerance} mm",
        "clip and rate | frames x joints | raw | ours | feet locked | raw / locked"
        " | moving / locked | ACL | ACL / ours, locked | moving / linear keys",
        (size_row(name, report) for name, report in reports.items()),
    )
    print_table(
        "Errors and times",
        "clip and rate | method | worst, mm | mean | planted foot | sample, µs | at random"
        " | compress, s",
        (row for name, report in reports.items() for row in cost_rows(name, report)),
    )


if __name__ == "__main__":
    main()
