#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "baolero/core/child.hpp"
#include "baolero/core/file_ledger.hpp"
#include "baolero/core/monitor.hpp"

/// What a run of the program tells whoever started it: a file with a line of JSON for each event.
/// docs/reference/batch.md describes it.
namespace baolero {

/// Names the file.
inline constexpr const char* events_variable = "BAOLERO_EVENTS";

/// The writing end. There is one in a process, and it does nothing unless the variable is set.
class EventLog {
 public:
  explicit EventLog(FileLedger& ledger);
  EventLog(const EventLog&) = delete;
  EventLog& operator=(const EventLog&) = delete;
  ~EventLog();

  /// Logs all that the monitor is told.
  Monitor logged(const Monitor& monitor);
  void end(const Result<>& outcome, bool interrupted) const;

 private:
  FileLedger* ledger_;
  bool open_ = false;
  std::chrono::steady_clock::time_point last_progress_;
};

/// A run, as far as its events go.
struct RunRecord {
  std::string step;
  double share = 0;  ///< Of that step, from 0 to 1.
  std::string status;
  std::vector<std::string> warnings;
  std::vector<std::filesystem::path> drafts;
  bool ended = false;
  bool interrupted = false;
  Result<> outcome;
  std::vector<FileStamp> files;  ///< All that it read or wrote, and the program.
  std::vector<FileStamp> written;

  bool succeeded() const { return ended && outcome.has_value(); }
  /// Whether it succeeded, and would make the same again. Files in `ignored` do not count.
  bool fresh(const std::filesystem::path& ignored = {}) const;
  /// For a run that is over, and may have been killed.
  void remove_drafts() const;
};

/// Follows a file of events as it grows. One that is missing or of a later version has none.
class EventReader {
 public:
  explicit EventReader(std::filesystem::path path) : path_(std::move(path)) {}
  const RunRecord& update();

 private:
  std::filesystem::path path_;
  std::streamoff offset_ = 0;
  bool known_version_ = false;
  RunRecord record_;
};

inline RunRecord read_record(const std::filesystem::path& path) {
  return EventReader(path).update();
}

/// Starts Baolero with its events going to a file. It is asked to stop if this thread ends first.
Result<Child> start_logged(std::vector<std::string> words, const std::filesystem::path& events,
                           ChildOptions options);

/// Why a run has no end among its events, from its exit status.
Error describe_death(int status);

}  // namespace baolero
