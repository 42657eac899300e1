"""Measure capture on your own videos, and print the tables of docs/internals/benchmarks.md."""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from itertools import chain
from pathlib import Path
from statistics import median
from typing import Any

import peer
import truth
from tables import BUILD, json_from, print_table

SHOULDERS, HIPS = (11, 12), (23, 24)
OURS = BUILD / "baolero"


def measure(what: str, video: Path) -> Any:
    """Run one of the measures in measure.cpp."""
    return json_from(BUILD / "baolero_bench", what, video)


def capture(program: Path, video: Path, *options: str | Path) -> tuple[float, float]:
    """Run the real command, and return its seconds and its peak megabytes."""
    began = time.perf_counter()
    command = [program, "capture", video, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        messages = process.stderr.read() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(messages)
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6


def job_row(video: Path, out: Path, repeats: int, beside: Path | None) -> str:
    """Time the whole job, from video to MP4 at 720p and 30 frames a second."""
    bvh, film = out / f"{video.stem}.bvh", out / f"{video.stem}-bun.mp4"
    runs, others = [], []
    for _ in range(repeats):
        if beside:
            others.append(capture(beside, video, "-o", film, "-o", bvh)[0])
        runs.append(capture(OURS, video, "-o", film, "-o", bvh))
    length = int(bvh.read_text().split("Frames:")[1].split()[0]) / 30
    seconds = median(run[0] for run in runs)
    peak = max(run[1] for run in runs)
    other = f"{median(others) / length:.2f}" if others else "not run"
    figures = f"{length:.1f} | {seconds:.1f} | {seconds / length:.2f} | {peak:.0f} | {other}"
    return f"{video.stem} | {figures}"


def motion_row(video: Path, out: Path, scorer: Path | None) -> str:
    """Score the bun's BVH, and the solved skeleton against the picture."""
    bvh = out / f"{video.stem}.bvh"
    capture(OURS, video, "--compare", "--sheet", "40", "-o", out / f"{video.stem}.png", "-o", bvh)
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


def report(given: argparse.Namespace, out: Path) -> None:
    """Print every table."""
    videos, repeats, figure = given.videos, max(given.repeats, 1), out / "figure.mp4"
    if not videos:
        print("No videos were given, so a drawn figure stands in.")
        videos = [figure]
        measure("draw", figure)
    print(f"{len(os.sched_getaffinity(0))} cores. Times are medians of {repeats}.")
    if given.pose_scorer:
        cases = [truth.Case(*pair) for pair in given.truth]
        for camera in ("still", "follow"):
            cases += [truth.draw(motion, given.body, camera, out) for motion in given.draw]
        rows = (truth.rows(c, given.body, given.pose_scorer, given.beside, out) for c in cases)
        print_table("Against the truth", truth.HEADER, chain.from_iterable(rows))
    print_table(
        "Whole job",
        "video | length, s | job, s | ratio | peak MB | ratio beside",
        (job_row(video, out, repeats, given.beside) for video in videos),
    )
    print_table(
        "Motion",
        "video | skate | grounded | sink | pops | projection error | statue's",
        (motion_row(video, out, given.scorer) for video in videos),
    )
    print_table(
        "Landmarks",
        "video | ours, fps | MediaPipe, fps | ratio | frames found | median apart | within 20%",
        (landmark_row(video, repeats) for video in videos),
    )


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="./run bench videos", description=__doc__)
    add = parser.add_argument
    add("videos", nargs="*", type=Path)
    add("--scorer", type=Path, help="a script that prints a BVH's scores as JSON")
    add("--pose-scorer", type=Path, help="one that scores a BVH or TRC against the truth")
    add("--truth", nargs=2, action="append", default=[], type=Path, metavar=("VIDEO", "MOTION"))
    add("--draw", nargs="+", default=[], type=Path, help="motions to film, and then to capture")
    add("--body", default="boy", help="the avatar for --draw and --truth; best a realistic one")
    add("--beside", type=Path, help="another build of baolero, to run by turns")
    add("--out", type=Path, help="keep the videos, sheets and BVH in this folder")
    add("--repeats", type=int, default=3)
    given = parser.parse_args()
    if (given.truth or given.draw) and not given.pose_scorer:
        parser.error("--truth and --draw need --pose-scorer")
    with tempfile.TemporaryDirectory() as scratch:
        out = given.out or Path(scratch)
        out.mkdir(parents=True, exist_ok=True)
        report(given, out)


if __name__ == "__main__":
    main()
