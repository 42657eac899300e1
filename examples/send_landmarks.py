"""Send MediaPipe's pose landmarks to `baolero live --from udp:PORT`.

It needs `pip install mediapipe` and a Pose Landmarker model, such as pose_landmarker_full.task.
docs/reference/protocols.md describes the packets.
"""

import argparse
import itertools
import json
import socket
import time
from typing import Any

import cv2
from mediapipe import Image, ImageFormat
from mediapipe.tasks.python import BaseOptions, vision


def points(people: list[Any]) -> list[list[float]]:
    """Return the first person's landmarks, or none if nobody is seen."""
    return [[p.x, p.y, p.z, p.visibility] for p in people[0]] if people else []


def main() -> None:
    """Track and send until the camera closes."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a .task file")
    parser.add_argument("port", type=int)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--camera", default="0", help="a camera's number, or a video file")
    args = parser.parse_args()

    camera = cv2.VideoCapture(int(args.camera) if args.camera.isdigit() else args.camera)
    if not camera.isOpened():
        parser.error(f"cannot open camera {args.camera}")
    options = vision.PoseLandmarkerOptions(
        BaseOptions(model_asset_path=args.model), running_mode=vision.RunningMode.VIDEO
    )
    with (
        vision.PoseLandmarker.create_from_options(options) as landmarker,
        socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender,
    ):
        for seq in itertools.count():
            read, picture = camera.read()
            if not read:
                break
            image = Image(ImageFormat.SRGB, cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))
            result = landmarker.detect_for_video(image, int(time.monotonic() * 1000))
            packet = {
                "version": 1,
                "seq": seq,
                "size": [image.width, image.height],
                "world": points(result.pose_world_landmarks),
                "landmarks": points(result.pose_landmarks),
            }
            sender.sendto(json.dumps(packet).encode(), (args.host, args.port))


if __name__ == "__main__":
    main()
