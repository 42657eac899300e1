#include "solids.hpp"

#include <algorithm>

namespace baolero::staging {
namespace {

/// Nearly the distance to an ellipsoid about the origin, and exactly so for a ball.
float outside_m(Vec3 point, Vec3 radii) {
  constexpr float tiny_per_m = 1e-6f;
  const float level = glm::length(point / radii);
  return level * (level - 1) / std::max(glm::length(point / (radii * radii)), tiny_per_m);
}

}  // namespace

float depth_in_trunk_m(const Physique& body, Vec3 point) {
  float depth_m = std::numeric_limits<float>::lowest();
  for (const BodyEllipsoid& bulk : body.trunk())
    depth_m = std::max(depth_m, -outside_m(point - bulk.centre, bulk.radii));
  return depth_m;
}

Solids::Solids(const Physique& body, const PosedBody& posed, const Holding& holding)
    : trunk_(body.trunk().size()) {
  constexpr float thigh_ball_share = 0.55f;  // Of the way from hip to knee.
  constexpr float knee_girths = 1.15f;
  constexpr float foot_radius_share = 0.55f;  // Of the foot's length.
  constexpr float hand_girths = 0.3f;
  constexpr float prop_radius_share = 0.3f;  // Of the prop's width or height.
  for (const BodyEllipsoid& bulk : body.trunk())
    solids_[count_++] = {Kind::trunk, body.carry(posed, bulk.bone, bulk.centre), bulk.radii,
                         posed.rotations[bulk.bone]};
  const auto ball = [&](Kind kind, Vec3 centre, float radius_m) {
    solids_.at(count_++) = {kind, centre, Vec3(radius_m)};
  };
  const auto& at = posed.positions;
  for (const Side side : both_sides) {
    const auto [thigh, shin, foot] = leg(side);
    ball(Kind::leg, blend(at[thigh], at[shin], thigh_ball_share), body.girth_m(thigh));
    ball(Kind::leg, at[shin], knee_girths * body.girth_m(shin));
    ball(Kind::leg, blend(at[shin], at[foot], 0.5f), body.girth_m(shin));
    const float toes_m = body.proportions().offset(toes(side)).z + body.proportions().toe_m;
    ball(Kind::leg, at[foot] + posed.rotations[foot] * z_axis * (toes_m / 2),
         std::max(body.girth_m(shin), foot_radius_share * toes_m));

    const auto [upper, lower, hand] = arm(side);
    const bool walks = body.avatar().four_legged;
    ball(walks ? Kind::leg : Kind::upper_arm, blend(at[upper], at[lower], 0.5f),
         body.girth_m(upper));
    for (const float share : {0.f, 0.35f, 0.7f})
      ball(walks ? Kind::leg : Kind::arm, blend(at[lower], at[hand], share), body.girth_m(lower));
    // A hand is thin, and is wanted on the skin.
    if (!walks) ball(Kind::hand, at[hand], hand_girths * body.girth_m(lower));
  }
  if (holding.thing && !holding.lies) {
    const Transform place = holding.place(body, posed);
    const Vec3 size = holding.thing->box.size() * place.scale;
    ball(Kind::hand,
         place.translation + place.rotation * (holding.thing->box.centre() * place.scale),
         prop_radius_share * std::min(std::max(size.x, size.z), size.y));
  }
}

float Solids::depth_m(const Solid& ball, const Solid& bulk) {
  const Vec3 apart = ball.centre - bulk.centre;
  const float most_m = ball.radii.x + std::max({bulk.radii.x, bulk.radii.y, bulk.radii.z});
  if (glm::dot(apart, apart) > most_m * most_m) return 0;
  return std::max(ball.radii.x - outside_m(glm::conjugate(bulk.rotation) * apart, bulk.radii), 0.f);
}

/// The least overlap of their shadows on a line, which is turned towards where it is least.
float Solids::bulks_overlap_m(const Solid& a, const Solid& b) {
  constexpr int rounds = 4;
  const Vec3 apart = b.centre - a.centre;
  const float size_m = glm::length(a.radii) + glm::length(b.radii);
  if (glm::length(apart) > size_m) return 0;
  Vec3 way = direction_or(apart, x_axis);
  const auto farthest = [&](const Solid& bulk) {
    return bulk.rotation *
           (bulk.radii * glm::normalize(bulk.radii * (glm::conjugate(bulk.rotation) * way)));
  };
  Vec3 across(0);
  for (int round = 0; round < rounds; ++round) {
    way = glm::normalize(way - reject(across, way) / size_m);
    across = farthest(a) + farthest(b) - apart;
  }
  return std::max(glm::dot(across, way), 0.f);
}

float Solids::overlap_m(std::size_t index, const Solids* other, float slack_m) const {
  constexpr float firm_share = 0.8f;  // Of a trunk's radius. The rest may sink into the floor.
  constexpr float own_give_radii = 0.5f;
  constexpr float other_give_radii = 0.25f;
  const Solid& own = solids_[index];
  float sum_m = 0;
  if (own.kind == Kind::trunk)
    sum_m +=
        std::max(firm_share * glm::length(own.radii * (glm::conjugate(own.rotation) * y_axis)) -
                     own.centre.y,
                 0.f);
  // An arm may press a little into its own side, as cloth and flesh give.
  for (std::size_t i = 0; own.kind >= Kind::arm && i < trunk_; ++i)
    sum_m += std::max(depth_m(own, solids_[i]) - own_give_radii * own.radii.x, 0.f);
  for (std::size_t i = 0; other && i < other->count_; ++i) {
    const Solid& theirs = other->solids_[i];
    if (own.kind == Kind::trunk) {
      const bool heads = index + 1 == trunk_ && i + 1 == other->trunk_;
      if (i < other->trunk_)
        sum_m += std::max(bulks_overlap_m(own, theirs) - (heads ? slack_m : 0), 0.f) / 2;
    } else if (i < other->trunk_) {
      sum_m += std::max(
          depth_m(own, theirs) - (own.kind == Kind::leg ? 0 : other_give_radii * own.radii.x), 0.f);
    } else if (own.kind != Kind::hand && theirs.kind != Kind::hand) {
      sum_m +=
          std::max(own.radii.x + theirs.radii.x - glm::distance(own.centre, theirs.centre), 0.f) /
          2;
    }
  }
  return sum_m;
}

bool Solids::hides(Vec3 from, Vec3 to) const {
  constexpr float hiding_radii = 0.9f;  // A line that only grazes the trunk is not hidden.
  return std::ranges::any_of(std::span(solids_).first(trunk_), [&](const Solid& bulk) {
    const auto local = [&](Vec3 point) {
      return glm::conjugate(bulk.rotation) * (point - bulk.centre) / bulk.radii;
    };
    const Vec3 start = local(from);
    const Vec3 way = local(to) - start;
    return glm::length(start + way * std::clamp(-glm::dot(start, way) / glm::dot(way, way), 0.f,
                                                1.f)) < hiding_radii;
  });
}

}  // namespace baolero::staging
