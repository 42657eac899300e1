#include <algorithm>
#include <charconv>
#include <cstdio>
#include <format>
#include <nlohmann/json.hpp>
#include <utility>

#include "baolero/batch/events.hpp"
#include "baolero/platform/paths.hpp"
#include "baolero/platform/process.hpp"

namespace baolero {
namespace {

/// The process that this one should not outlive.
constexpr const char* parent_variable = "BAOLERO_PARENT";

struct OpenLog {
  std::FILE* file = nullptr;
  std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
};

OpenLog& open_log() {
  static OpenLog log;
  return log;
}

/// A run goes on without its events if they cannot be written.
void log_event(const nlohmann::ordered_json& event) {
  const std::string line =
      event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  std::fputs(line.c_str(), open_log().file);
  std::fflush(open_log().file);
}

bool is_cache(const std::filesystem::path& path) { return path.extension() == ".cache"; }

nlohmann::ordered_json stamp_json(const FileStamp& stamp) {
  return {{"path", stamp.path.string()}, {"size", stamp.size}, {"changed", stamp.changed_ns}};
}

/// Whether a change to something that a run read says nothing about its result. That is so of its
/// cache, of a temporary file, and of a file or folder that it wrote to itself.
bool is_own_doing(const FileStamp& read, std::span<const std::filesystem::path> written) {
  const std::filesystem::path real = real_path(read.path);
  return is_cache(read.path) || (read.size >= 0 && FileStamp::of(read.path).size < 0) ||
         std::ranges::any_of(written, [&](const auto& path) { return begins_with(path, real); });
}

}  // namespace

EventLog::EventLog(FileLedger& ledger) : ledger_(&ledger) {
  if (const std::string parent = environment_value(parent_variable); !parent.empty()) {
    int id = 0;
    std::from_chars(parent.data(), parent.data() + parent.size(), id);
    stop_with_parent(id);
  }
  const std::string path = environment_value(events_variable);
  if (path.empty()) return;
  // An earlier run that still has the file open then writes into one that nobody reads.
  if (std::error_code error;
      std::filesystem::is_regular_file(path, error) && !std::filesystem::is_symlink(path, error))
    std::filesystem::remove(path, error);
  open_log().file = std::fopen(path.c_str(), "we");
  if (!open_log().file) return;
  log_event({{"event", "start"}, {"version", 1}, {"pid", process_id()}});
  ledger.watch_drafts([](const std::filesystem::path& draft) {
    log_event({{"event", "draft"}, {"path", draft.string()}});
  });
  note_read(program_path());
}

EventLog::~EventLog() {
  if (!open_log().file) return;
  ledger_->watch_drafts([](const std::filesystem::path&) {});
  std::fclose(std::exchange(open_log().file, nullptr));
}

Monitor EventLog::logged(const Monitor& monitor) {
  if (!open_log().file) return monitor;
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
  if (!open_log().file) return;
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - open_log().began;
  nlohmann::ordered_json event{{"event", "end"}, {"seconds", spent.count()}};
  if (!outcome) {
    event["error"] = outcome.error().message;
    event["hint"] = outcome.error().hint;
    event["interrupted"] = interrupted;
  }
  event["read"] = event["written"] = nlohmann::ordered_json::array();
  std::vector<std::filesystem::path> written = ledger_->written();
  std::erase_if(written, is_cache);
  for (const FileStamp& stamp : ledger_->read())
    if (!is_own_doing(stamp, written)) event["read"].push_back(stamp_json(stamp));
  for (const std::filesystem::path& path : written)
    event["written"].push_back(stamp_json(FileStamp::of(path)));
  log_event(event);
}

Result<Child> start_logged(std::vector<std::string> words, const std::filesystem::path& events,
                           ChildOptions options) {
  options.environment.push_back(std::format("{}={}", events_variable, events.string()));
  options.environment.push_back(std::format("{}={}", parent_variable, process_id()));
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
