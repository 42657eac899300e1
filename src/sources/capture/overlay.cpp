#include "baolero/capture/overlay.hpp"

#include <algorithm>

namespace baolero {

namespace {

void draw_details(Image& picture, const Details& details, float scale, float width_px) {
  const auto line = [&](Vec2 from, Vec2 to) {
    draw_line(picture, from * scale, to * scale, width_px, {120, 255, 120, 255});
  };
  for (const auto& hand : details.hands) {
    if (!hand) continue;
    const auto& pixels = hand->pixels;
    for (int i = 1; i < HandMarks::count; ++i) line(pixels[i % 4 == 1 ? 0 : i - 1], pixels[i]);
  }
  if (!details.face) return;
  const FaceMarks& face = *details.face;
  for (const int side : {0, 1}) {
    const EyeMarks& eye = face.eyes[side];
    for (const Vec3 lid : {eye.upper_lid, eye.lower_lid}) {
      line(eye.outer_corner, lid);
      line(lid, eye.inner_corner);
    }
    for (const Vec3 dot : {eye.iris, eye.brow}) line(dot, dot);
    for (const Vec3 lip : {face.upper_lip, face.lower_lip}) line(face.mouth_corners[side], lip);
  }
}

}  // namespace

void draw_landmarks(Image& picture, const LandmarkTrack& track, double time_s) {
  using enum Mark;
  constexpr auto left_bones = std::to_array<std::pair<Mark, Mark>>({{nose, left_eye},
                                                                    {left_eye, left_ear},
                                                                    {left_shoulder, left_elbow},
                                                                    {left_elbow, left_wrist},
                                                                    {left_wrist, left_index},
                                                                    {left_shoulder, left_hip},
                                                                    {left_hip, left_knee},
                                                                    {left_knee, left_ankle},
                                                                    {left_ankle, left_heel},
                                                                    {left_heel, left_toe}});
  constexpr Pixel orange{255, 140, 30, 255};
  constexpr Pixel blue{30, 170, 255, 255};
  constexpr Pixel white{255, 255, 255, 255};

  const auto next = std::ranges::upper_bound(track.sightings, time_s + 1e-6, {}, &Sighting::time_s);
  const auto& [when, found, details] = *(next == track.sightings.begin() ? next : next - 1);
  if (!found) return;
  const Landmarks& marks = *found;
  const float scale = static_cast<float>(picture.size.width) / static_cast<float>(track.size.width);
  const float width_px = std::max(picture.size.width, picture.size.height) / 200.f;
  const auto line = [&](Mark from, Mark to, float width, Pixel colour) {
    const bool sure = std::min(marks[from].visibility, marks[to].visibility) > 0.5f;
    draw_line(picture, marks[from].pixel * scale, marks[to].pixel * scale, sure ? width : width / 2,
              colour);
  };
  line(left_shoulder, right_shoulder, width_px, white);
  line(left_hip, right_hip, width_px, white);
  for (const auto& [from, to] : left_bones) {
    line(from, to, width_px, orange);
    line(mirror_mark(from), mirror_mark(to), width_px, blue);
  }
  for (const Mark mark : all_marks)
    if (mark >= left_shoulder) line(mark, mark, 1.3f * width_px, white);
  draw_details(picture, details, scale, width_px / 2);
}

void draw_landmarks(Image& picture, std::span<const LandmarkTrack> tracks, double time_s) {
  for (const LandmarkTrack& track : tracks) draw_landmarks(picture, track, time_s);
}

}  // namespace baolero
