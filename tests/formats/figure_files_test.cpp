#include <nlohmann/json.hpp>
#include <random>

#include "artwork.hpp"
#include "baolero/codecs/png.hpp"
#include "baolero/figure/drawing.hpp"
#include "baolero/formats/load.hpp"
#include "baolero/formats/motion.hpp"
#include "support/check.hpp"

namespace baolero::test {
namespace {

constexpr Pixel artwork_red{255, 0, 0, 255};

const Cutout& cutout_in(const LoadedAvatar& loaded) { return *loaded.avatar->cutouts.at(0).cutout; }

CutoutLayer layer_called(const LoadedAvatar& loaded, const std::string& name) {
  const auto& layers = cutout_in(loaded).layers;
  return layers.at(std::ranges::find(layers, name, &CutoutLayer::name) - layers.begin());
}

Image at_rest(const LoadedAvatar& loaded) {
  Image picture({8, 4});
  must(CutoutPainter::create(loaded.avatar->cutouts.at(0).cutout))
      .paint(picture, {}, Vec2(0), Vec2(1));
  return picture;
}

std::string plain_png(Pixel colour, Size size = {4, 4}) {
  return must(encode_png(Image(size, colour)));
}

std::vector<PsdLayer> sample_psd_layers() {
  Image ramp({4, 4}, artwork_red);
  ramp.at(1, 0) = {10, 200, 30, 255};
  return {{.name = "</Layer group>", .blocks = psd_block("lsct", big_endian(3, 4))},
          {.name = "base", .image = ramp, .mask = 51},
          {.name = "shade",
           .image = Image({4, 4}, {102, 102, 102, 255}),
           .left = 3,
           .mode = "mul ",
           .clipped = true},
          {.name = "?",
           .blocks = psd_block("luni", big_endian(1, 4) + big_endian(0x732b, 2)) +
                     psd_block("lsct", big_endian(1, 4) + "8BIMpass")},
          {.name = "base",
           .image = Image({9, 1}, artwork_red),
           .left = 6,
           .blocks = psd_block("iOpa", big_endian(153 << 24, 4)),
           .opacity = 85},
          {.name = "far", .image = ramp, .left = 500},
          {.name = "off", .image = ramp, .left = 4, .mode = "diss", .hidden = true}};
}

std::string sample_ora() {
  return stored_zip({{"mimetype", "image/openraster"},
                     {"stack.xml", R"(<image w="8" h="4"><stack>
      <layer name="off" src="red.png" x="4" visibility="hidden" composite-op="svg:dst-out"/>
      <stack name="组" opacity="0.6">
        <layer name="shade" src="grey.png" x="2" composite-op="svg:multiply"/>
        <layer name="base" src="red.png" y="-1"/>
      </stack></stack></image>)"},
                     {"red.png", plain_png(artwork_red)},
                     {"grey.png", plain_png({102, 102, 102, 255})}});
}

TEST(FigureFiles, ReadsPsdInEveryPacking) {
  for (int i = 0; i < 8; ++i) {
    SCOPED_TRACE(i);
    const auto loaded =
        must(decode_avatar(PsdWriter{i % 4, 1 + i / 4}.write(sample_psd_layers()), "a.psd"));
    const Image picture = at_rest(loaded);
    EXPECT_THAT(std::span(picture.pixels).first(8),
                ElementsAre(Pixel{255, 0, 0, 51}, Pixel{10, 200, 30, 255}, artwork_red,
                            Pixel{102, 0, 0, 255}, Pixel{}, Pixel{}, Pixel{255, 0, 0, 51},
                            Pixel{255, 0, 0, 51}));
    EXPECT_EQ(cutout_in(loaded).layers[layer_called(loaded, "shade").parent].name, "猫");
    EXPECT_EQ(layer_called(loaded, "base (2)").size_px, Vec2(2, 1));
    EXPECT_THAT(loaded.warnings, ElementsAre(HasSubstr("\"off\" has the blend mode")));
  }
  const auto grey = must(decode_avatar(PsdWriter{.grey = true}.write(sample_psd_layers()), "a"));
  EXPECT_EQ(at_rest(grey).at(1, 0), (Pixel{10, 10, 10, 255}));
}

TEST(FigureFiles, DrawsEachBlendModeOfAPsd) {
  // The values are those that the library psd-tools computes.
  const std::vector<std::pair<const char*, Pixel>> modes{
      {"dark", {40, 60, 100, 255}},   {"mul ", {28, 26, 78, 255}},
      {"idiv", {0, 0, 115, 255}},     {"lbrn", {0, 0, 45, 255}},
      {"dkCl", {40, 110, 200, 255}},  {"lite", {180, 110, 200, 255}},
      {"scrn", {192, 144, 222, 255}}, {"div ", {136, 144, 255, 255}},
      {"lddg", {220, 170, 255, 255}}, {"lgCl", {180, 60, 100, 255}},
      {"over", {56, 52, 188, 255}},   {"sLit", {65, 77, 191, 255}},
      {"hLit", {129, 52, 157, 255}},  {"vLit", {68, 0, 185, 255}},
      {"lLit", {145, 0, 145, 255}},   {"pLit", {105, 110, 200, 255}},
      {"hMix", {0, 0, 255, 255}},     {"diff", {140, 50, 100, 255}},
      {"smud", {164, 118, 143, 255}}, {"fsub", {0, 50, 100, 255}},
      {"fdiv", {57, 255, 255, 255}},  {"hue ", {205, 45, 98, 255}},
      {"sat ", {55, 107, 175, 255}},  {"colr", {178, 58, 98, 255}},
      {"lum ", {42, 112, 202, 255}}};
  for (const auto& [mode, wanted] : modes) {
    const std::vector<PsdLayer> layers{
        {"under", Image({1, 1}, Pixel{40, 110, 200, 255})},
        {.name = "top", .image = Image({2, 1}, Pixel{180, 60, 100, 255}), .mode = mode}};
    const auto loaded = must(decode_avatar(PsdWriter().write(layers), "a.psd"));
    const Image picture = at_rest(loaded);
    EXPECT_TRUE(near(rgb(picture.at(0, 0)), rgb(wanted), 2)) << mode;
    EXPECT_EQ(picture.at(1, 0), (Pixel{180, 60, 100, 255})) << mode;
    EXPECT_THAT(loaded.warnings, IsEmpty());
  }
}

TEST(FigureFiles, ReadsOldChineseAndJapaneseNamesAndHidesPaper) {
  for (const auto& [old, name] :
       {std::pair("\x94\x77\x8c\x69", "背景"), {"\xb1\xb3\xbe\xb0", "背景"}}) {
    const std::vector<PsdLayer> layers{{old, Image({8, 4}, artwork_red)},
                                       {"dot", Image({1, 1}, artwork_red)}};
    EXPECT_FALSE(
        layer_called(must(decode_avatar(PsdWriter().write(layers), "a")), name).rest.visible);
  }
}

TEST(FigureFiles, ReadsOpenRaster) {
  const auto loaded = must(decode_avatar(sample_ora(), "a.ora"));
  const Image picture = at_rest(loaded);
  EXPECT_EQ(picture.at(0, 0), (Pixel{255, 0, 0, 153}));
  EXPECT_EQ(picture.at(2, 0), (Pixel{102, 0, 0, 153}));
  EXPECT_EQ(picture.at(0, 3).a + picture.at(7, 0).a, 0);
  EXPECT_EQ(layer_called(loaded, "组").image, nullptr);
  EXPECT_THAT(loaded.warnings, ElementsAre(HasSubstr("svg:dst-out")));
}

TEST(FigureFiles, ABadStackIsRefusedWithItsCause) {
  const auto refusal = [](const std::string& stack) {
    return error_of(decode_avatar(
        stored_zip({{"mimetype", "image/openraster"}, {"stack.xml", stack}}), "a.ora"));
  };
  EXPECT_THAT(refusal("<image>\n<stack>\n</image>"), HasSubstr("line 3: the <stack> of line 2"));
  EXPECT_THAT(refusal("<!DOCTYPE image [<!ENTITY a 'b'>]><image/>"), HasSubstr("entities"));
  EXPECT_THAT(refusal(std::string((1 << 20) + 1, ' ')), HasSubstr("limit of 1048576 bytes"));
}

TEST(FigureFiles, MutatedFilesLoadOrAreRefused) {
  std::mt19937 random(1 +
                      testing::UnitTest::GetInstance()->random_seed() * GTEST_FLAG_GET(shuffle));
  std::vector<std::string> files{sample_ora()};
  for (int i = 0; i < 8; ++i)
    files.push_back(PsdWriter{i % 4, 1 + i / 4}.write(sample_psd_layers()));
  int loaded_count = 0;
  for (int round = 0; round < 900; ++round) {
    std::string bytes = files[round % files.size()];
    for (int i = 0; i <= round % 4; ++i)
      bytes[random() % bytes.size()] =
          std::array<unsigned, 3>{0, 255, static_cast<unsigned>(random())}[random() % 3];
    if (round % 10 == 0) bytes.resize(random() % bytes.size());
    const auto loaded = decode_avatar(bytes, "bad");
    if (loaded) at_rest(*loaded);
    ASSERT_TRUE(loaded || loaded.error().message.starts_with("cannot load bad: "));
    loaded_count += loaded.has_value();
  }
  EXPECT_GT(loaded_count, 100);
  EXPECT_LT(loaded_count, 800);
}

class FigureFolder : public testing::Test {
 public:
  Scratch scratch;

  void add(const std::string& name) const {
    std::filesystem::create_directories((scratch / name).parent_path());
    write_file(scratch / name, plain_png(artwork_red));
  }

  /// The pictures' names, from the back.
  std::vector<std::string> stacked() const {
    auto layers = cutout_in(must(load_avatar(scratch.path()))).layers;
    std::ranges::stable_sort(layers, {}, [](auto& layer) { return layer.rest.z; });
    std::vector<std::string> names;
    for (const CutoutLayer& layer : layers)
      if (layer.image) names.push_back(layer.name);
    return names;
  }

  Result<LoadedAvatar> load(const std::string& members) const {
    write_file(scratch / "figure.json", "\xef\xbb\xbf{\"version\": 1,\r\n" + members + "}");
    return load_avatar(scratch / "figure.json");
  }
};

TEST_F(FigureFolder, StacksByNames) {
  for (const char* name : {"Body.PNG", "eyebrows.png", "eyes/open.png", "hair/back.png",
                           "hair/front.png", "脸.png", "underwear.png", "._Body.png"})
    add(name);
  EXPECT_THAT(stacked(),
              ElementsAre("back", "Body", "underwear", "脸", "open", "eyebrows", "front"));
}

TEST_F(FigureFolder, NumbersOutweighNames) {
  for (const char* name : {"10_body.png", "2 hat.png", "3-inner/eyes.png", "3-inner/head.png"})
    add(name);
  EXPECT_THAT(stacked(), ElementsAre("hat", "head", "eyes", "body"));
  EXPECT_EQ(at_rest(must(load_avatar(scratch / "2 hat.png"))).at(3, 3), artwork_red);
}

TEST_F(FigureFolder, ReadsAWholeManifest) {
  add("art/a.png");
  const auto loaded = must(load(R"("name": "Ann", "rig_by_names": false, "height_m": 2,
    "credits": {"authors": ["Bo"], "licence": "CC0"}, "origin": [1, 9],
    "layers": [
      {"name": "top", "image": "art\\a.png", "offset": [2, 0], "size": [8, 8], "parent": "all",
       "clip": "a", "colour": "#33000080", "blending": "multiply", "wear": "shirt"},
      {"image": "art/a.png", "pivot": [1, 2], "rotation": 90, "visible": false},
      {"name": "all", "z": 3}],
    "parameters": {"lean": {"default": 0.5, "range": [0, 2]}},
    "bindings": [{"parameter": "lean", "layer": "all", "property": "rotation",
                  "points": [[0, 0], [1, 180]]}],
    "swings": [{"parameter": "lean", "gain": 2}],
    "expressions": {"shy": {"show": ["a"], "layers": {"top": {"x": 4}}, "add": {"lean": 1},
                            "easing": "back"}},
    "motions": {"nod": {"loop": true, "curves": {"lean": [[0, 0], [1.5, 1]]}}})"));
  const Cutout& cutout = cutout_in(loaded);
  const CutoutLayer top = layer_called(loaded, "top");
  EXPECT_THAT(credit_line(*loaded.avatar), HasSubstr("Bo"));
  EXPECT_EQ(cutout.canvas, (Size{10, 8}));
  EXPECT_EQ(cutout.origin_px, Vec2(1, 9));
  EXPECT_EQ(cutout.pixel_m, 0.25f);
  EXPECT_EQ(cutout.layers[top.parent].name + cutout.layers[top.clip].name + top.wear, "allashirt");
  EXPECT_EQ(top.pivot_px, Vec2(6, 4));
  EXPECT_EQ(top.rest.colour, Vec4(51, 0, 0, 128) / 255.f);
  EXPECT_EQ(top.rest.z, 3);
  EXPECT_EQ(top.blending, Blending::multiply);
  EXPECT_FLOAT_EQ(layer_called(loaded, "a").rest.rotation, pi / 2);
  EXPECT_FLOAT_EQ(cutout.bindings.at(0).points.at(1).y, pi);
  EXPECT_EQ(cutout.swings.at(0).gain, 2);
  EXPECT_EQ(cutout.expressions.at(0).layers.size(), 2U);
  EXPECT_EQ(cutout.expressions[0].parameters.at(0).mix, CutoutExpression::Mix::add);
  EXPECT_EQ(cutout.expressions[0].easing, Easing::back);

  const auto report = nlohmann::json::parse(must(describe_file(scratch.path(), {}, true)));
  EXPECT_EQ(report["layers"][1]["clip"], "a");
  EXPECT_EQ(report["parameters"][0].dump(), R"({"default":0.5,"name":"lean","range":[0.0,2.0]})");
  EXPECT_EQ(report["motions"][0]["duration_s"], 1.5);
  EXPECT_THAT(must(describe_file(scratch / "figure.json", {}, false)), HasSubstr("shy"));
}

TEST_F(FigureFolder, AManifestRigsItsSource) {
  write_file(scratch / "art.ora", sample_ora());
  const auto loaded = must(load(R"("source": "art.ora", "layers": [
    {"name": "off", "visible": true, "offset": [3, 0]}, {"name": "组", "z": 2}])"));
  EXPECT_EQ(at_rest(loaded).at(6, 0), artwork_red);
  EXPECT_EQ(layer_called(loaded, "shade").rest.z, 2);
  EXPECT_THAT(load(R"("source": "art.ora", "layers": [{"name": "shad", "z": 1}])").error().hint,
              HasSubstr("Did you mean \"shade\""));
}

TEST_F(FigureFolder, SaysWhatIsWrong) {
  add("a.png");
  const Scratch other;
  write_file(other / "b.png", plain_png(artwork_red));
  std::filesystem::create_symlink(other / "b.png", scratch / "link.png");
  for (const auto& [members, complaint] : std::vector<std::pair<std::string, std::string>>{
           {R"("layers": [])", "no pictures"},
           {R"("layers": [{"image": "b.png"}])", "b.png does not exist"},
           {R"("layers": [{"image": "link.png"}])", "outside its folder"},
           {R"("source": "..")", "outside its folder"},
           {R"("source": "figure.json")", "is not a PSD"},
           {R"("layers": [{"image": "a.png"}, {"name": "a"}])", "layers[1] has the name"},
           {R"("layers": [{"image": "a.png", "parent": "a"}])", "its own parent"},
           {R"("layers": [{"image": "a.png", "color": "#fff"}])", "color is not known"},
           {R"("layers": [{"image": "a.png", "size": [1]}])", "two numbers"},
           {R"("layers": [{"image": "a.png", "size": [99999, 1]}])", "over the limit"},
           {R"("source": "a.png", "swings": [{"parameter": "p"}])", "no such parameter"},
           {R"("source": "a.png", "version": 2)", "line 2: version is given twice"}})
    EXPECT_THAT(error_of(load(members)), HasSubstr(complaint)) << members;
  EXPECT_THAT(error_of(load_avatar(scratch.path())), HasSubstr("figure.json: line 2: "));
  EXPECT_THAT(error_of(decode_avatar(R"({"version": 2, "source": "a.png"})", "a.json")),
              HasSubstr("newer Baolero"));
  const auto model = decode_avatar(R"({"Version": 3, "FileReferences": {}})", "a.model3.json");
  EXPECT_THAT(error_of(model), HasSubstr("needs a backend"));
  EXPECT_THAT(model.error().hint, HasSubstr("--cubism-core"));
}

}  // namespace
}  // namespace baolero::test
