#include <algorithm>
#include <glm/gtx/component_wise.hpp>

#include "solids.hpp"
#include "timeline.hpp"

namespace baolero::staging {
namespace {

/// A cue that would be too short to read gives way to its neighbours, and twins become one.
std::vector<Cue> edit(std::vector<Cue> cues, float end_s) {
  constexpr float shortest_s = 1.1f;
  std::ranges::stable_sort(cues, {}, &Cue::time_s);
  for (Cue& cue : cues) std::ranges::sort(cue.actors);
  const auto twins = [](const Cue& a, const Cue& b) {
    return a.kind == b.kind && a.actors == b.actors;
  };
  cues.erase(std::ranges::unique(cues, twins).begin(), cues.end());
  std::vector<Cue> kept{cues[0]};
  for (std::size_t i = 1; i < cues.size(); ++i) {
    Cue& cue = cues[i];
    const float until_s = i + 1 < cues.size() ? cues[i + 1].time_s : end_s;
    if (twins(cue, kept.back())) continue;
    // The first shot is held for long enough, and the next comes late.
    cue.time_s = std::max(cue.time_s, kept.back().time_s + shortest_s);
    if (until_s - cue.time_s >= shortest_s) kept.push_back(cue);
  }
  return kept;
}

/// Frames one cue with a camera that stands still, but for a slow push in.
class Setup {
 public:
  Setup(const StoryTimeline& timeline, const Acting& acting, const Cue& cue, Run frames,
        float aspect)
      : timeline_(timeline), acting_(acting), cue_(cue), aspect_(aspect) {
    constexpr float looks_per_s = 6;
    constexpr float stage_half_m = 1.1f;  // Half the width that a square wide shot shows.
    constexpr float max_stage_half_m = 1.9f;
    constexpr float stage_height_m = 2.1f;
    const auto stride =
        std::max<std::size_t>(1, static_cast<std::size_t>(acting.parts[0].fps / looks_per_s));
    for (std::size_t t = frames.begin; t < frames.end; t += stride) watch(t);
    if (cue.kind == ShotKind::establishing || points_.empty())
      for (const float x : {-1, 1})
        points_.emplace_back(x * std::min(stage_half_m * aspect, max_stage_half_m),
                             x > 0 ? 0 : stage_height_m, actors_z_m);
  }

  Camera from(float yaw) const {
    constexpr float side_share = 0.86f;  // These four are shares of half the picture.
    constexpr float close_bottom_share = 0.92f;
    constexpr float bottom_share = 0.74f;
    constexpr float top_share = 0.84f;
    constexpr float portrait_widening = 1.3f;  // A power of the aspect ratio.
    constexpr float wide_tilt_deg = 8;
    constexpr float tilt_deg = 4;
    constexpr float nearest_m = 1;
    constexpr float short_side_fov_rad = 26 * degree;
    // The foot of the picture is kept for the captions.
    const Vec2 low(-side_share, cue_.kind >= ShotKind::close ? -close_bottom_share : -bottom_share);
    const Vec2 high(side_share, top_share);
    const Vec2 half_view = Vec2(aspect_, 1) * std::tan(short_side_fov_rad / 2) /
                           std::pow(std::min(aspect_, 1.f), portrait_widening);
    const Quat tilt =
        turned(yaw) *
        glm::angleAxis(-(cue_.kind == ShotKind::establishing ? wide_tilt_deg : tilt_deg) * degree,
                       x_axis);
    // The nearest eye that has every point inside the four sides of the view.
    Vec2 least(std::numeric_limits<float>::lowest());
    Vec2 most(std::numeric_limits<float>::max());
    float depth_m = 0;
    for (const Vec3 point : points_) {
      const Vec3 seen = glm::conjugate(tilt) * point;
      least = glm::max(least, Vec2(seen) + seen.z * high * half_view);
      most = glm::min(most, Vec2(seen) + seen.z * low * half_view);
      depth_m += seen.z / points_.size();
    }
    const Vec2 backs = (least - most) / ((high - low) * half_view);
    const float back_m = std::max({backs.x, backs.y, depth_m + nearest_m});
    const Vec2 middle = (least + most - back_m * (high + low) * half_view) / 2.f;
    return {tilt * Vec3(middle, back_m), tilt * Vec3(middle, depth_m), 2 * std::atan(half_view.y)};
  }

  /// The yaw nearest to the one wished for that keeps to the audience's side of the line between
  /// the actors, and from which the least is hidden.
  Camera best(std::span<const Bounds> furniture, float wished) const {
    constexpr float facing_share = 0.6f;  // Of an actor's heading, which a reaction shot follows.
    constexpr float max_yaw_deg = 42;
    constexpr float line_clearance = 0.2f;  // The sine of the least angle to the line.
    constexpr float crossing_cost = 10;     // Costs are in radians away from the wished yaw.
    constexpr float hiding_cost = 3;
    constexpr int yaws_a_side = 10;
    constexpr float yaw_step_deg = 5;
    if (cue_.kind == ShotKind::reaction)
      wished = std::clamp(facing_share * heading_along(facing_), -max_yaw_deg * degree,
                          max_yaw_deg * degree);
    const auto cost = [&](float yaw) {
      const Camera camera = from(yaw);
      const Vec3 across =
          direction_or(Vec3(-line_.z, 0, line_.x) * (line_.x < 0 ? -1.f : 1.f), z_axis);
      const bool crosses = glm::dot(camera.eye - camera.target, across) <
                           line_clearance * glm::distance(camera.eye, camera.target);
      return std::abs(yaw - wished) + (crosses ? crossing_cost : 0) +
             hiding_cost * hidden_share(camera.eye, furniture);
    };
    return from(std::ranges::min(tabulate(2 * yaws_a_side + 1,
                                          [&](std::size_t i) {
                                            return (static_cast<float>(i) - yaws_a_side) *
                                                   yaw_step_deg * degree;
                                          }),
                                 {}, cost));
  }

 private:
  /// What must be seen at one moment, and what could hide it.
  struct Moment {
    std::vector<std::pair<int, Vec3>> sights;  ///< With the actor that each is on.
    std::vector<Solids> bodies;
  };

  void watch(std::size_t t) {
    constexpr float on_stage_x_m = 2.3f;
    constexpr float face_radii = 1.3f;  // From the middle of the head to a point before the face.
    constexpr float head_room_radii = 1.15f;
    constexpr float chin_room_share = 0.8f;
    constexpr float held_firmness = 0.95f;
    constexpr float below_touch_heights = 0.1f;
    Moment& moment = moments_.emplace_back();
    std::vector<Vec3> stands;
    for (int actor = 0; actor < std::ssize(timeline_.tracks); ++actor) {
      const Physique& body = *timeline_.tracks[actor].body;
      const PosedBody posed = pose_body(body.proportions(), acting_.parts[actor].frames[t].pose);
      moment.bodies.emplace_back(body, posed);
      const bool on_stage = std::abs(posed.positions[Bone::hips].x) < on_stage_x_m ||
                            cue_.kind != ShotKind::establishing;
      if (!on_stage || !(cue_.actors.empty() || std::ranges::contains(cue_.actors, actor)))
        continue;
      stands.push_back(flatten(posed.positions[Bone::hips]));
      facing_ += posed.rotations[Bone::hips] * z_axis;

      const BodyEllipsoid& head = body.trunk().back();
      const Vec3 middle = body.carry(posed, head.bone, head.centre);
      for (const float ahead : {0.f, face_radii})
        moment.sights.emplace_back(
            actor,
            body.carry(posed, head.bone, head.centre + Vec3(0, -0.4f, 1) * ahead * head.radii));
      const Vec3 room =
          head_room_radii * glm::max(head.radii, Vec3(0, body.height_m() - head.centre.y, 0));
      for (const Vec3 way : {x_axis, -x_axis, y_axis, -chin_room_share * y_axis, z_axis, -z_axis})
        points_.push_back(middle + way * room);
      const bool whole = cue_.kind < ShotKind::close;
      for (const Bone bone : all_bones) {
        const bool in_hand =
            bone >= Bone::left_shoulder && posed.positions[bone].y > posed.positions[Bone::spine].y;
        if (whole || in_hand || bone == Bone::spine) points_.push_back(posed.positions[bone]);
      }
      if (whole) points_.push_back(stands.back());
      if (cue_.kind != ShotKind::reaction) watch_props(actor, t);
    }
    if (stands.size() == 2) line_ += stands[1] - stands[0];
    const float time_s = t / acting_.parts[0].fps;
    for (const Touch& touch : timeline_.touches)
      if (const int actor = touch.actors[0];
          touch.firmness(time_s) > held_firmness && cue_.kind != ShotKind::reaction) {
        const Physique& body = *timeline_.tracks[actor].body;
        const Vec3 point =
            touch.link.ends[0]
                .at(body, pose_body(body.proportions(), acting_.parts[actor].frames[t].pose),
                    touch.holdings[0])
                .position;
        points_.push_back(point - y_axis * (below_touch_heights * body.height_m()));
        if (touch.link.reach.to.spot == Spot::palm || touch.link.reach.to.on_prop())
          moment.sights.emplace_back(-1, point);
      }
  }

  void watch_props(int actor, std::size_t t) {
    constexpr float near_m = 0.7f;  // A prop that is farther from the actor is not framed.
    for (std::size_t prop = 0; prop < timeline_.props.size(); ++prop) {
      const Transform& place = acting_.props[prop][t];
      const Vec3 hips =
          acting_.parts[actor].frames[t].pose.travel * timeline_.tracks[actor].body->leg_m();
      for (int corner = 0; corner < 8 && place.scale.x > 0 &&
                           glm::length(flatten(place.translation - hips)) < near_m;
           ++corner)
        points_.push_back(
            transform_point(place.matrix(), timeline_.props[prop].thing->box.corner(corner)));
    }
  }

  float hidden_share(Vec3 eye, std::span<const Bounds> furniture) const {
    float hidden = 0;
    for (const Moment& moment : moments_)
      for (const auto& sight : moment.sights) {
        const int owner = sight.first;
        const Vec3 point = sight.second;
        bool blocked = std::ranges::any_of(furniture, [&](const Bounds& box) {
          const Vec3 enter = (box.low - point) / (eye - point);
          const Vec3 leave = (box.high - point) / (eye - point);
          const float from = glm::compMax(glm::min(enter, leave));
          return from > 0 && from < std::min(glm::compMin(glm::max(enter, leave)), 1.f);
        });
        for (int other = 0; other < std::ssize(moment.bodies); ++other)
          blocked |= other != owner && moment.bodies[other].hides(eye, point);
        hidden += blocked ? 1.f / (moments_.size() * moment.sights.size()) : 0;
      }
    return hidden;
  }

  const StoryTimeline& timeline_;
  const Acting& acting_;
  const Cue& cue_;
  float aspect_;
  std::vector<Vec3> points_;
  std::vector<Moment> moments_;
  Vec3 facing_{0}, line_{0};
};

}  // namespace

std::vector<Camera> cover(const StoryTimeline& timeline, const Acting& acting,
                          std::span<const Bounds> furniture, float aspect) {
  constexpr float cut_yaw_deg = 10;
  constexpr float push_share = 0.05f;  // Of the camera's distance, by which a shot moves in.
  constexpr float whole_push_s = 4;    // A shorter shot moves in less.
  const float fps = acting.parts[0].fps;
  const std::size_t count = acting.parts[0].frames.size();
  const std::vector<Cue> cues = edit(timeline.cues, timeline.now_s());
  std::vector<Camera> cameras;
  for (std::size_t i = 0; i < cues.size(); ++i) {
    const Run frames{cameras.size(),
                     i + 1 < cues.size()
                         ? std::min(static_cast<std::size_t>(cues[i + 1].time_s * fps), count)
                         : count};
    if (frames.end <= frames.begin) continue;
    // A cut that hardly turns would look like a jump.
    const float wished = cues[i].kind == ShotKind::establishing
                             ? 0
                             : (i % 2 == 0 ? -cut_yaw_deg : cut_yaw_deg) * degree;
    const Camera camera = Setup(timeline, acting, cues[i], frames, aspect).best(furniture, wished);
    for (std::size_t t = frames.begin; t < frames.end; ++t) {
      const float back = push_share * std::min((frames.end - t) / fps / whole_push_s,
                                               1.f * (frames.end - t) / frames.size());
      cameras.push_back(
          {camera.eye + (camera.eye - camera.target) * back, camera.target, camera.fov_y});
    }
  }
  return cameras;
}

}  // namespace baolero::staging
