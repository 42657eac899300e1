"""Measure capture on your own videos, and print the tables of docs/internals/benchmarks.md."""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import median
from typing import Any

import peer
from tables import BUILD, json_from, print_table

SHOULDERS, HIPS = (11, 12), (23, 24)


def measure(what: str, video: Path) -> Any:
    """Run one of the measures in measure.cpp."""
    return json_from(BUILD / "baolero_bench", what, video)


def capture(video: Path, *options: str | Path) -> tuple[float, float]:
    """Run the real command, and return its seconds and its peak megabytes."""
    began = time.perf_counter()
    command = [BUILD / "baolero", "capture", video, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        messages = process.stderr.read() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(messages)
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6


def job_row(video: Path, out: Path, repeats: int) -> str:
    """Time the whole job, from video to MP4 at 720p and 30 frames a second."""
    bvh = out / f"{video.stem}.bvh"
    runs = [capture(video, "-o", out / f"{video.stem}-bun.mp4", "-o", bvh) for _ in range(repeats)]
    length = int(bvh.read_text().split("Frames:")[1].split()[0]) / 30
    seconds = median(run[0] for run in runs)
    peak = max(run[1] for run in runs)
    return f"{video.stem} | {length:.1f} | {seconds:.1f} | {seconds / length:.2f} | {peak:.0f}"


def motion_row(video: Path, out: Path, scorer: Path | None) -> str:
    """Score the bun's BVH, and the solved skeleton against the picture."""
    bvh = out / f"{video.stem}.bvh"
    capture(video, "--compare", "--sheet", "24", "-o", out / f"{video.stem}.png", "-o", bvh)
    feet = " | ".join(["no scorer"] * 4)
    if scorer:
        score = json_from(sys.executable, scorer, bvh)
        feet = "{skate:.3f} | {grounded:.2f} | {sink:.3f} | {pops}".format(**score)
    fit = measure("fit", video)
    return f"{video.stem} | {feet} | {fit['error']:.1%} | {fit['statue']:.1%}"


def disagreements(ours: list[Any], theirs: peer.PeerRun) -> list[float]:
    """Return the distance of each landmark that the peer is sure of, in torso lengths."""
    width, height = theirs.size
    distances: list[float] = []
    for our_frame, frame in zip(ours, theirs.frames, strict=False):
        if not our_frame or not frame:
            continue
        pixels = [complex(x * width, y * height) for x, y, _ in frame]
        torso = abs(sum(pixels[i] for i in SHOULDERS) - sum(pixels[i] for i in HIPS)) / 2
        for (x, y), pixel, (_, _, visibility) in zip(our_frame, pixels, frame, strict=True):
            if visibility > 0.5:
                distances.append(abs(complex(x * width, y * height) - pixel) / torso)
    return distances


def landmark_row(video: Path, repeats: int) -> str:
    """Run ours and the peer by turns on every frame."""
    runs = [(measure("landmarks", video), peer.track(video)) for _ in range(repeats)]
    our_fps = median(len(ours["frames"]) / ours["seconds"] for ours, _ in runs)
    peer_fps = median(len(theirs.frames) / theirs.seconds for _, theirs in runs)
    ours, theirs = runs[0]
    found = [sum(map(bool, frames)) / len(frames) for frames in (ours["frames"], theirs.frames)]
    apart = disagreements(ours["frames"], theirs) or [math.nan]
    close = sum(distance < 0.2 for distance in apart) / len(apart)
    return (
        f"{video.stem} | {our_fps:.0f} | {peer_fps:.0f} | {our_fps / peer_fps:.1f} | "
        f"{found[0]:.0%} / {found[1]:.0%} | {median(apart):.1%} | {close:.0%}"
    )


def round_trip_rows(out: Path) -> Iterable[str]:
    """Capture a drawn figure whose motion is known."""
    results = measure("round-trip", out / "figure.mp4")
    for name in ("fast", "balanced", "best", "statue"):
        errors = (results[name][key] for key in ("mean_m", "worst_m", "hips_m"))
        yield " | ".join([name, *(f"{100 * metres:.1f}" for metres in errors)])


def report(videos: list[Path], out: Path, scorer: Path | None, repeats: int) -> None:
    """Print every table."""
    print(f"{len(os.sched_getaffinity(0))} cores. Times are medians of {repeats}.")
    print_table(
        "Whole job",
        "video | length, s | job, s | ratio | peak MB",
        (job_row(video, out, repeats) for video in videos),
    )
    print_table(
        "Motion",
        "video | skate | grounded | sink | pops | projection error | statue's",
        (motion_row(video, out, scorer) for video in videos),
    )
    print_table(
        "Landmarks",
        "video | ours, fps | MediaPipe, fps | ratio | frames found | median apart | within 20%",
        (landmark_row(video, repeats) for video in videos),
    )
    print_table("Round trip", "model | mean, cm | worst frame, cm | hips, cm", round_trip_rows(out))


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="./run bench videos", description=__doc__)
    parser.add_argument("videos", nargs="*", type=Path)
    parser.add_argument("--scorer", type=Path, help="a script that prints a BVH's scores as JSON")
    parser.add_argument("--out", type=Path, help="keep the videos, sheets and BVH in this folder")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out = arguments.out or Path(scratch)
        out.mkdir(parents=True, exist_ok=True)
        videos = arguments.videos
        if not videos:
            print("No videos were given, so the round trip's drawn figure stands in.")
            videos = [out / "figure.mp4"]
            measure("round-trip", videos[0])
        report(videos, out, arguments.scorer, max(arguments.repeats, 1))


if __name__ == "__main__":
    main()
