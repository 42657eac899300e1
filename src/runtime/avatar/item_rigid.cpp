#include <algorithm>
#include <cmath>
#include <ranges>

#include "baolero/core/text.hpp"
#include "wearing.hpp"

namespace baolero {
namespace {

struct Mounting {
  int joint = 0;
  Transform place;
  float width_m = 0;  ///< Of the wearer there, if it has been measured.
};

constexpr std::array head_zone{Bone::head};

/// Something on a soft body rides on its flesh, and squashes with it.
int head_carrier(const Avatar& wearer, Bone soft_bone) {
  if (wearer.soft_body)
    for (const int flesh : wearer.soft_body->flesh)
      if (wearer.skeleton.joints[flesh].parent == wearer.skeleton.humanoid[soft_bone]) return flesh;
  return wearer.skeleton.humanoid[Bone::head];
}

/// Where a hoop that is dropped on the head could lie highest, if it can lie there at all. It goes
/// by the lowest point under the hoop, so ears, horns and stray locks do not hold it up.
std::optional<Vec3> seat_hoop(const BodyProbe& probe, Vec3 head, float size, float radius_m) {
  constexpr int spokes = 12;
  const float sky_m = head.y + 3 * size;
  std::optional<Vec3> best;
  for (int step = -8; step <= 8; ++step) {
    Vec3 seat(head.x, sky_m, head.z + 0.1f * radius_m * step);
    for (int i = 0; i < spokes && seat.y > head.y; ++i) {
      const float angle = 2 * pi * i / spokes;
      const Vec3 from(seat.x + radius_m * std::sin(angle), head.y,
                      seat.z + radius_m * std::cos(angle));
      const auto top = probe.last_hit(from, y_axis, head_zone, true);
      seat.y = std::min(seat.y, head.y + (top ? top->distance_m : 0));
    }
    if (seat.y > (best ? best->y : head.y + 0.04f * size)) best = seat;
  }
  return best;
}

Result<Mounting> mount_on_top(const Avatar& wearer, float depth) {
  const BodyProbe probe(wearer);
  const Vec3 head = wearer.proportions.rest[Bone::head];
  const float size = stature(wearer.proportions);
  float fits_m = 0;
  float slips_m = size;
  for (int i = 0; i < 10; ++i) {
    const float radius_m = (fits_m + slips_m) / 2;
    (seat_hoop(probe, head, size, radius_m) ? fits_m : slips_m) = radius_m;
  }
  const auto seat = seat_hoop(probe, head, size, depth * fits_m);
  if (!seat || fits_m == 0) return fail("it has no head to put it on");
  return Mounting{head_carrier(wearer, Bone::head), {*seat}, 2 * depth * fits_m};
}

/// The middle of what a blink moves, which is on the face, while eye bones may lie deep behind it.
Vec3 find_left_eye(const Avatar& wearer, const BodyProbe& probe) {
  const Vec3 head = wearer.proportions.rest[Bone::head];
  Bounds lids;
  for (const Face face : {Face::blink, Face::blink_left})
    for (const MorphBind& bind : wearer.expression(face).morphs)
      for (const MorphDelta& delta : wearer.mesh.morphs[bind.morph].deltas)
        if (const Vec3 place = wearer.mesh.vertices[delta.vertex].position;
            place.x > head.x && glm::length(delta.position) > 0.004f * stature(wearer.proportions))
          lids.add(place);
  if (!lids.empty()) return lids.centre();
  if (wearer.skeleton.has(Bone::left_eye)) return wearer.proportions.rest[Bone::left_eye];
  const auto across = [&](Vec3 from, Vec3 way) {
    const auto skin = probe.last_hit(from, way, head_zone);
    return way * (skin ? skin->distance_m : 0.1f * stature(wearer.proportions));
  };
  const Vec3 middle = head + 0.48f * across(head, y_axis);
  return middle + 0.42f * across(middle, x_axis);
}

Mounting mount_on_eyes(const Avatar& wearer) {
  const BodyProbe probe(wearer);
  const Vec3 head = wearer.proportions.rest[Bone::head];
  const Vec3 eye = find_left_eye(wearer, probe);
  const float width_m = 2 * std::abs(eye.x - head.x);
  float front_m = eye.z;
  for (const float x : {eye.x, (eye.x + head.x) / 2})
    if (const auto face = probe.last_hit({x, eye.y, head.z}, z_axis, all_bones))
      front_m = std::max(front_m, head.z + face->distance_m);
  return {head_carrier(wearer, Bone::chest), {{head.x, eye.y, front_m + 0.04f * width_m}}, width_m};
}

/// Constraints hold the fingers shut, so that every motion and every export has them so.
void close_fingers(Avatar& wearer, Side side) {
  constexpr std::array bends{62 * degree, 80 * degree, 45 * degree};
  const std::vector<Mat4> rest = rest_matrices(wearer.skeleton);
  const Vec3 out = x_axis * outward(side);
  for (int i = 3; i < 15; ++i) {
    const Bone bone = finger_bone(side, i / 3, i % 3);
    const int joint = wearer.skeleton.humanoid[bone];
    if (joint == no_joint || std::ranges::contains(wearer.constraints, joint, &Constraint::joint))
      continue;
    // VRM can aim only a joint's own axes.
    const Quat turn = rotation_of(rest[joint]);
    const Vec3 axis = std::max({x_axis, y_axis, z_axis, -x_axis, -y_axis, -z_axis},
                               [&](Vec3 a, Vec3 b) { return glm::dot(turn * (b - a), out) > 0; });
    const Vec3 way = glm::angleAxis(-outward(side) * bends[i % 3], z_axis) * (turn * axis);
    const int target = add_joint_at(wearer.skeleton, "grip" + std::to_string(i),
                                    wearer.skeleton.joints[joint].parent,
                                    Transform{Vec3(rest[joint][3]) + 0.03f * way}.matrix());
    wearer.constraints.push_back({Constraint::Kind::aim, joint, target, axis});
  }
}

Result<Mounting> mount_in_hand(Avatar& wearer, Side side) {
  if (wearer.four_legged) return fail("it has no hands");
  const auto& rest = wearer.proportions.rest;
  const Bone hand = arm(side).end;
  const Bone knuckle = finger_bone(side, 2, 0);
  const float size = stature(wearer.proportions);
  Vec3 place = glm::mix(rest[hand], rest[knuckle], 0.9f) - y_axis * 0.022f * size;
  if (!wearer.skeleton.has(knuckle)) {
    const auto tip = BodyProbe(wearer).last_hit(rest[hand], x_axis * outward(side), {&hand, 1});
    place = rest[hand] + x_axis * outward(side) * (tip ? tip->distance_m / 2 : 0.04f * size);
  }
  close_fingers(wearer, side);
  const Quat turn = rotation_from_axes(y_axis * outward(side), z_axis);
  return Mounting{wearer.skeleton.humanoid[hand], {place, turn, Vec3(std::sqrt(size))}};
}

Result<Mounting> mount_on_joint(const Skeleton& skeleton, const std::string& name) {
  const auto known =
      std::ranges::to<std::vector>(std::views::transform(skeleton.joints, &Joint::name));
  auto joint = static_cast<int>(std::ranges::find(known, name) - known.begin());
  if (const auto bone = find_bone(name))
    joint = skeleton.humanoid[skeleton.has(*bone) ? *bone : present_parent(skeleton, *bone)];
  if (joint == no_joint || joint == std::ssize(known))
    return fail("it has no bone or joint called \"" + printable(name, '?') + "\"",
                suggest(name, known));
  return Mounting{joint, {rest_matrices(skeleton)[joint][3]}};
}

Result<Mounting> find_mounting(Avatar& wearer, const Mount& mount) {
  using enum Mount::Place;
  if (mount.place == joint) return mount_on_joint(wearer.skeleton, mount.joint);
  if (mount.place == top) return mount_on_top(wearer, mount.depth);
  if (mount.place == eyes) return mount_on_eyes(wearer);
  return mount_in_hand(wearer, mount.place == left_grip ? Side::left : Side::right);
}

}  // namespace

Content rigid_content(std::shared_ptr<const Avatar> model, Mount mount) {
  return [model = std::move(model), mount = std::move(mount)](Avatar& wearer) {
    return find_mounting(wearer, mount).transform([&](Mounting found) {
      if (mount.width_m > 0 && found.width_m > 0)
        found.place.scale = Vec3(found.width_m / mount.width_m);
      const Mat4 move = found.place.matrix() * mount.offset.matrix();
      const Mat3 turn = glm::transpose(glm::inverse(Mat3(move)));
      Mesh mesh = model->mesh;
      for (Vertex& vertex : mesh.vertices) {
        vertex.position = transform_point(move, vertex.position);
        vertex.normal = direction_or(turn * vertex.normal, y_axis);
        vertex.skin = {{static_cast<std::uint16_t>(found.joint)}};
      }
      for (Morph& morph : mesh.morphs)
        for (MorphDelta& delta : morph.deltas)
          delta = {delta.vertex, Mat3(move) * delta.position, rotation_of(move) * delta.normal};
      wearing::add_model(wearer, *model, std::move(mesh));
    });
  };
}

}  // namespace baolero
