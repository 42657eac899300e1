/// The inputs and outputs here, with their gains, are those of bench/lifter_sight.py and
/// bench/train_lifter.py. A change to either side needs new weights.
#include "lifter.hpp"

#include <cmath>

#include "lifter_network.hpp"

namespace baolero::capture {
namespace {

/// The other moments that the network sees, in frames of 1/30 s.
constexpr std::array context_frames{-20, -11, -6, -3, -1, 1, 3, 6, 11, 20};
constexpr float place_gain = 3;

void append(std::vector<float>& values, Vec3 vector) {
  values.insert(values.end(), {vector.x, vector.y, vector.z});
}

/// How long each bone looks, as a share of its length.
std::vector<float> flatness_of(const PerPoint<Vec3>& points, const BodyLengths& lengths) {
  using enum BodyPoint;
  std::vector<float> shares;
  const auto add = [&](Vec3 span, float length_m) {
    shares.push_back(std::min(glm::length(Vec2(span)) / length_m, 1.3f));
  };
  for (const auto& [from, to, length_m] : {std::tuple(left_hip, left_knee, lengths.thigh_m),
                                           {left_knee, left_ankle, lengths.shin_m},
                                           {left_shoulder, left_elbow, lengths.upper_arm_m},
                                           {left_elbow, left_wrist, lengths.forearm_m}})
    for (const Side side : both_sides)
      add(points[on_side(side, to)] - points[on_side(side, from)], length_m);
  add(points[left_hip] - points[right_hip], lengths.hip_width_m);
  add(points[left_shoulder] - points[right_shoulder], lengths.shoulder_width_m);
  add(middle(points, left_shoulder) - middle(points, left_hip), lengths.torso_m);
  return shares;
}

void describe_frame(const CentredView& view, const BodyLengths& lengths,
                    std::vector<float>& inputs) {
  for (const Vec3 point : view.points.values) append(inputs, place_gain * point);
  inputs.insert(inputs.end(), view.confidence.values.begin(), view.confidence.values.end());
  const std::vector<float> flatness = flatness_of(view.points, lengths);
  inputs.insert(inputs.end(), flatness.begin(), flatness.end());
  for (const float share : flatness) inputs.push_back(std::sqrt(std::max(1 - share * share, 0.f)));
  inputs.push_back(std::min(3 / view.distance_m, 3.f));
  const Vec3 up = glm::conjugate(view.to_camera) * view.up;
  append(inputs, view.up == Vec3(0) ? up : 3.f * up - 2.f * y_axis);
}

/// How the landmarks differ at another moment, between two views. It is all zeros if the moment
/// lies in a gap, in another shot, or beyond the ends.
void describe_context(std::span<const CentredView> views, const CentredView& now, int offset,
                      std::vector<float>& inputs) {
  constexpr double longest_gap_s = 0.25;
  const double time_s = now.time_s + offset / 30.;
  const auto next = std::ranges::upper_bound(views, time_s - 1e-4, {}, &CentredView::time_s);
  const bool within =
      next != views.end() && (next != views.begin() || next->time_s < time_s + 1e-4);
  const CentredView& to = within ? *next : now;
  const CentredView& from = within && to.time_s > time_s + 1e-4 ? *(next - 1) : to;
  const bool known = within && from.found && to.found && from.shot == now.shot &&
                     to.shot == now.shot && to.time_s - from.time_s < longest_gap_s;
  const auto share =
      static_cast<float>((time_s - from.time_s) / std::max(to.time_s - from.time_s, 1e-3));
  const float gain = 8 / std::sqrt(std::abs(static_cast<float>(offset)));
  const auto change = [&](auto value, bool shown) {
    const Vec3 moved = glm::mix(value(from), value(to), std::clamp(share, 0.f, 1.f)) - value(now);
    append(inputs, shown ? glm::tanh(gain * moved) : Vec3(0));
  };
  for (const BodyPoint point : all_points)
    change([&](const CentredView& view) { return view.points[point]; },
           known && from.confidence[point] * to.confidence[point] * now.confidence[point] > 0);
  change([](const CentredView& view) { return Vec3(view.drift_m, std::log(view.distance_m)); },
         known);
  inputs.push_back(known ? 1 : 0);
}

/// Takes one frame's outputs off the front of `outputs`.
Lifted read_lifted(const CentredView& view, std::span<const float>& outputs) {
  const auto next = [&] { return std::exchange(outputs, outputs.subspan(1))[0]; };
  const auto next_vector = [&] { return Vec3{next(), next(), next()}; };
  Lifted lifted;
  for (const BodyPoint point : all_points)
    lifted.points[point] = view.to_camera * (Vec3(Vec2(view.points[point]), 0) +
                                             next_vector() * Vec3(0.1f, 0.1f, 0.3f));
  lifted.hips_offset = middle(lifted.points, BodyPoint::left_hip);
  for (Vec3& point : lifted.points.values) point -= lifted.hips_offset;
  lifted.up = view.to_camera * direction_or(next_vector(), y_axis);
  lifted.velocity = view.to_camera * next_vector();
  lifted.hips_height_m = next();
  lifted.log_scale = std::clamp(next(), -0.5f, 0.5f);
  for (float& odds : lifted.planted.values) odds = next();
  for (float& odds : lifted.supported.values) odds = next();
  lifted.flying = next();
  const auto next_sigma = [&](float offset) {
    return std::exp(std::clamp(next() + offset, -5.f, 1.f));
  };
  for (float& sigma : lifted.depth_sigma.values) sigma = next_sigma(-3);
  for (float* sigma : {&lifted.up_sigma, &lifted.velocity_sigma, &lifted.height_sigma})
    *sigma = next_sigma(-2);
  return lifted;
}

}  // namespace

CentredView centre_view(const Evidence& evidence, const Lens& lens, double time_s) {
  const Vec3 to_hips = lens.ray(evidence.hips_px());
  CentredView view{.time_s = time_s,
                   .found = evidence.found,
                   .confidence = evidence.confidence,
                   .distance_m = evidence.metres_per_px * lens.focal_px / -to_hips.z,
                   .to_camera = rotation_between(-z_axis, to_hips)};
  for (const BodyPoint point : all_points) {
    const Landmark& mark = evidence.marks[mark_of(point)];
    const Vec3 ray = glm::conjugate(view.to_camera) * lens.ray(mark.pixel);
    const Vec2 place = Vec2(ray) * view.distance_m / std::max(-ray.z, 0.1f);
    view.points[point] = evidence.confidence[point] > 0 ? Vec3(place, mark.world.z) : Vec3(0);
  }
  return view;
}

std::vector<Lifted> lift(std::span<const CentredView> views, Run frames,
                         const BodyLengths& lengths) {
  const auto wanted = views.subspan(frames.begin, frames.size());
  std::vector<float> inputs;
  for (const CentredView& view : wanted) {
    describe_frame(view, lengths, inputs);
    for (const int offset : context_frames) describe_context(views, view, offset, inputs);
  }
  const std::vector<float> outputs = run_lifter_network(inputs);
  std::span<const float> unread(outputs);
  return tabulate(wanted.size(), [&](std::size_t t) { return read_lifted(wanted[t], unread); });
}

}  // namespace baolero::capture
