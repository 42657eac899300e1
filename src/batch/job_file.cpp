#include "job_file.hpp"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>

#include "baolero/core/limits.hpp"
#include "baolero/core/text.hpp"
#include "baolero/core/whole_file.hpp"

namespace baolero {
namespace {

constexpr const char* job_line_hint =
    R"(Each job is one line of UTF-8, such as {"args": ["dance", "a.mp3", "-o", "a.mp4"]}.)";

Result<nlohmann::json> parse_job_line(std::string_view line) {
  if (line.size() > limits::max_batch_line_bytes)
    return fail(std::format("it is over the limit of {} KiB.", limits::max_batch_line_bytes >> 10),
                job_line_hint);
  try {
    return nlohmann::json::parse(line, nullptr, true, true);
  } catch (const nlohmann::json::parse_error& error) {
    const bool encoding = std::string_view(error.what()).contains("UTF-8");
    return fail(std::format("it is not {} from column {} on.", encoding ? "UTF-8" : "JSON",
                            std::min(error.byte, line.size())),
                job_line_hint);
  } catch (const nlohmann::json::exception&) {
    return fail("it has a number that is too large.", "Put the number in quotes.");
  }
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

Result<std::vector<JobLine>> read_job_file(const std::filesystem::path& path) {
  const auto text = read_whole_file(path, limits::max_batch_bytes).transform(decode_text);
  if (!text) return std::unexpected(text.error());
  std::vector<JobLine> jobs;
  std::string_view rest = *text;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    if (line.empty() || line.starts_with('#') || line.starts_with("//")) continue;
    if (jobs.size() == limits::max_batch_jobs)
      return fail(
          std::format("{} is over the limit of {} jobs.", path.string(), limits::max_batch_jobs),
          "Split it into several files.");
    jobs.emplace_back(number, parse_job_line(line).and_then(job_arguments));
  }
  if (jobs.empty()) return fail(path.string() + " holds no jobs.", job_line_hint);
  if (std::ranges::any_of(jobs, [](const JobLine& job) { return job.arguments.has_value(); }))
    return jobs;
  const Error& first = jobs[0].arguments.error();
  return fail(std::format("{}, line {}: {}", path.string(), jobs[0].number, first.message),
              first.hint);
}

}  // namespace baolero
