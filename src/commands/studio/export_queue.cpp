#include "export_queue.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#include <ranges>
#include <set>

#include "baolero/core/limits.hpp"
#include "baolero/platform/paths.hpp"
#include "baolero/platform/staged_file.hpp"
#include "baolero/platform/whole_file.hpp"

namespace baolero {
namespace {

/// A live show needs a moment to finish its recording.
constexpr std::chrono::seconds time_to_stop{30};
constexpr auto most_performers =
    std::max<std::size_t>({limits::max_dancers, limits::max_plan_cast, limits::max_script_actors});

bool is_saved_job(const nlohmann::json& saved) {
  const auto is_words = [&](const char* key) {
    return saved.contains(key) && saved[key].is_array() &&
           std::ranges::all_of(saved[key], &nlohmann::json::is_string);
  };
  return saved.contains("version") && saved["version"] == 1 && saved.contains("title") &&
         saved["title"].is_string() && is_words("outputs") && is_words("arguments") &&
         !saved["arguments"].empty();
}

/// The names that outputs may have on disk. One with `{n}` stands for a file of each performer.
std::vector<std::filesystem::path> possible_names(const std::vector<std::string>& outputs) {
  std::vector<std::filesystem::path> names;
  for (const std::filesystem::path output : outputs) {
    names.push_back(output);
    if (is_numbered(output))
      std::ranges::move(number_outputs({&output, 1}, most_performers), std::back_inserter(names));
  }
  return names;
}

std::string_view state_of(const RunRecord& record, bool asked_to_stop, bool died) {
  if (record.succeeded()) return "done";
  if (asked_to_stop) return "cancelled";
  return died || (record.ended && !record.interrupted) ? "failed" : "stopped";
}

}  // namespace

ExportQueue::ExportQueue(const WorkFolder& folder, std::filesystem::path program)
    : folder_(&folder), program_(std::move(program)) {
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder.shelf("jobs"), error)) {
    const std::string stem = entry.path().stem();
    int id = 0;
    std::from_chars(stem.data(), stem.data() + stem.size(), id);
    if (entry.path() != file(id, ".json") || id == std::numeric_limits<int>::max()) continue;
    last_id_ = std::max(last_id_, id);
    auto saved = nlohmann::json::parse(
        read_whole_file(entry, 2 * std::size_t{limits::max_order_bytes}).value_or(""), nullptr,
        false);
    if (!is_saved_job(saved)) continue;
    jobs_[id] = {std::move(saved), EventReader(file(id, ".events"))};
    read_record(file(id, ".events")).remove_drafts();
  }
  // Children stop when the thread that started them ends, so one thread starts them all.
  thread_ = std::jthread([this](const std::stop_token& stop) {
    for (bool busy = true; busy; std::this_thread::sleep_for(std::chrono::milliseconds(25))) {
      const std::scoped_lock lock(mutex_);
      tend();
      busy = !stop.stop_requested() || std::ranges::any_of(std::views::values(jobs_), &Job::active);
    }
  });
}

ExportQueue::~ExportQueue() {
  const std::scoped_lock lock(mutex_);
  for (Job& job : std::views::values(jobs_)) {
    job.waiting = false;
    job.asked_to_stop = std::chrono::steady_clock::now();
    if (job.child) job.child->interrupt();
  }
}

std::filesystem::path ExportQueue::file(int id, std::string_view extension) const {
  return folder_->root() / "jobs" / std::format("{}{}", id, extension);
}

std::vector<std::filesystem::path> ExportQueue::name_outputs(const Order& order) const {
  const std::scoped_lock lock(mutex_);
  return free_outputs(order);
}

std::vector<std::filesystem::path> ExportQueue::free_outputs(const Order& order) const {
  const std::filesystem::path shelf = folder_->shelf("outputs");
  std::set<std::filesystem::path> promised;
  for (const Job& job : std::views::values(jobs_))
    for (std::filesystem::path& name : possible_names(job.saved["outputs"]))
      promised.insert(std::move(name));
  const auto taken = [&](const std::filesystem::path& name) {
    std::error_code error;
    return promised.contains(name) ||
           std::filesystem::exists(std::filesystem::symlink_status(shelf / name, error));
  };
  // A title's own "{n}" must not number the files.
  std::string title = order.title;
  while (title.contains("{n}")) title.replace(title.find("{n}"), 3, "(n)");
  for (int count = 1;; ++count) {
    std::vector<std::string> names;
    std::vector<std::filesystem::path> outputs;
    for (const std::string& format : order.formats) {
      const std::filesystem::path plain = plain_file_name(title + format, 60);
      const bool numbered = order.numbered && any_holds({&plain, 1}, SinkType::Holds::performer);
      names.push_back(std::format("{}{}{}{}", plain.stem().string(),
                                  count > 1 ? std::format("-{}", count) : "",
                                  numbered ? ".{n}" : "", format));
      outputs.push_back(shelf / names.back());
    }
    if (std::ranges::none_of(possible_names(names), taken)) return outputs;
  }
}

Result<int> ExportQueue::add(const Order& order) {
  const std::scoped_lock lock(mutex_);
  const std::vector<std::filesystem::path> outputs = free_outputs(order);
  Job job;
  job.saved = {{"format", "baolero-job"},
               {"version", 1},
               {"title", order.title},
               {"arguments", order.writing(outputs)},
               {"outputs", nlohmann::json::array()}};
  for (const std::filesystem::path& output : outputs)
    job.saved["outputs"].push_back(output.filename().string());
  const int id = ++last_id_;
  folder_->shelf("jobs");
  return enqueue(id, job)
      .and_then([&] {
        return save_file(file(id, ".json"),
                         job.saved.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
      })
      .transform([&] {
        jobs_[id] = std::move(job);
        return id;
      });
}

Result<> ExportQueue::enqueue(int id, Job& job) {
  const auto others = std::views::values(jobs_);
  if (std::ranges::count_if(others, &Job::active) >= limits::max_waiting_exports)
    return fail(std::format("{} jobs are waiting already.", limits::max_waiting_exports),
                "Let some finish, or cancel them.");
  if (job.live() &&
      std::ranges::any_of(others, [](const Job& other) { return other.active() && other.live(); }))
    return fail("a live show is running already.", "Stop it first.");
  std::error_code error;
  std::filesystem::remove(file(id, ".events"), error);
  job = {std::move(job.saved), EventReader(file(id, ".events")), nullptr, true};
  return {};
}

Result<> ExportQueue::change(int id, std::string_view verb) {
  const std::scoped_lock lock(mutex_);
  const auto found = jobs_.find(id);
  if (found == jobs_.end()) return fail("there is no such job.", "Reload the page.");
  Job& job = found->second;
  if (verb == "cancel") {
    if (job.active() && !job.asked_to_stop) job.asked_to_stop = std::chrono::steady_clock::now();
    job.waiting = false;
    if (job.child) job.child->interrupt();
    return {};
  }
  if (job.active()) return fail("the job is not over.", "Cancel it first.");
  // A second show would write over the recording of the first.
  if (verb == "again" && !job.live() && !read_record(file(id, ".events")).succeeded())
    return enqueue(id, job);
  if (verb != "remove") return fail("the job cannot do that.", "Reload the page.");
  std::error_code error;
  for (const char* extension : {".json", ".events"})
    std::filesystem::remove(file(id, extension), error);
  jobs_.erase(found);
  return {};
}

Result<> ExportQueue::press(int id, std::string_view key) {
  const std::scoped_lock lock(mutex_);
  const auto found = jobs_.find(id);
  if (found != jobs_.end() && found->second.child && key.size() == 1 &&
      found->second.child->type(key))
    return {};
  return fail("no live show took that key.", "Start one first.");
}

std::vector<std::string> ExportQueue::command(const Job& job, const std::string& program) {
  std::vector<std::string> words = job.saved["arguments"];
  words.insert(words.begin(), program);
  return words;
}

void ExportQueue::start(int id, Job& job) const {
  job.waiting = false;
  auto child = start_logged(command(job, program_), file(id, ".events"), {.input = ""});
  if (child)
    job.child = std::make_unique<Child>(std::move(*child));
  else
    job.death = child.error();
}

void ExportQueue::tend() {
  bool exporting = false;
  for (auto& [id, job] : jobs_) {
    if (!job.child) continue;
    const std::optional<int> status = job.child->poll();
    const auto now = std::chrono::steady_clock::now();
    if (!status && now - job.asked_to_stop.value_or(now) < time_to_stop) {
      exporting |= !job.live();
      continue;
    }
    job.child.reset();
    const RunRecord record = read_record(file(id, ".events"));
    record.remove_drafts();
    if (status && !record.ended) job.death = describe_death(*status);
  }
  for (auto& [id, job] : jobs_)
    if (job.waiting && (job.live() || !std::exchange(exporting, true))) start(id, job);
}

nlohmann::json ExportQueue::describe() {
  const std::scoped_lock lock(mutex_);
  nlohmann::json list = nlohmann::json::array();
  for (auto& [id, job] : std::views::reverse(jobs_)) list.push_back(describe(id, job));
  return list;
}

nlohmann::json ExportQueue::describe(int id, Job& job) const {
  const RunRecord record = job.events ? job.events->update() : RunRecord();
  std::string_view state = state_of(record, job.asked_to_stop.has_value(), job.death.has_value());
  if (job.active()) state = job.waiting ? "waiting" : "running";
  const std::string program = find_program("baolero").empty() ? program_.string() : "baolero";
  nlohmann::json told{{"id", id},
                      {"title", job.saved["title"]},
                      {"live", job.live()},
                      {"state", state},
                      {"step", record.step},
                      {"share", record.share},
                      {"status", record.status},
                      {"warnings", record.warnings},
                      {"outputs", job.saved["outputs"]},
                      {"command", shell_line(command(job, program))}};
  // A show that was cut off leaves what it had recorded.
  told["kept"] = nlohmann::json::array();
  if (state == "done" || (job.live() && !job.active()))
    for (const std::filesystem::path& name : possible_names(job.saved["outputs"]))
      if (folder_->find("outputs", "outputs" / name)) told["kept"].push_back(name.string());
  if (state != "failed") return told;
  const Error cause = record.outcome ? job.death.value_or(Error()) : record.outcome.error();
  told.update({{"error", cause.message}, {"hint", cause.hint}});
  return told;
}

}  // namespace baolero
