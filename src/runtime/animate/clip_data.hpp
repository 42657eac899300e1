#pragma once

#include "baolero/animate/compressed_clip.hpp"
#include "error_budget.hpp"
#include "waves.hpp"

/// What a compressed clip holds. Its frames are cut into blocks, and a block has some curves for
/// each track that moves. A track's curves share a step, and are mapped to its value.
namespace baolero::coding {

enum class TrackKind : std::uint8_t {
  translation,  ///< The centre plus three axes, as is a scale.
  scale,
  rotation,  ///< Three axes give Rodrigues' modified parameters of a turn from the centre.
  spin,      ///< A rotation that turns too far in a block for those: a curve for each part of it.
  face       ///< One curve.
};

struct PackedTrack {
  std::uint16_t target = 0;  ///< A joint, or a `Face`.
  TrackKind kind = TrackKind::translation;
  std::uint8_t curves = 0;  ///< None for a constant, which is its centre.
  std::array<std::array<std::int16_t, 3>, 3> axes{};
  float unit = 0;  ///< Of the axes, or of the curves where there are none.
  std::array<float, 4> centre{};

  static constexpr std::uint8_t curves_of(TrackKind kind) {
    constexpr std::array<std::uint8_t, 5> counts{3, 3, 3, 4, 1};
    return counts[static_cast<std::size_t>(kind)];
  }

  Four axis(std::size_t i) const {
    return __builtin_convertvector((FourInts{axes[i][0], axes[i][1], axes[i][2], 0}), Four);
  }

  /// The value for a point on each curve.
  [[gnu::always_inline]] Four value(Four at) const {
    using simd::pick;
    const Four middle = simd::load(centre.data());
    at *= unit;
    if (kind == TrackKind::face) return middle + at;
    if (kind == TrackKind::spin) return simd::normalize(at + Four{0, 0, 0, 1e-12f});
    const Four offset = axis(0) * pick<0>(at) + axis(1) * pick<1>(at) + axis(2) * pick<2>(at);
    if (kind != TrackKind::rotation) return middle + offset;
    const Four square = simd::dot(offset, offset);
    const Four turned = pick<3>(middle) * offset + simd::cross(middle, offset) -
                        simd::dot(middle, offset) * Four{0, 0, 0, 1};
    return (middle * (1 - square) + 2 * turned) / (1 + square);
  }
};

/// A track in a block starts with a bit that says whether it has curves, and then their step.
inline constexpr unsigned step_width = 6;
inline constexpr int step_count = 1 << step_width;

/// Four to the octave.
inline float step_of(unsigned code) {
  static constexpr std::array quarters{1.f, 1.1892071f, std::numbers::sqrt2_v<float>, 1.6817929f};
  return quarters[code % 4] * static_cast<float>(1U << code / 4) / 2048;
}

/// The sum of the parts of each.
inline Four add_up(const std::array<Four, 4>& parts) {
  const auto add_pairs = [](Four a, Four b) {
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
  };
  return add_pairs(add_pairs(parts[0], parts[1]), add_pairs(parts[2], parts[3]));
}

/// The next track's value. Inlined, the reader stays in registers.
[[gnu::always_inline]] inline Four read_track(const PackedTrack& track, BitReader& in,
                                              const WaveRow& row, float level) {
  if (track.curves == 0) return simd::load(track.centre.data());
  if (in.take(1) == 0) return track.value(Four{});
  const float step = step_of(in.take(step_width));
  std::array<Four, 4> parts{};
  for (std::size_t i = 0; i < track.curves; ++i) parts[i] = read_curve(in, row, level);
  return track.value(add_up(parts) * step);
}

/// What tells one skeleton from another.
struct RigMark {
  std::uint32_t joints = 0;
  std::uint32_t hash = 0;  ///< Of their names and parents.
  float size = 0;          ///< The sum of their offsets' lengths.
};

RigMark mark_of(const Skeleton& skeleton);

struct ClipData {
  std::string name;
  RigMark rig;
  std::uint32_t frames = 1;
  double fps = 30;
  std::uint8_t groups = 0;  ///< Of waves, which sets the length of a block.
  std::vector<ClipEvent> events;
  std::vector<PackedTrack> tracks;
  std::vector<std::uint32_t> starts;  ///< Of each block in `bits`, in bytes.
  std::string bits;                   ///< With `BitReader::slack_bytes` more.

  std::size_t block_frames() const { return frames_for(groups); }
  std::size_t block_count() const { return (frames + block_frames() - 1) / block_frames(); }
  float level() const { return 1 / std::sqrt(static_cast<float>(block_frames())); }
};

}  // namespace baolero::coding
