"""What the pose model would report of a moment, with its faults, and the lifter's inputs from that.

Each example has its own camera and faults. Arrays are of (example, time, point, axis), where the
times are `TIMES`. The sizes of the faults were measured on filmed and drawn people.
src/sources/capture/lifter.cpp computes the same inputs as `inputs_of`.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from lifter_motion import (
    ANKLE,
    EAR,
    ELBOW,
    FPS,
    FRAMES,
    HEEL,
    HIP,
    KNEE,
    NOSE,
    POINTS,
    SHOULDER,
    TOE,
    WRIST,
    Array,
    about,
    unit,
)
from numpy.random import Generator

# In frames. The first is the one to lift.
TIMES = np.array([0, -20, -11, -6, -3, -1, 1, 3, 6, 11, 20])
BEFORE, AFTER = 5, 6
SPANS = [(a + s, b + s) for a, b in ((HIP, KNEE), (KNEE, ANKLE)) for s in (0, 1)]
SPANS += [(a + s, b + s) for a, b in ((SHOULDER, ELBOW), (ELBOW, WRIST)) for s in (0, 1)]
SPANS += [(HIP, HIP + 1), (SHOULDER, SHOULDER + 1)]
USUAL_LENGTHS_M = np.array([0.41, 0.41, 0.4, 0.4, 0.28, 0.28, 0.25, 0.25, 0.19, 0.34, 0.5])
OTHER_SIDE = np.array([0, *[i + (1 if i % 2 else -1) for i in range(1, POINTS)]])


def both(left: int) -> slice:
    """Return the left and right points of a part."""
    return slice(left, left + 2)


def per_point(*values: float) -> Array:
    """Spread values for the nose and each pair over all points."""
    return np.repeat(np.array(values, np.float32), 2)[1:]


def parent_weights() -> Array:
    """Return the matrix that gives the place which each point hangs from. The hips have none."""
    weights = np.zeros((POINTS, POINTS), np.float32)
    weights[NOSE, both(EAR)] = 0.5
    weights[both(EAR), both(SHOULDER)] = weights[both(SHOULDER), both(HIP)] = 0.5
    chains = ((ELBOW, SHOULDER), (WRIST, ELBOW), (KNEE, HIP), (ANKLE, KNEE))
    for pair, parent in (*chains, (HEEL, ANKLE), (TOE, ANKLE)):
        weights[both(pair), both(parent)] = np.eye(2)
    return weights


TO_BONES = np.eye(POINTS, dtype=np.float32) - parent_weights()
TO_POINTS = np.linalg.inv(TO_BONES)


@cache
def normals() -> Array:
    """Return noise to cut pieces from, which is quicker than drawing each anew."""
    return np.random.default_rng(0).standard_normal(1 << 24, np.float32)


@dataclass
class Dice:
    """Random numbers for a batch. Each result has an axis of examples and one of times."""

    random: Generator
    count: int

    def normal(self, *shape: int, times: int = 1) -> Array:
        """Return noise of unit size, which by default is the same at all times."""
        shape = (self.count, times, *shape)
        start = self.random.integers(len(normals()) - math.prod(shape))
        return normals()[start : start + math.prod(shape)].reshape(shape)

    def wander(self, frames: float, *shape: int) -> Array:
        """Return smooth noise of unit size, which changes over about so many frames."""
        alike = np.exp(-(((TIMES - TIMES[:, None]) / frames) ** 2) / 4) + 1e-6 * np.eye(len(TIMES))
        white = self.normal(math.prod(shape), times=len(TIMES))
        smooth = np.linalg.cholesky(alike).astype(np.float32) @ white
        return np.asarray(smooth.reshape(self.count, len(TIMES), *shape))

    def uniform(self, low: float, high: float) -> Array:
        """Return one number for each example, with an axis for points too."""
        return self.random.uniform(low, high, (self.count, 1, 1)).astype(np.float32)

    def chance(self, share: float) -> Array:
        """Return true for this share of the examples."""
        return self.uniform(0, 1) < share


@dataclass
class Sight:
    """Landmarks in the view along the ray to the hips, in metres at the hips' distance."""

    points: Array  # Across, up, and the model's own depth.
    confidence: Array  # 0 where a point is out of the picture or lost.
    hips: Array  # Across, up, and the logarithm of the distance.


def middle(points: Array, left: int) -> Array:
    """Return the place between a pair, keeping the axis of points."""
    return np.asarray(points[..., left : left + 1, :] + points[..., left + 1 : left + 2, :]) / 2


def length(vectors: Array) -> Array:
    """Return the length of each vector."""
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))


def spans_of(points: Array) -> Array:
    """Return the length of each limb bone, of the hips and shoulders, and of the torso."""
    starts, ends = np.transpose(SPANS)
    torso = middle(points, SHOULDER) - middle(points, HIP)
    return length(np.concatenate([points[..., starts, :] - points[..., ends, :], torso], axis=-2))


def film(dice: Dice, points: Array, close: Array) -> tuple[Array, Array, Array]:
    """Return the view's axes, the hips' distance, and their drift across the picture."""
    hips = middle(points, HIP)[:, :, 0]
    left = points[:, :1, HIP] - points[:, :1, HIP + 1]
    ahead = np.degrees(np.arctan2(-left[..., 2:], left[..., :1]))
    yaw = ahead + np.where(close | dice.chance(0.45), 35 * dice.normal(1), dice.uniform(0, 360))
    look_down = np.where(dice.chance(0.8), 6 + 9 * dice.normal(1), dice.uniform(-20, 45))
    roll = dice.normal(1) * np.where(dice.chance(0.75), 3, 16)
    away = (about(1, yaw[..., 0]) @ about(0, -look_down[..., 0]))[..., 2]
    near = np.exp(-(((TIMES - TIMES[:, None]) / 14) ** 2)) * np.sqrt(1 + np.abs(TIMES))
    followed = near / near.sum(axis=1, keepdims=True) @ hips
    carried = np.where(close | dice.chance(0.35), followed, hips[:, :1] + 0.1 * dice.normal(3))
    distance_m = np.exp(dice.uniform(0.5, 2.2) - 1.3 * close) + 0.4 * close
    back = carried + away * distance_m - hips
    right = unit(np.cross([0, 1, 0], back))
    axes = about(2, roll[..., 0]) @ np.stack([right, np.cross(unit(back), right), unit(back)], 2)
    drift = ((hips - carried) @ axes[:, 0].transpose(0, 2, 1))[..., :2]
    drift += dice.wander(8, 2) * dice.uniform(0, 0.08) * dice.chance(0.4)
    return axes.astype(np.float32), length(back).astype(np.float32), drift.astype(np.float32)


def hidden_by_body(view: Array) -> Array:
    """Return how far each point of a limb is hidden, by the trunk or by the limb in front."""

    def behind(apart: Array) -> Array:
        near = np.clip((0.23 - np.hypot(apart[..., 0], apart[..., 1])) / 0.12, 0, 1)
        return np.asarray(near * np.clip(-apart[..., 2] / 0.13, 0, 1))

    neck = middle(view, SHOULDER)
    along = np.clip(np.einsum("...i,...i", view, neck) / length(neck) ** 2, 0, 1.3)
    hidden = np.maximum(
        behind(view - along[..., None] * neck), 0.7 * behind(view - view[:, :, OTHER_SIDE])
    )
    return np.asarray(hidden * per_point(0, 0, 0, 1, 1, 0, 1, 1, 1, 1))


def guess_depths(dice: Dice, view: Array, doubt: Array) -> Array:
    """Return depths as the model gives them: shrunk, leaning, biased and wandering."""
    bones = view[..., 2] @ TO_BONES.T
    gains = per_point(0.8, 0.8, 1.1, 0.5, 0.55, 1.1, 0.48, 0.5, 0.8, 0.8) + 0.1 * dice.normal(1)
    gains = gains + 0.12 * dice.normal(POINTS) + 0.24 * dice.wander(8, POINTS)
    bias = dice.normal(POINTS)
    errors = 0.035 * bias + 0.02 * bias[..., OTHER_SIDE] + 0.018 * dice.wander(0.3, POINTS)
    errors += (0.04 + 0.05 * doubt) * dice.wander(6, POINTS)
    # The model has habits of posture, which show in depth when the body faces to or fro.
    across = view[:, :, SHOULDER] - view[:, :, SHOULDER + 1]
    facing = unit(np.cross(across, middle(view, SHOULDER)[:, :, 0]))[..., 2:]
    knees_forward = (0.06 * dice.normal(1) - 0.02) * facing
    errors[..., both(KNEE)] += 0.7 * knees_forward
    errors[..., both(ANKLE)] -= knees_forward
    errors[..., both(ELBOW)] += (0.045 + 0.03 * dice.normal(1)) * facing
    errors *= per_point(0.3, 0.5, 0.4, 0.75, 0.85, 0.25, 0.9, 0.95, 0.3, 0.6)
    guessed = gains * bones + errors * np.exp(0.3 * dice.normal(1))
    guessed[..., both(SHOULDER)] += (0.04 + 0.045 * dice.normal(1)) * facing
    guessed[..., both(SHOULDER)] -= dice.uniform(0.3, 0.9) * middle(view, SHOULDER)[..., 2]
    lean = 0.08 * dice.normal(1) + 0.06 * dice.wander(10, 1)
    faults = guessed @ TO_POINTS.T + lean * view[..., 1] - view[..., 2]
    # Some trackers that feed a live show know depth well.
    return np.asarray(view[..., 2] + faults * np.where(dice.chance(0.93), 1, dice.uniform(0, 0.4)))


def misplace(dice: Dice, flat: Array, doubt: Array) -> Array:
    """Return places in the picture with the model's bias, noise, lapses and swaps."""
    size = per_point(0.5, 0.7, 0.9, 1, 1.1, 1.1, 1, 1, 1.2, 1.4)
    level = np.exp(0.4 * dice.normal(1) - 0.1)
    blur = 4 * length(flat[:, AFTER] - flat[:, BEFORE])[:, None]
    spread = size * (level + 3.5 * doubt + blur) * np.exp(0.45 * dice.wander(4, POINTS))
    noise = 0.008 * dice.wander(2, POINTS, 2) + 0.009 * dice.wander(8, POINTS, 2)
    noise += 0.005 * dice.normal(POINTS, 2, times=len(TIMES))
    found = flat + noise * spread[..., None]
    found += 0.01 * dice.normal(POINTS, 2) * (size * np.minimum(level, 1.2))[..., None]
    spine = middle(flat, SHOULDER) - middle(flat, HIP)
    for root, straighter, drawn, wider in ((HIP, 0.2, 0.05, 0.14), (SHOULDER, 0.09, 0.03, 0.1)):
        # The model straightens limbs a little, and draws their roots along them.
        roots, hinges, ends = (flat[:, :, both(root + step)] for step in (0, 2, 4))
        share = straighter * (dice.uniform(0, 2) + 0.5 * dice.wander(8, 2))
        found[:, :, both(root + 2)] += share[..., None] * ((roots + ends) / 2 - hinges)
        found[:, :, both(root)] += (
            drawn * dice.uniform(0, 2)[..., None] * (hinges - roots)
            + wider * dice.normal(1, 1) * (roots - middle(flat, root))
            + 0.025 * dice.normal(1, 1) * spine
        )
        # Now and then a limb strays, or a leg is taken for the other one.
        lapse = np.clip(4 * (dice.wander(2.5, 2) - dice.uniform(1.4, 3.2)), 0, 1)[..., None]
        stray, swaps = 0.12 * dice.normal(2, 2), dice.chance(0.6 * (root == HIP))[..., None]
        for left in (ELBOW, WRIST) if root == SHOULDER else (KNEE, ANKLE, HEEL, TOE):
            pair = flat[:, :, both(left)]
            wrong = np.where(swaps, pair[:, :, ::-1] - pair, stray / (1 + (left == root + 2)))
            found[:, :, both(left)] += lapse * wrong
    return np.asarray(found)


def in_picture(dice: Dice, points: Array, flat: Array, close: Array) -> Array:
    """Return which points show, in a shot that may cut off the legs or lose the dancer."""
    edge = np.where(close, dice.uniform(-0.15, 0.33), dice.uniform(-0.95, -0.1))
    rise = middle(points, HIP)[..., 1]
    inside = flat[..., 1] + rise - rise[:, :1] > edge + 0.06 * dice.wander(15, 1)
    inside &= np.abs(flat[..., 0]) < dice.uniform(0.35, 1.5)
    inside |= ~(close | dice.chance(0.15))
    lost = (dice.wander(3, 1) > 1.3) & dice.chance(0.3)
    # A live show has no future, and a shot may start or end at any frame.
    last = dice.random.choice([99, 0, 2, 8], (dice.count, 1, 1), p=[0.8, 0.14, 0.03, 0.03])
    first = dice.random.choice([-99, 0, -2, -8], (dice.count, 1, 1), p=[0.9, 0.04, 0.03, 0.03])
    times = TIMES[:, None]
    return np.asarray(inside & (~lost | (times == 0)) & (first <= times) & (times <= last))


def inputs_of(sight: Sight, lengths: Array, up: Array) -> Array:
    """Return the lifter's inputs. `up` is zero where the vertical is not known."""
    count, points, inside = len(up), sight.points[:, 0], sight.confidence > 0
    flatness = np.minimum(spans_of(points[..., :2]) / lengths, 1.3)
    foreshortening = np.sqrt(np.maximum(1 - flatness**2, 0))
    nearness = np.minimum(3 * np.exp(-sight.hips[:, 0, 2:]), 3)
    now = [3 * points.reshape(count, -1), sight.confidence[:, 0], flatness, foreshortening]
    now += [nearness, (3 * up - np.array([0, 2, 0])) * up.any(axis=1, keepdims=True)]

    gain = 8 / np.sqrt(np.abs(TIMES[1:, None]), dtype=np.float32)
    moves = (sight.points[:, 1:] - points[:, None]) * (inside[:, 1:] & inside[:, :1])[..., None]
    moves = np.tanh(moves.reshape(count, -1, 3 * POINTS) * gain)
    present = inside[:, 1:].any(axis=2, keepdims=True)
    travel = np.tanh((sight.hips[:, 1:] - sight.hips[:, :1]) * gain) * present
    around = np.concatenate([moves, travel, present], axis=2, dtype=np.float32)
    return np.hstack([*now, around.reshape(count, -1)], dtype=np.float32)


def choose_bodies(dice: Dice, points: Array, contacts: Array) -> tuple[Array, Array]:
    """Return some frames of the moments, a little changed and at the usual height."""
    moments = dice.random.integers(len(points), size=(dice.count, 1))
    frames = dice.random.integers(TIMES[-1], FRAMES - TIMES[-1], (dice.count, 1)) + TIMES
    chosen = points[moments, frames]
    # No two examples share a pose exactly, or the network would learn the moments by heart.
    loose = per_point(0.005, 0.005, 0.008, 0.02, 0.02, 0.003, 0.012, 0.002, 0.002, 0.002)
    chosen += dice.normal(POINTS, 3) * loose[:, None]
    lengths = spans_of(chosen[:, :1])
    chosen *= (1.31 / (lengths[..., 0] + lengths[..., 2] + lengths[..., -1]))[..., None, None]
    return chosen, contacts[moments[:, 0], frames[:, 0]]


def make_examples(dice: Dice, moments: Array, contacts: Array) -> tuple[Array, Array]:
    """Return the inputs and the right outputs of a batch."""
    points, contacts = choose_bodies(dice, moments, contacts)
    hips = middle(points, HIP)
    close = dice.chance(0.08) & (middle(points - hips, SHOULDER)[:, :1, :, 1] > 0.35)
    axes, distances, drift = film(dice, points, close)
    view = (points - hips) @ axes.transpose(0, 1, 3, 2)
    flat = view[..., :2] / np.maximum(1 - view[..., 2:] / distances[..., None, None], 0.4)

    hidden = hidden_by_body(view)
    inverted = np.clip(0.5 - 2 * middle(view, SHOULDER)[..., 1], 0, 1)
    doubt = hidden * dice.uniform(0.2, 1.2) + inverted * dice.uniform(0, 0.9)
    found, inside = misplace(dice, flat, doubt), in_picture(dice, points, flat, close)
    found[:, :, both(HIP)] += ~inside[:, :, both(HIP), None] * 0.06 * dice.wander(10, 1, 2)
    origin = middle(found, HIP)
    sureness = dice.uniform(1, 5) - dice.uniform(1, 7) * hidden + dice.wander(4, POINTS)
    sureness += per_point(4, 4, 4, 0, 0, 4, 0, 0, 0, 0)
    confidence = inside * np.maximum(1 / (1 + np.exp(-sureness)), 0.05)

    # The second pass knows the size, the lengths and the vertical from the first.
    second = dice.chance(0.65)
    log_size = (0.035 + 0.06 * inverted) * dice.wander(9, 1) + 0.07 * dice.normal(1)
    log_size *= np.where(second, 0.5, 1)
    across = (found - origin) * np.exp(-log_size)[..., None]
    seen = np.concatenate([across, guess_depths(dice, view, doubt)[..., None]], axis=3)
    log_distances = np.log(distances)[..., None] - log_size + 0.2 * dice.normal(1)
    travel = np.concatenate([drift + origin[:, :, 0], log_distances], axis=2)
    body, up = view[:, 0].copy(), axes[:, 0, :, 1]
    measured = spans_of(body) * np.exp(0.04 * dice.normal(len(USUAL_LENGTHS_M))[:, 0])
    lengths = np.where(second[:, 0], measured, USUAL_LENGTHS_M)
    known_up = second[:, 0] * unit(up + 0.06 * dice.normal(3)[:, 0])
    inputs = inputs_of(Sight(seen * inside[..., None], confidence, travel), lengths, known_up)

    body[..., :2] -= origin[:, 0]
    velocity = (
        np.einsum("bij,bj->bi", axes[:, 0], (hips[:, AFTER] - hips[:, BEFORE])[:, 0]) * FPS / 2
    )
    truth = [body.reshape(dice.count, -1), up, velocity, hips[:, 0, :, 1], log_size[:, 0], contacts]
    return inputs, np.hstack(truth, dtype=np.float32)
