#include "hand_finder.hpp"

#include <algorithm>
#include <utility>

namespace baolero {
namespace {

// The figures are those of MediaPipe's hand_landmark_cpu graph.
constexpr TensorLayout hand_layout{.side = 224, .black = 0, .repeat_edges = false};
constexpr std::size_t hand_values = std::size_t{3} * HandMarks::count;
constexpr float min_score = 0.6f;
/// A hand that is shorter than this shows too little of its fingers.
constexpr float min_hand_px = 56;

Mark on(int side, Mark left) { return side == 0 ? left : mirror_mark(left); }

/// The length that a hand would have in the picture if it lay flat.
float hand_px(const Landmarks& pose, int side) {
  using enum Mark;
  constexpr float hand_m = 0.18f;
  float pixels = 0;
  float metres = 0;
  for (const auto& [from, to] : {std::pair(left_shoulder, right_shoulder),
                                 {left_shoulder, left_elbow},
                                 {left_elbow, left_wrist},
                                 {left_shoulder, left_hip}}) {
    pixels += glm::distance(pose[on(side, from)].pixel, pose[on(side, to)].pixel);
    metres += glm::length(Vec2(pose[on(side, from)].world - pose[on(side, to)].world));
  }
  return hand_m * pixels / std::max(metres, 0.01f);
}

Region from_pose(const Landmarks& pose, int side) {
  const Vec2 wrist = pose[on(side, Mark::left_wrist)].pixel;
  const Vec2 knuckles =
      (2.f * pose[on(side, Mark::left_index)].pixel + pose[on(side, Mark::left_pinky)].pixel) / 3.f;
  const Vec2 up = knuckles - wrist;
  return {knuckles + 0.2f * up, std::max(4.5f * glm::length(up), 1.8f * hand_px(pose, side)),
          std::atan2(up.x, -up.y)};
}

/// Twice the box round the palm and the fingers' first parts, a little towards their tips.
Region from_hand(const HandMarks& hand) {
  const Vec2 up = (hand.pixels[5] + hand.pixels[13] + 2.f * hand.pixels[9]) / 4.f - hand.pixels[0];
  std::vector<Vec2> palm;
  for (const int i : {0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18}) palm.push_back(hand.pixels[i]);
  Region region = Region::around(palm, std::atan2(up.x, -up.y), 2);
  region.centre = region.to_pixel({0.5f, 0.45f});
  return region;
}

}  // namespace

Result<HandFinder> HandFinder::load(const std::filesystem::path& folder, Quality quality) {
  const char* file =
      quality == Quality::fast ? "hand_landmark_lite.tflite" : "hand_landmark_full.tflite";
  return Network::load(folder / file, hand_layout.values(), {hand_values, 1, hand_values}, 2, 2)
      .transform([](Network&& network) { return HandFinder(std::move(network)); });
}

void HandFinder::start(int side, const Image& picture, const Region& region) {
  regions_[side] = region;
  crop(picture, region, hand_layout, network_.input(side));
  network_.start(side);
}

std::optional<HandMarks> HandFinder::finish(int side) {
  network_.wait(side);
  if (!(network_.output(side, 1)[0] > min_score)) return std::nullopt;
  const auto flat = network_.output(side, 0);
  const auto world = network_.output(side, 2);
  HandMarks hand;
  for (std::size_t i = 0; i < HandMarks::count; ++i) {
    hand.pixels[i] =
        regions_[side].to_pixel(Vec2(flat[3 * i], flat[3 * i + 1]) / Vec2(hand_layout.side));
    const Vec2 across = regions_[side].turn({world[3 * i] - world[0], world[3 * i + 1] - world[1]});
    hand.world[i] = {across.x, -across.y, world[2] - world[3 * i + 2]};
  }
  return hand;
}

std::array<std::optional<HandMarks>, 2> HandFinder::find(const Image& picture,
                                                         const Landmarks& pose, Memory& memory) {
  const auto off_px = [&](const HandMarks& hand, int side) {
    return glm::distance(hand.pixels[0], pose[on(side, Mark::left_wrist)].pixel);
  };
  std::array<bool, 2> started{};
  std::array<bool, 2> followed{};
  for (const int side : {0, 1}) {
    const float length_px = hand_px(pose, side);
    const std::optional<HandMarks> last = std::exchange(memory.last[side], std::nullopt);
    followed[side] = last && off_px(*last, side) < 0.6f * length_px;
    // A hand that was not found is tried again only now and then.
    started[side] = length_px >= min_hand_px * (last ? 0.8f : 1) &&
                    pose[on(side, Mark::left_wrist)].visibility > 0.3f &&
                    (last || memory.misses[side]++ % 3 == 0);
    if (started[side])
      start(side, picture, last && followed[side] ? from_hand(*last) : from_pose(pose, side));
  }
  for (const int side : {0, 1}) {
    std::optional<HandMarks> hand = started[side] ? finish(side) : std::nullopt;
    if (hand && !followed[side]) {
      start(side, picture, from_hand(*hand));
      hand = finish(side);
    }
    // Where the hands meet, both regions may hold the same one.
    const float slack_px = 0.1f * hand_px(pose, side);
    if (hand && off_px(*hand, side) < std::min(8 * slack_px, off_px(*hand, 1 - side) + slack_px)) {
      memory.last[side] = hand;
      memory.misses[side] = 0;
    }
  }
  return memory.last;
}

}  // namespace baolero
