#include "outputs.hpp"

#include <algorithm>
#include <cctype>

#include "baolero/core/text.hpp"

namespace baolero {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

bool is_motion_file(const fs::path& path) {
  constexpr auto types =
      std::to_array<std::string_view>({".bvh", ".vrma", ".gltf", ".glb", ".fbx", ".trc", ".json"});
  return std::ranges::contains(types, extension_of(path));
}

std::optional<VideoKind> video_kind(const fs::path& path) {
  for (const auto& [extension, kind] : video_types)
    if (extension_of(path) == extension) return kind;
  return std::nullopt;
}

Result<> check_extensions(std::span<const fs::path> paths,
                          std::span<const std::string_view> allowed) {
  std::string hint = "Give -o a name that ends in one of:";
  for (const std::string_view extension : allowed) hint.append(" ").append(extension);
  if (paths.empty()) return fail("there is no output.", hint);
  for (const fs::path& path : paths)
    if (!std::ranges::contains(allowed, extension_of(path)))
      return fail("cannot write " + path.string() + ": this command makes no file of that type.",
                  hint);
  return {};
}

Result<Outputs> Outputs::stage(std::span<const fs::path> paths, std::span<const fs::path> inputs) {
  Outputs outputs;
  for (const fs::path& path : paths) {
    for (const fs::path& input : inputs)
      if (std::error_code error; fs::equivalent(path, input, error))
        return fail("cannot write " + path.string() + ": it is the input.",
                    "Give -o another name.");
    auto file = StagedFile::create(path);
    if (!file) return std::unexpected(file.error());
    outputs.files_.push_back(std::move(*file));
  }
  return outputs;
}

std::vector<const StagedFile*> Outputs::with_extension(std::string_view extension) const {
  std::vector<const StagedFile*> found;
  for (const StagedFile& file : files_)
    if (extension_of(file.name()) == extension) found.push_back(&file);
  return found;
}

std::vector<std::pair<const StagedFile*, VideoKind>> Outputs::videos() const {
  std::vector<std::pair<const StagedFile*, VideoKind>> found;
  for (const StagedFile& file : files_)
    if (const auto kind = video_kind(file.name())) found.emplace_back(&file, *kind);
  return found;
}

Result<> Outputs::commit(const Monitor& monitor) {
  Result<> result = monitor.proceed();
  for (StagedFile& file : files_)
    if (result) result = file.commit();
  return result;
}

}  // namespace baolero
