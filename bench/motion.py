"""Measure retargeting, exports and the runtime, for docs/internals/benchmarks.md."""

import argparse
import json
import math
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tables import BUILD, CAST, PEER, baolero, json_from, print_table

RUNTIME = BUILD / "baolero_runtime_bench"
FRAMES = (0, 17, 48, 95, 160, 233)


def skate_row(motion: Path, avatars: list[Path], scorer: Path, out: Path) -> str:
    """Score a BVH, and then each avatar's performance of it."""

    def skate(bvh: Path) -> str:
        done = subprocess.run([sys.executable, scorer, bvh], check=False, capture_output=True)
        return f"{json.loads(done.stdout)['skate']:.3f}" if done.returncode == 0 else "-"

    cells = [motion.stem, skate(motion)]
    for avatar in avatars:
        baolero("play", motion, "--avatar", avatar, "-o", out / "played.bvh")
        cells.append(skate(out / "played.bvh"))
    return " | ".join(cells)


def apart(ours: dict[str, Any], theirs: dict[str, Any], scale: float, names: dict[str, str]) -> str:
    """Return the greatest distance between the values that both have, which must be some."""
    pairs = [
        (a, b)
        for name, values in ours.items()
        for a, b in zip(values, theirs.get(names.get(name, name), []), strict=False)
    ]
    gaps = [math.dist(a, b) if isinstance(a, list) else abs(a - b) for a, b in pairs]
    return f"{scale * max(gaps):.3f}" if gaps else "none"


def export_row(avatar: Path, motion: Path, out: Path) -> str:
    """Write each format, and see where Blender and three-vrm-animation put the joints."""
    files = {kind: out / f"{avatar.stem}.{kind}" for kind in ("glb", "fbx", "bvh", "vrma")}
    outputs = [word for file in files.values() for word in ("-o", str(file))]
    baolero("play", motion, "--avatar", avatar, "--turn", "0", *outputs)
    frames = [str(frame) for frame in FRAMES]
    ours = json_from(RUNTIME, avatar, motion, *frames)
    joints, faces = [], []
    for kind in ("glb", "fbx", "bvh"):
        script = Path(__file__).with_name("blender_joints.py")
        blender = ["blender", "-b", "--factory-startup", "--python", str(script), "--"]
        found = out / "blender.json"
        subprocess.run(
            [*blender, files[kind], found, "30", *frames], check=True, capture_output=True
        )
        theirs = json.loads(found.read_text())
        names = {} if kind == "bvh" else ours["names"]
        joints.append(apart(ours["joints"], theirs["joints"], 1000, names))
        if kind != "bvh":
            faces.append(apart(ours.get("shapes", {}), theirs["shapes"], 1, {}))
    times = [str(frame / 30) for frame in FRAMES]
    theirs = json_from("node", PEER / "vrma.js", avatar, files["vrma"], *times)
    joints.append(apart(ours["joints"], theirs["joints"], 1000, {}))
    # three-vrm reports what the gaze asks of these before any override, and we report it after.
    stored = {name: at for name, at in ours["expressions"].items() if not name.startswith("look")}
    faces.append(apart(stored, theirs["expressions"], 1, {}))
    return " | ".join([avatar.stem, *joints, ", ".join(faces)])


def speed_rows(avatar: Path, motion: Path, out: Path) -> Iterator[str]:
    """Time one avatar's update and its parts, beside the peers."""
    ours = json_from(RUNTIME, avatar, motion)
    title = f"{avatar.stem}, {ours['joints']} joints"
    for job in ("sample", "blend", "to_model"):
        own, peer = ours[f"{job}_us"], ours.get("ozz", {}).get(f"{job}_us")
        beside = f"ozz {peer:.3f} | {peer / own:.1f}" if peer else "ozz is absent |"
        yield f"{title} | {job} | {own:.3f} | {beside}"
    baolero("play", motion, "--avatar", avatar, "-o", out / "timed.vrma")
    three = json_from("node", PEER / "update.js", avatar, out / "timed.vrma")
    yield (
        f"{title} | update, {three['spring_joints']} spring joints | {ours['update_us']:.1f} | "
        f"three-vrm {three['update_us']:.0f} | {three['update_us'] / ours['update_us']:.1f}"
    )
    for threads in (1, 2):
        each = ", ".join(f"{times[threads - 1]:.1f}" for times in ours["crowd_us"].values())
        yield f"{title} | each of 1, 10, 100, 1,000 actors, on {threads} | {each} | |"


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="./run bench motion", description=__doc__)
    parser.add_argument("motions", nargs="*", type=Path, help="to retarget and score")
    parser.add_argument("--avatar", type=Path, action="append", default=[], help="a VRM to add")
    parser.add_argument("--scorer", type=Path, help="a script that prints a BVH's skate as JSON")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        for name in CAST:
            baolero("make", name, "-o", out / f"{name}.vrm")
        avatars = [*(out / f"{name}.vrm" for name in CAST), *arguments.avatar]
        demo = out / "demo.json"
        baolero("demo", "-o", out / "demo.bvh", "--avatar", "boy")
        baolero("play", out / "demo.bvh", "-o", demo)
        if arguments.scorer:
            print_table(
                "Skate",
                " | ".join(["motion", "source", *(avatar.stem for avatar in avatars)]),
                (skate_row(each, avatars, arguments.scorer, out) for each in arguments.motions),
            )
        if shutil.which("blender"):
            print_table(
                "Exports: the worst joint, in mm",
                "avatar | GLB | FBX | BVH | VRMA | worst face weight in GLB, FBX, VRMA",
                (export_row(avatar, demo, out) for avatar in avatars),
            )
        else:
            print("Blender is absent, so the exports are not checked.")
        print_table(
            "Microseconds",
            "avatar | job | ours | peer | ratio",
            (row for avatar in avatars[3:] for row in speed_rows(avatar, demo, out)),
        )


if __name__ == "__main__":
    main()
