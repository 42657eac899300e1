#include "baolero/dance/routine.hpp"
#include "baolero/media/video_reader.hpp"
#include "support/command.hpp"
#include "support/figure.hpp"

namespace baolero::test {
namespace {

class ReplaceDancer : public Command {
 protected:
  static constexpr Size size{400, 320};

  /// The figure waves, to the left of the picture's middle.
  void film_dancer() const {
    Performance wave = trim(demo_routine(10), 0.9, 1.7);
    for (PerformanceFrame& frame : wave.frames) frame.pose.travel.x -= 0.5f;
    film_figure(folder / "wave.mp4", wave, size, tripod(size));
  }

  Image replaced(std::vector<std::string> flags) const {
    flags.insert(flags.begin(),
                 {"capture", "wave.mp4", "--replace-dancer", "--fps", "10", "-o", "a.mp4"});
    must_run(flags);
    return first_picture("a.mp4");
  }

  Image first_picture(const std::string& name) const {
    VideoReader video = must(VideoReader::open(folder / name));
    return must(video.picture(video.size()));
  }

  static bool is_shirt(Pixel pixel) { return pixel.r > 100 && pixel.r > 2.2f * pixel.g; }
  /// The backdrop is all greens and blues.
  static bool is_somebody(Pixel pixel) { return pixel.r > 0.93f * pixel.g || pixel.g < 70; }

  static Bounds box_of_somebody(const Image& picture) {
    Bounds box;
    for (int y = 0; y < picture.size.height; ++y)
      for (int x = 0; x < picture.size.width; ++x)
        if (is_somebody(picture.at(x, y))) box.add({x, y, 0});
    return box;
  }
};

TEST_F(ReplaceDancer, PutsTheAvatarWhereTheFigureWas) {
  film_dancer();
  const Image source = first_picture("wave.mp4");
  const Image picture = replaced({"-o", "a.bvh"});
  ASSERT_EQ(picture.size, size);
  EXPECT_LT(std::ranges::count_if(picture.pixels, is_shirt),
            std::ranges::count_if(source.pixels, is_shirt) / 10);
  EXPECT_TRUE(near(rgb(picture.at(380, 300)), rgb(source.at(380, 300)), 6));
  const Bounds figure = box_of_somebody(source);
  const Bounds bun = box_of_somebody(picture);
  EXPECT_NEAR(bun.centre().x, figure.centre().x, 0.12f * figure.size().y);
  EXPECT_NEAR(bun.high.y, figure.high.y, 0.08f * figure.size().y);
  EXPECT_NEAR(bun.size().y / figure.size().y, 0.88f, 0.14f);
  EXPECT_THAT(read_file(folder / "a.bvh"), HasSubstr("Frames: 8\n"));

  const Bounds flipped = box_of_somebody(replaced({"--mirror"}));
  EXPECT_NEAR(flipped.centre().x, size.width - bun.centre().x, 4);
}

TEST_F(ReplaceDancer, KeepsTheWholePictureBesideTheSourceOrBetweenBars) {
  film_dancer();
  const Image both = replaced({"--compare"});
  ASSERT_EQ(both.size, (Size{2 * size.width, size.height}));
  EXPECT_TRUE(near(rgb(both.at(780, 300)), rgb(both.at(380, 300)), 6));
  const Image wide = replaced({"--size", "400x160"});
  EXPECT_TRUE(near(rgb(wide.at(50, 150)), Vec3(0), 6));
  EXPECT_TRUE(near(rgb(wide.at(290, 150)), rgb(both.at(380, 300)), 12));
}

TEST_F(ReplaceDancer, RefusesAnotherSettingOrCamera) {
  for (const auto& [flag, value] : {std::pair("--set", "studio"),
                                    {"--background", "red"},
                                    {"--camera", "still"},
                                    {"--framing", "upper"},
                                    {"--orbit", "30"}})
    expect_refusal({"capture", "wave.mp4", "--replace-dancer", flag, value}, 2,
                   std::string(flag) + " cannot be used with --replace-dancer");
}

}  // namespace
}  // namespace baolero::test
