#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>

#include "baolero/core/limits.hpp"
#include "baolero/platform/whole_file.hpp"
#include "figure/figure_layers.hpp"
#include "motion_readers.hpp"

namespace baolero {
namespace {

using Report = nlohmann::ordered_json;

double to_thousandths(double value) { return std::round(value * 1000) / 1000; }

Report make_report(const CutoutLayer& layer, const Cutout& cutout) {
  const auto pair = [](Vec2 v) { return Report{to_thousandths(v.x), to_thousandths(v.y)}; };
  Report report{{"name", layer.name}, {"kind", layer.image ? "picture" : "group"}};
  if (layer.parent != no_layer) report["parent"] = cutout.layers[layer.parent].name;
  if (layer.clip != no_layer) report["clip"] = cutout.layers[layer.clip].name;
  if (!layer.wear.empty()) report["wear"] = layer.wear;
  report.update({{"offset", pair(layer.corner_px)},
                 {"size", pair(layer.size_px)},
                 {"pivot", pair(layer.pivot_px)},
                 {"z", to_thousandths(layer.rest.z)},
                 {"visible", layer.rest.visible},
                 {"opacity", to_thousandths(layer.rest.colour.a)},
                 {"blending", loading::blending_names()[std::to_underlying(layer.blending)]}});
  return report;
}

void add_figure(Report& report, const Cutout& cutout) {
  report.update({{"canvas", {cutout.canvas.width, cutout.canvas.height}},
                 {"layers", Report::array()},
                 {"parameters", Report::array()},
                 {"expressions", loading::names_in(cutout.expressions)},
                 {"motions", Report::array()}});
  for (const CutoutLayer& layer : cutout.layers)
    report["layers"].push_back(make_report(layer, cutout));
  for (const auto& [name, initial, least, most] : cutout.parameters)
    report["parameters"].push_back({{"name", name},
                                    {"default", to_thousandths(initial)},
                                    {"range", {to_thousandths(least), to_thousandths(most)}}});
  for (const CutoutMotion& motion : cutout.motions)
    report["motions"].push_back({{"name", motion.name},
                                 {"duration_s", to_thousandths(motion.duration_s)},
                                 {"loop", motion.loop}});
}

Report make_report(const LoadedAvatar& loaded) {
  const Avatar& avatar = *loaded.avatar;
  Report report{{"version", 1},
                {"format", loaded.format},
                {"name", avatar.name},
                {"authors", avatar.credits.authors},
                {"licence", avatar.credits.licence},
                {"terms", Report::object()}};
  for (const auto& [name, value] : avatar.credits.terms) report["terms"][name] = value;
  if (!avatar.cutouts.empty()) {
    add_figure(report, *avatar.cutouts[0].cutout);
    report["warnings"] = loaded.warnings;
    return report;
  }
  std::size_t triangles = 0;
  for (const Primitive& primitive : avatar.mesh.primitives)
    triangles += primitive.indices.size() / 3;
  std::size_t spring_joints = 0;
  for (const SpringChain& chain : avatar.springs.chains)
    spring_joints += std::max<std::size_t>(chain.joints.size(), 1) - 1;
  report.update({{"height_m", to_thousandths(rest_bounds(avatar.mesh).high.y)},
                 {"triangles", triangles},
                 {"vertices", avatar.mesh.vertices.size()},
                 {"materials", avatar.mesh.primitives.size()},
                 {"textures", avatar.textures.size()},
                 {"morphs", avatar.mesh.morphs.size()},
                 {"spring_joints", spring_joints},
                 {"colliders", avatar.springs.colliders.size()},
                 {"constraints", avatar.constraints.size()},
                 {"gaze", avatar.look_at.by_expression ? "expression" : "bone"},
                 {"expressions", Report::array()}});
  if (!avatar.look_at.by_expression && !avatar.skeleton.has(Bone::left_eye))
    report["gaze"] = "none";
  for (const Expression& expression : avatar.expressions)
    if (!expression.empty()) report["expressions"].push_back(expression.name);
  for (const Bone bone : all_bones)
    if (avatar.skeleton.has(bone))
      report["bones"][bone_name(bone)] =
          avatar.skeleton.joints[avatar.skeleton.humanoid[bone]].name;
  report["warnings"] = loaded.warnings;
  return report;
}

std::string to_words(const Report& value) {
  return printable(value.is_string() ? value.get<std::string>() : value.dump(), ' ');
}

/// A line for something with a name, which leaves out what is usual.
std::string to_line(const Report& thing) {
  const Report usual{{"kind", "picture"}, {"visible", true},  {"opacity", 1}, {"blending", "alpha"},
                     {"size", {0, 0}},    {"offset", {0, 0}}, {"z", 0},       {"loop", false}};
  std::string words;
  for (const auto& [key, value] : thing.items())
    if (key != "name" && !(usual.contains(key) && usual[key] == value))
      add_to_list(words, key + " " + to_words(value));
  return std::format("\n  {:<30} {}", to_words(thing["name"]), words);
}

Report make_report(const LoadedMotion& motion) {
  const auto& frames = motion.performance.frames;
  const auto grounded =
      std::ranges::count_if(frames, [](auto& frame) { return frame.planted != PerSide<bool>{}; });
  const int axis = std::lround(glm::dot(glm::abs(motion.up), Vec3(0, 1, 2)));
  Report report{
      {"version", 1},
      {"format", motion.format},
      {"clips", motion.clips},
      {"frames", frames.size()},
      {"fps", to_thousandths(motion.performance.fps)},
      {"duration_s", to_thousandths(motion.performance.duration_s())},
      {"up", std::string{motion.up[axis] < 0 ? '-' : '+', "XYZ"[axis]}},
      {"travel_legs",
       to_thousandths(glm::length(flatten(frames.back().pose.travel - frames[0].pose.travel)))},
      {"grounded", to_thousandths(static_cast<double>(grounded) / frames.size())},
      {"face", Report::array()}};
  for (const Face face : all_faces)
    if (std::ranges::any_of(frames, [&](auto& frame) { return frame.face[face] > 0; }))
      report["face"].push_back(face_name(face));
  for (const auto& [bone, name] : motion.bones) report["bones"][bone_name(bone)] = name;
  report["warnings"] = motion.warnings;
  return report;
}

std::string print_report(Report report, bool as_json) {
  if (as_json) return report.dump(2, ' ', false, Report::error_handler_t::replace) + "\n";
  report.erase("version");
  std::string text;
  for (const auto& [key, value] : report.items()) {
    std::string words = value.is_structured() ? "" : to_words(value);
    for (const auto& [name, item] : value.items()) {
      if (value.is_object()) words += std::format("\n  {:<31}{}", to_words(name), to_words(item));
      if (value.is_array() && item.is_object()) words += to_line(item);
      if (value.is_array() && !item.is_object())
        words += (words.empty() ? "" : ", ") + to_words(item);
    }
    text += words.starts_with('\n')
                ? key + words + "\n"
                : std::format("{:<15}{}\n", key, words.empty() ? "none" : words);
  }
  return text;
}

}  // namespace

std::string describe_avatar(const LoadedAvatar& loaded, bool as_json) {
  return print_report(make_report(loaded), as_json);
}

Result<std::string> describe_file(const std::filesystem::path& path, const BoneMap& bones,
                                  bool as_json) {
  const auto describe = [&](const LoadedAvatar& loaded) {
    return describe_avatar(loaded, as_json);
  };
  if (std::error_code error; std::filesystem::is_directory(path, error))
    return load_avatar(path).transform(describe);
  const auto bytes = read_whole_file(path, limits::max_avatar_bytes);
  if (!bytes) return std::unexpected(bytes.error());
  if (loading::kind_of_figure(*bytes) != loading::FigureKind::none)
    return decode_avatar(*bytes, path).transform(describe);
  const auto motion = decode_motion(*bytes, path, {.bones = bones}).transform([](auto&& found) {
    return make_report(found);
  });
  const auto print = [&](const Report& report) { return print_report(report, as_json); };
  if (loading::kind_of_motion(*bytes) != loading::MotionKind::other) return motion.transform(print);
  const auto avatar = decode_avatar(*bytes, path, bones);
  if (!avatar)
    return motion ? Result<std::string>(print(*motion)) : std::unexpected(avatar.error());
  Report report = make_report(*avatar);
  if (motion)
    for (const char* key : {"clips", "frames", "fps", "duration_s"}) report[key] = (*motion)[key];
  return print(report);
}

}  // namespace baolero
