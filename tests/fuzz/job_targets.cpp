#include "baolero/batch/events.hpp"
#include "baolero/platform/paths.hpp"
#include "baolero/sinks/shards.hpp"
#include "commands/batch/job_file.hpp"
#include "commands/jobs/live/endpoints.hpp"
#include "commands/studio/export_queue.hpp"
#include "targets.hpp"

/// These only parse. None starts a process, opens a socket or deletes a file that its input names.
namespace baolero::fuzz {
namespace {

bool run_job_file(std::string_view bytes) {
  const auto jobs = read_job_file(write_input("jobs.jsonl", bytes), {});
  if (!accepted(jobs)) return false;
  for (const JobLine& job : *jobs)
    if (accepted(job.arguments)) require(!job.arguments->empty(), "a job has a command");
  return true;
}

Seeds job_file_seeds() {
  std::string utf16 = "\xff\xfe";
  for (const char letter : std::string_view("[\"demo\"]\r\n")) utf16 += {letter, '\0'};
  return {released_file("jobs.jsonl"), utf16};
}

bool run_events(std::string_view bytes) {
  const RunRecord record = read_record(write_input("run.events", bytes));
  require(record.share >= 0 && record.share <= 1, "progress is from 0 to 1");
  return record.ended;
}

bool run_split(std::string_view bytes) {
  const auto split = read_split(write_input("split", bytes).parent_path());
  if (accepted(split)) require(split->first_frame(1) == 0, "the first shard starts the film");
  return split.has_value();
}

/// The input is a source and a sink, with a space between.
bool run_endpoints(std::string_view bytes) {
  const std::size_t gap = bytes.find(' ');
  return accepted(parse_endpoints({.sources = {std::string(bytes.substr(0, gap))},
                                   .sinks = {std::string(bytes.substr(gap + 1))}}));
}

const WorkFolder& studio_folder() {
  static const WorkFolder folder = [] {
    WorkFolder made(real_path(workspace() / "studio"));
    for (const char* shelf : {"sources", "avatars", "outfits", "backgrounds"})
      test::write_file(made.shelf(shelf) / "a", "a");
    return made;
  }();
  return folder;
}

bool run_order(std::string_view bytes) try {
  constexpr int max_depth = 4;  // As the server parses it.
  const auto json =
      nlohmann::json::parse(bytes, [](int depth, auto, auto&) { return depth < max_depth; });
  const auto order = read_order(json, studio_folder(), Purpose::preview);
  if (!accepted(order)) return false;
  for (const std::string& word : order->arguments)
    require(!word.empty() && !word.contains('\0'), "an argument can be given to a process");
  const std::string name = plain_file_name(order->title, 60);
  require(!name.contains('/') && !name.starts_with('.'), "a title gives a plain file name");
  return true;
} catch (const nlohmann::json::exception&) {
  return false;  // The server answers these as a bad request.
}

Seeds order_seeds() {
  return {R"({"command": "capture", "source": "sources/a", "avatars": ["girl", "avatars/a"],
              "outfits": ["cape", "outfits/a"], "expressions": ["happy"], "shape": "tall",
              "resolution": 720, "fps": 24, "background": "#00ff00", "start": 1, "end": 2,
              "orbit": [10, 0, 1], "careful": true, "follow": [0.5, 0.5, 0], "mirror": true,
              "formats": ["mp4", "bvh"]})",
          R"({"command": "live", "rehearse": true, "source": "sources/a", "camera": "0",
              "microphone": "0", "dance": true, "port": 8080, "background": "backgrounds/a"})",
          R"({"command": "story", "message": "a.xml", "seed": 3, "voice": true, "noCaptions": true,
              "audio": "sources/a"})",
          nlohmann::json{{"command", "story"}, {"plan", released_file("plan.xml")}}.dump()};
}

bool run_studio_job(std::string_view bytes) {
  studio_folder().shelf("jobs");
  write_input("studio/jobs/1.json", bytes);
  return !ExportQueue(studio_folder(), "baolero").describe().empty();
}

}  // namespace

std::vector<Target> job_targets() {
  return {
      {"job-file", run_job_file, job_file_seeds},
      {"events", run_events,
       [] { return Seeds{released_file("done.events"), released_file("failed.events")}; }},
      {"split", run_split, [] { return Seeds{released_file("shards/split")}; }},
      {"endpoints", run_endpoints,
       [] { return Seeds{"udp:7000 vmc:[::1]:7001", "camera:0 web:8080", "mic take.bvh"}; }},
      {"order", run_order, order_seeds},
      {"studio-job", run_studio_job, [] { return Seeds{released_file("studio/jobs/1.json")}; }}};
}

}  // namespace baolero::fuzz
