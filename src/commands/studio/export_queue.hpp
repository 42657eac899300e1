#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "baolero/batch/events.hpp"
#include "order.hpp"

namespace baolero {

/// The page's jobs. Each is a run of the program and a file in the work folder, so it outlives the
/// page. Exports go one at a time, and a live show goes beside them.
class ExportQueue {
 public:
  /// Those that an earlier studio left unfinished are listed as stopped.
  ExportQueue(const WorkFolder& folder, std::filesystem::path program);
  ~ExportQueue();

  /// Names no output that exists, or that another job will write.
  std::vector<std::filesystem::path> name_outputs(const Order& order) const;
  /// Returns its ID.
  Result<int> add(const Order& order);
  /// `verb` is cancel, again or remove.
  Result<> change(int id, std::string_view verb);
  Result<> press(int id, std::string_view key);
  /// The newest first.
  nlohmann::json describe();

 private:
  struct Job {
    nlohmann::json saved;  ///< docs/formats.md describes it.
    std::optional<EventReader> events;
    std::unique_ptr<Child> child;
    bool waiting = false;
    std::optional<Error> death;
    std::optional<std::chrono::steady_clock::time_point> asked_to_stop;

    bool active() const { return waiting || child; }
    bool live() const { return saved["arguments"][0] == "live"; }
  };

  std::filesystem::path file(int id, std::string_view extension) const;
  std::vector<std::filesystem::path> free_outputs(const Order& order) const;
  static std::vector<std::string> command(const Job& job, const std::string& program);
  Result<> enqueue(int id, Job& job);
  void start(int id, Job& job) const;
  void tend();
  nlohmann::json describe(int id, Job& job) const;

  const WorkFolder* folder_;
  std::filesystem::path program_;
  mutable std::mutex mutex_;
  std::map<int, Job> jobs_;
  int last_id_ = 0;
  std::jthread thread_;
};

}  // namespace baolero
