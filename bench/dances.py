"""Dance to songs and score the result, and print the table of docs/internals/benchmarks.md."""

import argparse
import sys
import tempfile
from pathlib import Path

from tables import BUILD, json_from, print_table, seconds_for


def dance_row(song: Path, avatar: str, scorer: Path | None, out: Path) -> str:
    """Score against the annotated beats beside the song, or else against our own."""
    whole_s = seconds_for("dance", song, "--avatar", avatar, "-o", out / "dance.bvh")
    listening_s = seconds_for("beats", song, "--out-dir", out)
    length_s = json_from(BUILD / "baolero", "inspect", out / "dance.bvh", "--json")["duration_s"]
    annotated = song.with_suffix(".beats")
    beats = annotated if annotated.exists() else out / annotated.name
    scores = " | ".join(["no scorer"] * 5)
    if scorer:
        score = json_from(sys.executable, scorer, out / "dance.bvh", "--beats", beats)
        scores = "{on_beat:.2f} | {chance:.2f} | {skate:.3f} | {grounded:.2f} | {pops}".format(
            **score
        )
    return f"{song.stem} | {avatar} | {scores} | {length_s:.0f} | {whole_s:.2f} | {listening_s:.2f}"


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="./run bench dances", description=__doc__)
    parser.add_argument("songs", nargs="+", type=Path)
    parser.add_argument("--scorer", type=Path, help="prints a BVH's scores as JSON")
    parser.add_argument("--avatar", action="append", help="repeat it for more (default: girl)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            "Dances",
            "song | avatar | on beat | chance | skate | grounded | pops | length, s | "
            "whole job, s | listening, s",
            (
                dance_row(song, avatar, arguments.scorer, Path(scratch))
                for song in arguments.songs
                for avatar in arguments.avatar or ["girl"]
            ),
        )


if __name__ == "__main__":
    main()
