"""Varied human motion for train_lifter.py, made from a few recorded clips.

Space and bones are those of `HumanPose`. Rotations are matrices, in arrays of (frame, bone, 3, 3).
"""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, grey_opening
from scipy.spatial.transform import Rotation

Array = NDArray[Any]

FPS, FRAMES = 30, 96
TRUNK = ("hips", "spine", "chest", "upperChest", "neck", "head")
LIMBS = ("UpperLeg", "LowerLeg", "Foot", "Shoulder", "UpperArm", "LowerArm")
BONES = TRUNK + tuple(side + bone for side in ("left", "right") for bone in LIMBS)
PARENTS = (-1, 0, 1, 2, 3, 4, 0, 6, 7, 3, 9, 10, 0, 12, 13, 3, 15, 16)
THIGH, SHIN, FOOT, COLLAR, ARM, FOREARM = range(6, 12)
TO_RIGHT = len(LIMBS)
# The points of `BodyPoint`. Each but the nose is a left one, and its right one follows it.
NOSE, EAR, SHOULDER, ELBOW, WRIST, HIP, KNEE, ANKLE, HEEL, TOE = 0, *range(1, 19, 2)
POINTS = 19
# The distance from each support's centre to the skin, in the order of `Support`.
SUPPORT_RADII_M = np.array([0.04, 0.04, 0.04, 0.04, 0.055, 0.055, 0.1, 0.09, 0.1])
MIRROR = np.array([[1, -1, -1], [-1, 1, 1], [-1, 1, 1]])
# Degrees of the body's pitch, then of the hips' and knees' bend, and of the arms' lift forwards.
FLOOR_POSES = np.array(
    [
        [0, 5, 95, 10],  # kneeling up
        [5, 65, 150, 15],  # sitting on the heels
        [-15, 80, 10, -40],  # sitting with the legs out
        [-20, 115, 100, -40],  # sitting with the knees up
        [80, 85, 90, 85],  # on all fours
        [72, 5, 5, 75],  # in a plank
        [135, 95, 10, 165],  # on hands and feet
        [60, 135, 135, 75],  # crouched, with the hands down
        [-90, 10, 15, 10],  # on the back
        [-90, 90, 80, 20],  # on the back, with the legs up
        [-75, 20, 90, -70],  # in a crab
        [90, -5, 25, 160],  # on the front
        [180, 10, 15, 175],  # in a handstand
        [170, 60, 70, 165],  # in a tucked handstand
        [0, 5, 5, 10],  # standing
    ]
)


@dataclass
class Clip:
    """Rotations, and the hips' place in metres."""

    rotations: Array
    hips: Array


@dataclass
class Moment:
    """A few seconds of one body."""

    points: Array
    contacts: Array  # The two feet, each `Support`, and flight.


def read_clip(path: Path) -> Clip:
    """Read a motion JSON of 30 frames a second."""
    motion = json.loads(path.read_text())

    def channel(values: list[float], width: int) -> Array:
        return np.broadcast_to(np.reshape(values, (-1, width)), (motion["frames"], width)).copy()

    turns = [channel(motion["rotations"].get(bone, [0, 0, 0, 1]), 4) for bone in BONES]
    rotations = np.stack([Rotation.from_quat(turn).as_matrix() for turn in turns], axis=1)
    return Clip(rotations, 0.81 * channel(motion.get("travel", [0, 0, 0]), 3) + [0, 0.883, 0])


@cache
def smooth_noise(frames: float) -> Array:
    """Return rows of noise to cut pieces from, which is quicker than smoothing each anew."""
    white = np.random.default_rng(round(10 * frames)).standard_normal((4000, 200))
    smooth = gaussian_filter1d(white, frames, axis=0, mode="wrap")
    return np.asarray(smooth / smooth.std(), np.float32)


def wander(random: Generator, shape: tuple[int, ...], frames: float) -> Array:
    """Return smooth noise of unit size, which changes over about so many frames."""
    noise, width = smooth_noise(round(frames)), math.prod(shape[1:])
    row, column = (int(random.random() * n) for n in (len(noise) - shape[0], 200 - width))
    return noise[row : row + shape[0], column : column + width].reshape(shape)


def about(axis: int, degrees: Array) -> Array:
    """Return rotations about X, Y or Z."""
    i, j = (axis + 1) % 3, (axis + 2) % 3
    matrices = np.zeros((*degrees.shape, 3, 3))
    matrices[..., axis, axis] = 1
    matrices[..., i, i] = matrices[..., j, j] = np.cos(np.radians(degrees))
    matrices[..., j, i] = np.sin(np.radians(degrees))
    matrices[..., i, j] = -matrices[..., j, i]
    return matrices


def tipped(degrees: Array) -> Array:
    """Return rotations from rows of angles about X, Y and Z."""
    turns = [about(axis, degrees[..., axis]) for axis in range(3)]
    return np.asarray(turns[1] @ turns[0] @ turns[2])


def unit(vectors: Array) -> Array:
    """Return vectors at unit length."""
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


def mirrored(clip: Clip) -> Clip:
    """Swap left and right."""
    order = np.r_[0:THIGH, THIGH + TO_RIGHT : len(BONES), THIGH : THIGH + TO_RIGHT]
    return Clip(clip.rotations[:, order] * MIRROR, clip.hips * [-1, 1, 1])


def excerpt(random: Generator, clip: Clip) -> Clip:
    """Return a part of a clip at another speed, which may be mirrored or run backwards."""
    last = len(clip.hips) - 1
    speed = min(np.exp(random.uniform(-0.4, 0.5)), (last - 1) / FRAMES)
    times = random.uniform(0, last - speed * FRAMES) + speed * np.arange(FRAMES)
    times = times[:: random.choice([1, 1, -1])]

    def at_times(values: Array) -> Array:
        share = (times % 1).reshape(-1, *[1] * (values.ndim - 1))
        before = times.astype(int)
        return np.asarray(values[before] * (1 - share) + values[before + 1] * share)

    part = Clip(at_times(clip.rotations), at_times(clip.hips))
    return mirrored(part) if random.random() < 0.5 else part


def through_keys(random: Generator, keys: Array, frames_apart: float) -> Array:
    """Return values that ease from each key to the next."""
    times = np.cumsum(random.uniform(0.5, 1.5, len(keys)) * frames_apart) - 1.5 * frames_apart
    place = np.interp(np.arange(FRAMES), times, np.arange(len(keys)) * 0.9999)
    share, index = (place % 1)[:, None], place.astype(int)
    return np.asarray(keys[index] + (keys[index + 1] - keys[index]) * share**2 * (3 - 2 * share))


def invent_arm(random: Generator) -> Array:
    """Return a left arm and forearm that go through any poses within their range."""
    # The lift from hanging, the swing from sideways to forwards, the twist and the elbow's bend.
    keys = random.uniform([5, -25, -90, -35], [170, 125, 70, 145], (32, 4))
    keys[:, 0] *= random.uniform(0.4, 1, 32)
    behind = random.random(32) < 0.12
    keys[behind, :3] = random.uniform([15, -75, 20], [55, -10, 80], (behind.sum(), 3))
    lift, swing, twist, bend = through_keys(random, keys, random.uniform(6, 30)).T
    upper = about(1, -swing) @ about(2, lift - 90) @ about(0, twist - swing * (1 - lift / 90))
    return np.stack([upper, about(1, -np.maximum(bend, 0))], axis=1)


def invent_floor_work(random: Generator) -> Clip:
    """Return a body that goes from one pose on the floor to another."""
    keys = FLOOR_POSES[random.integers(len(FLOOR_POSES), size=12)] + random.normal(0, 6, (12, 4))
    pitch, hip, knee, lift = through_keys(random, keys, random.uniform(30, 130)).T
    rotations = np.tile(np.eye(3), (FRAMES, len(BONES), 1, 1))
    rolling = wander(random, (FRAMES,), 20) * random.choice([4, 4, 15, 50])
    turning = np.linspace(0, random.normal(0, 70), FRAMES)
    rotations[:, 0] = about(1, turning) @ about(0, pitch) @ about(1, rolling)
    for side, flip in ((0, np.ones((3, 3))), (TO_RIGHT, MIRROR)):
        own = wander(random, (FRAMES, 6), 14).T * random.choice([0.3, 0.3, 1, 2])
        spread = np.abs(random.normal(0, 18) + 12 * own[0])
        rotations[:, side + THIGH] = flip * (about(0, 18 * own[1] - hip) @ about(2, spread))
        rotations[:, side + SHIN] = about(0, np.clip(knee + 20 * own[2], 0, 155))
        rotations[:, side + FOOT] = about(0, np.full(FRAMES, random.uniform(-10, 50)))
        arm = about(0, 10 * own[3] - lift) @ about(2, np.abs(12 + 14 * own[4]) - 90)
        rotations[:, side + ARM] = flip * arm
        rotations[:, side + FOREARM] = flip * about(1, -np.abs(8 + 22 * own[5]))
    return Clip(rotations, np.zeros((FRAMES, 3)))


def invent_standing(random: Generator, clip: Clip) -> Clip:
    """Return a body that stands on straight legs, with loose arms or those of a clip."""
    rotations = np.tile(np.eye(3), (FRAMES, len(BONES), 1, 1))
    sway = wander(random, (FRAMES, 3), 20) * random.uniform(0, 3)
    rotations[:, 0] = about(1, np.full(FRAMES, random.uniform(0, 360))) @ tipped(sway * [0.5, 3, 1])
    rotations[:, 1] = about(2, -2 * sway[:, 2])
    hanging = random.random() < 0.5
    for side, flip in ((0, np.ones((3, 3))), (TO_RIGHT, MIRROR)):
        held = np.abs(random.normal(0, [4, 3, 10, 25]))
        bend, spread, lift, elbow = np.tile(held, (FRAMES, 1)).T
        rotations[:, side + THIGH] = flip * (about(0, 2 - bend) @ about(2, spread - 2))
        rotations[:, side + SHIN] = about(0, 2 * bend)
        rotations[:, side + FOOT] = flip * tipped(np.c_[-2 - bend, 3 * spread, np.zeros(FRAMES)])
        arm = slice(side + ARM, side + FOREARM + 1)
        loose = flip * np.stack([about(2, lift - 84), about(1, -elbow)], axis=1)
        rotations[:, arm] = loose if hanging else clip.rotations[:, arm]
    return Clip(rotations, np.tile([0, 0.883, 0], (FRAMES, 1)))


def vary(random: Generator, clip: Clip, other: Clip) -> Array:
    """Return a clip's rotations with another stance and posture, and often with other arms."""
    rotations = clip.rotations.copy()
    upright = rotations[:, 0, 1, 1].min() > 0.5 and clip.hips[:, 1].min() > 0.5
    arms = random.choice(4, p=[0.35, 0.2, 0.3, 0.15]) if upright else 0
    invented = invent_arm(random)
    crouch = np.maximum(random.normal(0, 16) + 10 * wander(random, (FRAMES,), 7), -12)
    crouch *= upright and random.random() < 0.4
    spread = np.full(FRAMES, abs(random.normal(0, 6)))
    # The recorded dancers keep their knees softer than many people do.
    straighter = random.uniform(0, 12) * (random.random() < 0.3)
    for side, flip in ((0, np.ones((3, 3))), (TO_RIGHT, MIRROR)):
        arm = slice(side + ARM, side + FOREARM + 1)
        own = other.rotations[:, arm] if arms == 1 else flip * invented
        rotations[:, arm] = own if arms else rotations[:, arm]
        invented = invent_arm(random) if arms == 2 else invented
        thigh, shin, foot = (rotations[:, side + bone] for bone in (THIGH, SHIN, FOOT))
        bend = np.abs(np.degrees(np.arctan2(shin[:, 2, 1], shin[:, 1, 1])))
        more = np.clip(crouch - straighter, -bend / 2, 75 - bend / 2)
        thigh[:] = flip * about(2, spread) @ thigh @ about(0, -more)
        shin[:] = shin @ about(0, 2 * more)
        foot[:] = foot @ about(0, -0.7 * more)
    # Degrees by which each bone wanders about X, Y and Z.
    trunk = [[3, 4, 3], [6, 4, 4], [5, 4, 4], [3, 3, 3], [7, 9, 5], [7, 9, 5]]
    limbs = [[3, 9, 2], [0, 0, 0], [8, 8, 3], [0, 7, 7], [14, 10, 10], [0, 8, 0]]
    shape = (FRAMES, len(BONES), 3)
    noise = 0.7 * wander(random, shape, random.uniform(4, 15))
    noise[:, [0, THIGH, FOOT, THIGH + TO_RIGHT, FOOT + TO_RIGHT]] *= 0.3  # Or the feet would slide.
    noise += 0.7 * random.standard_normal(shape[1:])
    return np.asarray(rotations @ tipped(noise * (trunk + 2 * limbs) * random.uniform(0, 1.2)))


def pose_points(rotations: Array, sizes: Array) -> Array:
    """Return the points from between the hips, on an adult whose parts are scaled by `sizes`."""
    thigh, shin, hips, torso, shoulders, arm, forearm = sizes * [
        *(0.41, 0.4, 0.095, 0.5, 0.17, 0.28, 0.25)
    ]
    offsets = [[0, share * torso, 0] for share in (0, 0.2, 0.26, 0.26, 0.36, 0.18)]
    for x in (1, -1):
        offsets += [[x * hips, 0, 0], [0, -thigh, 0], [0, -shin, 0]]
        offsets += [[x * 0.2 * shoulders, 0.28 * torso, 0], [x * 0.8 * shoulders, 0, 0]]
        offsets += [[x * arm, 0, 0]]
    turns, places = [rotations[:, 0]], [np.zeros((len(rotations), 3))]
    for bone, parent in list(enumerate(PARENTS))[1:]:
        places.append(places[parent] + turns[parent] @ offsets[bone])
        turns.append(turns[parent] @ rotations[:, bone])
    head = TRUNK.index("head")
    points = [places[head] + turns[head] @ [0, 0.02, 0.115]]
    joints = [(ARM, [0, 0, 0]), (FOREARM, [0, 0, 0]), (FOREARM, [forearm, 0, 0])]
    joints += [(THIGH, [0, 0, 0]), (SHIN, [0, 0, 0]), (FOOT, [0, 0, 0])]
    feet = [(FOOT, [0, -0.05, -0.045]), (FOOT, [0, -0.06, 0.14])]
    for bone, offset in [(head, [0.075, 0.035, 0.01]), *joints, *feet]:
        for side, x in ((0, 1), (TO_RIGHT if bone != head else 0, -1)):
            points.append(places[bone + side] + turns[bone + side] @ np.multiply(offset, [x, 1, 1]))
    return np.stack(points, axis=1)


def undersides(points: Array) -> Array:
    """Return the height of the skin under each foot and each support."""
    y = points[..., 1]
    feet = np.minimum(y[:, HEEL : HEEL + 2] - 0.023, y[:, TOE : TOE + 2] - 0.013)
    pairs = [y[:, left : left + 2] for left in (WRIST, ELBOW, KNEE)]
    middles = [y[:, left : left + 2].mean(axis=1, keepdims=True) for left in (HIP, SHOULDER, EAR)]
    return np.hstack([feet, np.hstack(pairs + middles) - SUPPORT_RADII_M])


def settled(points: Array) -> Array:
    """Tip a body until it rests on more than one part, but not so far that it topples."""
    degrees = np.linspace(-20, 20, 11)
    for axis in (0, 2, 0, 2):
        tries = points @ about(axis, degrees).transpose(0, 2, 1)[:, None]
        lowest = undersides(tries.reshape(-1, POINTS, 3)).min(axis=1).reshape(len(degrees), -1)
        cost = tries[..., 1].mean(axis=2) - lowest + 0.6 * np.radians(degrees[:, None]) ** 2
        best = gaussian_filter1d(degrees[cost.argmin(axis=0)], 3, mode="nearest")
        points = points @ about(axis, best).transpose(0, 2, 1)
    return points


def slowest_speeds(points: Array) -> Array:
    """Return metres a second of each foot's stiller end, and of each hand."""
    speed = np.linalg.norm(np.gradient(points, axis=0), axis=-1) * FPS
    feet = np.minimum(speed[:, HEEL : HEEL + 2], speed[:, TOE : TOE + 2])
    return np.hstack([feet, speed[:, WRIST : WRIST + 2]])


def make_moment(random: Generator, clips: list[Clip], chances: Array) -> Moment:
    """Return a new body in a new variation of some clip, standing on y = 0."""
    clip, other = (excerpt(random, clips[i]) for i in random.choice(len(clips), 2, p=chances))
    kind = random.choice(["recorded", "floor", "standing"], p=[0.76, 0.15, 0.09])
    invented = kind != "recorded"
    if invented:
        clip = invent_floor_work(random) if kind == "floor" else invent_standing(random, clip)
    recorded = pose_points(clip.rotations, np.ones(7)) + clip.hips[:, None]
    clearance = undersides(recorded).min(axis=1)
    # Only a short rise is a jump. Anything longer is a climb, and is brought down to the floor.
    clearance -= grey_opening(clearance, size=FPS, mode="nearest")
    clearance = np.clip(1.3 * (clearance - 0.035), 0, clearance) * (not invented)

    sizes = np.exp(random.normal(0, [0.045, 0.045, 0.12, 0.1, 0.15, 0.08, 0.08]))
    sizes[3:5] *= [0.95, 0.93]
    points = pose_points(vary(random, clip, other), sizes)
    points = settled(points) if kind == "floor" else points
    height = gaussian_filter1d(clearance - undersides(points).min(axis=1), 0.7, mode="nearest")
    points[..., 1] += height[:, None]
    under = undersides(points)
    # The hips travel so that what is on the floor moves as it did in the recording.
    ends = [TOE, TOE + 1, WRIST, WRIST + 1]
    grip = np.exp(-np.maximum(under[:, :4], 0) / 0.03)[..., None] + 1e-9
    slips = np.gradient((not invented) * recorded - points, axis=0)[:, ends] * [1, 0, 1]
    points += np.cumsum((slips * grip).sum(axis=1) / grip.sum(axis=1), axis=0)[:, None]

    contacts = under < [0.06, 0.06, 0.1, 0.1, *[0.06] * 7]
    contacts[:, :4] &= slowest_speeds(points) < [0.45, 0.45, 0.8, 0.8]
    return Moment(points.astype(np.float32), np.c_[contacts, clearance > 0.01])
