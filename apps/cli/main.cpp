#include <format>
#include <iostream>

#include "baolero/batch/events.hpp"
#include "baolero/platform/keyboard.hpp"
#include "baolero/platform/paths.hpp"
#include "baolero/platform/process.hpp"
#include "nested.hpp"
#include "terminal.hpp"

namespace {

using namespace baolero;

constexpr int done = 0;
constexpr int failed = 1;
constexpr int bad_usage = 2;

Monitor monitor_on(cli::Terminal& terminal) {
  return {.progress = std::bind_front(&cli::Terminal::progress, &terminal),
          .warn = [&](std::string_view text) { terminal.say("warning: ", text); },
          .cancelled = stop_requested,
          .status = std::bind_front(&cli::Terminal::status, &terminal)};
}

/// Carries out each kind of command, and says what came of it unless that is an error.
struct CommandRunner {
  cli::Terminal* terminal;
  const FileLedger* ledger;
  Monitor monitor;

  Result<> print(const Result<std::string>& report) const {
    if (!report) return std::unexpected(report.error());
    terminal->clear_bar();
    if (std::cout << *report << std::flush) return {};
    return fail("cannot write to standard output.", "Check where it goes.");
  }

  void name(std::span<const std::filesystem::path> outputs) const {
    // A numbered output is listed for more performers than the film may turn out to have.
    const std::vector<std::filesystem::path> written = ledger->written();
    for (const auto& output : outputs)
      if (const auto name = ledger->written_as(output);
          std::ranges::binary_search(written, real_path(name)))
        terminal->say("wrote ", name.string());
  }

  Result<> film(const auto& job) const {
    return run(job, monitor).transform([&] {
      using enum Sharding::Step;
      const Sharding& sharding = job.film.sharding;
      if (sharding.step == draw)
        terminal->say("drew shard ", std::to_string(sharding.shard));
      else if (const auto split = read_split(sharding.folder); sharding.step == lead && split)
        terminal->say("shards to draw: ", std::to_string(split->shards));
      else
        name(list_files(job).outputs);
    });
  }

  Result<> operator()(const auto& job) const { return film(job); }
  Result<> operator()(const cli::Printout& printout) const { return print(printout.text); }
  Result<> operator()(const InspectJob& job) const { return print(run(job)); }
  Result<> operator()(const LearnJob& job) const { return print(run(job, monitor)); }

  Result<> operator()(const MakeJob& job) const {
    return run(job, monitor).transform([&] { name(job.outputs); });
  }

  Result<> operator()(const PackJob& job) const {
    return print(run(job, monitor)).transform([&] { name(job.outputs); });
  }

  Result<> operator()(const BeatsJob& job) const {
    const Result<std::string> report = run(job, monitor);
    if (report && !job.out_dir.empty()) terminal->say("wrote into ", job.out_dir.string());
    return print(report);
  }

  Result<> operator()(LiveJob job) const {
    const Keyboard keyboard;
    job.keys = Keyboard::take_keys;
    return run(job, monitor).transform([&](const std::string& summary) {
      terminal->say("was live for ", summary);
    });
  }

  Result<> operator()(ScriptJob job) const {
    job.print = [&](std::string_view line) { std::ignore = print(std::string(line) + '\n'); };
    return film(job);
  }

  Result<> operator()(const DoctorJob& job) const {
    const std::vector<Finding> findings = run(job);
    return print("baolero " BAOLERO_VERSION "\n" + describe_findings(findings))
        .and_then([&]() -> Result<> {
          for (const Finding& finding : findings)
            if (finding.needed && !finding.outcome) return std::unexpected(finding.outcome.error());
          return {};
        });
  }

  Result<> operator()(StudioJob job) const {
    job.parse = cli::parse_film;
    job.ready = [&](const std::string& url) {
      terminal->say("", "The studio is at this address. Ctrl-C stops it.");
      std::ignore = print(url + '\n');
    };
    return run(job, monitor);
  }

  Result<> operator()(BatchJob job) const {
    job.examine = cli::examine_command;
    job.print = [&](std::string_view text) { std::ignore = print(std::string(text)); };
    return run(job, monitor).and_then([&](const BatchSummary& summary) -> Result<> {
      for (const auto& [line, command, cause] : summary.failures) {
        terminal->say(std::format("failed: line {}: ", line), cause.message);
        for (const std::string& more : {cause.hint, command})
          if (!more.empty()) terminal->say("        ", more);
      }
      const std::size_t failures = summary.failures.size();
      terminal->say(
          "",
          std::format(
              "{} done, {} skipped, {} failed{}", summary.done, summary.skipped, failures,
              summary.retries > 0 ? std::format(", with {} tried again", summary.retries) : ""));
      const char* again = "Run the batch again: what is finished is skipped.";
      if (summary.left > 0)
        return fail(std::format("interrupted, with {} left.", summary.left), again);
      if (failures == 0) return {};
      return fail(std::format("{} of the jobs in {} failed.", failures, job.file.string()),
                  std::string("Mend what is listed above. ") + again);
    });
  }
};

Result<> carry_out(const cli::Command& command, const CommandRunner& clerk) {
  return std::visit(
      [&](const auto& job) {
        if constexpr (requires { list_files(job); }) note_inputs(list_files(job));
        const Result<> outcome = clerk(job);
        // A reader that met an output may have failed in its own words, which would mislead.
        return check_claims().and_then([&] { return outcome; });
      },
      command);
}

}  // namespace

int main(int argc, char** argv) try {
  catch_stop_signals();
  cli::Terminal terminal;
  FileLedger ledger;
  EventLog log(ledger);
  const auto command =
      cli::parse_arguments(std::vector<std::string>(argv + std::min(argc, 1), argv + argc));
  const Result<> outcome = command.and_then([&](const cli::Command& job) {
    return carry_out(job, CommandRunner{&terminal, &ledger, log.logged(monitor_on(terminal))});
  });
  log.end(outcome, stop_requested());
  if (outcome) return done;
  terminal.report(outcome.error());
  return command ? failed : bad_usage;
} catch (const std::exception& cause) {
  std::cerr << "error: " << cause.what() << '\n';
  return failed;
}
