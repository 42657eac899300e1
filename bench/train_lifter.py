"""Train data/capture/lifter.net, which lifts a dancer's landmarks into space.

    pip install numpy scipy torch
    for clip in clips/*; do ./run play "$clip" --fps 30 -o "motions/$(basename "$clip").json"; done
    python bench/train_lifter.py motions/*.json --out data/capture/lifter.net

Clips whose names start alike, up to the first underscore, are one kind, and a kind with many
minutes counts for less a minute. docs/internals/capture.md lists the clips. A run gives weights
like the committed ones, not the same bytes, so score them before replacing those.

The file holds each layer in turn: its rows and columns as little-endian 32-bit integers, a 32-bit
float scale and then a bias for each row, and its weights row by row as signed bytes, padded to a
multiple of four. src/sources/capture/lifter_network.cpp reads it.
"""

import argparse
import struct
from collections import Counter, deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from lifter_motion import POINTS, Array, Moment, make_moment, read_clip
from lifter_sight import TO_BONES, Dice, make_examples
from numpy.random import Generator

WIDTH, BLOCKS, BATCH = 320, 3, 1024
# The outputs: points, the vertical, velocity, the hips' height, the logarithm of the size, the
# contacts' logits, and the logarithms of the errors to expect: in each bone's depth, and in the
# vertical, velocity and height.
PARTS = (3 * POINTS, 3, 3, 1, 1, 12, POINTS, 3)


def forward(layers: Any, inputs: Any) -> Any:
    """Return the outputs. Places across the picture are corrections to the landmarks' own."""
    state = layers[0](inputs)
    for widen, narrow in zip(layers[1:-1:2], layers[2:-1:2], strict=True):
        state = state + narrow(torch.relu(widen(torch.nn.functional.layer_norm(state, [WIDTH]))))
    points, *rest = layers[-1](state).split(PARTS, dim=1)
    given = inputs[:, : 3 * POINTS].view(-1, POINTS, 3) * torch.tensor([1 / 3, 1 / 3, 0])
    return given + points.view(-1, POINTS, 3) * torch.tensor([0.1, 0.1, 0.3]), *rest


def measure(layers: Any, inputs: Any, truth: Any) -> tuple[Any, dict[str, float]]:
    """Return the loss, and some errors in plain units."""
    points, up, velocity, height, size, contacts, depth_doubts, doubts = forward(layers, inputs)
    right = truth.split(PARTS[:6], dim=1)
    misses = points - right[0].view(-1, POINTS, 3)
    bones = torch.from_numpy(TO_BONES) @ misses
    pairs = zip((up, velocity, height), right[1:4], strict=True)
    errors = torch.stack([(found - wanted).norm(dim=1) for found, wanted in pairs], dim=1)

    def surprise(log_expected: Any, error: Any) -> Any:
        return (log_expected + (error.detach() + 0.003) * torch.exp(-log_expected)).mean()

    loss = 10 * (misses.norm(dim=2).mean() + bones.norm(dim=2).mean())
    loss += errors.mean(dim=0) @ torch.tensor([2.0, 0.5, 2.0]) + 2 * (size - right[4]).abs().mean()
    loss += torch.nn.functional.binary_cross_entropy_with_logits(contacts, right[5])
    loss += 0.05 * (surprise(depth_doubts - 3, bones[..., 2].abs()) + surprise(doubts - 2, errors))
    up_radians, velocity_m_s, height_m = errors.mean(dim=0)
    figures = {"point_cm": 100 * misses.norm(dim=2).mean(), "up_deg": 57.3 * up_radians}
    figures |= {"velocity_m_s": velocity_m_s, "height_cm": 100 * height_m}
    return loss, {name: round(value.item(), 2) for name, value in figures.items()}


def batches(random: Generator, moments: list[Moment]) -> Iterator[tuple[Any, Any]]:
    """Film the moments again and again, with new cameras and new faults."""
    points = np.stack([moment.points for moment in moments])
    contacts = np.stack([moment.contacts for moment in moments])
    # Making a batch costs as much as learning from it, so each is used again a while later.
    waiting: deque[tuple[Any, Any]] = deque()
    while True:
        inputs, truth = make_examples(Dice(random, BATCH), points, contacts)
        waiting.append((torch.from_numpy(inputs), torch.from_numpy(truth)))
        yield waiting[-1]
        if len(waiting) > 100:
            yield waiting.popleft()


def make_moments(random: Generator, paths: list[Path], count: int) -> list[Moment]:
    """Vary the clips into so many moments."""
    clips = [read_clip(path) for path in paths]
    kinds = [path.name.split("_")[0] for path in paths]
    frames: Counter[str] = Counter()
    for kind, clip in zip(kinds, clips, strict=True):
        frames[kind] += len(clip.hips)
    chances = np.array([len(c.hips) / frames[k] ** 0.7 for k, c in zip(kinds, clips, strict=True)])
    return [make_moment(random, clips, chances / chances.sum()) for _ in range(count)]


def encode(layers: Any) -> bytes:
    """Return the file's bytes."""
    parts = []
    for layer in layers:
        weights: Array = layer.weight.detach().numpy()
        scales = np.abs(weights).max(axis=1) / 127
        parts += [struct.pack("<2i", *weights.shape), scales.astype("<f4").tobytes()]
        parts += [layer.bias.detach().numpy().astype("<f4").tobytes()]
        parts += [np.round(weights / scales[:, None]).astype("i1").tobytes()]
        parts += [bytes(-weights.size % 4)]
    return b"".join(parts)


class RotatedAdam:
    """Adam for one matrix, along the main axes of its gradients (one side of SOAP, Vyas 2024)."""

    def __init__(self, weights: Any) -> None:
        self.weights = weights
        self.axes = torch.eye(weights.shape[1])
        self.spread = 1e-12 * torch.eye(weights.shape[1])
        self.mean, self.square = torch.zeros_like(weights), torch.zeros_like(weights)

    def step(self, count: int, rate: float) -> None:
        """Take step number `count`, counted from 1."""
        gradient = self.weights.grad
        if count % 3 == 1:
            self.spread.addmm_(gradient.T, gradient, beta=0.97)
        if count % 60 == 1:
            axes = torch.linalg.eigh(self.spread)[1]
            change, self.axes = self.axes.T @ axes, axes
            self.mean, self.square = self.mean @ change, self.square @ change**2
        turned = gradient @ self.axes
        self.mean.lerp_(turned, 0.07)
        self.square.lerp_(turned**2, max(0.02, 1 / count))
        move = (self.mean / (self.square.sqrt() + 1e-9)) @ self.axes.T
        self.weights.data.mul_(1 - 0.03 * rate).sub_(move, alpha=rate)


def train(layers: Any, stream: Iterator[tuple[Any, Any]], steps: int) -> None:
    """Fit the layers, with a rate that rises quickly and falls to nothing."""
    matrices = [RotatedAdam(layer.weight) for layer in layers]
    biases = torch.optim.Adam([layer.bias for layer in layers])
    for count, (inputs, truth) in zip(range(1, steps), stream, strict=False):
        rate = biases.param_groups[0]["lr"] = 2e-3 * min(count / 60, 1 - count / steps)
        layers.zero_grad()
        loss, figures = measure(layers, inputs, truth)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(layers.parameters(), 1)
        biases.step()
        for matrix in matrices:
            matrix.step(count, rate)
        if count % 200 == 0:
            print(count, figures, flush=True)


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("motions", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=8000)
    parser.add_argument("--moments", type=int, default=20000)
    arguments = parser.parse_args()
    random = np.random.default_rng(1)
    torch.manual_seed(1)
    stream = batches(random, make_moments(random, arguments.motions, arguments.moments))
    shapes = [
        (next(stream)[0].shape[1], WIDTH),
        *[(WIDTH, WIDTH)] * 2 * BLOCKS,
        (WIDTH, sum(PARTS)),
    ]
    layers = torch.nn.ModuleList(torch.nn.Linear(*shape) for shape in shapes)
    train(layers, stream, arguments.steps)
    arguments.out.write_bytes(encode(layers))


if __name__ == "__main__":
    main()
