#include <random>

#include "baolero/avatar/actor.hpp"
#include "baolero/cast/cast.hpp"
#include "baolero/cast/sculpt.hpp"
#include "baolero/core/filter.hpp"
#include "baolero/dance/routine.hpp"
#include "baolero/render/renderer.hpp"
#include "baolero/stage/group.hpp"
#include "scenery/meshes.hpp"
#include "support/swatches.hpp"

/// Our rasteriser against Vulkan, which is on a GPU if there is one, and else on lavapipe.
namespace baolero::test {
namespace {

/// Odd, so that tiles and blocks are cut short.
constexpr Size odd_picture{331, 203};

void expect_as_the_shaders(const std::shared_ptr<const Avatar>& avatar, const TakeFrame& frame,
                           std::initializer_list<Camera> cameras, const Backdrop& backdrop = {}) {
  Renderer ours = must(Renderer::create(avatar, odd_picture, RendererKind::cpu));
  Renderer vulkan = must(Renderer::create(avatar, odd_picture, RendererKind::vulkan));
  EXPECT_NE(ours.device_name(), vulkan.device_name());
  for (const Camera& camera : cameras) {
    const Image one = must(ours.draw(frame, camera, backdrop));
    const Image other = must(vulkan.draw(frame, camera, backdrop));
    double apart = 0;
    for (std::size_t i = 0; i < one.pixels.size(); ++i) {
      const Pixel a = one.pixels[i];
      const Pixel b = other.pixels[i];
      const bool alike = std::abs(a.a - b.a) <= 8 && (a.a == 0 || near(rgb(a), rgb(b), 10));
      apart += alike ? 0 : 1;
    }
    EXPECT_LT(apart / one.pixels.size(), 0.003) << avatar->name << " from " << camera.eye.z;
  }
}

TEST(Rasteriser, DrawsTheCastAsTheShadersDo) {
  for (const char* name : {"girl", "bun", "pony"}) {
    const auto avatar = must(make_character(name));
    const Take take = perform(avatar, trim(demo_routine(30), 1, 1.2), 30);
    const Camera whole = plan_camera(*avatar, take, odd_picture.aspect()).back();
    expect_as_the_shaders(avatar, take.frames.back(), {whole, orbit_round(whole, {2, 0.5f, 3})});
  }
}

TEST(Rasteriser, DrawsEveryMaterialAsTheShadersDo) {
  const auto swatches = std::make_shared<const Avatar>(make_swatches());
  const Take take = perform(swatches, {.frames = {PerformanceFrame()}}, 30);
  TakeFrame frame = take.frames[0];
  frame.time_s = 0.7;
  const Camera whole = plan_camera(*swatches, take, odd_picture.aspect())[0];
  expect_as_the_shaders(swatches, frame, {whole, orbit_round(whole, {0.4f, 0.2f, 2})},
                        {.visible = false});
}

TEST(Rasteriser, DrawsASetThatReachesBehindTheCameraAsTheShadersDo) {
  const auto girl = must(make_character("girl"));
  for (const Scene& scene : {Scene{"park", DayTime::night, Weather::rain}, Scene{"room"}}) {
    const Set set = must(make_set(scene));
    const std::vector<std::shared_ptr<const Avatar>> members{girl, set.model};
    const std::vector<Take> takes{perform(girl, {.frames = {PerformanceFrame()}}, 30),
                                  {30, {set.at(1)}}};
    expect_as_the_shaders(
        std::make_shared<Avatar>(make_group(members)),
        join_takes(members, takes, std::vector(2, Vec3(0))).frames[0],
        {{{0, 1.5f, 4}, y_axis, 40 * degree}, {{1, 0.3f, 1}, y_axis, 80 * degree}}, set.backdrop);
  }
}

TEST(Rasteriser, CoversEachSampleOfASheetExactlyOnce) {
  // It is half clear, so a sample that is missed or drawn twice changes a pixel's alpha.
  auto veil = std::make_shared<Avatar>();
  veil->skeleton.joints.push_back({.name = "root"});
  add_shape(veil->mesh,
            sheet(40, 40,
                  [](float u, float v) { return SurfacePoint{{8 * u - 4, 8 * v - 4, 0}, z_axis}; }),
            {.opacity = 0.5f, .alpha_mode = AlphaMode::blend}, [](Vec3) { return Skin{}; });
  Renderer renderer = must(Renderer::create(veil, {128, 128}));
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is seeded.
  std::uniform_real_distribution<float> aside(-0.5f, 0.5f);
  for (int turn = 0; turn < 20; ++turn) {
    // From straight ahead, many samples lie exactly on edges.
    const Vec3 eye = turn == 0 ? z_axis : Vec3(aside(random), aside(random), 1);
    const Image image =
        must(renderer.draw({{{}}}, {eye, Vec3(0), 60 * degree}, {.visible = false}));
    EXPECT_EQ(std::ranges::count(image.pixels, image.at(0, 0).a, &Pixel::a), 128 * 128);
    EXPECT_NEAR(image.at(0, 0).a, 128, 1);
  }
}

}  // namespace
}  // namespace baolero::test
