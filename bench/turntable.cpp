// Draws two avatars on a turntable, with expressions, and prints how alike they look as JSON.
// packs.py calls it.

#include <iostream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "baolero/avatar/actor.hpp"
#include "baolero/codecs/png.hpp"
#include "baolero/core/compositing.hpp"
#include "baolero/formats/load.hpp"
#include "support/avatar_renderer.hpp"
#include "support/files.hpp"
#include "support/likeness.hpp"

namespace {

using namespace baolero;
using namespace baolero::test;

constexpr Size view_size{512, 512};
constexpr int whole_views = 8;
constexpr std::array faces{Face::happy, Face::aa, Face::blink, Face::angry};

/// All round the body, and then across the face.
Camera camera_for(const Avatar& avatar, int view) {
  const float height_m = rest_bounds(avatar.mesh).high.y;
  const float head_m = avatar.proportions.rest[Bone::head].y;
  const bool whole = view < whole_views;
  const float angle =
      whole ? 2 * pi * view / whole_views : (view - whole_views - 1.5f) * 25 * degree;
  const Vec3 target = y_axis * (whole ? height_m / 2 : (height_m + head_m) / 2);
  const float distance_m =
      whole ? 2.4f * height_m : 4 * std::max(height_m - head_m, 0.1f * height_m);
  return {target + distance_m * Vec3(std::sin(angle), 0.1f, std::cos(angle)), target, 26 * degree};
}

std::vector<Image> draw_views(Avatar avatar, const Avatar& framed) {
  avatar.springs = {};
  const auto shared = std::make_shared<const Avatar>(std::move(avatar));
  AvatarRenderer renderer(shared, view_size);
  std::vector<Image> views;
  for (int view = 0; view < whole_views + std::ssize(faces); ++view) {
    PerformanceFrame frame;
    frame.pose.rotations[Bone::left_upper_arm] = from_rotation_vector(-z_axis);
    frame.pose.rotations[Bone::right_lower_arm] = from_rotation_vector(y_axis);
    frame.face[faces[view % faces.size()]] = 1;
    views.push_back(renderer.draw(Actor(shared).update(frame, 0), camera_for(framed, view),
                                  {.visible = false}));
  }
  return views;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() != 3) {
    std::cerr << "usage: baolero_turntable AVATAR OTHER SHEET.png\n";
    return 2;
  }
  const auto first = must(load_avatar(arguments[0])).avatar;
  const std::vector<Image> truths = draw_views(*first, *first);
  const std::vector<Image> others = draw_views(*must(load_avatar(arguments[1])).avatar, *first);
  std::vector<float> scores;
  scores.reserve(truths.size());
  for (std::size_t view = 0; view < truths.size(); ++view)
    scores.push_back(ssim(truths[view], others[view]));

  constexpr std::array shown{0, 3, whole_views, whole_views + 1};
  Image sheet({view_size.width * static_cast<int>(shown.size()), 2 * view_size.height});
  for (int x = 0; const int view : shown) {
    paste(sheet, on_grey(truths[view]), x, 0);
    paste(sheet, on_grey(others[view]), x, view_size.height);
    x += view_size.width;
  }
  write_file(arguments[2], must(encode_png(sheet)));
  std::cout << nlohmann::json{{"mean", std::reduce(scores.begin(), scores.end()) / scores.size()},
                              {"worst", std::ranges::min(scores)}}
            << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
