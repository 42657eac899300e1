#include "mask.hpp"

#include <algorithm>
#include <cmath>

namespace baolero {
namespace {

/// The mask is worked out at the corners of cells of this many of the crop's pixels.
constexpr int cell_px = 8;
// These are in sides of a person's region, which is about 2.2 m.
constexpr float hidden_radius = 0.085f;
constexpr float kept_radius = 0.04f;
constexpr float feather = 0.03f;
/// A limb with less heat at its end may be somebody else's, or nobody's.
constexpr float least_limb_heat = 0.4f;

Vec3 mean_colour(std::span<const float> tensor) {
  constexpr std::size_t stride = 3UL * 61;
  Vec3 sum(0);
  float count = 0;
  for (std::size_t i = 0; i + 2 < tensor.size(); i += stride, ++count)
    sum += Vec3(tensor[i], tensor[i + 1], tensor[i + 2]);
  return sum / count;
}

/// `corners` holds how much is hidden at the top left, top right, bottom left and bottom right.
void fill_cell(float* first, int side, Vec4 corners, Vec3 colour) {
  for (int y = 0; y < cell_px; ++y) {
    const Vec2 ends = glm::mix(Vec2(corners[0], corners[1]), Vec2(corners[2], corners[3]),
                               static_cast<float>(y) / cell_px);
    float* value = first + std::ptrdiff_t{3} * side * y;
    for (int x = 0; x < cell_px; ++x) {
      const float share = glm::mix(ends[0], ends[1], static_cast<float>(x) / cell_px);
      for (int channel = 0; channel < 3; ++channel, ++value)
        *value += share * (colour[channel] - *value);
    }
  }
}

void add_bones(const PersonEstimate& person, std::vector<PixelBone>& bones) {
  using enum Mark;
  const auto add = [&](Mark from, Mark to) {
    bones.push_back({person.marks[from].pixel, person.marks[to].pixel});
  };
  for (const bool left : {true, false}) {
    const auto on_side = [&](Mark mark) { return left ? mark : mirror_mark(mark); };
    add(on_side(left_shoulder), on_side(left_hip));
    add(on_side(left_shoulder), mirror_mark(on_side(left_hip)));
    add(on_side(left_shoulder), on_side(left_eye));
    for (const auto& limb : {std::array{left_shoulder, left_elbow, left_wrist, left_index},
                             std::array{left_hip, left_knee, left_ankle, left_toe}})
      for (int i = 1; i < 4 && person.heat[on_side(limb[std::min(i, 2)])] > least_limb_heat; ++i)
        add(on_side(limb[i - 1]), on_side(limb[i]));
  }
}

float distance_px(std::span<const PixelBone> bones, Vec2 pixel) {
  float least_squared = std::numeric_limits<float>::max();
  for (const auto& [from, to] : bones) {
    const Vec2 along = to - from;
    const float share = glm::dot(pixel - from, along) / std::max(glm::dot(along, along), 1e-6f);
    const Vec2 off = pixel - from - along * std::clamp(share, 0.f, 1.f);
    least_squared = std::min(least_squared, glm::dot(off, off));
  }
  return std::sqrt(least_squared);
}

}  // namespace

bool lies_on(const PersonEstimate& reading, const PersonEstimate& body) {
  constexpr float body_radius = 0.05f;
  constexpr int least_joints = 10;
  if (glm::distance(reading.region.centre, body.region.centre) > body.region.side / 2) return false;
  std::vector<PixelBone> bones;
  add_bones(body, bones);
  const auto is_on = [&](Mark mark) {
    return distance_px(bones, reading.marks[mark].pixel) < body_radius * body.region.side;
  };
  // A cold joint is a guess, and no sign of a second body.
  return is_on(Mark::nose) && std::ranges::count_if(main_joints, [&](Mark mark) {
                                return is_on(mark) || reading.heat[mark] < least_limb_heat;
                              }) >= least_joints;
}

void Mask::hide(const PersonEstimate& person) {
  add_bones(person, hidden_);
  hidden_side_px_ = std::max(hidden_side_px_, person.region.side);
}

void Mask::keep(const PersonEstimate& person) { add_bones(person, kept_); }

void Mask::apply(const Region& region, int side, std::span<float> tensor) const {
  if (hidden_.empty()) return;
  const int cells = side / cell_px;
  std::vector<float> hidden;
  for (int y = 0; y <= cells; ++y) {
    for (int x = 0; x <= cells; ++x) {
      const Vec2 pixel = region.to_pixel(Vec2(x, y) / static_cast<float>(cells));
      const float other_px = distance_px(hidden_, pixel);
      float& share = hidden.emplace_back(
          ramp(hidden_radius, hidden_radius - feather, other_px / hidden_side_px_));
      if (share == 0) continue;
      const float clear_px =
          distance_px(kept_, pixel) - std::max(other_px, kept_radius * region.side);
      share *= ramp(0, feather, clear_px / region.side);
    }
  }
  const Vec3 colour = mean_colour(tensor);
  for (int y = 0; y < cells; ++y) {
    for (int x = 0; x < cells; ++x) {
      const int at = y * (cells + 1) + x;
      const Vec4 corners(hidden[at], hidden[at + 1], hidden[at + cells + 1],
                         hidden[at + cells + 2]);
      if (corners != Vec4(0))
        fill_cell(&tensor[std::size_t{3} * cell_px * (y * side + x)], side, corners, colour);
    }
  }
}

}  // namespace baolero
