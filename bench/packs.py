"""Pack avatars beside gltfpack and glTF-Transform, for docs/internals/benchmarks.md."""

import argparse
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from tables import BUILD, PEER, baolero, json_from, print_table

PACKERS = Path(__file__).resolve().parent / "packers"
PROFILES = ("web", "mobile", "desktop", "vr")
TOOLS = PACKERS / "node_modules" / ".bin"


def split_glb(file: Path) -> tuple[Any, bytes]:
    """Return the document, and the chunks that follow it."""
    data = file.read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    return json.loads(data[20:end]), data[end:]


def without_vrm(avatar: Path, plain: Path) -> Path:
    """Write the avatar as a program that knows nothing of VRM sees it."""
    document, rest = split_glb(avatar)
    for owner in [document, *document.get("materials", []), *document["nodes"]]:
        found = owner.get("extensions", {})
        owner["extensions"] = {name: found[name] for name in found if not name.startswith("VRM")}
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    head = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON")
    plain.write_bytes(head + text + rest)
    return plain


def features(file: Path) -> set[str]:
    """Name what a file holds that an optimiser might drop."""
    document = split_glb(file)[0]
    extensions = document.get("extensions", {})
    old, new = extensions.get("VRM", {}), extensions.get("VRMC_vrm", {})
    materials = [each.get("extensions", {}) for each in document.get("materials", [])]
    held = {
        "humanoid": old.get("humanoid") or new.get("humanoid"),
        "licence": old.get("meta") or new.get("meta"),
        "expressions": new.get("expressions")
        or any(g.get("binds") for g in old.get("blendShapeMaster", {}).get("blendShapeGroups", [])),
        "springs": extensions.get("VRMC_springBone")
        or any(g.get("bones") for g in old.get("secondaryAnimation", {}).get("boneGroups", [])),
        "MToon": any("VRMC_materials_mtoon" in each for each in materials)
        or any(each.get("shader") == "VRM/MToon" for each in old.get("materialProperties", [])),
        "clearcoat": any("KHR_materials_clearcoat" in each for each in materials),
        "specular": any("KHR_materials_specular" in each for each in materials),
    }
    return {name for name, found in held.items() if found}


def morph_names(file: Path) -> set[str]:
    """Return the names of all its morphs."""
    meshes = split_glb(file)[0]["meshes"]
    return {name for mesh in meshes for name in mesh.get("extras", {}).get("targetNames", [])}


def losses(avatar: Path, packed: Path) -> str:
    """List what the avatar holds and the pack does not."""
    lost = sorted(features(avatar) - features(packed))
    if morphs := morph_names(avatar) - morph_names(packed):
        lost.append(f"{len(morphs)} of {len(morph_names(avatar))} morphs")
    return ", ".join(lost) or "nothing"


@cache
def likeness(avatar: Path, packed: Path) -> str:
    """Return the mean SSIM and the worst view's. A sheet is left beside the pack."""
    try:
        found = json_from(BUILD / "baolero_turntable", avatar, packed, packed.with_suffix(".png"))
    except subprocess.CalledProcessError:
        return "does not load"
    return f"{found['mean']:.3f} ({found['worst']:.3f})"


def errors_in(file: Path) -> int:
    """Count the validator's errors."""
    command: list[str | Path] = ["node", PEER / "validate.js", file]
    printed = subprocess.run(command, check=False, stdout=subprocess.PIPE).stdout
    return int(json.loads(printed)["errors"])


def size_of(avatar: Path, packed: Path) -> str:
    """Return the pack's kilobytes, and how many times smaller it is."""
    size = packed.stat().st_size
    return f"{size / 1000:.0f} | {avatar.stat().st_size / size:.1f}"


def profile_rows(avatar: Path, out: Path) -> Iterator[str]:
    """Pack it for each platform."""
    for profile in PROFILES:
        packed = out / f"{avatar.stem}-{profile}.glb"
        made = json_from(
            BUILD / "baolero", "pack", avatar, "--for", profile, "-o", packed, "--json"
        )
        changes = " | ".join(
            f"{made['before'][key]} → {made['after'][key]}"
            for key in ("triangles", "draw_calls", "bones_per_draw")
        )
        yield (
            f"{avatar.stem} | {profile} | {size_of(avatar, packed)} | {likeness(avatar, packed)} | "
            f"{changes} | {errors_in(packed)} | {len(made['unmet'])}"
        )


def peer_rows(avatar: Path, out: Path) -> Iterator[str]:
    """Judge the peers against the avatar without its VRM, so that only compression counts."""
    ours = out / f"{avatar.stem}-web.glb"
    yield (
        f"{avatar.stem} | ours | {size_of(avatar, ours)} | {likeness(avatar, ours)} | "
        f"{losses(avatar, ours)}"
    )
    source = Path(shutil.copy(avatar, out / f"{avatar.stem}-source.glb"))
    plain = without_vrm(avatar, out / f"{avatar.stem}-plain.glb")
    packed, other = (out / f"{avatar.stem}-{name}.glb" for name in ("gltfpack", "transform"))
    commands: dict[str, list[str | Path]] = {
        "gltfpack": [TOOLS / "gltfpack", "-i", source, "-o", packed, "-cc", "-kn", "-ke"],
        "glTF-Transform": [
            *(TOOLS / "gltf-transform", "optimize", source, other),
            *("--compress", "meshopt", "--texture-compress", "webp", "--texture-size", "2048"),
        ],
    }
    for (name, command), made in zip(commands.items(), (packed, other), strict=True):
        if subprocess.run(command, check=False, capture_output=True).returncode != 0:
            yield f"{avatar.stem} | {name} | | | | it fails"
            continue
        yield (
            f"{avatar.stem} | {name} | {size_of(avatar, made)} | {likeness(plain, made)} | "
            f"{losses(avatar, made)}"
        )


def browser_row(avatar: Path, out: Path) -> str:
    """Play a web pack, with a motion in it, in three-vrm."""
    packed, shot = out / f"{avatar.stem}-dancing.glb", out / "shot.json"
    motion = ("--motion", out / "demo.vrma")
    made = json_from(
        BUILD / "baolero", "pack", avatar, "--for", "web", *motion, "-o", packed, "--json"
    )
    height = json_from(BUILD / "baolero", "inspect", packed, "--json")["height_m"]
    view = {"eye": [0, 0.8 * height, 2.8 * height], "target": [0, 0.5 * height, 0]}
    light = {"to_light": [-0.62, 0.55, 0.6], "light": [0.8] * 3, "ambient": [0.2] * 3}
    frame = {"size": [480, 480], "fov_y_degrees": 26, "background": [90, 110, 130], "frames": 8}
    shot.write_text(json.dumps(view | light | frame))
    peer = json_from("node", PEER / "draw.js", packed, shot, packed.with_suffix(".png"))
    added = packed.stat().st_size - (out / f"{avatar.stem}-web.glb").stat().st_size
    return (
        f"{avatar.stem} | {added / 1000:.0f} | {made['motions'][0]['error_mm']:.2f} | "
        f"{errors_in(packed)} | {peer['clip_moved_m']:.2f} | {peer['spring_moved_m']:.2f} | "
        f"{len(peer['expressions'])} | {len(peer['warnings'])}"
    )


def report(given: list[Path], out: Path) -> None:
    """Print every table."""
    subprocess.run([BUILD / "baolero_shot", "--make", out], check=True)
    baolero("make", "girl", "-o", out / "girl.vrm")
    baolero("demo", "--end", "10", "-o", out / "demo.vrma")
    avatars = [out / "girl.vrm", out / "stand-in.vrm", *given]
    print_table(
        "Profiles",
        "avatar | profile | kB | times smaller | SSIM (worst view) | triangles | draw calls | "
        "bones a draw | validator's errors | budgets missed",
        (row for avatar in avatars for row in profile_rows(avatar, out)),
    )
    print_table(
        "Beside other tools",
        "avatar | tool | kB | times smaller | SSIM (worst view) | what it loses",
        (row for avatar in avatars for row in peer_rows(avatar, out)),
    )
    print_table(
        "In three-vrm",
        "avatar | motion, kB | its error, mm | validator's errors | it moved a hand, m | "
        "springs moved, m | expressions | warnings",
        (browser_row(avatar, out) for avatar in avatars),
    )


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="./run bench packs", description=__doc__)
    parser.add_argument("avatars", nargs="*", type=Path, help="VRM or GLB files, beside our own")
    parser.add_argument("--out", type=Path, help="keep the packs and pictures in this folder")
    arguments = parser.parse_args()
    if not shutil.which(os.environ.get("CHROMIUM", "chromium")):
        sys.exit("error: Chromium is absent. Install it, or set CHROMIUM to its path.")
    install: list[str | Path] = ["npm", "install", "--prefix", PACKERS, "--no-audit", "--no-fund"]
    subprocess.run(install, check=True, stdout=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        out = arguments.out or Path(scratch)
        out.mkdir(parents=True, exist_ok=True)
        report(arguments.avatars, out)


if __name__ == "__main__":
    main()
