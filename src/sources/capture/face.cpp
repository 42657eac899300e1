#include "readings.hpp"

/// Faces differ, so each measure is taken against what is usual for this one in this video.
namespace baolero::capture {
namespace {

/// A face in its own axes, x to its left and y up, in distances between its eyes' outer corners.
class FaceShape {
 public:
  explicit FaceShape(const Sighting& sighting)
      : marks_(sighting.details.face.value_or(FaceMarks{})) {
    const Vec3 across = marks_.eyes[0].outer_corner - marks_.eyes[1].outer_corner;
    left_ = across / std::max(glm::dot(across, across), 1.f);
    up_ = direction_or(reject(marks_.forehead - marks_.under_nose, direction_or(across, x_axis)),
                       -y_axis) *
          glm::length(left_);
  }

  /// Of the head, in the axes of the camera's ray to it.
  Quat rotation() const {
    return rotation_from_axes(left_ * Vec3(1, -1, -1), up_ * Vec3(1, -1, -1));
  }
  float eye_opening(int side) const {
    return span(marks_.eyes[side].lower_lid, marks_.eyes[side].upper_lid).y;
  }
  float brow_height() const {
    return mean([](const EyeMarks& eye) { return eye.brow; }).y;
  }
  Vec2 iris() const {
    return mean([](const EyeMarks& eye) { return eye.iris; });
  }
  float mouth_opening() const { return span(marks_.lower_lip, marks_.upper_lip).y; }
  float mouth_width() const { return span(marks_.mouth_corners[1], marks_.mouth_corners[0]).x; }
  float corner_lift() const {
    return span(marks_.upper_lip, (marks_.mouth_corners[0] + marks_.mouth_corners[1]) / 2.f).y;
  }

 private:
  Vec2 span(Vec3 from, Vec3 to) const {
    return {glm::dot(to - from, left_), glm::dot(to - from, up_)};
  }
  /// Of both eyes, from between each one's corners.
  template <class Get>
  Vec2 mean(Get get) const {
    Vec2 sum(0);
    for (const EyeMarks& eye : marks_.eyes)
      sum += span((eye.inner_corner + eye.outer_corner) / 2.f, get(eye));
    return sum / 2.f;
  }

  FaceMarks marks_;
  Vec3 left_, up_;
};

/// A measure as a function of a sighting.
template <class Get>
auto of(Get get) {
  return [=](const Sighting& sighting) -> float { return std::invoke(get, FaceShape(sighting)); };
}

void solve_eyes(const Observed& seen, const Readings& readings, Performance& performance) {
  std::array<std::vector<float>, 2> openness;
  for (const int side : {0, 1}) {
    const auto opening = of([=](const FaceShape& face) { return face.eye_opening(side); });
    const float usual = std::max(
        seen.usual(side == 0 ? "leftEye" : "rightEye", readings.usual(opening, 0.7f)), 0.07f);
    openness[side] = readings.spline([&](const Sighting& s) { return opening(s) / usual; }, 10);
  }
  const auto gaze = [&](int axis, float most) {
    const auto iris = of([=](const FaceShape& face) { return face.iris()[axis]; });
    const float ahead = std::clamp(
        seen.usual(axis == 0 ? "irisX" : "irisY", readings.usual(iris, 0.5f)), -most, most);
    // An eye that turns 30 degrees moves its iris 0.07. VRM's range maps expect 90 for that.
    return readings.spline(
        [&](const Sighting& s) { return (iris(s) - ahead) / 0.07f * 90 * degree; }, 5);
  };
  const auto left = gaze(0, 0.02f);
  const auto up = gaze(1, 0.06f);
  for (std::size_t t = 0; t < left.size(); ++t) {
    PerformanceFrame& frame = performance.frames[t];
    // The eyes shut together unless one is clearly winking.
    const float mean = (openness[0][t] + openness[1][t]) / 2;
    const float winking = ramp(0.3f, 0.5f, std::abs(openness[0][t] - openness[1][t]));
    frame.face[Face::blink_left] = ramp(0.8f, 0.4f, std::lerp(mean, openness[0][t], winking));
    frame.face[Face::blink_right] = ramp(0.8f, 0.4f, std::lerp(mean, openness[1][t], winking));
    frame.gaze =
        glm::clamp(Vec2(left[t], up[t]), -90 * degree, 90 * degree) * ramp(0.4f, 0.8f, mean);
  }
}

void solve_mouth_and_brows(const Observed& seen, const Readings& readings,
                           Performance& performance) {
  const float usual_width = std::clamp(
      seen.usual("mouthWidth", readings.usual(of(&FaceShape::mouth_width), 0.4f)), 0.5f, 0.6f);
  const float usual_lift =
      std::min(seen.usual("mouthCorners", readings.usual(of(&FaceShape::corner_lift), 0.5f)), 0.f);
  const float usual_brow = seen.usual("brows", readings.usual(of(&FaceShape::brow_height), 0.5f));
  const auto openings = readings.spline(of(&FaceShape::mouth_opening), 9);
  const auto widths = readings.spline(of(&FaceShape::mouth_width), 6);
  const auto lifts = readings.spline(of(&FaceShape::corner_lift), 2);
  const auto brows = readings.spline(of(&FaceShape::brow_height), 3);
  for (std::size_t t = 0; t < openings.size(); ++t) {
    FaceWeights& face = performance.frames[t].face;
    const float open = std::clamp((openings[t] - 0.015f) / 0.18f, 0.f, 1.f);
    const float parted = ramp(0.015f, 0.07f, openings[t]);
    const float round = ramp(0.97f, 0.82f, widths[t] / usual_width);
    const float wide = ramp(1.02f, 1.18f, widths[t] / usual_width);
    face[Face::aa] = open * (1 - round) * (1 - wide);
    face[Face::oh] = open * round;
    face[Face::ou] = (1 - open) * round;
    face[Face::ee] = open * wide;
    face[Face::ih] = (1 - open) * wide * parted;
    // `happy` shuts most avatars' eyes, so a real smile is `relaxed`.
    face[Face::relaxed] = 0.8f * ramp(0.02f, 0.08f, lifts[t] - usual_lift) * (1 - open);
    face[Face::brow_up] = ramp(0.008f, 0.045f, brows[t] - usual_brow);
    face[Face::brow_down] = ramp(0.008f, 0.035f, usual_brow - brows[t]);
  }
}

/// The face's mesh knows the head's turn far better than the pose's few points do.
void solve_head(const Observed& seen, const Readings& readings, Performance& performance) {
  const auto turn = [](const Sighting& sighting) {
    return to_rotation_vector(FaceShape(sighting).rotation());
  };
  // A camera is seldom level with the eyes, and foreheads slope differently.
  const float usual_pitch = std::clamp(
      seen.usual("facePitch", readings.usual([&](const Sighting& s) { return turn(s).x; }, 0.5f)),
      -25 * degree, 25 * degree);
  const auto turns = readings.spline(turn, 4);
  const auto presence = readings.presence();
  for (std::size_t t = 0; t < turns.size(); ++t) {
    HumanPose& pose = performance.frames[t].pose;
    const Quat to_camera = rotation_between(z_axis, flatten(-seen.depth_axes[t]));
    const Quat head = to_camera * from_rotation_vector(turns[t] - x_axis * usual_pitch);
    const Vec3 most = Vec3(45, 70, 35) * degree;
    const Vec3 from_chest = glm::clamp(
        to_rotation_vector(glm::inverse(pose_body({}, pose).rotations[Bone::upper_chest]) * head),
        -most, most);
    for (const auto& [bone, share] : {std::pair(Bone::neck, 0.4f), {Bone::head, 0.6f}})
      pose.rotations[bone] =
          glm::slerp(pose.rotations[bone], from_rotation_vector(share * from_chest), presence[t]);
  }
}

}  // namespace

void solve_face(const LandmarkTrack& track, const Observed& seen, Performance& performance) {
  const Readings readings(track, performance,
                          [](const Sighting& s) { return s.details.face.has_value(); });
  if (readings.empty()) return;
  solve_head(seen, readings, performance);
  solve_eyes(seen, readings, performance);
  solve_mouth_and_brows(seen, readings, performance);
  const auto presence = readings.presence();
  for (std::size_t t = 0; t < presence.size(); ++t) {
    PerformanceFrame& frame = performance.frames[t];
    frame.face_driven = presence[t] > 0.999f ? 1 : presence[t];
    frame.gaze *= presence[t];
    for (float& weight : frame.face.values) weight *= presence[t];
  }
}

}  // namespace baolero::capture
