#pragma once

#include <variant>

#include "baolero/core/limits.hpp"
#include "baolero/jobs/capture.hpp"
#include "baolero/jobs/dance.hpp"
#include "baolero/jobs/play.hpp"
#include "baolero/jobs/script.hpp"
#include "baolero/jobs/story.hpp"

/// The studio, a local web app. docs/guide/studio.md describes it.
namespace baolero {

using FilmJob = std::variant<CaptureJob, DanceJob, PlayJob, StoryJob, ScriptJob>;
/// Parses arguments as the command line does, so that a preview matches the export.
using FilmParser = std::function<Result<FilmJob>(std::span<const std::string>)>;

struct StudioJob {
  std::filesystem::path folder;  ///< The work folder. Empty means Baolero in the user's home.
  int port = 0;                  ///< 0 picks a free port.
  int max_upload_mib = limits::max_upload_mib;
  bool open_browser = true;
  std::filesystem::path program;  ///< The executable that runs exports. Empty means this one.
  FilmParser parse;
  /// Called with the page's URL, including its token, once the server is ready.
  std::function<void(const std::string& url)> ready = [](const std::string&) {};
};

Flags flags_of(StudioJob& job);

/// Serves the page until the monitor cancels, and then returns success.
Result<> run(const StudioJob& job, const Monitor& monitor);

}  // namespace baolero
