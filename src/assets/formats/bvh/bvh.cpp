#include "baolero/formats/bvh.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <iterator>

#include "human_take.hpp"

namespace baolero {
namespace {

constexpr float cm_per_m = 100;

void append(std::string& text, Vec3 values) {
  std::format_to(std::back_inserter(text), "{:.4f} {:.4f} {:.4f}", values.x, values.y, values.z);
}

/// From the last joint of a chain to its tip.
Vec3 end_site(const Avatar& avatar, Bone bone) {
  const Proportions& proportions = avatar.proportions;
  const Vec3 place = proportions.rest[bone];
  if (bone == Bone::head) return {0, rest_bounds(avatar.mesh).high.y - place.y, 0};
  if (bone == Bone::left_toes || bone == Bone::right_toes) return {0, -place.y, proportions.toe_m};
  for (const Side side : both_sides)
    if (bone == leg(side).end) return flatten(proportions.rest[toes(side)]) - place;
  return proportions.offset(bone) / 2.f;
}

/// Writes the hierarchy, and returns its bones in the order that their channels take.
std::vector<Bone> write_hierarchy(std::string& text, const Avatar& avatar) {
  const Skeleton& skeleton = avatar.skeleton;
  const auto& rest = avatar.proportions.rest;
  std::vector<Bone> order;
  std::vector<Bone> open;
  const auto line = [&](std::string_view words) {
    text.append(open.size(), '\t').append(words).push_back('\n');
  };
  const auto offset = [&](Vec3 metres) {
    std::string words = "\tOFFSET ";
    append(words, metres * cm_per_m);
    line(words);
  };
  const auto enter = [&](Bone bone) {
    line(std::format("{} {}", open.empty() ? "ROOT" : "JOINT", bone_name(bone)));
    line("{");
    // Readers disagree on whether the root's position adds to its offset, so that is zero.
    offset(open.empty() ? Vec3(0) : rest[bone] - rest[open.back()]);
    line(std::format("\tCHANNELS {} Zrotation Xrotation Yrotation",
                     open.empty() ? "6 Xposition Yposition Zposition" : "3"));
    open.push_back(bone);
    order.push_back(bone);
  };

  enter(Bone::hips);
  while (!open.empty()) {
    const Bone bone = open.back();
    const auto* child = std::ranges::find_if(all_bones, [&](Bone other) {
      return skeleton.has(other) && present_parent(skeleton, other) == bone &&
             !std::ranges::contains(order, other);
    });
    if (child != all_bones.end()) {
      enter(*child);
      continue;
    }
    if (order.back() == bone) {
      line("End Site");
      line("{");
      offset(end_site(avatar, bone));
      line("}");
    }
    open.pop_back();
    line("}");
  }
  return order;
}

}  // namespace

BvhWriter::BvhWriter(const Avatar& avatar)
    : avatar_(&avatar), hierarchy_("HIERARCHY\n"), order_(write_hierarchy(hierarchy_, avatar)) {}

std::string BvhWriter::head(std::size_t frames, double fps, int digits) const {
  return std::format("{}MOTION\nFrames: {:<{}}\nFrame Time: {:.8f}\n", hierarchy_, frames, digits,
                     1 / fps);
}

std::string BvhWriter::lines(const TakeView& take) {
  const Proportions& body = avatar_->proportions;
  std::string text;
  visit_human_poses(*avatar_, take, [&](const HumanPose& pose, const TakeFrame&) {
    append(text, cm_per_m * (body.rest[Bone::hips] + pose.travel * body.leg_length_m()));
    for (const Bone bone : order_) {
      angles_[bone] = to_euler(pose.rotations[bone], {z_axis, x_axis, y_axis}, angles_[bone]);
      text.push_back(' ');
      append(text, angles_[bone] / degree);
    }
    text.push_back('\n');
  });
  return text;
}

std::string encode_bvh(const Avatar& avatar, const TakeView& take) {
  BvhWriter writer(avatar);
  return writer.head(take.frames, take.fps) + writer.lines(take);
}

}  // namespace baolero
