"""Time whole commands by turns with another build, and measure films that last an hour."""

import argparse
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tables import BUILD, print_table

Words = list[str | Path]

OURS = BUILD / "baolero"
EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
TEN = [word for name in ("girl", "boy", "bun", "pony", "girl") * 2 for word in ("--avatar", name)]


def measure(command: Words, folder: Path, stop_after_s: float | None = None) -> tuple[float, float]:
    """Return the seconds and the peak MB. After a signal, the seconds count from that."""
    process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
    if stop_after_s is not None:
        time.sleep(stop_after_s)
        process.send_signal(signal.SIGINT)
    began = time.perf_counter()
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0 and stop_after_s is None:
        raise subprocess.CalledProcessError(status, command)
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def list_jobs(video: Path, song: Path, motion: Path, avatar: str) -> dict[str, Words]:
    """Return a command for each way to a film, and for each export."""
    dance: Words = ["dance", song, "--cache", "cache"]
    part: Words = [*dance, "--end", "6", "-o", "a.mp4"]
    return {
        "capture": ["capture", video, "--end", "6", "-o", "a.mp4"],
        "play": ["play", motion, "--avatar", avatar, "--end", "6", "-o", "a.mp4"],
        "play, 2D": ["play", motion, "--avatar", "mei", "--end", "6", "-o", "a.mp4"],
        "dance of three": [*part, *TEN[:6]],
        "crowd of 50": [*part, "--crowd", "50", "--fps", "10"],
        "story": ["story", "Tom gives Ann a cake in the park.", "--end", "6", "-o", "a.mp4"],
        "script": ["run", EXAMPLES / "dance_party.lua", "--end", "6", "-o", "a.mp4"],
        "sheet of a whole song": [*dance, *TEN[:6], "--sheet", "12", "-o", "a.png"],
        "BVH of a whole song": [*dance, "--avatar", avatar, "-o", "a.bvh"],
        "GLB of a whole song": [*dance, *TEN[:6], "-o", "a.glb"],
        "FBX of a whole song": [*dance, "--avatar", avatar, "-o", "a.fbx"],
    }


def job_row(name: str, job: Words, programs: list[Path], repeats: int, folder: Path) -> str:
    """Give each program's best time and its peak. Each has a folder and a cache of its own."""
    runs: list[list[tuple[float, float]]] = [[] for _ in programs]
    for _ in range(repeats):
        for index, program in enumerate(programs):
            (folder / str(index)).mkdir(exist_ok=True)
            runs[index].append(measure([program, *job], folder / str(index)))
    return " | ".join([name, *("{:.2f} | {:.0f}".format(*min(own)) for own in runs)])


def hour_rows(song: Path, motion: Path, folder: Path) -> Iterator[str]:
    """Interrupt each job at five moments too. The live show takes its whole hour."""
    loop: Words = ["ffmpeg", "-stream_loop", "-1", "-i", song, "-t", "3599", "-ac", "1", "hour.wav"]
    measure(loop, folder)
    dance: Words = [OURS, "dance", "hour.wav", "--cache", "cache", *TEN]
    for outputs in (
        "--sheet 12 -o a.png",
        "--size 64x64 --fps 1 -o a.mp4",
        "-o a{n}.bvh",
        "-o a.glb",
    ):
        seconds, peak = measure([*dance, *outputs.split()], folder)
        moments = (seconds * share for share in (0.02, 0.1, 0.3, 0.5, 0.7))
        stop_s = max(measure([*dance, *outputs.split()], folder, at)[0] for at in moments)
        yield f"ten dancers, `{outputs}` | {seconds:.0f} | {peak:.0f} | {stop_s:.2f}"
    live: Words = [OURS, "live", "--from", motion, "--loop", "--avatar", "girl", "--end", "3595"]
    yield "`live -o take.glb` | {:.0f} | {:.0f} | ".format(
        *measure([*live, "-o", "take.glb"], folder)
    )


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="./run bench films", description=__doc__)
    for kind in ("video", "song", "motion"):
        parser.add_argument(kind, type=lambda name: Path(name).resolve())
    parser.add_argument("--avatar", default="girl", help="one of our cast, or a file's whole path")
    parser.add_argument("--beside", type=Path, help="the program of another build or release")
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument(
        "--hour", action="store_true", help="also films of an hour; takes two hours"
    )
    given = parser.parse_args()
    programs = [OURS, *([given.beside.resolve()] if given.beside else [])]
    with tempfile.TemporaryDirectory() as scratch:
        jobs = list_jobs(given.video, given.song, given.motion, given.avatar).items()
        print_table(
            "Films",
            "job | s | peak MB" + " | the other, s | its peak MB" * (len(programs) - 1),
            (job_row(name, job, programs, given.repeats, Path(scratch)) for name, job in jobs),
        )
        if given.hour:
            rows = hour_rows(given.song, given.motion, Path(scratch))
            print_table("An hour", "job | s | peak MB | slowest stop, s", rows)


if __name__ == "__main__":
    main()
