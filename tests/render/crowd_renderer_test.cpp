#include "baolero/render/crowd_renderer.hpp"

#include "baolero/cast/cast.hpp"
#include "baolero/core/workers.hpp"
#include "baolero/dance/routine.hpp"
#include "baolero/stage/floor.hpp"
#include "support/check.hpp"

namespace baolero::test {
namespace {

class CrowdPictures : public testing::Test {
 protected:
  static constexpr Size size{160, 160};

  Image draw(CrowdRenderer& renderer, Crowd& crowd, const Camera& camera,
             const Backdrop& backdrop = {.visible = false}) {
    crowd.update(0, view_of(camera, size), workers);
    must(renderer.stage(crowd, camera, backdrop));
    return must(renderer.draw());
  }

  /// How many pixels have nothing like them within a pixel in the other picture.
  static int strays(const Image& a, const Image& b, int reach_px) {
    int count = 0;
    for (int y = 1; y + 1 < size.height; ++y)
      for (int x = 1; x + 1 < size.width; ++x) {
        Bounds around;
        for (int i = 0; i < 9; ++i) {
          const Pixel other = b.at(x + reach_px * (i % 3 - 1), y + reach_px * (i / 3 - 1));
          around.add(rgb(other) * (other.a / 255.f));
        }
        const Vec3 own = rgb(a.at(x, y)) * (a.at(x, y).a / 255.f);
        count += near(own, glm::clamp(own, around.low, around.high), 48) ? 0 : 1;
      }
    return count;
  }

  static int covered(const Image& image) {
    return static_cast<int>(
        std::ranges::count_if(image.pixels, [](Pixel pixel) { return pixel.a > 0; }));
  }

  std::shared_ptr<const Avatar> girl = must(make_character("girl"));
  std::shared_ptr<const Performance> part =
      std::make_shared<const Performance>(fit_performance(*girl, trim(demo_routine(30), 1, 3), 30));
  Workers workers{1};
};

TEST_F(CrowdPictures, ACopyLooksAsItsAvatarDoesUntilItIsDyed) {
  Crowd crowd(full_detail());
  crowd.add({.actor = Actor(must(make_character("bun"))), .hidden = true});
  Actor& actor = crowd.member(crowd.add({.actor = Actor(girl), .part = part})).actor;
  must(actor.set_expression("happy", 1));
  const Camera camera{{0, 1.1f, 1.6f}, {0, 1.1f, 0}};
  auto renderer = must(CrowdRenderer::create(crowd, size));
  const Image copy = draw(renderer, crowd, camera);
  const Image alone = must(
      must(Renderer::create(size)).draw({{{girl, actor.frame()}}, camera, {.visible = false}}));
  EXPECT_GT(covered(alone), 3000);
  EXPECT_LE(strays(copy, alone, 0), 5);

  crowd.member(1).dye.hue = 2;
  const int changed = strays(draw(renderer, crowd, camera), alone, 0);
  EXPECT_GT(changed, covered(alone) / 10);
  EXPECT_LT(changed, covered(alone) * 8 / 10);
}

TEST_F(CrowdPictures, AMeshGivesWayWhereItDiffersByUnderAPixel) {
  Crowd crowd({.levels = {{}}});
  crowd.add({.actor = Actor(girl), .part = part});
  auto renderer = must(CrowdRenderer::create(crowd, size));
  const auto camera_at = [](float distance_m) {
    return Camera{{0, 0.8f, distance_m}, {0, 0.8f, 0}};
  };
  int switches = 0;
  for (int step = 0; step < 300; ++step) {
    const float distance_m = 3 * std::pow(1.008f, static_cast<float>(step));
    const Crowd before = crowd;
    crowd.update(0, view_of(camera_at(distance_m), size), workers);
    if (step == 0 || crowd.copies()[0].mesh == before.copies()[0].mesh) continue;
    ++switches;
    must(renderer.stage(before, camera_at(distance_m), {.visible = false}));
    const Image fine = must(renderer.draw());
    const Image coarse = draw(renderer, crowd, camera_at(distance_m));
    const int moved = std::max(strays(fine, coarse, 1), strays(coarse, fine, 1));
    RecordProperty("at " + std::to_string(distance_m),
                   std::to_string(moved) + " of " + std::to_string(covered(fine)));
    EXPECT_LE(moved, 2 + covered(fine) / 50) << distance_m;
  }
  EXPECT_GE(switches, 2);
}

TEST_F(CrowdPictures, EachCopyHasAShadow) {
  Crowd crowd(full_detail());
  crowd.add({.actor = Actor(girl)});
  auto renderer = must(CrowdRenderer::create(crowd, size));
  const Camera camera{{0, 3, 3}, {0, 0, 0.2f}};
  const Image shaded = draw(renderer, crowd, camera, {});
  crowd.member(0).hidden = true;
  EXPECT_LT(shaded.at(80, 80).r, draw(renderer, crowd, camera, {}).at(80, 80).r - 20);
}

TEST_F(CrowdPictures, DancersKeepToRoomsThatNeverMeetAndTheWideShotHoldsThemAll) {
  const Bounds room = room_needed(Actor(girl), *part);
  Actor actor(girl);
  Skinner skinner(girl->skeleton);
  for (const PerformanceFrame& frame : part->frames) {
    const auto matrices = skinner.matrices(actor.update(frame, 1 / 30.).pose);
    for (std::size_t i = 0; i < girl->mesh.vertices.size(); i += 61) {
      const Vec3 point =
          skin_point(girl->mesh.vertices[i].position, girl->mesh.vertices[i].skin, matrices);
      ASSERT_TRUE(near(point, glm::clamp(point, room.low, room.high), 0.01f));
    }
  }
  for (const std::size_t count : {1, 2, 10, 300}) {
    auto rooms = tabulate(count, [&](std::size_t i) {
      const float scale = 0.5f + 0.2f * (i % 5);
      return Bounds{room.low * scale, room.high * scale};
    });
    const std::vector<Vec3> places = fill_floor(rooms, 7);
    for (std::size_t i = 0; i < count; ++i) {
      rooms[i] = {rooms[i].low + places[i], rooms[i].high + places[i]};
      for (const Bounds& other : std::span(rooms).first(i))
        ASSERT_TRUE(rooms[i].low.x > other.high.x || rooms[i].high.z < other.low.z);
    }
    const Mat4 projection =
        plan_floor_camera(rooms, std::array{Shot{}}, 1, 30, 1.5f)[0].view_projection(1.5f);
    for (const Bounds& each : rooms) {
      const Vec4 clip = projection * Vec4(each.centre(), 1);
      ASSERT_LT(std::max(std::abs(clip.x), std::abs(clip.y)), clip.w);
    }
  }
}

}  // namespace
}  // namespace baolero::test
