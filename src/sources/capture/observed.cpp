#include "steps.hpp"

namespace baolero::capture {

void Observed::add_frame(const PerPoint<Vec3>& body, const Evidence& evidence, Quat view) {
  const Vec3 hips = capture::middle(body, BodyPoint::left_hip);
  const Landmarks& marks = evidence.marks;
  const auto in_model = [&](Mark mark) {
    return view *
           Vec3(Vec2(1, -1) * marks[mark].pixel * evidence.metres_per_px, marks[mark].world.z);
  };
  PerMark<Vec3> frame;
  for (const BodyPoint point : all_points) frame[mark_of(point)] = body[point];
  const Vec3 head_shift = capture::middle(body, BodyPoint::left_ear) -
                          (in_model(Mark::left_ear) + in_model(Mark::right_ear)) / 2.f;
  for (const Mark mark : all_marks)
    if (mark < Mark::left_shoulder) frame[mark] = in_model(mark) + head_shift;
  for (const Side side : both_sides) {
    const Mark wrist = on_side(side, Mark::left_wrist);
    for (const Mark left : {Mark::left_pinky, Mark::left_index, Mark::left_thumb})
      frame[on_side(side, left)] = frame[wrist] + in_model(on_side(side, left)) - in_model(wrist);
  }
  for (const Mark mark : all_marks) points[mark].push_back(frame[mark] - hips);
  depth_axes.push_back(view * -z_axis);
}

BodyLengths measure_body(const Observed& seen) {
  using enum Mark;
  // Where depth is in doubt the lifter shortens a bone, so its longer readings are the true ones.
  constexpr float true_share = 0.65f;
  const auto measure = [&](float& length, Mark needs, auto span) {
    std::vector<float> readings;
    for (std::size_t t = 0; t < seen.size(); ++t)
      for (const Side side : both_sides)
        if (seen.seen[on_side(side, needs)][t] > 0.8f)
          readings.push_back(glm::length(span(side, t)));
    length = std::clamp(percentile(readings, true_share, length), 0.7f * length, 1.3f * length);
  };
  const auto bone = [&](float& length, Mark from, Mark to) {
    measure(length, to, [&](Side side, std::size_t t) {
      return seen.points[on_side(side, to)][t] - seen.points[on_side(side, from)][t];
    });
  };
  BodyLengths lengths;
  bone(lengths.thigh_m, left_hip, left_knee);
  bone(lengths.shin_m, left_knee, left_ankle);
  bone(lengths.upper_arm_m, left_shoulder, left_elbow);
  bone(lengths.forearm_m, left_elbow, left_wrist);
  bone(lengths.hip_width_m, right_hip, left_hip);
  bone(lengths.shoulder_width_m, right_shoulder, left_shoulder);
  measure(lengths.torso_m, left_shoulder,
          [&](Side, std::size_t t) { return seen.middle(left_shoulder, t); });
  return lengths;
}

}  // namespace baolero::capture
