#pragma once

#include <variant>

#include "baolero/core/limits.hpp"
#include "baolero/jobs/jobs.hpp"

/// The local page. docs/guide/studio.md describes it.
namespace baolero {

using FilmJob = std::variant<CaptureJob, DanceJob, PlayJob, StoryJob>;
/// Reads a command's arguments as the program does, so that a preview is of what an export makes.
using FilmParser = std::function<Result<FilmJob>(std::span<const std::string>)>;

struct StudioJob {
  std::filesystem::path folder;  ///< Or Baolero in the user's home.
  int port = 0;                  ///< Or any that is free.
  int max_upload_mib = limits::max_upload_mib;
  bool open_browser = true;
  std::filesystem::path program;  ///< That runs each export. Or this one.
  FilmParser parse;
  /// Gets the page's address, with its token, once it answers.
  std::function<void(const std::string& url)> ready = [](const std::string&) {};
};

/// Serves the page until the monitor cancels, which is no failure.
Result<> run(const StudioJob& job, const Monitor& monitor);

}  // namespace baolero
