#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include <format>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>

#include "baolero/batch/events.hpp"
#include "baolero/core/file_watch.hpp"
#include "baolero/core/paths.hpp"

namespace baolero {
namespace {

/// The process that this one should not outlive.
constexpr const char* parent_variable = "BAOLERO_PARENT";

struct OpenLog {
  int file = -1;
  std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
  std::mutex mutex;
  std::map<std::filesystem::path, FileStamp> read;
  std::set<std::filesystem::path> written;
};

OpenLog& open_log() {
  static OpenLog log;
  return log;
}

/// A run goes on without its events if they cannot be written.
void log_event(const nlohmann::ordered_json& event) {
  const std::string line =
      event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  [[maybe_unused]] const auto count = ::write(open_log().file, line.data(), line.size());
}

/// A file that is read is stamped at once, so that a change during the run shows afterwards.
void log_file(FileUse use, const std::filesystem::path& name) {
  std::error_code error;
  const std::filesystem::path path = std::filesystem::absolute(name, error);
  if (path.extension() == ".cache") return;
  OpenLog& log = open_log();
  const std::scoped_lock lock(log.mutex);
  if (use == FileUse::drafted)
    log_event({{"event", "draft"}, {"path", path.string()}});
  else if (use == FileUse::written)
    log.written.insert(path);
  else if (!log.read.contains(path))
    log.read[path] = FileStamp::of(path);
}

nlohmann::ordered_json stamp_json(const FileStamp& stamp) {
  return {{"path", stamp.path.string()}, {"size", stamp.size}, {"changed", stamp.changed_ns}};
}

/// The run's own doing is no change: a temporary file, or a folder that it added to.
bool is_own_doing(const FileStamp& read, const std::set<std::filesystem::path>& written) {
  const auto lies_in = [&](const std::filesystem::path& path) {
    return begins_with(real_path(path), real_path(read.path));
  };
  return (read.size >= 0 && FileStamp::of(read.path).size < 0) ||
         std::ranges::any_of(written, lies_in);
}

}  // namespace

FileStamp FileStamp::of(const std::filesystem::path& path) {
  struct stat facts{};
  if (::stat(path.c_str(), &facts) != 0) return {path};
  return {path, S_ISDIR(facts.st_mode) ? 0 : facts.st_size,
          facts.st_mtim.tv_sec * 1'000'000'000 + facts.st_mtim.tv_nsec};
}

EventLog::EventLog() {
  if (const std::string parent = environment_value(parent_variable); !parent.empty()) {
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (parent != std::to_string(::getppid())) std::raise(SIGTERM);
  }
  const std::string path = environment_value(events_variable);
  if (path.empty()) return;
  // An earlier run that still has the file open then writes into one that nobody reads.
  if (std::error_code error;
      std::filesystem::is_regular_file(path, error) && !std::filesystem::is_symlink(path, error))
    ::unlink(path.c_str());
  open_log().file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
  open_ = open_log().file >= 0;
  if (!open_) return;
  log_event({{"event", "start"}, {"version", 1}, {"pid", ::getpid()}});
  watch_files(log_file);
  note_file(FileUse::read, program_path());
}

EventLog::~EventLog() {
  if (!open_) return;
  watch_files(nullptr);
  ::close(open_log().file);
}

Monitor EventLog::logged(const Monitor& monitor) {
  if (!open_) return monitor;
  Monitor both = monitor;
  both.progress = [this, monitor](std::string_view step, double done, double total) {
    monitor.progress(step, done, total);
    const auto now = std::chrono::steady_clock::now();
    if (now - last_progress_ < std::chrono::milliseconds(250)) return;
    last_progress_ = now;
    log_event({{"event", "progress"}, {"step", step}, {"done", done}, {"total", total}});
  };
  both.warn = [monitor](std::string_view text) {
    monitor.warn(text);
    log_event({{"event", "warning"}, {"text", text}});
  };
  both.status = [monitor](std::string_view text) {
    monitor.status(text);
    log_event({{"event", "status"}, {"text", text}});
  };
  return both;
}

void EventLog::end(const Result<>& outcome, bool interrupted) const {
  if (!open_) return;
  OpenLog& log = open_log();
  const std::scoped_lock lock(log.mutex);
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - log.began;
  nlohmann::ordered_json event{{"event", "end"}, {"seconds", spent.count()}};
  if (!outcome) {
    event["error"] = outcome.error().message;
    event["hint"] = outcome.error().hint;
    event["interrupted"] = interrupted;
  }
  event["read"] = event["written"] = nlohmann::ordered_json::array();
  for (const auto& [path, stamp] : log.read)
    if (!is_own_doing(stamp, log.written)) event["read"].push_back(stamp_json(stamp));
  for (const std::filesystem::path& path : log.written)
    event["written"].push_back(stamp_json(FileStamp::of(path)));
  log_event(event);
}

Result<Child> start_logged(std::vector<std::string> words, const std::filesystem::path& events,
                           ChildOptions options) {
  options.environment.push_back(std::format("{}={}", events_variable, events.string()));
  options.environment.push_back(std::format("{}={}", parent_variable, ::getpid()));
  return Child::start(std::move(words), options);
}

Error describe_death(int status) {
  if (status >= 0)
    return {std::format("it ended with status {} and left no record.", status),
            "Check that its disk has room, and run its command by itself to see more."};
  return {std::format("it was killed by signal {}.", -status),
          "If memory ran out, use a smaller size or run fewer jobs at once."};
}

}  // namespace baolero
