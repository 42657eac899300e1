#include "track_plan.hpp"

#include <algorithm>

namespace baolero::coding {
namespace {

using fitting::TransformPart;
using Matrix = glm::dmat3;

/// Turns a symmetric matrix until it is diagonal, by Jacobi's method, and gives its axes.
Matrix diagonalise(Matrix& matrix) {
  Matrix axes(1);
  for (int round = 0; round < 18; ++round) {
    const int a = round % 3;
    const int b = (round + 1) % 3;
    if (matrix[a][b] == 0) continue;
    const double angle = std::atan(2 * matrix[a][b] / (matrix[a][a] - matrix[b][b])) / 2;
    Matrix turn(1);
    turn[a][a] = turn[b][b] = std::cos(angle);
    turn[a][b] = std::sin(angle);
    turn[b][a] = -turn[a][b];
    matrix = glm::transpose(turn) * matrix * turn;
    axes *= turn;
  }
  return axes;
}

/// `cost` gives the squared error of a change, and `spread` says how the value changes.
void choose_axes(Matrix cost, const Matrix& spread, double longest, PackedTrack& track) {
  Matrix axes = diagonalise(cost);
  for (int i = 0; i < 3; ++i) axes[i] /= std::max(std::sqrt(std::abs(cost[i][i])), 1 / longest);
  const Matrix back = glm::inverse(axes);
  Matrix even = back * spread * glm::transpose(back);
  axes *= diagonalise(even);
  track.unit = static_cast<float>(
      std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])}) / 32767);
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j)
      track.axes[i][j] = static_cast<std::int16_t>(std::lround(axes[i][j] / track.unit));
}

/// Gives quaternions one sign, such that they stay as far as they can from a whole turn away from
/// the centre. It says whether they stay far enough.
bool align_turns(Four centre, std::span<Four> turns) {
  float low = 1;
  float high = -1;
  for (Four last = turns[0]; Four& turn : turns) {
    last = turn = simd::dot(last, turn)[0] < 0 ? -turn : turn;
    low = std::min(low, simd::dot(centre, turn)[0]);
    high = std::max(high, simd::dot(centre, turn)[0]);
  }
  if (high < -low)
    for (Four& turn : turns) turn = -turn;
  return std::min(high, -low) < 0.6f;
}

/// From the centre, before the axes are undone.
Vec3 offset_of(const PackedTrack& track, Four value) {
  const Four centre = simd::load(track.centre.data());
  if (track.kind != TrackKind::rotation) return fitting::to_vec3(value - centre);
  const Quat turn = glm::conjugate(fitting::to_quat(centre)) * fitting::to_quat(value);
  return Vec3(turn.x, turn.y, turn.z) / std::max(1 + turn.w, 0.01f);
}

/// How each track's value changes from frame to frame. It also finds the rotations that spin.
std::vector<Matrix> survey_tracks(const PoseFrames& frames, std::size_t joints,
                                  std::size_t block_frames, std::span<PackedTrack> tracks) {
  std::vector<Matrix> spreads(tracks.size(), Matrix(0));
  std::vector<Pose> poses(block_frames, Pose(joints));
  std::vector<Four> values;
  for (std::size_t first = 0; first < frames.count; first += block_frames) {
    values.resize(std::min(block_frames, frames.count - first));
    for (std::size_t t = 0; t < values.size(); ++t) frames.pose(first + t, poses[t]);
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      PackedTrack& track = tracks[i];
      if (track.kind == TrackKind::spin) continue;
      for (std::size_t t = 0; t < values.size(); ++t)
        values[t] = get_part(poses[t][track.target], static_cast<TransformPart>(track.kind));
      if (track.kind == TrackKind::rotation &&
          !align_turns(simd::load(track.centre.data()), values))
        track.kind = TrackKind::spin;
      for (std::size_t t = 1; t < values.size(); ++t) {
        const glm::dvec3 change = offset_of(track, values[t]) - offset_of(track, values[t - 1]);
        // By their directions more than their sizes, so that one glitch does not set the axes.
        spreads[i] += glm::outerProduct(change, change) / (glm::length(change) + 1e-9);
      }
    }
  }
  return spreads;
}

}  // namespace

void to_curves(const PackedTrack& track, std::span<Four> values) {
  const Four centre = simd::load(track.centre.data());
  if (track.kind == TrackKind::rotation || track.kind == TrackKind::spin)
    align_turns(centre, values);
  if (track.curves != 3) {
    for (Four& value : values)
      value = (track.kind == TrackKind::spin ? value : value - centre) / track.unit;
    return;
  }
  const auto axis = [&](std::size_t i) { return glm::dvec3(fitting::to_vec3(track.axis(i))); };
  const Matrix back = glm::inverse(Matrix(axis(0), axis(1), axis(2))) / double{track.unit};
  for (Four& value : values) value = simd::load(Vec3(back * glm::dvec3(offset_of(track, value))));
}

std::vector<PackedTrack> plan_tracks(const Skeleton& skeleton, const PoseFrames& frames,
                                     const fitting::Budget& budget, std::size_t block_frames) {
  const std::vector<Mat4> rest = rest_matrices(skeleton);
  std::vector<Mat4> mean(rest.size());
  to_model_space(skeleton, budget.mean, mean);
  const auto scale_of = [&](int joint) -> double {
    if (joint == no_joint) return 1;
    float scale = 0;
    for (int i = 0; i < 3; ++i)
      scale = std::max({scale, glm::length(rest[joint][i]), glm::length(mean[joint][i])});
    return scale;
  };

  // Steps go far below a unit, and with a smaller one they could not span a long way.
  const double unit_m = std::max(budget.tolerance.skin_m, 1e-4f);
  std::vector<PackedTrack> tracks;
  std::vector<Matrix> costs;
  for (const fitting::Mover& mover : budget.movers)
    for (const TransformPart part : fitting::all_parts) {
      if (!mover.fitted[part]) continue;
      PackedTrack track{static_cast<std::uint16_t>(mover.joint), kind_of(part), 3};
      const Pose& centres =
          part == TransformPart::translation && mover.pinned ? budget.fixed : budget.mean;
      simd::store(get_part(centres[mover.joint], part), track.centre.data());
      tracks.push_back(track);
      const Matrix stiffness(mover.stiffness);
      // Rodrigues' parameters are a quarter of the angle.
      Matrix cost = stiffness * 16.;
      if (part == TransformPart::translation) cost = Matrix(1);
      if (part == TransformPart::scale)
        cost = Matrix(stiffness[0][0] + stiffness[1][1] + stiffness[2][2]);
      const int space =
          part == TransformPart::rotation ? mover.joint : skeleton.joints[mover.joint].parent;
      costs.push_back(cost * std::pow(scale_of(space) / unit_m, 2));
    }

  const auto spreads = survey_tracks(frames, rest.size(), block_frames, tracks);
  for (std::size_t i = 0; PackedTrack& track : tracks) {
    choose_axes(costs[i], spreads[i], track.kind >= TrackKind::rotation ? 0.05 : 1e6, track);
    ++i;
    if (track.kind != TrackKind::spin) continue;
    track.curves = PackedTrack::curves_of(track.kind);
    track.unit *= 32767;
  }
  return tracks;
}

}  // namespace baolero::coding
