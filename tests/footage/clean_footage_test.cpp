#include "baolero/footage/clean_footage.hpp"

#include "baolero/avatar/actor.hpp"
#include "baolero/core/compositing.hpp"
#include "baolero/dance/routine.hpp"
#include "baolero/media/video_writer.hpp"
#include "support/avatar_renderer.hpp"
#include "support/check.hpp"
#include "support/figure.hpp"
#include "support/sightings.hpp"

namespace baolero::test {
namespace {

constexpr Size room_size{384, 288};
constexpr int room_fps = 10;
constexpr std::size_t room_pictures = 16;

/// The figure crosses a room with a patterned wall.
struct FilmedRoom {
  float walk_legs = 2.4f;
  /// For each picture, how far the wall slides to the left, and how much the exposure falls.
  float pan_px = 0;
  float dimming = 0;
  std::size_t cut = room_pictures;  ///< From this picture on, the wall has other colours.
  bool plain = false;               ///< The wall has only a level stripe.
  Vec3 light{1};
  Vec3 to_light = z_axis;

  Image wall(std::size_t picture) const {
    Image image(room_size);
    for (int y = 0; y < room_size.height; ++y)
      for (int x = 0; x < room_size.width; ++x) {
        const float across = plain ? 0 : x + pan_px * picture;
        const float wave = std::sin(across / 9) * std::sin(y / 7.f + std::sin(across / 23));
        Vec3 colour = Vec3(170, 180, 175) + Vec3(45, 40, 50) * wave;
        if (y > 130 && y < 150) colour *= 0.5f;
        if (picture >= cut) colour *= Vec3(0.4f, 1, 0.6f);
        const glm::u8vec3 levels(colour * light * (1 - dimming * picture));
        image.at(x, y) = {levels.r, levels.g, levels.b, 255};
      }
    return image;
  }

  CleanFootage film(const Scratch& folder, const Monitor& monitor = {}) const {
    Performance walk{room_fps, std::vector(room_pictures, demo_routine(room_fps).frames[0])};
    for (std::size_t t = 0; t < room_pictures; ++t)
      walk.frames[t].pose.travel.x = walk_legs * (t / (room_pictures - 1.f) - 0.5f);
    const Sighter sighter{room_size, {{0, 1, 4}, {0, 1, 0}, 35 * degree}};
    VideoTracks tracks{{sight(walk, sighter)}, std::vector<BackgroundClues>(room_pictures)};
    for (std::size_t t = 0; t < room_pictures; ++t)  // The tracked pan is a little short.
      tracks.background[t] = {.cut = t == cut, .motion = {.shift_px = {-0.8f * pan_px, 0}}};

    const auto figure = make_figure();
    AvatarRenderer renderer(figure, room_size);
    auto file = must(StagedFile::create(folder / "room.mp4"));
    auto writer = must(VideoWriter::open(file, {room_size, room_fps}, std::nullopt));
    Actor actor(figure);
    for (std::size_t t = 0; t < room_pictures; ++t) {
      actor.update(walk.frames[t], 1.f / room_fps);
      Image picture = wall(t);
      lay_over(picture, renderer.draw(actor.frame(), sighter.camera,
                                      {.visible = false, .to_light = to_light}));
      must(writer.write(picture));
    }
    must(writer.finish());
    must(file.commit());
    return must(CleanFootage::open(folder / "room.mp4", std::make_shared<VideoTracks>(tracks),
                                   default_model_folder(), monitor));
  }
};

Image clean_picture(CleanFootage& footage, std::size_t picture) {
  Image image(room_size);
  must(must(footage.prepare(picture)).paint(image));
  return image;
}

/// The figure covers about 6,000 pixels.
void expect_only_the_wall(const FilmedRoom& room, int most_wrong_pixels) {
  const Scratch folder;
  CleanFootage footage = room.film(folder);
  for (const std::size_t picture : {0, 3, 7, 8, 15}) {
    const Image clean = clean_picture(footage, picture);
    const Image wall = room.wall(picture);
    int wrong = 0;
    for (std::size_t i = 0; i < wall.pixels.size(); ++i)
      wrong += glm::distance(rgb(clean.pixels[i]), rgb(wall.pixels[i])) > 30 ? 1 : 0;
    EXPECT_LE(wrong, most_wrong_pixels) << "in picture " << picture;
  }
}

TEST(CleanFootage, ShowsTheWallBehindTheDancer) { expect_only_the_wall({}, 60); }

TEST(CleanFootage, FollowsAPanAndAChangeOfExposure) {
  expect_only_the_wall({.pan_px = 3.3f, .dimming = 0.02f}, 60);
}

TEST(CleanFootage, TakesNothingFromAnotherShot) {
  expect_only_the_wall({.walk_legs = 3, .cut = 8}, 700);
}

TEST(CleanFootage, CarriesAStripeThroughWhatIsNeverUncovered) {
  const Scratch folder;
  const FilmedRoom room{.walk_legs = 0, .plain = true};
  CleanFootage footage = room.film(folder);
  const Image clean = clean_picture(footage, 0);
  const Image wall = room.wall(0);
  // The chest, the stripe and the knees. Behind the thin arms, the wall above and below blurs in.
  for (const int y : {100, 140, 200})
    for (int x = 168; x <= 216; x += 8)
      EXPECT_TRUE(near(rgb(clean.at(x, y)), rgb(wall.at(x, y)), 45)) << x << ", " << y;
}

TEST(CleanFootage, GivesTheSamePicturesInAnyOrder) {
  const Scratch folder;
  CleanFootage footage = FilmedRoom{.pan_px = 2, .cut = 13}.film(folder);
  const Image first = clean_picture(footage, 7);
  for (const std::size_t picture : {15, 2, 5, 6}) clean_picture(footage, picture);
  EXPECT_TRUE(clean_picture(footage, 7).pixels == first.pixels);
}

TEST(CleanFootage, ReadsTheLightsColourLevelAndSide) {
  const auto light_of = [](const FilmedRoom& room) {
    const Scratch folder;
    return must(room.film(folder).prepare(0)).light;
  };
  const FootageLight day = light_of({.to_light = glm::normalize(Vec3(-1, 0.3f, 0.3f))});
  const FootageLight lamp =
      light_of({.light = {0.6f, 0.5f, 0.35f}, .to_light = glm::normalize(Vec3(1, 0.3f, 0.3f))});
  EXPECT_LT(day.side, -0.3f);
  EXPECT_GT(lamp.side, 0.3f);
  EXPECT_NEAR(day.colour.r / day.colour.b, 1, 0.15f);
  EXPECT_GT(lamp.colour.r / lamp.colour.b, 1.3f);
  EXPECT_LT(lamp.colour.g, 0.7f * day.colour.g);
}

TEST(CleanFootage, ReportsProgressAndStopsWhenCancelled) {
  const Scratch folder;
  int reports = 0;
  CleanFootage footage =
      FilmedRoom().film(folder, {.progress = [&](std::string_view, double, double) { ++reports; },
                                 .cancelled = [&] { return reports >= 2; }});
  EXPECT_THAT(error_of(interruptible([&] { return footage.prepare(0); })),
              HasSubstr("interrupted"));
  EXPECT_EQ(reports, 2);
}

}  // namespace
}  // namespace baolero::test
