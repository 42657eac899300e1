#pragma once

#include <chrono>
#include <filesystem>
#include <vector>

#include "baolero/core/monitor.hpp"
#include "baolero/platform/child.hpp"
#include "baolero/platform/file_ledger.hpp"

/// The event log, by which a run reports to the process that started it: a file with one line of
/// JSON for each event. docs/reference/batch.md describes it.
namespace baolero {

/// The environment variable that holds the log's path.
inline constexpr const char* events_variable = "BAOLERO_EVENTS";

/// Writes the log. There is one in a process, and it does nothing unless the variable is set.
class EventLog {
 public:
  explicit EventLog(FileLedger& ledger);
  EventLog(const EventLog&) = delete;
  EventLog& operator=(const EventLog&) = delete;
  ~EventLog();

  /// Wraps a monitor so that its reports are also logged.
  Monitor logged(const Monitor& monitor);
  void end(const Result<>& outcome, bool interrupted) const;

 private:
  FileLedger* ledger_;
  std::chrono::steady_clock::time_point last_progress_;
};

/// The state of a run, according to the events read so far.
struct RunRecord {
  std::string step;
  double share = 0;  ///< The progress of `step`, from 0 to 1.
  std::string status;
  std::vector<std::string> warnings;
  std::vector<std::filesystem::path> drafts;
  bool ended = false;
  bool interrupted = false;
  Result<> outcome;
  std::vector<FileStamp> files;  ///< All that it read or wrote, and the program.
  std::vector<FileStamp> written;

  bool succeeded() const { return ended && outcome.has_value(); }
  /// Whether it succeeded and none of its files has changed since, except those in `ignored`.
  bool fresh(const std::filesystem::path& ignored = {}) const;
  /// Deletes the drafts that a killed run left behind. The run must be over.
  void remove_drafts() const;
};

/// Reads an event log as it grows. A log that is missing or too new counts as empty.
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

/// Makes the error for a run that exited without logging an end, from its exit status.
Error describe_death(int status);

}  // namespace baolero
