#include <algorithm>
#include <cmath>

#include "baolero/avatar/puppet.hpp"
#include "baolero/figure/signals.hpp"

namespace baolero {
namespace {

using figure::Segment;

/// What is drawn is measured, and the rest is a person's share of the height.
class BodyMaker {
 public:
  BodyMaker(Avatar& avatar, const Cutout& cutout)
      : avatar_(&avatar),
        cutout_(&cutout),
        build_(cutout),
        height_m_(std::max(
            {above_floor_m(build_.box.low.y), build_.box.size().y * cutout.pixel_m / 4, 0.01f})) {}

  void make() {
    avatar_->proportions = human_proportions(lengths());
    avatar_->skeleton = make_skeleton(avatar_->proportions);
    avatar_->mesh.primitives.push_back({.material = {.name = "shadow", .unseen = true}});
    add_trunk();
    for (const Side side : both_sides) {
      const float ankle_m = avatar_->proportions.rest[leg(side).end].y;
      add_limb(leg(side), 0.04f * height_m_);
      add_egg(leg(side).end, place(leg(side).end) + Vec3(0, -0.2f, 0.8f) * ankle_m,
              Vec3(0.8f, 0.8f, 1.7f) * ankle_m);
      if (!build_.has(figure::arm_segment(side))) continue;
      add_limb(arm(side), 0.024f * height_m_);
      add_egg(arm(side).end, place(arm(side).end) + x_axis * outward(side) * 0.03f * height_m_,
              Vec3(0.04f, 0.012f, 0.025f) * height_m_);
    }
  }

 private:
  float above_floor_m(float y_px) const { return (cutout_->origin_px.y - y_px) * cutout_->pixel_m; }
  Vec3 place(Bone bone) const { return avatar_->proportions.rest[bone]; }

  /// Within what a body can have, however odd the picture.
  float measured(bool drawn, float length_m, float usual) const {
    return drawn ? std::clamp(length_m, 0.4f * usual * height_m_, 1.5f * usual * height_m_)
                 : usual * height_m_;
  }
  float across_m(Segment left, Segment right, float usual) const {
    return measured(
        build_.has(left) && build_.has(right),
        glm::distance(build_.links[left].from_px, build_.links[right].from_px) * cutout_->pixel_m,
        usual);
  }
  /// Of a limb's first two links, which share its length if it is drawn in one piece.
  Vec2 limb_m(Segment upper, Segment lower, float usual) const {
    const auto length_m = [&](Segment segment, float share) {
      const figure::BodyLayout::Link& link = build_.links[segment];
      return measured(link.drawn,
                      share * glm::distance(link.from_px, link.to_px) * cutout_->pixel_m, usual);
    };
    return build_.has(lower) ? Vec2(length_m(upper, 1), length_m(lower, 1))
                             : Vec2(length_m(upper, 0.45f));
  }

  BodyLengths lengths() const {
    using enum Segment;
    constexpr float hips_in_legs = 1.09f;
    const auto level_m = [&](Segment segment, bool drawn, float usual) {
      return measured(drawn, above_floor_m(build_.links[segment].from_px.y), usual);
    };
    const float shoulders_m =
        std::min(build_.has(arm_left) ? level_m(arm_left, true, 0.78f)
                                      : 0.93f * level_m(head, build_.has(head), 0.82f),
                 0.85f * height_m_);
    const float hips_m = build_.has_legs()
                             ? std::min(level_m(thigh_left, true, 0.5f), 0.8f * shoulders_m)
                             : 0.62f * shoulders_m;
    Vec2 legs_m = limb_m(thigh_left, shin_left, 0.22f);
    legs_m *= hips_m / hips_in_legs / (legs_m.x + legs_m.y);
    const Vec2 arms_m = limb_m(arm_left, forearm_left, 0.15f);
    return {legs_m.x,
            legs_m.y,
            across_m(thigh_left, thigh_right, 0.11f),
            shoulders_m - hips_m,
            across_m(arm_left, arm_right, 0.2f),
            arms_m.x,
            arms_m.y};
  }

  void add_trunk() {
    const float low_m = place(Bone::hips).y;
    const float neck_m = place(Bone::neck).y;
    const float head_m = (height_m_ - neck_m) / 2;
    // With no arms to reach out, the trunk itself keeps the whole picture in view.
    const float half_width_m =
        build_.has(Segment::arm_left)
            ? place(Bone::left_upper_arm).x
            : std::max(build_.box.size().x * cutout_->pixel_m / 2, 0.05f * height_m_);
    const Vec3 radii(half_width_m, 0.45f * (neck_m - low_m),
                     std::min(0.8f * half_width_m, 0.1f * height_m_));
    for (const auto& [bone, share] :
         {std::pair(Bone::hips, 0.f), {Bone::spine, 0.3f}, {Bone::chest, 0.6f}})
      add_egg(bone, y_axis * std::lerp(low_m, neck_m, share), radii);
    const Bounds& head = build_.links[Segment::head].box;
    const float wide_m = head.empty() ? 0.8f * head_m
                                      : std::clamp(0.42f * head.size().x * cutout_->pixel_m,
                                                   0.5f * head_m, 1.5f * head_m);
    add_egg(Bone::head, y_axis * (neck_m + head_m), {wide_m, head_m, 0.75f * head_m});
  }

  void add_limb(Limb limb, float radius_m) {
    for (const auto& [bone, next] : {std::pair(limb.upper, limb.lower), {limb.lower, limb.end}})
      add_egg(bone, (place(bone) + place(next)) / 2.f,
              glm::abs(place(next) - place(bone)) * 0.45f + radius_m);
  }

  void add_egg(Bone bone, Vec3 centre, Vec3 radii) {
    constexpr std::uint32_t rings = 6;
    constexpr std::uint32_t round = 12;
    Mesh& mesh = avatar_->mesh;
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    const Skin skin{{static_cast<std::uint16_t>(avatar_->skeleton.humanoid[bone])}};
    for (std::uint32_t i = 0; i < (rings + 1) * round; ++i) {
      const std::uint32_t ring = i / round;
      const float fall = pi * ring / rings;
      // Half a step round, so that no ray along an axis meets an edge.
      const float turn = 2 * pi * (i % round + 0.5f) / round;
      const Vec3 way(std::sin(fall) * std::sin(turn), std::cos(fall),
                     std::sin(fall) * std::cos(turn));
      mesh.vertices.push_back({centre + way * radii, glm::normalize(way / radii), skin});
      const std::uint32_t here = first + i;
      const std::uint32_t next = first + ring * round + (i + 1) % round;
      auto& indices = mesh.primitives[0].indices;
      if (ring + 1 < rings) indices.insert(indices.end(), {here, here + round, next + round});
      if (ring > 0 && ring < rings) indices.insert(indices.end(), {here, next + round, next});
    }
  }

  Avatar* avatar_;
  const Cutout* cutout_;
  figure::BodyLayout build_;
  float height_m_;
};

/// The presets that move some parameter of the figure, found by trying each.
std::vector<std::string> heard_presets(const Cutout& cutout) {
  const auto listeners = figure::find_listeners(cutout);
  std::vector<std::string> names;
  for (const Face face : all_faces) {
    FaceWeights weights;
    weights[face] = 1;
    figure::Signals signals;
    figure::read_face(weights.values, Vec2(0), signals);
    if (std::ranges::any_of(listeners, [&](const auto& one) { return signals[one.signal] != 0; }))
      names.emplace_back(face_name(face));
  }
  return names;
}

void add_figure_expressions(Avatar& avatar, const Cutout& cutout) {
  std::vector<std::string> names = heard_presets(cutout);
  for (const CutoutExpression& expression : cutout.expressions) names.push_back(expression.name);
  // One that binds nothing counts as missing, so each binds the unseen body to the colour it has.
  const ColourBind same{.colour = Vec4(avatar.mesh.primitives[0].material.base_colour, 1)};
  for (const std::string& name : names) {
    auto found = std::ranges::find(avatar.expressions, name, &Expression::name);
    if (found == avatar.expressions.end()) found = avatar.expressions.insert(found, {.name = name});
    found->colours = {same};
  }
}

}  // namespace

Avatar make_avatar(Cutout cutout, std::string name, Credits credits) {
  Avatar avatar{.name = std::move(name), .credits = std::move(credits)};
  figure::add_standard_swings(cutout);
  BodyMaker(avatar, cutout).make();
  add_figure_expressions(avatar, cutout);
  auto& joints = avatar.skeleton.joints;
  avatar.cutouts.emplace_back(std::make_shared<const Cutout>(std::move(cutout)),
                              static_cast<int>(joints.size()));
  joints.push_back(
      {"figure", avatar.skeleton.humanoid[Bone::hips], {-avatar.proportions.rest[Bone::hips]}});
  return avatar;
}

}  // namespace baolero
