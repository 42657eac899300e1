#include "figure.hpp"

#include <cmath>

#include "baolero/avatar/actor.hpp"
#include "baolero/cast/sculpt.hpp"
#include "baolero/media/video_writer.hpp"
#include "files.hpp"
#include "support/avatar_renderer.hpp"

namespace baolero::test {
namespace {

constexpr std::uint32_t skin = 0xdca584;
constexpr std::uint32_t hair_colour = 0x2a1c16;

struct Builder {
  Avatar avatar;

  Vec3 at(Bone bone) const { return avatar.proportions.rest[bone]; }

  void add(const Shape& shape, std::uint32_t colour, const SkinRule& rule) {
    const Material material{.name = std::to_string(colour),
                            .base_colour = linear_colour(colour),
                            .shade_colour = 0.25f * linear_colour(colour),
                            .shading_toony = 0};
    add_shape(avatar.mesh, shape, material, rule);
  }

  void add(const Shape& shape, std::uint32_t colour, Bone bone) {
    add(shape, colour, [&](Vec3) { return skin_along({{avatar.skeleton.humanoid[bone], 0}}, 0); });
  }

  void add_tube(Bone bone, Vec3 to, float first_m, float last_m, std::uint32_t colour) {
    add(capsule(
            at(bone), to, [=](float s) { return std::lerp(first_m, last_m, s); }, 2, 12),
        colour, bone);
  }
};

void add_head(Builder& body) {
  const Vec3 middle = body.at(Bone::head) + Vec3(0, 0.045f, 0.015f);
  const auto blob = [&](Vec3 offset, Vec3 radii, std::uint32_t colour) {
    body.add(ellipsoid(middle + offset, radii), colour, Bone::head);
  };
  body.add_tube(Bone::neck, body.at(Bone::head), 0.05f, 0.045f, skin);
  blob({0, 0, 0}, {0.076f, 0.112f, 0.094f}, skin);
  blob({0, 0.03f, -0.018f}, {0.083f, 0.098f, 0.098f}, hair_colour);
  blob({0, -0.014f, 0.09f}, {0.014f, 0.024f, 0.02f}, 0xcf9474);
  blob({0, -0.054f, 0.076f}, {0.025f, 0.008f, 0.011f}, 0xa04a48);
  for (const float x : {-1.f, 1.f}) {
    blob({x * 0.031f, 0.014f, 0.08f}, {0.016f, 0.009f, 0.009f}, 0xf2eee8);
    blob({x * 0.031f, 0.014f, 0.087f}, {0.008f, 0.008f, 0.005f}, hair_colour);
    blob({x * 0.032f, 0.034f, 0.079f}, {0.02f, 0.004f, 0.007f}, hair_colour);
    blob({x * 0.078f, 0, 0}, {0.009f, 0.026f, 0.016f}, skin);
  }
}

void add_trunk(Builder& body, Clothes clothes) {
  const Vec3 hips = body.at(Bone::hips);
  std::vector<SkinStop> stops;
  for (const Bone bone : {Bone::hips, Bone::spine, Bone::chest, Bone::upper_chest})
    stops.push_back({body.avatar.skeleton.humanoid[bone], body.at(bone).y + 0.04f});
  Shape shirt = capsule(hips + y_axis * 0.11f, hips + y_axis * 0.45f,
                        [](float s) { return 0.105f + 0.04f * (s - 0.3f) * (s - 0.3f); });
  for (Vec3& position : shirt.positions) position.x *= 1.4f;
  body.add(shirt, clothes.shirt, [&](Vec3 position) { return skin_along(stops, position.y); });
  body.add(ellipsoid(hips + y_axis * 0.01f, {0.168f, 0.11f, 0.115f}), clothes.trousers, Bone::hips);
}

void add_limbs(Builder& body, Clothes clothes, Side side) {
  const auto [upper_arm, forearm, hand] = arm(side);
  const Vec3 out = x_axis * outward(side);
  body.add_tube(upper_arm, glm::mix(body.at(upper_arm), body.at(forearm), 0.45f), 0.056f, 0.05f,
                clothes.shirt);
  body.add_tube(upper_arm, body.at(forearm), 0.045f, 0.038f, skin);
  body.add_tube(forearm, body.at(hand), 0.04f, 0.026f, skin);
  body.add(ellipsoid(body.at(hand) + out * 0.075f, {0.085f, 0.018f, 0.042f}, 12), skin, hand);
  body.add_tube(hand, body.at(hand) + out * 0.07f + z_axis * 0.06f, 0.018f, 0.011f, skin);

  const auto [thigh, shin, foot] = leg(side);
  body.add_tube(thigh, body.at(shin), 0.082f, 0.058f, clothes.trousers);
  body.add_tube(shin, body.at(foot) + y_axis * 0.04f, 0.058f, 0.04f, clothes.trousers);
  body.add(ellipsoid(flatten(body.at(foot)) + Vec3(0, 0.042f, 0.06f), {0.048f, 0.042f, 0.125f}, 12),
           0x34302e, foot);
}

}  // namespace

std::shared_ptr<const Avatar> make_figure(Clothes clothes) {
  Builder body{{.name = "Figure", .proportions = human_proportions()}};
  body.avatar.skeleton = make_skeleton(body.avatar.proportions);
  add_head(body);
  add_trunk(body, clothes);
  for (const Side side : both_sides) add_limbs(body, clothes, side);
  return std::make_shared<const Avatar>(std::move(body.avatar));
}

Camera tripod(Size size) {
  // Not the lens that the solver assumes, as a real one never is.
  const float half_height = 0.58f / std::max(size.aspect(), 1.f);
  return {.eye = {0.15f, 1.3f, 1.35f / half_height + 0.6f},
          .target = {0.15f, 1.1f, 0},
          .fov_y = 2 * std::atan(half_height)};
}

void film_figure(const std::filesystem::path& path, const Performance& performance, Size size,
                 const Camera& camera) {
  const auto figure = make_figure();
  AvatarRenderer renderer(figure, size);
  auto file = must(StagedFile::create(path));
  auto writer = must(VideoWriter::open(file, {size, performance.fps}, std::nullopt));
  for (const TakeFrame& frame : perform(figure, performance, performance.fps).frames)
    must(writer.write(renderer.draw(frame, camera)));
  must(writer.finish());
  must(file.commit());
}

}  // namespace baolero::test
