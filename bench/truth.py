"""Score captures of videos whose true motion is known, for videos.py."""

import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import peer
from tables import BUILD, baolero, json_from

HEADER = "video | by | joint, cm | worst, cm | liveliness | path, cm"
# MediaPipe's index of each left joint. The right one's is the next.
JOINTS = {"Shoulder": 11, "Elbow": 13, "Wrist": 15, "Hip": 23, "Knee": 25, "Ankle": 27}
DRAWN_S = 10


@dataclass
class Case:
    """A video, and a BVH or TRC of what it shows."""

    video: Path
    truth: Path


def draw(motion: Path, body: str, camera: str, out: Path) -> Case:
    """Film the start of a motion on an avatar."""
    case = Case(out / f"{motion.stem}-{camera}.mp4", out / f"{motion.stem}-truth.bvh")
    options = ("--avatar", body, "--camera", camera, "--end", str(DRAWN_S))
    baolero("play", motion, *options, "-o", case.video, "-o", case.truth)
    return case


def write_world_landmarks(video: Path, trc: Path) -> None:
    """Write MediaPipe's own 3D landmarks, which hold their last place where it finds nobody."""
    run = peer.track(video)
    names = [side + joint for joint in JOINTS for side in "LR"]
    lines = ["PathFileType", "DataRate", str(run.fps), "Frame#\tTime\t" + "\t\t\t".join(names), ""]
    held = next(frame for frame in run.world if frame)
    for number, frame in enumerate(run.world):
        held = frame or held
        points = (held[left + side] for left in JOINTS.values() for side in (0, 1))
        cells = (f"{x}\t{-y}\t{-z}" for x, y, z in points)
        lines.append("\t".join([str(number), str(number / run.fps), *cells]))
    trc.write_text("\n".join(lines))


def rows(case: Case, body: str, scorer: Path, other: Path | None, out: Path) -> Iterable[str]:
    """Score our capture, another build's if one is given, and MediaPipe's."""
    results = {}
    for name, program in (("ours", BUILD / "baolero"), ("beside", other)):
        if program:
            results[name] = out / f"{case.video.stem}-{name}.bvh"
            command = [program, "capture", case.video, "--avatar", body, "-o", results[name]]
            subprocess.run([str(word) for word in command], check=True, capture_output=True)
    results["MediaPipe"] = out / f"{case.video.stem}.trc"
    write_world_landmarks(case.video, results["MediaPipe"])
    for name, file in results.items():
        score = json_from(sys.executable, scorer, case.truth, file)
        figures = "{joint_cm:.1f} | {worst_cm:.1f} | {liveliness:.2f}".format(**score)
        path = "no path" if name == "MediaPipe" else f"{score['path_cm']:.1f}"
        yield f"{case.video.stem} | {name} | {figures} | {path}"
