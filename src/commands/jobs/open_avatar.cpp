#include "baolero/cast/cast.hpp"
#include "baolero/formats/backends.hpp"
#include "baolero/platform/process.hpp"
#include "show.hpp"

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

Result<std::string> run(const InspectJob& job) {
  const auto describe = [&](const LoadedAvatar& loaded) {
    return describe_avatar(loaded, job.json);
  };
  if (is_cast_name(job.avatar)) return open_avatar(job.avatar, {}).transform(describe);
  return open_backends(job.backends, job.avatar).and_then([&](const Backends& opened) {
    if (opened.claims(job.avatar))
      return load_with_output_aside(opened, job.avatar).transform(describe);
    return open_bone_map(job.bone_map).and_then([&](const BoneMap& bones) {
      return describe_file(job.avatar, bones, job.json);
    });
  });
}

}  // namespace baolero
