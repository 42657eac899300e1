"""Measure shards and batches, and print the tables of docs/internals/benchmarks.md."""

import argparse
import itertools
import json
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median

from tables import BUILD, baolero, json_from, print_table, seconds_for

PROGRAM = BUILD / "baolero"
SUBJECTS = {"She": "她", "He": "他", "The pony": "小马", "The bun": "包子"}
DEEDS = {
    "hugs me": "拥抱了我",
    "shakes my hand": "和我握手",
    "gives me a book": "给了我一本书",
    "waves goodbye": "挥手告别",
    "eats an apple": "吃苹果",
}
PLACES = {
    "in the park": "在公园",
    "on the beach": "在海边",
    "in a cafe": "在咖啡馆",
    "in the classroom": "在教室",
    "in the street": "在街上",
}


def write_jobs(path: Path, jobs: Iterable[Sequence[str | Path]]) -> Path:
    """Write a batch's file, and return its path."""
    path.write_text("".join(json.dumps({"args": [*map(str, job)]}) + "\n" for job in jobs))
    return path


def frame_sums(path: Path) -> list[str]:
    """Read the lines of an .md5 output."""
    return path.read_text().splitlines()[1:]


def count_frames(video: Path) -> int:
    """Decode all of a video."""
    probe = ["ffprobe", "-v", "error", "-count_frames", "-select_streams", "v", "-show_streams"]
    return int(json_from(*probe, "-of", "json", video)["streams"][0]["nb_read_frames"])


def sameness_row(film: list[str | Path], where: list[str], out: Path) -> str:
    """Make 24 s of a film in one piece and in eight, and compare the frames before encoding."""
    film = [*film, "--end", "24"]
    baolero(*film, "-o", out / "1.md5")
    jobs = write_jobs(out / "eight.jsonl", [[*film, "-o", out / "8.md5", "-o", out / "8.mp4"]])
    baolero("batch", jobs, "--shard-seconds", "3", *where)
    one, eight = frame_sums(out / "1.md5"), frame_sums(out / "8.md5")
    same = sum(a == b for a, b in zip(one, eight, strict=True))
    return f"{len(one)} | {same} | {count_frames(out / '8.mp4')}"


def time_steps(film: list[str | Path], out: Path) -> dict[str, float]:
    """Time each step of a film in shards of 15 s, and one shard that draws next to nothing."""

    def step(name: int | str, folder: str, shard_s: float) -> float:
        sharding = ["--shard", str(name), "--shard-seconds", str(shard_s)]
        folders: list[str | Path] = ["--shard-dir", out / folder, "--cache", out / "cache"]
        return seconds_for(*film, "-o", out / "long.mp4", *sharding, *folders)

    def split(folder: str) -> list[int]:
        return [int(word) for word in (out / folder / "split").read_text().split()[2:]]

    lead_s = step("lead", "long", 15)
    frames, shards = split("long")
    drawing_s = sum(step(shard + 1, "long", 15) for shard in range(shards))
    join_s = step("join", "long", 15)
    step("lead", "tiny", 0.01)
    most = split("tiny")[1]
    tiny_s = median(step(most * part // 5, "tiny", 0.01) for part in range(1, 6))
    frame_s = (drawing_s - shards * tiny_s) / (frames - shards * frames / most)
    overhead_s = tiny_s - frame_s * frames / most
    return {"frames": frames, "lead": lead_s, "frame": frame_s, "shard": overhead_s, "join": join_s}


def time_dispatch(where: list[str], out: Path) -> float:
    """Return the seconds that a batch adds to each step, from a chain of jobs that do little."""
    baolero("demo", "--avatar", "bun", "--end", "0.1", "-o", out / "0.json")
    chain: list[list[str | Path]] = [
        ["play", out / f"{i}.json", "-o", out / f"{i + 1}.json"] for i in range(10)
    ]
    alone_s = sum(seconds_for(*job) for job in chain)
    return (seconds_for("batch", write_jobs(out / "chain.jsonl", chain), *where) - alone_s) / 10


def estimate_row(nodes: int, times: dict[str, float], dispatch_s: float) -> str:
    """One shard for each node. The lead, the shards and the join each wait for the one before."""
    alone_s = times["lead"] + times["frames"] * times["frame"]
    drawing_s = times["shard"] + times["frames"] / nodes * times["frame"]
    seconds = times["lead"] + drawing_s + times["join"] + 3 * dispatch_s if nodes > 1 else alone_s
    return f"{nodes} | {seconds:.1f} | {alone_s / seconds:.1f}"


def messages_row(count: int, where: list[str], out: Path) -> str:
    """Render messages, decode every film, and run the batch again."""
    texts = [
        text
        for who, deed, place in itertools.product(SUBJECTS, DEEDS, PLACES)
        for text in (f"{who} {deed} {place}.", SUBJECTS[who] + PLACES[place] + DEEDS[deed])
    ][:count]
    small = ["--size", "256x144", "--fps", "6"]
    films = [out / f"message{i}.mp4" for i in range(len(texts))]
    jobs = write_jobs(
        out / "messages.jsonl",
        [
            ["story", text, *small, "-o", film, "-o", film.with_suffix(".md5")]
            for text, film in zip(texts, films, strict=True)
        ],
    )
    first_s, again_s = (seconds_for("batch", jobs, *where) for _ in range(2))
    drawn = [frame_sums(film.with_suffix(".md5")) for film in films]
    whole = sum(count_frames(film) == len(sums) for film, sums in zip(films, drawn, strict=True))
    distinct = len({tuple(sums) for sums in drawn})
    frames = sum(map(len, drawn))
    return f"{len(texts)} | {whole} | {distinct} | {frames} | {first_s:.0f} | {again_s:.2f}"


def peer_row(out: Path) -> str:
    """Time 40 short jobs, two at once, beside xargs."""
    jobs = [["play", str(out / "0.json"), "-o", str(out / f"peer{i}.bvh")] for i in range(40)]
    ours_s = seconds_for("batch", write_jobs(out / "peer.jsonl", jobs), "--jobs", "2")
    words = "\0".join(word for job in jobs for word in job)
    command = ["xargs", "-0", "-n4", "-P2", str(PROGRAM)]
    began = time.perf_counter()
    subprocess.run(command, input=words, text=True, check=True, capture_output=True)
    return f"{ours_s:.2f} | {time.perf_counter() - began:.2f}"


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="./run bench farm", description=__doc__)
    parser.add_argument("song", nargs="?", type=Path, help="of 24 s or more (default: the demo's)")
    parser.add_argument("--messages", type=int, default=200)
    parser.add_argument("--slurm", action="store_true", help="run the batches on the cluster")
    arguments = parser.parse_args()
    where = ["--slurm"] if arguments.slurm else []
    film: list[str | Path] = ["dance", arguments.song] if arguments.song else ["demo"]
    film += ["--avatar", "girl"]
    # The folder is here, since a cluster's nodes do not share /tmp.
    with tempfile.TemporaryDirectory(dir=".") as name:
        out = Path(name).resolve()
        header = "frames | the same in 8 shards | in the joined MP4"
        print_table("One shard and eight", header, [sameness_row(film, where, out)])
        times, dispatch_s = time_steps(film, out), time_dispatch(where, out)
        row = "{frames} | {lead:.2f} | {shard:.2f} | {frame:.4f} | {join:.2f}".format(**times)
        header = "frames | lead | each shard | each frame | join | dispatch of a step"
        print_table("Seconds, at 720p", header, [f"{row} | {dispatch_s:.2f}"])
        rows = [estimate_row(nodes, times, dispatch_s) for nodes in (1, 10, 1000)]
        print_table("An estimate from those", "nodes | seconds | times as fast", rows)
        print_table("Seconds for 40 short jobs", "batch | xargs", [peer_row(out)])
        header = "messages | whole films | distinct | frames | seconds | a rerun"
        print_table("Messages", header, [messages_row(arguments.messages, where, out)])


if __name__ == "__main__":
    main()
