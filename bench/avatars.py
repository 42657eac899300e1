"""Draw VRM files beside three-vrm in Chromium, for docs/internals/benchmarks.md."""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import cv2
from tables import BUILD, CAST, PEER, baolero, json_from, print_table

BACKGROUND = [90, 110, 130]


def shot_for(avatar: Path, frames: int) -> dict[str, Any]:
    """Frame the whole avatar at 720p as the studio's camera does, posed and half smiling."""
    height = json_from(BUILD / "baolero", "inspect", avatar, "--json")["height_m"]
    return {
        "size": [1280, 720],
        "eye": [0, 0.8 * height, 2.8 * height],
        "target": [0, 0.5 * height, 0],
        "fov_y_degrees": 26,
        "to_light": [-0.62, 0.55, 0.6],
        "light": [0.8, 0.8, 0.8],
        "ambient": [0.2, 0.2, 0.2],
        "background": BACKGROUND,
        "time_s": 0.4,
        "rotations": {
            "leftUpperArm": [0, 0, math.sin(-0.4), math.cos(-0.4)],
            "rightLowerArm": [0, math.sin(0.5), 0, math.cos(0.5)],
            "head": [0, math.sin(0.1), 0, math.cos(0.1)],
        },
        "expressions": {"happy": 0.6, "blink": 0.3},
        **({"frames": frames} if frames else {}),
    }


def draw_both(avatar: Path, out: Path, frames: int = 0) -> tuple[Any, Any]:
    """Return our report and the peer's. The pictures are left in `out`."""
    shot = out / "shot.json"
    shot.write_text(json.dumps(shot_for(avatar, frames)))
    return (
        json_from(BUILD / "baolero_shot", avatar, shot, out / "ours.png"),
        json_from("node", PEER / "draw.js", avatar, shot, out / "peer.png"),
    )


def picture_row(avatar: Path, out: Path) -> str:
    """Compare the pixels that either one drew on, and keep both beside their difference."""
    draw_both(avatar, out)
    ours, peer = (cv2.imread(str(out / name)) for name in ("ours.png", "peer.png"))
    drawn = ((ours != BACKGROUND[::-1]) | (peer != BACKGROUND[::-1])).any(axis=2)
    apart = cv2.absdiff(ours, peer)
    middle = slice(280, 1000)
    panes = [ours[:, middle], peer[:, middle], cv2.convertScaleAbs(apart[:, middle], alpha=4)]
    cv2.imwrite(str(out / f"{avatar.stem}.png"), cv2.hconcat(panes))
    far = (apart[drawn].max(axis=1) > 16).mean()
    return f"{avatar.stem} | {apart[drawn].mean():.1f} | {far:.1%}"


def speed_row(avatar: Path, out: Path, frames: int) -> str:
    """Time the same sway in both."""
    ours, peer = draw_both(avatar, out, frames)
    return (
        f"{avatar.stem} | {peer['triangles']} | {peer['fps']:.1f} | {ours['fps']:.1f} | "
        f"{ours['fps'] / peer['fps']:.1f} | {ours['fps_vulkan']:.1f} | "
        f"{ours['fps_two_lanes']:.1f}"
    )


def export_row(avatar: Path, out: Path, ours: bool) -> str:
    """Validate an animated GLB of the avatar, and our own VRM, which must move in three-vrm."""
    files = [out / f"{avatar.stem}-demo.glb", *([avatar] if ours else [])]
    baolero("demo", "--avatar", avatar, "-o", files[0])
    command: list[str | Path] = ["node", PEER / "validate.js", *files]
    printed = subprocess.run(command, check=False, stdout=subprocess.PIPE).stdout
    errors = " + ".join(str(json.loads(line)["errors"]) for line in printed.splitlines())
    if not ours:
        return f"{avatar.stem} | {errors} | |"
    peer = draw_both(avatar, out, frames=8)[1]
    return f"{avatar.stem} | {errors} | {peer['moved_m']:.2f} | {peer['spring_moved_m']:.2f}"


def report(given: list[Path], timed: list[Path], out: Path, frames: int) -> None:
    """Print every table."""
    subprocess.run([BUILD / "baolero_shot", "--make", out], check=True)
    for name in CAST:
        baolero("make", name, "-o", out / f"{name}.vrm")
    own = [out / f"{name}.vrm" for name in (*CAST, "swatches")]
    print(f"{len(os.sched_getaffinity(0))} cores.")
    print_table(
        "Pictures",
        "avatar | mean difference, of 255 | pixels over 16 apart",
        (picture_row(avatar, out) for avatar in [*own, *given]),
    )
    print_table(
        "Exports",
        "avatar | validator's errors | hands moved, m | springs moved, m",
        (export_row(avatar, out, avatar in own) for avatar in [*own, *given]),
    )
    print_table(
        "Frames a second",
        "avatar | triangles | three-vrm | ours | ratio | ours, on Vulkan | ours, two at once",
        (speed_row(each, out, frames) for each in [out / "girl.vrm", out / "stand-in.vrm", *timed]),
    )


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="./run bench avatars", description=__doc__)
    parser.add_argument("avatars", nargs="*", type=Path, help="to compare beside our own")
    parser.add_argument("--time", type=Path, action="append", default=[], help="time this one too")
    parser.add_argument("--out", type=Path, help="keep the pictures and files in this folder")
    parser.add_argument("--frames", type=int, default=60)
    arguments = parser.parse_args()
    if not shutil.which(os.environ.get("CHROMIUM", "chromium")):
        sys.exit("error: Chromium is absent. Install it, or set CHROMIUM to its path.")
    with tempfile.TemporaryDirectory() as scratch:
        out = arguments.out or Path(scratch)
        out.mkdir(parents=True, exist_ok=True)
        report(arguments.avatars, arguments.time, out, max(arguments.frames, 2))


if __name__ == "__main__":
    main()
