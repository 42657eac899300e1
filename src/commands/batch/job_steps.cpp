#include "job_steps.hpp"

#include <algorithm>
#include <format>

#include "baolero/platform/paths.hpp"
#include "baolero/platform/whole_file.hpp"
#include "baolero/sinks/shards.hpp"

namespace baolero {

JobSteps::JobSteps(std::size_t index, const BatchEntry& entry, const std::filesystem::path& state,
                   std::filesystem::path program, std::optional<double> shard_s)
    : index_(index),
      entry_(&entry),
      folder_(state / entry.key),
      program_(std::move(program)),
      shard_s_(entry.facts && entry.facts->shardable ? shard_s : std::nullopt) {}

bool JobSteps::finished() const { return read_record(task("done").events()).fresh(folder_); }

void JobSteps::recognise_outputs() {
  if (!entry_->facts || entry_->facts->files.if_taken == IfTaken::replace) return;
  const RunRecord last = read_record(task("done").events());
  overwrites_ = std::ranges::all_of(entry_->facts->files.outputs, [&](const auto& output) {
    const FileStamp now = FileStamp::of(real_path(output));
    return now.size < 0 ? !last.written.empty() : std::ranges::contains(last.written, now);
  });
}

void JobSteps::forget() const {
  std::error_code error;
  for (const char* step : {"lead", "join"}) read_record(task(step).events()).remove_drafts();
  std::filesystem::remove_all(folder_, error);
}

std::string JobSteps::printed() const {
  return read_whole_file(task("done").output(), 1 << 30).value_or("");
}

std::vector<std::string> JobSteps::warnings() const {
  return read_record(task("done").events()).warnings;
}

Task JobSteps::task(const std::string& step) const {
  const bool shard = std::isdigit(static_cast<unsigned char>(step[0]));
  Task made{index_, (shard ? pieces() : folder_) / step, {program_.string()}};
  made.words.insert(made.words.end(), entry_->arguments.begin(), entry_->arguments.end());
  // Our flags go first, since the job's own arguments may have a "--".
  if (overwrites_) made.words.insert(made.words.begin() + 2, "--overwrite");
  if (!shard_s_) return made;
  const auto at =
      made.words.insert(made.words.begin() + 2, {"--shard", step, "--shard-dir", pieces().string(),
                                                 "--shard-seconds", std::format("{}", *shard_s_)});
  if (!entry_->facts->cached) made.words.insert(at, {"--cache", pieces().string()});
  return made;
}

Result<std::vector<Task>> JobSteps::next() {
  const Task lead = task("lead");
  if (stage_ == Stage::fresh) {
    if (shard_s_ && read_split(pieces()) && read_record(lead.events()).fresh())
      return draw_or_finish();
    forget();
    std::error_code error;
    std::filesystem::create_directories(folder_, error);
    if (error)
      return fail(std::format("cannot make {}: {}.", folder_.string(), error.message()),
                  "Make room on its disk.");
    stage_ = Stage::leading;
    return std::vector{lead};
  }
  if (stage_ == Stage::leading) return draw_or_finish();
  // Shards of two different films would not show as an error anywhere else.
  if (!read_record(lead.events()).fresh())
    return fail("a file that it reads changed while its shards were drawn.",
                "Run the batch again.");
  if (stage_ == Stage::joining) return finish(task("join"));
  stage_ = Stage::joining;
  return std::vector{task("join")};
}

Result<std::vector<Task>> JobSteps::draw_or_finish() {
  const Result<Split> split = read_split(pieces());
  if (!split) return finish(task("lead"));
  std::vector<Task> tasks;
  for (int shard = 1; shard <= split->shards; ++shard)
    if (Task part = task(std::to_string(shard)); !read_record(part.events()).fresh())
      tasks.push_back(std::move(part));
  stage_ = tasks.empty() ? Stage::joining : Stage::drawing;
  if (tasks.empty()) tasks.push_back(task("join"));
  return tasks;
}

Result<std::vector<Task>> JobSteps::finish(const Task& last) const {
  const Task done = task("done");
  std::error_code error;
  std::filesystem::rename(last.output(), done.output(), error);
  std::filesystem::rename(last.events(), done.events(), error);
  std::filesystem::remove_all(pieces(), error);
  return {};
}

}  // namespace baolero
