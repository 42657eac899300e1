#include <random>

#include "baolero/figure/drawing.hpp"
#include "support/allocations.hpp"
#include "support/check.hpp"

namespace baolero::test {
namespace {

constexpr Pixel paint_red{255, 0, 0, 255};
constexpr Pixel paint_blue{0, 0, 255, 255};
constexpr Pixel paint_grey{100, 100, 100, 255};

CutoutLayer layer_showing(Image image, Vec2 corner_px = Vec2(0), int parent = no_layer) {
  const Vec2 sides(image.size.width, image.size.height);
  return {.image = std::make_shared<const Image>(std::move(image)),
          .parent = parent,
          .corner_px = corner_px,
          .size_px = sides,
          .pivot_px = corner_px};
}

CutoutLayer square_layer(Pixel colour, Vec2 corner_px = Vec2(0), int parent = no_layer) {
  return layer_showing(Image({10, 10}, colour), corner_px, parent);
}

Image random_picture(Size size, unsigned seed) {
  std::mt19937 random(seed);
  Image image(size);
  for (Pixel& pixel : image.pixels) {
    pixel = std::bit_cast<Pixel>(static_cast<std::uint32_t>(random()));
    pixel.a |= 1U;
  }
  return image;
}

class Painting : public testing::Test {
 public:
  Cutout cutout;
  CutoutFrame frame;
  Image backdrop{{37, 35}};
  std::vector<std::uint8_t> hidden;

  Image painted(Vec2 corner_px = Vec2(0), Vec2 scale = Vec2(1)) const {
    Image picture = backdrop;
    must(CutoutPainter::create(std::make_shared<const Cutout>(cutout)))
        .paint(picture, frame, corner_px, scale, hidden);
    return picture;
  }
};

TEST_F(Painting, IsExactOnWholePixelsAndMirrors) {
  const Image image = random_picture({21, 13}, 1);
  cutout.layers = {layer_showing(image, {3, 4})};
  Image wanted = backdrop;
  paste(wanted, image, 16, 6);
  EXPECT_EQ(painted({13, 2}).pixels, wanted.pixels);
  for (int y = 0; y < 35; ++y) std::reverse(&wanted.at(0, y), &wanted.at(0, y) + 37);
  EXPECT_EQ(painted({24, 2}, {-1, 1}).pixels, wanted.pixels);
}

TEST_F(Painting, BlendsAsPaintingProgramsDo) {
  backdrop = Image(backdrop.size, paint_grey);
  cutout.layers = {square_layer({200, 50, 0, 51})};
  for (const auto& [blending, wanted] : {std::pair(Blending::alpha, Pixel{120, 90, 80, 255}),
                                         {Blending::additive, {131, 110, 100, 255}},
                                         {Blending::multiply, {96, 84, 80, 255}},
                                         {Blending::opaque, {200, 50, 0, 255}}}) {
    cutout.layers[0].blending = blending;
    EXPECT_EQ(painted().at(5, 5), wanted);
  }
}

TEST_F(Painting, LeavesNoFringeAtAnySizeOrAngle) {
  Image image({24, 24}, {0, 255, 0, 0});
  paste(image, Image({11, 9}, paint_red), 5, 7);
  cutout.layers = {layer_showing(image, {6, 2})};
  cutout.layers[0].rest = {.rotation = 0.3f, .bend = 0.2f};
  for (const float scale : {0.3f, 0.6f, 1.f, 1.3f}) {
    float area = 0;
    for (const Pixel pixel : painted({0.3f, 0.4f}, Vec2(scale)).pixels) {
      EXPECT_TRUE(pixel.a == 0 || rgb(pixel) == rgb(paint_red));
      area += pixel.a / 255.f;
    }
    EXPECT_NEAR(area / (scale * scale), 99, 4) << scale;
  }
}

TEST_F(Painting, DoesNotShimmerWhenSmall) {
  Image stripes({240, 240}, {0, 0, 0, 255});
  for (std::size_t i = 0; i < stripes.pixels.size(); i += 2) stripes.pixels[i].r = 255;
  cutout.layers = {layer_showing(stripes)};
  for (const float shift : {0.f, 0.05f, 0.3f, 0.65f})
    EXPECT_NEAR(painted({shift, 0}, Vec2(0.11f)).at(12, 12).r, 128, 14);
}

TEST_F(Painting, ChildrenFollowTheirParentAndStackByZ) {
  cutout.layers = {{.pivot_px = {20, 20}},
                   square_layer(paint_red, {20, 20}, 0),
                   square_layer(paint_blue, {12, 26})};
  cutout.layers[0].rest = {.offset_px = {0, 2}, .rotation = pi / 2, .colour = {0.6f, 1, 1, 1}};
  EXPECT_EQ(painted().at(11, 23), (Pixel{153, 0, 0, 255}));
  EXPECT_EQ(painted().at(15, 28), paint_blue);
  cutout.layers[1].rest.z = 1;
  EXPECT_EQ(painted().at(15, 28).r, 153);
  cutout.layers[0].rest.visible = false;
  EXPECT_EQ(painted().at(11, 23).a, 0);
}

TEST_F(Painting, SkewIsStraightAndBendCurves) {
  cutout.layers = {layer_showing(Image({3, 30}, paint_red))};
  cutout.layers[0].rest.skew = 1;
  EXPECT_EQ(painted().at(16, 15), paint_red);
  cutout.layers[0].rest = {.bend = 1};
  EXPECT_EQ(painted().at(9, 15), paint_red);
  EXPECT_EQ(painted().at(28, 28), paint_red);
}

TEST_F(Painting, AClippedLayerShowsOnlyOnItsBase) {
  cutout.layers = {square_layer({255, 0, 0, 128}), square_layer(paint_blue, {5, 5}),
                   square_layer(paint_grey, {25, 25})};
  cutout.layers[1].clip = 0;
  EXPECT_EQ(painted().at(7, 7), (Pixel{0, 0, 255, 128}));
  for (const float z : {0.f, 1.f}) {
    cutout.layers[1].rest.z = z;
    EXPECT_GT(painted().at(7, 7).b, 160);
    EXPECT_EQ(painted().at(12, 12).a, 0);
  }
  cutout.layers[0].rest.visible = false;
  EXPECT_EQ(painted().at(7, 7).a, 0);
}

TEST_F(Painting, AFigureOrAGroupFadesAsAWhole) {
  cutout.layers = {{}, square_layer(paint_red, {0, 0}, 0), square_layer(paint_blue, {0, 0}, 0)};
  frame.tint = {1, 1, 0.2f, 0.4f};
  EXPECT_EQ(painted().at(5, 5), (Pixel{0, 0, 51, 102}));
  frame.tint = Vec4(1);
  cutout.layers[0].rest.colour.a = 0.4f;
  EXPECT_EQ(painted().at(5, 5), (Pixel{0, 0, 255, 102}));
  hidden.resize(backdrop.pixels.size());
  hidden[0] = 255;
  hidden[1] = 170;
  EXPECT_EQ(painted().at(0, 0).a, 0);
  EXPECT_EQ(painted().at(1, 0).a, 34);
}

TEST_F(Painting, LeavingOutWhatIsCoveredChangesNothing) {
  backdrop = Image({150, 150}, paint_grey);
  Image holed({90, 90}, paint_blue);
  holed.at(40, 50).a = 0;
  cutout.layers = {layer_showing(random_picture({150, 150}, 2)), layer_showing(holed, {50, 5})};
  cutout.layers[1].rest.rotation = 0.5f;
  const Image quick = painted();
  cutout.layers[1].rest.colour.a = 0.99999f;
  const Image plain = painted();
  for (std::size_t i = 0; i < plain.pixels.size(); ++i)
    ASSERT_TRUE(near(rgb(quick.pixels[i]), rgb(plain.pixels[i]), 2));
}

TEST_F(Painting, SurvivesWildNumbersAndRefusesBadParents) {
  cutout.layers = {square_layer(paint_red), layer_showing(Image({1, 1}, paint_blue), {20, 20})};
  for (const float wild : {0.f, 1e30f, std::numeric_limits<float>::quiet_NaN()}) {
    cutout.layers[0].rest = {.scale = Vec2(wild), .bend = wild, .z = wild};
    EXPECT_EQ(painted().at(20, 20), paint_blue);
  }
  cutout.layers[0].parent = 1;
  EXPECT_THAT(error_of(CutoutPainter::create(std::make_shared<const Cutout>(cutout))),
              HasSubstr("parent"));
}

TEST_F(Painting, AllocatesNothingAfterTheFirstFrame) {
  cutout.layers = {square_layer(paint_red), square_layer(paint_blue)};
  cutout.layers[1].clip = 0;
  auto painter = must(CutoutPainter::create(std::make_shared<const Cutout>(cutout)));
  painter.paint(backdrop, frame, Vec2(0), Vec2(0.5f));
  const std::size_t before = allocations();
  painter.paint(backdrop, frame, Vec2(3), Vec2(0.5f));
  EXPECT_EQ(allocations(), before);
}

struct StillBackend : Backend, Drawer {
  Drawing drawing;

  explicit StillBackend(Drawing patches) : drawing(std::move(patches)) {}
  Result<std::unique_ptr<Drawer>> make_drawer() const override {
    return std::make_unique<StillBackend>(drawing);
  }
  const Drawing& draw(const CutoutFrame& /*frame*/) override { return drawing; }
};

/// Four triangles that run clockwise round a point.
Patch fan_patch(const Image& texture, float side) {
  return {.texture = &texture,
          .positions = {{0, 0}, {side, 0}, {side, side}, {0, side}, {4.5f, 4.5f}},
          .uvs = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0.5f, 0.5f}},
          .indices = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4}};
}

TEST_F(Painting, PatchesHaveNoSeamsAndTakeMasksAndScreenColour) {
  const Image texture({4, 4}, {200, 0, 0, 128});
  const Image solid({1, 1}, paint_grey);
  Drawing drawing{fan_patch(texture, 30), fan_patch(solid, 10)};
  drawing[0].screen = {0, 0.4f, 0};
  drawing[1].visible = false;
  const auto covered = [&] {
    cutout.backend = std::make_shared<StillBackend>(drawing);
    return std::ranges::count(painted().pixels, Pixel{200, 102, 0, 128});
  };
  EXPECT_EQ(covered(), 900);
  drawing[0].masks = {1};
  EXPECT_EQ(covered(), 100);
  drawing[0].outside = true;
  EXPECT_EQ(covered(), 800);
  drawing[0].one_sided = true;
  EXPECT_EQ(covered(), 0);
}

}  // namespace
}  // namespace baolero::test
