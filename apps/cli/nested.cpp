#include "nested.hpp"

namespace baolero::cli {
namespace {

template <class Job, class... Others>
constexpr bool is_one_of = (std::is_same_v<Job, Others> || ...);

template <class Job>
Result<CommandFacts> facts_of(const Job& job) {
  if constexpr (is_one_of<Job, BatchJob, StudioJob>) {
    return fail("a batch cannot hold batch or studio.", "Run that by itself.");
  } else if constexpr (requires { job.film; }) {
    const bool whole = job.film.sharding.step == Sharding::Step::whole;
    if (!whole)
      return fail("a batch makes its own shards.",
                  "Give it --shard-seconds, and leave out --shard.");
    return CommandFacts{list_files(job), !is_one_of<Job, LiveJob>, !job.film.cache.empty()};
  } else if constexpr (requires { list_files(job); }) {
    return CommandFacts{list_files(job)};
  } else {
    return CommandFacts{};
  }
}

template <class Job>
Result<FilmJob> film_of(const Job& job) {
  if constexpr (is_one_of<Job, CaptureJob, DanceJob, PlayJob, StoryJob, ScriptJob>)
    return job;
  else
    return fail("that command makes no film to preview.", "Reload the page.");
}

}  // namespace

Result<CommandFacts> examine_command(std::span<const std::string> arguments) {
  return parse_arguments(arguments).and_then([](const Command& command) {
    return std::visit([](const auto& job) { return facts_of(job); }, command);
  });
}

Result<FilmJob> parse_film(std::span<const std::string> arguments) {
  return parse_arguments(arguments).and_then([](const Command& command) {
    return std::visit([](const auto& job) { return film_of(job); }, command);
  });
}

}  // namespace baolero::cli
