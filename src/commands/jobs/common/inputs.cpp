#include "inputs.hpp"

#include <format>
#include "baolero/cast/cast.hpp"
#include "baolero/formats/backends.hpp"
#include "baolero/formats/moves.hpp"
#include "baolero/jobs/choices.hpp"
#include "baolero/platform/paths.hpp"
#include "baolero/platform/process.hpp"

namespace baolero {
namespace {

/// The Core is opened only for a model that needs it, since it may be named in the environment.
Result<Backends> open_backends(const BackendOptions& options, const std::filesystem::path& path) {
  Backends backends;
  Result<> added;
  if (!options.cubism_core.empty() && is_live2d(path))
    added = backends.add_cubism_core(options.cubism_core);
  for (const auto& plugin : options.plugins)
    added = added.and_then([&] { return backends.add_plugin(plugin); });
  return added.transform([&] { return std::move(backends); });
}

/// Live2D's Core prints its version on standard output, where a job's result goes.
Result<LoadedAvatar> load_with_output_aside(const Backends& backends, const std::string& name) {
  const OutputToErrors aside;
  return backends.load(name);
}

}  // namespace

bool is_cast_name(const std::string& name) {
  std::error_code error;
  return is_character(name) ||
         (!name.contains('.') && !name.contains('/') && !std::filesystem::exists(name, error));
}

Result<BoneMap> open_bone_map(const std::filesystem::path& path) {
  return path.empty() ? BoneMap{} : read_bone_map(path);
}

Result<LoadedAvatar> open_avatar(const std::string& name, const std::filesystem::path& bone_map,
                                 const BackendOptions& backends) {
  if (is_cast_name(name))
    return make_character(name).transform(
        [](auto avatar) { return LoadedAvatar{std::move(avatar), "built in"}; });
  return open_backends(backends, name).and_then([&](const Backends& opened) {
    if (opened.claims(name)) return load_with_output_aside(opened, name);
    return open_bone_map(bone_map).and_then(
        [&](const BoneMap& bones) { return load_avatar(name, bones); });
  });
}

Result<std::string> describe_input(const std::string& name, const std::filesystem::path& bone_map,
                                   const BackendOptions& backends, bool json) {
  const auto describe = [&](const LoadedAvatar& loaded) { return describe_avatar(loaded, json); };
  if (is_cast_name(name)) return open_avatar(name, {}).transform(describe);
  return open_backends(backends, name).and_then([&](const Backends& opened) {
    if (opened.claims(name)) return load_with_output_aside(opened, name).transform(describe);
    return open_bone_map(bone_map).and_then(
        [&](const BoneMap& bones) { return describe_file(name, bones, json); });
  });
}

void pass_on(std::span<const std::string> warnings, const std::string& name,
             const Monitor& monitor) {
  for (const std::string& warning : warnings) monitor.warn(std::format("{}: {}.", name, warning));
}

Result<LoadedMotion> open_motion(const std::filesystem::path& path, const MotionOptions& options,
                                 const Monitor& monitor) {
  auto motion = load_motion(path, options);
  if (motion) pass_on(motion->warnings, path.string(), monitor);
  return motion;
}

TrackerOptions for_avatar(TrackerOptions options, const Avatar& avatar) {
  options.hands &= avatar.skeleton.has(Bone::left_index_proximal) ||
                   avatar.skeleton.has(Bone::left_middle_proximal);
  options.face &= avatar.skeleton.has(Bone::left_eye) ||
                  !std::ranges::all_of(avatar.expressions, &Expression::empty);
  // A face with no gaze shows little of a real one, so it is worth the time only in a close-up.
  if (!avatar.skeleton.has(Bone::left_eye) && avatar.expression(Face::look_left).empty())
    options.least_face_px *= 2;
  return options;
}

Result<std::size_t> add_moves(std::vector<Move>& moves, const std::filesystem::path& folder) {
  if (folder.empty()) return 0;
  return load_moves(folder).transform([&](const std::vector<Move>& more) {
    moves.insert(moves.end(), more.begin(), more.end());
    return more.size();
  });
}

bool is_motion_file(const std::filesystem::path& path) {
  constexpr auto types =
      std::to_array<std::string_view>({".bvh", ".vrma", ".gltf", ".glb", ".fbx", ".trc", ".json"});
  return std::ranges::contains(types, extension_of(path));
}

}  // namespace baolero
