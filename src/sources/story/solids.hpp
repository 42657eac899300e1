#pragma once

#include "figure.hpp"

namespace baolero::staging {

/// How far a point of a body at rest is inside its trunk. It is negative outside.
float depth_in_trunk_m(const Physique& body, Vec3 point);

/// A posed body as ellipsoids for its trunk and balls along its limbs.
class Solids {
 public:
  static constexpr std::size_t most = 25;

  Solids() = default;
  Solids(const Physique& body, const PosedBody& posed, const Holding& holding = {});

  std::size_t size() const { return count_; }

  /// How deep one solid is in the floor, in its own trunk and in another body, all told. Two heads
  /// may overlap by `slack_m`.
  float overlap_m(std::size_t index, const Solids* other, float slack_m = 0) const;

  /// Whether the trunk is in the way between two points.
  bool hides(Vec3 from, Vec3 to) const;

 private:
  enum class Kind : std::uint8_t { trunk, leg, upper_arm, arm, hand };
  struct Solid {
    Kind kind = Kind::trunk;
    Vec3 centre{0};
    Vec3 radii{0};
    Quat rotation = no_rotation;
  };

  static float depth_m(const Solid& ball, const Solid& bulk);
  static float bulks_overlap_m(const Solid& a, const Solid& b);

  std::array<Solid, most> solids_;
  std::size_t trunk_ = 0;  ///< They come first.
  std::size_t count_ = 0;
};

}  // namespace baolero::staging
