#include "baolero/footage/stand_in.hpp"

#include "baolero/cast/cast.hpp"
#include "baolero/dance/routine.hpp"
#include "support/check.hpp"
#include "support/sightings.hpp"

namespace baolero::test {
namespace {

/// Two adults of 1.7 m, who cross two metres of floor in three seconds before a rolled camera.
Capture crossing_pair() {
  CapturedDancer dancer{trim(demo_routine(30), 0, 3), human_proportions(), {-1.5f, 0, 0.5f}};
  for (int t = 0; PerformanceFrame& frame : dancer.performance.frames)
    frame.pose.travel.x += 2 * ramp(10, 80, t++) / dancer.proportions.leg_length_m();
  Capture capture{{dancer, dancer}};
  capture.dancers[1].place = {0.5f, 0, -2};
  capture.cameras.assign(dancer.performance.frames.size(),
                         {{0.4f, 1.4f, 4}, from_rotation_vector({-0.15f, 0.2f, 0.3f}), 700});
  return capture;
}

Vec3 joint_in_world(const AnimatedModel& body, std::size_t frame, Bone bone) {
  const Skeleton& skeleton = body.model->skeleton;
  return (body.place.matrix() *
          model_matrix(skeleton, body.take.at(frame)->pose, skeleton.humanoid[bone]))[3];
}

TEST(StandIn, HasTheDancersPlaceAndSizeWhateverItsLegs) {
  const Capture capture = crossing_pair();
  const std::array actors{Actor(must(make_character("bun"))), Actor(must(make_character("girl")))};
  for (const bool mirrored : {false, true}) {
    const Film film = film_stand_ins(actors, capture, landscape, 30, mirrored, {});
    ASSERT_EQ(film.models.size(), 2);
    for (const std::size_t i : {0, 1}) {
      const AnimatedModel& body = film.models[i];
      const CapturedDancer& dancer = capture.dancers[i];
      EXPECT_NEAR(rest_bounds(body.model->mesh).high.y * body.place.scale.y, i == 0 ? 1.45f : 1.7f,
                  0.08f);
      for (std::size_t t = 0; t < film.frames; ++t) {
        Vec3 wanted = dancer.place +
                      dancer.performance.frames[t].pose.travel * dancer.proportions.leg_length_m();
        if (mirrored) wanted.x = -wanted.x;
        ASSERT_TRUE(near(flatten(joint_in_world(body, t, Bone::hips)), flatten(wanted), 0.12f))
            << t;
      }
    }
  }
}

TEST(StandIn, ThatIsRoundShrinksToFitANarrowPicture) {
  const std::array actors{Actor(must(make_character("bun"))), Actor(must(make_character("girl")))};
  const Film wide = film_stand_ins(actors, crossing_pair(), landscape, 30, false, {});
  const Film narrow = film_stand_ins(actors, crossing_pair(), {200, 720}, 30, false, {});
  EXPECT_LT(narrow.models[0].place.scale.y, 0.8f * wide.models[0].place.scale.y);
  EXPECT_EQ(narrow.models[1].place.scale, wide.models[1].place.scale);
}

TEST(StandIn, IsSeenThroughTheFootagesCamera) {
  const Capture capture = crossing_pair();
  const auto tracks = std::make_shared<VideoTracks>();
  tracks->dancers.assign(2, sight(capture.dancers[0].performance));
  const Size size = tracks->dancers[0].size;
  const std::array actors{Actor(must(make_character("bun")))};
  for (const float side : {1.f, -1.f}) {
    Film film = film_stand_ins(actors, capture, size, 30, side < 0, {});
    set_in_footage(film, must(CleanFootage::open("unread.mp4", tracks, default_model_folder(), {})),
                   *tracks, capture, side < 0);
    for (const Vec3 point : {Vec3(-1, 0, 0), Vec3(0.5f, 1.7f, -2)}) {
      const Vec4 clip = film.cameras[40].view_projection(size.aspect()) *
                        Vec4(side * point.x, point.y, point.z, 1);
      const Vec2 pixel =
          (Vec2(side * clip.x, clip.y) / clip.w + 1.f) / 2.f * Vec2(size.width, size.height);
      EXPECT_LT(glm::distance(pixel, capture.cameras[40].project(point, size)), 0.1f);
    }
  }
}

}  // namespace
}  // namespace baolero::test
