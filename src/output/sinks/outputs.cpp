#include "baolero/sinks/outputs.hpp"

#include <algorithm>

#include "baolero/platform/file_ledger.hpp"
#include "baolero/platform/paths.hpp"
#include "baolero/platform/recording_file.hpp"

namespace baolero {

namespace fs = std::filesystem;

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

Result<Outputs> Outputs::stage(std::span<const fs::path> paths, IfTaken if_taken) {
  if (if_taken == IfTaken::replace)
    if (const Result<> claimed = claim_outputs(paths); !claimed)
      return std::unexpected(claimed.error());
  Outputs outputs;
  outputs.if_taken_ = if_taken;
  for (const fs::path& path : paths) {
    auto file = StagedFile::create(path, if_taken);
    if (!file) return std::unexpected(file.error());
    outputs.files_.push_back(std::move(*file));
  }
  return outputs.check_replaceable().transform([&] { return std::move(outputs); });
}

Result<> Outputs::check_replaceable() const {
  Result<> result = check_claims();
  for (const StagedFile& file : files_)
    if (result && if_taken_ == IfTaken::replace) result = check_not_recording(file.name());
  return result;
}

std::vector<const StagedFile*> Outputs::with_extension(std::string_view extension) const {
  std::vector<const StagedFile*> found;
  for (const StagedFile& file : files_)
    if (extension_of(file.name()) == extension) found.push_back(&file);
  return found;
}

Result<> Outputs::commit(const Monitor& monitor) {
  if (auto safe = monitor.proceed().and_then([&] { return check_replaceable(); }); !safe)
    return safe;
  for (StagedFile& file : files_) {
    const fs::path asked = file.name();
    if (auto committed = file.commit(); !committed) return committed;
    if (file.name() != asked)
      monitor.warn(asked.string() + " is there already, so this is " + file.name().string() + ".");
  }
  return {};
}

}  // namespace baolero
