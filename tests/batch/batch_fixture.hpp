#pragma once

#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>

#include "support/command.hpp"

namespace baolero::test {

using Arguments = std::vector<std::string>;

/// Runs batches of the real program.
class BatchFixture : public Command {
 protected:
  void write_jobs(const std::vector<Arguments>& jobs) const {
    std::string text;
    for (const Arguments& job : jobs) text += nlohmann::json{{"args", job}}.dump() + "\n";
    write_file(folder / "jobs.jsonl", text);
  }

  Exit batch(Arguments flags = {}) const {
    flags.insert(flags.begin(), {"batch", "jobs.jsonl"});
    return baolero(flags);
  }

  /// Waits until a task whose name is this has drafts and no end, and returns its process's ID.
  int await_worker(const std::string& task) const {
    for (int turn = 0; turn < 20'000;
         ++turn, std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
      std::error_code error;
      for (std::filesystem::recursive_directory_iterator at(folder / "jobs.batch", error), end;
           at != end; at.increment(error))
        if (const std::string events =
                at->path().filename() == task + ".events" ? read_file(at->path()) : "";
            events.contains("\"draft\"") && !events.contains("\"end\""))
          return nlohmann::json::parse(events.substr(0, events.find('\n')))["pid"];
    }
    throw std::runtime_error("no worker began " + task);
  }

  /// A line for each frame or packet of a video's pictures or sound, with its times and checksum.
  std::string sums_of(const std::string& name, const std::string& selection) const {
    const Scratch aside;
    aside.ffmpeg("-i " + (folder / name).string() + " " + selection + " -f framemd5 sums");
    return read_file(aside / "sums");
  }

  std::size_t count_drafts() const {
    std::size_t count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path()))
      count += entry.path().extension() == ".part";
    return count;
  }
};

inline Arguments with(Arguments arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

}  // namespace baolero::test
