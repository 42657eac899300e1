#include "baolero/platform/drafts.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <csignal>
#include <format>
#include <mutex>
#include <random>
#include <set>

namespace baolero {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view draft_prefix = ".baolero-";
/// A draft from another computer counts as abandoned when it has not changed for this long.
constexpr std::chrono::days foreign_draft_age{2};

/// How the drafts of this computer or container begin. The owner's process ID follows.
std::string local_draft_prefix() {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  std::error_code error;
  const std::string place = host.data() + fs::read_symlink("/proc/self/ns/pid", error).string();
  return std::format("{}{:x}-", draft_prefix, std::hash<std::string>()(place));
}

bool is_abandoned(const fs::path& draft, const std::string& local_prefix) {
  const std::string name = draft.filename();
  if (pid_t owner = 0; name.starts_with(local_prefix)) {
    std::from_chars(name.data() + local_prefix.size(), name.data() + name.size(), owner);
    return owner > 0 && ::kill(owner, 0) != 0 && errno == ESRCH;
  }
  std::error_code error;
  const fs::file_time_type changed = fs::last_write_time(draft, error);
  return !error && changed < fs::file_time_type::clock::now() - foreign_draft_age;
}

void clear_abandoned_once(const fs::path& folder, const std::string& local_prefix) {
  static std::mutex mutex;
  static std::set<fs::path> cleared;
  const std::scoped_lock lock(mutex);
  if (!cleared.insert(folder).second) return;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
       entry.increment(error))
    if (is_draft(*entry) && is_abandoned(*entry, local_prefix)) ::unlink(entry->path().c_str());
}

}  // namespace

std::expected<fs::path, int> create_draft(const fs::path& folder, fs::perms permissions) {
  const std::string prefix = local_draft_prefix();
  clear_abandoned_once(folder, prefix);
  fs::path draft = folder / std::format("{}{}-{}.part", prefix, ::getpid(), std::random_device()());
  const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                static_cast<mode_t>(permissions));
  if (descriptor < 0) return std::unexpected(errno);
  ::close(descriptor);
  return draft;
}

bool is_draft(const fs::path& path) {
  return path.filename().string().starts_with(draft_prefix) && path.extension() == ".part";
}

}  // namespace baolero
