#include <algorithm>

#include "baolero/footage/stand_in.hpp"
#include "baolero/stage/playback.hpp"

namespace baolero {
namespace {

/// An avatar that is as deep as it is tall would fill the room at a person's height, so it has this
/// share of it. `slim_depth` and `round_depth` are depths over heights.
constexpr float round_height_share = 0.82f;
constexpr float slim_depth = 0.45f;
constexpr float round_depth = 0.8f;
/// To make room for its neighbours, or to fit a narrow picture, it shrinks to no less than this
/// share.
constexpr float least_height_share = 0.55f;
/// Neighbours may come nearer than an avatar's depth for this share of the time.
constexpr float crowded_share = 0.25f;
/// Its body takes up to this share of the picture's width, which leaves room for its arms.
constexpr float widest_share = 0.6f;
/// Sway that is quicker than this stays in proportion to the avatar's legs, which could not follow
/// it at the dancer's size. Slower travel is the dancer's own, in metres.
constexpr float sway_s = 0.2f;

float height_of(const CapturedDancer& dancer) {
  return dancer.proportions.rest[Bone::head].y + human_head_m;
}

Vec3 floor_place(const CapturedDancer& dancer, std::size_t frame) {
  return dancer.place +
         flatten(dancer.performance.frames[frame].pose.travel) * dancer.proportions.leg_length_m();
}

/// How wide a body may be, going by the nearest other dancer and by the picture's width.
float room_around(const CapturedDancer& dancer, const Capture& capture, Size tracked) {
  const auto nearest = [&](std::size_t t) {
    const FilmingCamera& camera = capture.cameras[std::min(t, capture.cameras.size() - 1)];
    float distance_m = widest_share * tracked.width / camera.focal_px *
                       glm::length(flatten(camera.eye - floor_place(dancer, t)));
    for (const CapturedDancer& other : capture.dancers)
      if (&other != &dancer && t < other.performance.frames.size())
        distance_m =
            std::min(distance_m, glm::distance(floor_place(dancer, t), floor_place(other, t)));
    return distance_m;
  };
  return percentile(tabulate(dancer.performance.frames.size(), nearest), crowded_share);
}

/// Where the avatar stands, and how large it is.
Transform place_of(const Avatar& avatar, const CapturedDancer& dancer, const Capture& capture,
                   Size tracked) {
  const Bounds box = rest_bounds(avatar.mesh);
  const float height_m = std::max(box.high.y, 1e-3f);
  const float full_scale = height_of(dancer) / height_m;
  const float depth_m = box.size().z * full_scale;
  const float roundness = ramp(slim_depth, round_depth, depth_m / height_of(dancer));
  const float roomy_share =
      std::clamp(room_around(dancer, capture, tracked) / std::max(depth_m, 1e-3f),
                 least_height_share, round_height_share);
  const float share = std::lerp(1.f, roomy_share, roundness);
  // With no feet in the picture, it is the head that must be in the right place.
  const float lift_m = dancer.close_up ? (1 - share) * height_of(dancer) : 0;
  return {dancer.place + y_axis * lift_m, no_rotation, Vec3(full_scale * share)};
}

/// Travel is counted in leg lengths, so shorter legs need more of it to stay with the dancer.
Performance keep_up_with(const CapturedDancer& dancer, float leg_m) {
  Performance motion = dancer.performance;
  const float gain = dancer.proportions.leg_length_m() / std::max(leg_m, 1e-3f);
  const auto path =
      blur(tabulate(motion.frames.size(),
                    [&](std::size_t t) { return flatten(motion.frames[t].pose.travel); }),
           motion.fps, sway_s);
  for (std::size_t t = 0; t < path.size(); ++t)
    motion.frames[t].pose.travel += (gain - 1) * path[t];
  return motion;
}

}  // namespace

Film film_stand_ins(std::span<const Actor> actors, const Capture& capture, Size tracked, double fps,
                    bool mirror, const Monitor& monitor) {
  const auto shown = [mirror](Performance motion) {
    return mirror ? baolero::mirror(std::move(motion)) : motion;
  };
  return film_of(tabulate(capture.dancers.size(), [&](std::size_t i) {
    const Actor& actor = actors[i % actors.size()];
    const CapturedDancer& dancer = capture.dancers[i];
    Transform place = place_of(actor.avatar(), dancer, capture, tracked);
    if (mirror) place.translation.x = -place.translation.x;
    const float leg_m = place.scale.y * actor.avatar().proportions.leg_length_m();
    Performer performer = make_performer(actor, shown(keep_up_with(dancer, leg_m)), fps, monitor);
    performer.body.place = place;
    performer.motion = [own = std::make_shared<const Performance>(shown(dancer.performance))] {
      return *own;
    };
    return performer;
  }));
}

}  // namespace baolero
