"""Time and score beat tracking beside librosa, for docs/internals/benchmarks.md."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import librosa
from tables import BUILD, print_table

RATE = 24_000
SOUNDS = {".flac", ".mp3", ".ogg", ".wav"}
OURS = {"baolero": [], "baolero --live": ["--live"]}

# Wall and CPU seconds.
Timing = tuple[float, float]


def time_librosa(sound: Any) -> Timing:
    """Time one call, which begins from samples as ours does."""
    wall, cpu = time.perf_counter(), time.process_time()
    librosa.beat.beat_track(y=sound, sr=RATE)
    return time.perf_counter() - wall, time.process_time() - cpu


def time_ours(raw: Path, flags: list[str], runs: int) -> list[Timing]:
    """Time whole analyses in one process, each of which loads its model."""
    lines = subprocess.check_output(
        [BUILD / "baolero_time_beats", *flags], input=f"{raw}\n" * runs, text=True
    ).splitlines()
    return [(float(wall), float(cpu)) for wall, cpu in map(str.split, lines)]


def speed_rows(songs: list[Path], repeats: int, work: Path) -> Iterator[str]:
    """The trackers take turns on each song. A first run warms each up, and the median counts."""
    totals = {name: [0.0, 0.0] for name in ("librosa", *OURS)}
    sound_s = 0.0
    for song in songs:
        sound = librosa.load(song, sr=RATE)[0]
        sound.tofile(work / "sound.f32")
        sound_s += len(sound) / RATE
        runs = {"librosa": [time_librosa(sound) for _ in range(repeats + 1)]}
        for name, flags in OURS.items():
            runs[name] = time_ours(work / "sound.f32", flags, repeats + 1)
        for name, timings in runs.items():
            for clock in (0, 1):
                totals[name][clock] += median(timing[clock] for timing in timings[1:])
    peer_wall, peer_cpu = totals["librosa"]
    for name, (wall, cpu) in totals.items():
        times = f"{60_000 * wall / sound_s:.1f} | {60_000 * cpu / sound_s:.1f}"
        yield f"{name} | {times} | {peer_wall / wall:.2f} | {peer_cpu / cpu:.2f}"


def score_rows(songs: list[Path], scorer: Path, work: Path) -> Iterator[str]:
    """Score each tracker against the NAME.beats files beside the songs."""
    for name in ("librosa", *OURS):
        out = work / name
        out.mkdir()
        if name in OURS:
            command = [BUILD / "baolero", "beats", *songs, "--out-dir", out]
            subprocess.run([*map(str, command), *OURS[name]], check=True)
        else:
            for song in songs:
                sound, rate = librosa.load(song)
                beats = librosa.beat.beat_track(y=sound, sr=rate, units="time")[1]
                (out / f"{song.stem}.beats").write_text("".join(f"{t:.3f}\n" for t in beats))
        table = subprocess.check_output([sys.executable, scorer, songs[0].parent, out], text=True)
        beat_f, downbeat_f = table.splitlines()[-1].split("\t")[1:3]
        yield f"{name} | {beat_f} | {downbeat_f if name in OURS else 'none'}"


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of songs")
    parser.add_argument("--scorer", type=Path, help="a script that takes REFERENCES ESTIMATES")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    songs = sorted(path for path in arguments.folder.glob("*") if path.suffix.lower() in SOUNDS)
    if not songs:
        parser.error(f"{arguments.folder} has no FLAC, MP3, Ogg or WAV files")
    with tempfile.TemporaryDirectory() as work:
        print_table(
            f"Speed on {len(songs)} songs, beside librosa {librosa.__version__}",
            "tracker | wall ms a minute | CPU ms a minute | speed, wall | speed, CPU",
            speed_rows(songs, max(1, arguments.repeats), Path(work)),
        )
        if arguments.scorer:
            rows = score_rows(songs, arguments.scorer, Path(work))
            print_table("Scores", "tracker | beat F | downbeat F", rows)


if __name__ == "__main__":
    main()
