#include "baolero/platform/file_ledger.hpp"

#include <sys/stat.h>

#include <atomic>
#include <format>
#include <map>
#include <mutex>
#include <ranges>
#include <set>

#include "baolero/platform/paths.hpp"

namespace baolero {

namespace fs = std::filesystem;

struct FileLedger::State {
  State* outer = nullptr;  ///< The ledger that was the newest before this one.
  std::mutex mutex;
  std::map<fs::path, FileStamp> read;
  /// The names that the command used, by `identity_of`.
  std::map<std::string, fs::path> inputs, outputs;
  std::map<fs::path, fs::path> written;  ///< From an output to the name that it got.
  std::function<void(const fs::path&)> draft_watcher = [](const fs::path&) {};
  Result<> clash;
};

namespace {

std::atomic<FileLedger::State*> newest_ledger = nullptr;

/// Calls `use` with the newest ledger's state, if there is a ledger.
void with_ledger(const auto& use) {
  FileLedger::State* ledger = newest_ledger;
  if (!ledger) return;
  const std::scoped_lock lock(ledger->mutex);
  use(*ledger);
}

/// The same for every name of one file: its inode, or its real path if it does not exist yet.
std::string identity_of(const fs::path& path) {
  struct stat facts{};
  return ::stat(path.c_str(), &facts) == 0 ? std::format("{}:{}", facts.st_dev, facts.st_ino)
                                           : real_path(path).string();
}

std::unexpected<Error> would_replace_input(const fs::path& output, const fs::path& input) {
  return fail(std::format("cannot write {}: it is the input {}.", output.string(), input.string()),
              "Give the output another name.");
}

}  // namespace

FileStamp FileStamp::of(const fs::path& path) {
  struct stat facts{};
  if (::stat(path.c_str(), &facts) != 0) return {path};
  return {path, S_ISDIR(facts.st_mode) ? 0 : facts.st_size,
          facts.st_mtim.tv_sec * 1'000'000'000 + facts.st_mtim.tv_nsec};
}

FileLedger::FileLedger() : state_(std::make_unique<State>()) {
  state_->outer = newest_ledger.exchange(state_.get());
}

FileLedger::~FileLedger() { newest_ledger = state_->outer; }

std::vector<FileStamp> FileLedger::read() const {
  const std::scoped_lock lock(state_->mutex);
  return std::ranges::to<std::vector>(std::views::values(state_->read));
}

std::vector<fs::path> FileLedger::written() const {
  const std::scoped_lock lock(state_->mutex);
  std::set<fs::path> paths;
  for (const fs::path& name : std::views::values(state_->written)) paths.insert(real_path(name));
  return {paths.begin(), paths.end()};
}

fs::path FileLedger::written_as(const fs::path& output) const {
  const std::scoped_lock lock(state_->mutex);
  const auto found = state_->written.find(output);
  return found == state_->written.end() ? output : found->second;
}

void FileLedger::watch_drafts(std::function<void(const fs::path&)> watcher) {
  const std::scoped_lock lock(state_->mutex);
  state_->draft_watcher = std::move(watcher);
}

Result<> claim_outputs(std::span<const fs::path> outputs) {
  std::map<std::string, fs::path> claimed;
  for (const fs::path& output : outputs)
    if (const auto [other, fresh] = claimed.emplace(identity_of(output), output); !fresh)
      return fail(std::format("cannot write {}: it is the same file as the output {}.",
                              output.string(), other->second.string()),
                  "Give each output a name of its own.");
  with_ledger([&](FileLedger::State& ledger) {
    for (const auto& [identity, output] : claimed)
      if (const auto input = ledger.inputs.find(identity); input != ledger.inputs.end())
        ledger.clash = would_replace_input(output, input->second);
    ledger.outputs.merge(claimed);
  });
  return check_claims();
}

bool is_claimed(const fs::path& path) {
  bool claimed = false;
  with_ledger([&](auto& ledger) { claimed = ledger.outputs.contains(identity_of(path)); });
  return claimed;
}

void note_read(const fs::path& path) {
  if (path.empty()) return;
  with_ledger([&](FileLedger::State& ledger) {
    std::error_code error;
    const fs::path whole = fs::absolute(path, error);
    if (!ledger.read.contains(whole)) ledger.read[whole] = FileStamp::of(whole);
    const std::string identity = identity_of(path);
    ledger.inputs.emplace(identity, path);
    if (const auto output = ledger.outputs.find(identity); output != ledger.outputs.end())
      ledger.clash = would_replace_input(output->second, path);
  });
}

void note_draft(const fs::path& path) {
  with_ledger([&](const FileLedger::State& ledger) { ledger.draft_watcher(path); });
}

void note_written(const fs::path& output, const fs::path& name) {
  with_ledger([&](FileLedger::State& ledger) {
    ledger.written[output] = name;
    std::erase_if(ledger.outputs, [&](const auto& claim) { return claim.second == output; });
  });
}

Result<> check_claims() {
  Result<> outcome;
  with_ledger([&](const FileLedger::State& ledger) { outcome = ledger.clash; });
  return outcome;
}

}  // namespace baolero
