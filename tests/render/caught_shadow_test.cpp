#include "baolero/avatar/actor.hpp"
#include "baolero/render/renderer.hpp"
#include "support/check.hpp"
#include "support/figure.hpp"

namespace baolero::test {
namespace {

TEST(CaughtShadow, LiesUnderTheFeetOnFootageAloneAndFadesInAJump) {
  constexpr Size size{240, 240};
  const auto figure = make_figure();
  SceneFrame scene{.instances = {{figure, Actor(figure).frame()}},
                   .camera = {{0, 2, 3}, {0, 0.6f, 0}, 45 * degree, 0.3f},
                   .backdrop = {.visible = false, .shadow_tint = Vec3(0.2f)}};
  const auto shadow_at = [&](RendererKind kind, Vec3 point) -> int {
    const Vec4 clip = scene.camera.view_projection(1) * Vec4(point, 1);
    const glm::ivec2 pixel = (Vec2(clip) / clip.w + 1.f) / 2.f * Vec2(size.width);
    return must(must(Renderer::create(size, kind)).draw(scene)).at(pixel.x, pixel.y).a;
  };
  constexpr Vec3 between_feet{0, 0, 0.1f};
  EXPECT_EQ(shadow_at(RendererKind::cpu, between_feet), 0);

  scene.paint_background = [](Image&) { return Result<>(); };
  const int standing = shadow_at(RendererKind::cpu, between_feet);
  EXPECT_THAT(standing, testing::AllOf(testing::Gt(50), testing::Lt(205)));
  EXPECT_EQ(shadow_at(RendererKind::vulkan, between_feet), standing);
  EXPECT_EQ(shadow_at(RendererKind::cpu, {-0.6f, 0, 0.6f}), 0);
  scene.instances[0].place.translation.y = 0.6f;
  EXPECT_LT(shadow_at(RendererKind::cpu, between_feet), standing / 2);
}

}  // namespace
}  // namespace baolero::test
