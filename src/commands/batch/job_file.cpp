#include "job_file.hpp"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <set>

#include "baolero/core/limits.hpp"
#include "baolero/core/text.hpp"
#include "baolero/core/typed_text.hpp"
#include "baolero/platform/whole_file.hpp"

namespace baolero {
namespace {

constexpr const char* job_line_hint =
    R"(Each job is one line, such as {"args": ["dance", "a.mp3", "-o", "a.mp4"]}.)";

Result<nlohmann::json> parse_job_line(std::string_view line) {
  if (line.size() > limits::max_batch_line_bytes)
    return fail(std::format("it is over the limit of {} KiB.", limits::max_batch_line_bytes >> 10),
                job_line_hint);
  if (const auto fault = find_json_fault(line, limits::max_json_values))
    return fail(fault->cause, fault->hint + " " + job_line_hint);
  return nlohmann::json::parse(line, nullptr, true, true);
}

/// Other programs may keep keys of their own in a job, so a key is not refused. Each is told once.
void warn_of_other_keys(const nlohmann::json& job, const std::string& place,
                        std::set<std::string>& told, const Monitor& monitor) {
  constexpr std::size_t max_warnings = 20;
  if (!job.is_object() || !job.contains("args")) return;
  for (const auto& [key, value] : job.items())
    if (key != "args" && told.size() < max_warnings && told.insert(key).second)
      monitor.warn(std::format(R"({}: the key "{}" is ignored. Put every option in "args".)", place,
                               printable(key.substr(0, 60), '?')));
}

Result<std::vector<std::string>> job_arguments(const nlohmann::json& job) {
  const nlohmann::json& list = job.contains("args") ? job.at("args") : job;
  if (!list.is_array() || list.empty()) return fail("it has no list of \"args\".", job_line_hint);
  std::vector<std::string> arguments;
  for (const nlohmann::json& word : list) {
    if (!word.is_string() && !word.is_number())
      return fail(std::format("argument {} is neither text nor a number.", arguments.size() + 1),
                  job_line_hint);
    arguments.push_back(word.is_string() ? word.get<std::string>() : word.dump());
    if (arguments.back().contains('\0'))
      return fail(std::format("argument {} holds a NUL.", arguments.size()), "Take it out.");
  }
  // As it is when a command is copied from a terminal.
  if (arguments.size() > 1 && (arguments[0] == "baolero" || arguments[0] == "./run"))
    arguments.erase(arguments.begin());
  return arguments;
}

/// Lines end as on Unix, Windows or an old Mac.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return trimmed(line);
}

}  // namespace

Result<std::vector<JobLine>> read_job_file(const std::filesystem::path& path,
                                           const Monitor& monitor) {
  const auto text = read_typed_text(path, limits::max_batch_bytes);
  if (!text) return std::unexpected(text.error());
  std::vector<JobLine> jobs;
  std::set<std::string> other_keys;
  std::string_view rest = *text;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    if (line.empty() || line.starts_with('#') || line.starts_with("//")) continue;
    if (jobs.size() == limits::max_batch_jobs)
      return fail(
          std::format("{} is over the limit of {} jobs.", path.string(), limits::max_batch_jobs),
          "Split it into several files.");
    const auto job = parse_job_line(line);
    if (job)
      warn_of_other_keys(*job, std::format("{}, line {}", path.string(), number), other_keys,
                         monitor);
    jobs.emplace_back(number, job.and_then(job_arguments));
  }
  if (jobs.empty()) return fail(path.string() + " holds no jobs.", job_line_hint);
  if (std::ranges::any_of(jobs, [](const JobLine& job) { return job.arguments.has_value(); }))
    return jobs;
  const Error& first = jobs[0].arguments.error();
  return fail(std::format("{}, line {}: {}", path.string(), jobs[0].number, first.message),
              first.hint);
}

}  // namespace baolero
