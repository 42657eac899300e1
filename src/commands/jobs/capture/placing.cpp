#include "placing.hpp"

#include <algorithm>

#include "baolero/core/filter.hpp"

namespace baolero {
namespace {

/// People whose hips are closer than this are touching, so their avatars may touch too.
constexpr float personal_space_m = 0.5f;
/// Two avatars may lack room for this share of the time, as when they pass each other.
constexpr float crowded_share = 0.1f;

/// Half the width of the head and trunk, or of the shoulders with the elbows a little out.
float half_width_m(const Avatar& avatar) {
  const Vec3 shoulder = avatar.proportions.rest[Bone::left_upper_arm];
  const float arm_m = avatar.proportions.length_m(arm(Side::left));
  float half_m = shoulder.x + 0.3f * arm_m;
  for (const Vertex& vertex : avatar.mesh.vertices)
    if (std::abs(vertex.position.y - shoulder.y) > 0.4f * arm_m)  // The arms are held out.
      half_m = std::max(half_m, std::abs(vertex.position.x));
  return half_m;
}

struct Placed {
  const CapturedDancer* dancer;
  float leg_m;  ///< Of the avatar, as is the width.
  float half_width_m;
};

/// The least scale of the formation, from `scale` up, at which two avatars have room.
float scale_for_room(const Placed& a, const Placed& b, float scale) {
  constexpr float growth = 1.03f;
  const float room_m = a.half_width_m + b.half_width_m;
  const Vec3 start = a.dancer->place - b.dancer->place;
  const std::array human_legs_m{a.dancer->proportions.leg_length_m(),
                                b.dancer->proportions.leg_length_m()};
  const std::size_t frames = a.dancer->performance.frames.size();
  const auto is_crowded = [&] {
    std::size_t crowded = 0;
    for (std::size_t t = 0; t < frames; ++t) {
      const Vec3 travel_a = flatten(a.dancer->performance.frames[t].pose.travel);
      const Vec3 travel_b = flatten(b.dancer->performance.frames[t].pose.travel);
      const float filmed_m =
          glm::length(start + travel_a * human_legs_m[0] - travel_b * human_legs_m[1]);
      const float shown_m = glm::length(scale * start + travel_a * a.leg_m - travel_b * b.leg_m);
      crowded += shown_m < room_m * std::min(filmed_m / personal_space_m, 1.f) ? 1 : 0;
    }
    return static_cast<float>(crowded) > crowded_share * static_cast<float>(frames);
  };
  // At this scale there is room for any two who stand still.
  const float most = room_m / personal_space_m;
  while (scale < most && is_crowded()) scale *= growth;
  return scale;
}

}  // namespace

std::vector<Vec3> place_avatars(std::span<const CapturedDancer> dancers,
                                std::span<const Avatar* const> avatars) {
  const auto group = tabulate(dancers.size(), [&](std::size_t i) {
    return Placed{&dancers[i], avatars[i]->proportions.leg_length_m(), half_width_m(*avatars[i])};
  });
  float scale = 0;
  Bounds floor;
  for (const Placed& each : group) {
    scale +=
        each.leg_m / each.dancer->proportions.leg_length_m() / static_cast<float>(group.size());
    floor.add(each.dancer->place);
  }
  for (std::size_t i = 0; i < group.size(); ++i)
    for (std::size_t k = 0; k < i; ++k) scale = scale_for_room(group[i], group[k], scale);
  return tabulate(dancers.size(), [&](std::size_t i) {
    return scale * flatten(dancers[i].place - floor.centre());
  });
}

}  // namespace baolero
