"""MediaPipe's own Python package, as the peer for landmarks."""

import queue
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
from mediapipe.python.solutions.pose import Pose

# For each landmark: x and y as shares of the picture, and its visibility.
Frame = list[tuple[float, float, float]]


@dataclass
class PeerRun:
    """The landmarks of each frame, or None where nobody was found."""

    seconds: float
    size: tuple[int, int]
    frames: list[Frame | None]
    world: list[Frame | None]  # Here the three numbers are metres right, down and away.
    fps: float


def track(video: Path) -> PeerRun:
    """Track every frame, timed from opening the file and the models, as ours is."""
    began = time.perf_counter()
    pictures: queue.Queue[Any] = queue.Queue(maxsize=4)

    reader = cv2.VideoCapture(str(video))
    fps = reader.get(cv2.CAP_PROP_FPS)

    def decode() -> None:
        while (read := reader.read())[0]:
            pictures.put(cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB))
        pictures.put(None)

    # It gets a decoding thread too, so that both overlap the same work.
    threading.Thread(target=decode, daemon=True).start()
    frames: list[Frame | None] = []
    world: list[Frame | None] = []
    size = (0, 0)
    with Pose(model_complexity=1, smooth_landmarks=False) as pose:
        while (picture := pictures.get()) is not None:
            size = (picture.shape[1], picture.shape[0])
            result = pose.process(picture)
            found, lifted = result.pose_landmarks, result.pose_world_landmarks
            world.append([(m.x, m.y, m.z) for m in lifted.landmark] if lifted else None)
            frames.append([(m.x, m.y, m.visibility) for m in found.landmark] if found else None)
    return PeerRun(time.perf_counter() - began, size, frames, world, fps)
