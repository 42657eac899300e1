"""Times the painting of 2D figures beside cairo and Pillow, and checks it on real files."""

import argparse
import io
import json
import math
import shutil
import statistics
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cairocffi as cairo
import numpy as np
import pyora
from PIL import Image, ImageDraw, ImageFilter
from psd_tools import PSDImage
from tables import BUILD, json_from, print_table

PICTURE = (1920, 1080)
CANVAS = (1300, 2000)
BACKDROP = (90, 110, 140, 255)
# The boxes of a standing figure's parts, from the back: hair, limbs, clothes, face, hair again.
PARTS = [
    *[(330, 60, 640, 1100), (150, 200, 260, 900), (890, 200, 260, 900)],
    *[(x, y, 190, 520) for x in (450, 660) for y in (1050, 1480)],
    *[(420, 520, 460, 700), (330, 980, 640, 420), (400, 540, 500, 520), (370, 520, 560, 700)],
    *[(x, y, 160, 380) for x in (270, 870) for y in (560, 880)],
    *[(410, 100, 480, 470), (470, 400, 360, 90), (600, 470, 100, 60)],
    *[(x, 290, side, side) for x in (490, 690) for side in (130, 90)],
    *[(x, 240, 130, 30) for x in (490, 690)],
    *[(x, 120, 150, 640) for x in (340, 810)],
    *[(380, 40, 540, 300), (420, 0, 460, 170), (250, 1200, 150, 160), (900, 1200, 150, 160)],
]

Layer = tuple[Image.Image, tuple[float, float]]  # A picture, and its middle on the canvas.
Matrix = tuple[float, float, float, float, float, float]


def make_layers(folder: Path) -> list[Layer]:
    """Shaded ovals with soft edges, saved as a folder of layers."""
    layers = []
    for number, (x, y, width, height) in enumerate(PARTS):
        alpha = Image.new("L", (width, height))
        ImageDraw.Draw(alpha).ellipse((2, 2, width - 3, height - 3), fill=255)
        shade = Image.linear_gradient("L").resize(alpha.size)
        red, blue = (Image.new("L", alpha.size, step * number % 256) for step in (97, 41))
        part = Image.merge("RGBA", (red, shade, blue, alpha.filter(ImageFilter.BoxBlur(2))))
        whole = Image.new("RGBA", CANVAS)
        whole.paste(part, (x, y))
        whole.save(folder / f"{number}.png", compress_level=1)
        layers.append((part, (x + width / 2, y + height / 2)))
    return layers


def placed(layers: list[Layer], number: int, scale: float) -> Iterator[Matrix]:
    """From each layer's pixels to the picture, as figure.cpp moves them."""
    for index, (part, middle) in enumerate(layers):
        phase = 0.1 * number + index
        cos, sin = (scale * turn(0.1 * math.sin(phase)) for turn in (math.cos, math.sin))
        x, y = (
            PICTURE[axis] / 2 + scale * (middle[axis] + 12 * turn(phase) - CANVAS[axis] / 2)
            for axis, turn in enumerate((math.cos, math.sin))
        )
        across, down = part.width / 2, part.height / 2
        yield cos, sin, -sin, cos, x - cos * across + sin * down, y - sin * across - cos * down


def with_cairo(layers: list[Layer], scale: float) -> Callable[[int], Image.Image | None]:
    """Plain bilinear sampling, which is its fastest smooth filter."""
    sources = [
        cairo.ImageSurface.create_for_data(
            bytearray(part.tobytes("raw", "BGRa")), cairo.FORMAT_ARGB32, *part.size
        )
        for part, _ in layers
    ]
    surface = cairo.ImageSurface(cairo.FORMAT_ARGB32, *PICTURE)
    context = cairo.Context(surface)

    def paint(number: int) -> Image.Image | None:
        context.set_source_rgb(*(part / 255 for part in BACKDROP[:3]))
        context.paint()
        for source, matrix in zip(sources, placed(layers, number, scale), strict=True):
            context.set_matrix(cairo.Matrix(*matrix))
            context.set_source_surface(source)
            context.get_source().set_filter(cairo.FILTER_BILINEAR)
            context.paint()
        surface.flush()
        if number > 0:
            return None
        return Image.frombytes("RGBA", PICTURE, bytes(surface.get_data()), "raw", "BGRa")

    return paint


def with_pillow(layers: list[Layer], scale: float) -> Callable[[int], Image.Image]:
    def paint(number: int) -> Image.Image:
        picture = Image.new("RGBA", PICTURE, BACKDROP)
        for (part, _), (a, b, c, d, e, f) in zip(
            layers, placed(layers, number, scale), strict=True
        ):
            forward = np.array([[a, c, e], [b, d, f], [0, 0, 1]])
            corners = forward @ [[0, part.width] * 2, [0, 0, part.height, part.height], [1] * 4]
            low = np.clip(corners.min(axis=1)[:2], 0, PICTURE).astype(int)
            high = np.clip(corners.max(axis=1)[:2] + 1, 0, PICTURE).astype(int)
            if (high > low).all():
                forward[:2, 2] -= low
                back = np.linalg.inv(forward)[:2].ravel().tolist()
                moved = part.transform(
                    (high - low).tolist(), Image.Transform.AFFINE, back, Image.Resampling.BILINEAR
                )
                picture.alpha_composite(moved, tuple(low.tolist()))
        return picture

    return paint


def median_ms(paint: Callable[[int], object]) -> float:
    times = []
    for number in range(1, 16):
        began = time.perf_counter()
        paint(number)
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times)


def differences(ours: Image.Image, theirs: Image.Image) -> Any:
    """For each pixel, in 255ths: the most that its alpha or its colour over white differs."""
    pair = []
    for image in (ours, theirs):
        pixels = np.asarray(image.convert("RGBA")).astype(np.float32)
        pixels[..., :3] = 255 + (pixels[..., :3] - 255) * pixels[..., 3:] / 255
        pair.append(np.round(pixels))
    return np.abs(pair[0] - pair[1]).max(axis=2)


def write_manifest(folder: Path, source: str) -> Path:
    """It shows the layers just as they are saved."""
    manifest = folder / "figure.json"
    manifest.write_text(json.dumps({"version": 1, "source": source, "rig_by_names": False}))
    return manifest


def speed_rows(program: Path, folder: Path) -> Iterator[str]:
    (folder / "layers").mkdir()
    layers = make_layers(folder / "layers")
    for framing, scale in [("whole figure", 0.52), ("half", 1.0), ("close-up", 1.6)]:
        ours = json_from(program, write_manifest(folder, "layers"), folder / "out.png", str(scale))
        peer = with_cairo(layers, scale)
        first = peer(0)
        assert first
        apart = differences(Image.open(folder / "out.png"), first).mean()
        yield (
            f"{framing} | {ours['layers']} | {ours['frame_ms']:.1f} | {ours['fps_two_lanes']:.0f} "
            f"| {median_ms(peer):.1f} | {median_ms(with_pillow(layers, scale)):.0f} | {apart:.2f}"
        )


def references(file: Path) -> list[Callable[[], Image.Image | None]]:
    """The picture that the file's own program merged, and a library's."""
    if file.suffix.lower() != ".ora":
        psd = PSDImage.open(file)
        return [
            lambda: psd.topil(apply_icc=False),
            lambda: psd.composite(ignore_preview=True, apply_icc=False),
        ]

    def merged() -> Image.Image | None:
        with zipfile.ZipFile(file) as archive:
            if "mergedimage.png" not in archive.namelist():
                return None
            return Image.open(archive.open("mergedimage.png")).convert("RGBA")

    def with_pyora() -> Image.Image:
        # It wants a merged picture, which old files lack, though it does not use it.
        copy = io.BytesIO(file.read_bytes())
        with zipfile.ZipFile(copy, "a") as archive:
            if "mergedimage.png" not in archive.namelist():
                with archive.open("mergedimage.png", "w") as blank:
                    Image.new("RGBA", (1, 1)).save(blank, "PNG")
        image: Image.Image = pyora.Project.load(copy).get_image_data(use_original=False)
        return image

    return [merged, with_pyora]


def compare(ours: Image.Image, reference: Callable[[], Image.Image | None]) -> str:
    try:
        theirs = reference()
    except Exception as error:
        return f"fails: {type(error).__name__}"
    if theirs is None or theirs.size != ours.size:
        return "none"
    apart = differences(ours, theirs)
    return f"{apart.max():.0f}" + (f" ({(apart > 1).mean():.2%})" if apart.max() > 1 else "")


def match_row(program: Path, file: Path, folder: Path) -> str:
    shutil.copyfile(file, folder / "source")
    command = [program, write_manifest(folder, "source"), folder / "out.png"]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode != 0:
        return f"{file.name} | | | | status {run.returncode}: {run.stderr.split(': ')[-1].strip()}"
    report = json.loads(run.stdout)
    ours = Image.open(folder / "out.png")
    cells = " | ".join(compare(ours, reference) for reference in references(file))
    return f"{file.name} | {report['layers']} | {cells} | {''.join(report['warnings'][:1])}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="PSD or OpenRaster files to compare")
    parser.add_argument("--program", type=Path, default=BUILD / "baolero_figure_bench")
    parser.add_argument("--no-timing", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if not arguments.no_timing:
            print_table(
                "A figure at 1080p, with every layer turning and moving",
                "Framing | Layers | Baolero, ms | Frames a second on two threads | cairo, ms | "
                "Pillow, ms | Mean difference from cairo, 255ths",
                speed_rows(arguments.program, folder),
            )
        if arguments.files:
            print_table(
                "The largest difference in 255ths, and the share of pixels over 1",
                "File | Layers | From its merged picture | From psd-tools or pyora | First warning",
                (match_row(arguments.program, file, folder) for file in arguments.files),
            )


if __name__ == "__main__":
    main()
