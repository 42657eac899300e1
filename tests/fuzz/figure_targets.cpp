#include "baolero/avatar/actor.hpp"
#include "baolero/avatar/puppet.hpp"
#include "baolero/formats/backends.hpp"
#include "formats/artwork.hpp"
#include "support/live2d_model.hpp"
#include "targets.hpp"

namespace baolero::fuzz {
namespace {

/// Dances a figure with all of its expressions and one of its motions on, and paints it.
bool paint_figure(const Result<LoadedAvatar>& loaded) {
  if (!accepted(loaded)) return false;
  if (loaded->avatar->cutouts.empty()) return true;
  const auto cutout = loaded->avatar->cutouts[0].cutout;
  Actor actor(loaded->avatar);
  for (const CutoutExpression& expression : cutout->expressions)
    accepted(actor.set_expression(expression.name, 1));
  if (!cutout->motions.empty()) accepted(actor.puppet()->play(cutout->motions[0].name));
  const TakeFrame last = perform(actor, brief_dance(), brief_dance().fps).frames.back();
  require_finite(last.pose);
  auto painter = CutoutPainter::create(cutout);
  Image picture({32, 32});
  if (accepted(painter))
    painter->paint(picture, last.cutouts[0], Vec2(0), Vec2(32.f / cutout->canvas.height));
  return true;
}

bool run_figure(std::string_view bytes) {
  return paint_figure(decode_avatar(bytes, workspace() / "figure.json"));
}

Seeds psd_seeds() {
  using test::big_endian;
  using test::psd_block;
  const Image red({4, 4}, {255, 0, 0, 255});
  const std::vector<test::PsdLayer> layers{
      {.name = "</Layer group>", .blocks = psd_block("lsct", big_endian(3, 4))},
      {.name = "face", .image = red, .mask = 51},
      {.name = "eye L", .image = red, .left = 3, .mode = "mul ", .clipped = true},
      {.name = "?",
       .blocks = psd_block("luni", big_endian(1, 4) + big_endian(0x5934, 2)) +
                 psd_block("lsct", big_endian(1, 4) + "8BIMpass")},
      {.name = "\xb1\xb3\xbe\xb0",
       .image = red,
       .blocks = psd_block("iOpa", big_endian(153U << 24, 4)),
       .hidden = true}};
  Seeds seeds{test::PsdWriter{.grey = true}.write(layers)};
  for (int i = 0; i < 8; ++i) seeds.push_back(test::PsdWriter{i % 4, 1 + i / 4}.write(layers));
  return seeds;
}

constexpr const char* ora_stack = R"(<image w="8" h="4"><stack>
  <layer name="mouth" src="red.png" x="4" visibility="hidden" composite-op="svg:src-atop"/>
  <stack name="head" opacity="0.6" isolation="isolate" x="1">
    <layer name="眼" src="red.png" x="2" composite-op="svg:multiply"/><filter name="blur"/>
    <layer name="arm L" src="red.png" y="-1"/>
  </stack></stack></image>)";

std::string zip_ora(std::string_view stack) {
  static const std::string picture = released_file("figure/red.png");
  return test::stored_zip(
      {{"mimetype", "image/openraster"}, {"stack.xml", std::string(stack)}, {"red.png", picture}});
}

Seeds manifest_seeds() {
  nlohmann::json named{{"version", 1}};
  for (int y = 0; const char* name : {"back hair", "bangs", "head", "brow L", "eye R", "eye closed",
                                      "mouth", "mouth a", "body", "arm L", "hand L", "leg R"})
    named["layers"].push_back({{"name", name}, {"image", "red.png"}, {"offset", {2, y += 2}}});
  return {released_file("figure/figure.json"), named.dump(),
          R"({"version": 1, "source": "red.png", "layers": [{"name": "red", "z": 1}]})"};
}

/// The input is a JSON object with a member for each of a model's files.
bool run_live2d(std::string_view bytes) {
  static const Backends backends = [] {
    Backends mock;
    test::must(mock.add_cubism_core(test::module_path("mock_core")));
    write_input("doll.moc3", test::mock_moc());
    return mock;
  }();
  constexpr int max_depth = 16;
  const auto files =
      nlohmann::json::parse(bytes, [](int depth, auto, auto&) { return depth < max_depth; }, false);
  if (!files.is_object()) return false;
  for (const std::string kind : {"model", "exp", "motion", "pose", "physics"})
    write_input("doll." + kind + "3.json", files.value(kind, nlohmann::json::object()).dump());
  return paint_figure(backends.load(workspace() / "doll.model3.json"));
}

constexpr const char* live2d_files = R"({
  "model": {"Version": 3,
    "Groups": [{"Name": "EyeBlink", "Ids": ["Lid"]}, {"Name": "LipSync", "Ids": ["Jaw"]}],
    "FileReferences": {"Moc": "doll.moc3", "Textures": ["red.png", "RED.png"],
      "Pose": "doll.pose3.json", "Physics": "doll.physics3.json",
      "Expressions": [{"Name": "smile", "File": "doll.exp3.json"}],
      "Motions": {"Idle": [{"File": "doll.motion3.json", "FadeInTime": 0.1}]}}},
  "exp": {"FadeInTime": 0.1, "Parameters": [{"Id": "Jaw", "Value": 0.25},
    {"Id": "ParamAngleX", "Value": 0.5, "Blend": "Multiply"}]},
  "motion": {"Meta": {"Duration": 1, "Loop": true, "AreBeziersRestricted": false}, "Curves": [
    {"Target": "Parameter", "Id": "Lid", "Segments": [0,0, 0,0.1,2, 2,0.2,5, 3,0.3,1, 1,0.4,1,0.9,9,1,9]},
    {"Target": "PartOpacity", "Id": "ArmB", "Segments": [0,0, 0,1,1]},
    {"Target": "Model", "Id": "EyeBlink", "Segments": [0,1, 0,1,0]},
    {"Target": "Model", "Id": "LipSync", "Segments": [0,1]}]},
  "pose": {"Groups": [[{"Id": "ArmA"}, {"Id": "ArmB", "Link": ["Cuff"]}]]},
  "physics": {"PhysicsSettings": [{
    "Vertices": [{}, {"Radius": 3, "Delay": 0.8, "Acceleration": 1.5, "Mobility": 0.9}],
    "Output": [{"Destination": {"Id": "Hair"}, "VertexIndex": 1, "Scale": 2, "Weight": 50, "Reflect": true}]}]}})";

}  // namespace

std::vector<Target> figure_targets() {
  return {{"psd", run_figure, psd_seeds},
          {"ora", run_figure, [] { return Seeds{zip_ora(ora_stack)}; }},
          // A zip's checksums would refuse nearly every change to the XML in it.
          {"ora-stack", [](std::string_view bytes) { return run_figure(zip_ora(bytes)); },
           [] { return Seeds{ora_stack}; }},
          {"figure", run_figure, manifest_seeds},
          {"live2d", run_live2d, [] { return Seeds{live2d_files}; }}};
}

}  // namespace baolero::fuzz
