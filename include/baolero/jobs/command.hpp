#pragma once

#include <optional>
#include <variant>

#include "baolero/core/monitor.hpp"
#include "baolero/jobs/job_files.hpp"

/// Each command has a header, with a struct of its options that is called a job, and a file that
/// holds the rest of it as these functions. A command leaves out any that it does not need.
///
/// - `flags_of` lists its flags, each bound to a field of the job.
/// - `fill_in` adds what the flags left out, such as the name of an output.
/// - `check` validates the options without reading any file. `run` does this too.
/// - `list_files` gives the files that it will read and write.
/// - `run` does it. If it fails, no output is written or changed.
namespace baolero {

/// What a flag may have besides its names, target and help.
struct FlagRules {
  std::optional<std::pair<int, int>> range;  ///< The least and the most of a whole number.
  std::vector<std::string> words;            ///< Values that the shell's completions offer.
  bool shows_default = false;
  std::optional<bool> required;  ///< If unset, only an argument by position is.
  std::string excludes;          ///< An earlier flag that cannot be given with it.
  std::string environment;       ///< A variable that gives its default.
  std::string group;             ///< The heading that it has in the help.
  bool repeats = false;          ///< Its parser takes it any number of times.
};

/// A flag, or an argument by position if its name has no dash.
struct Flag {
  using Switch = std::function<void()>;
  /// Takes a value, and returns what is wrong with it, or an empty string.
  using Parser = std::function<std::string(const std::string& value)>;
  /// A list takes the flag any number of times.
  using Target =
      std::variant<bool*, int*, std::uint32_t*, float*, double*, std::optional<std::uint32_t>*,
                   std::optional<float>*, std::optional<double>*, std::string*,
                   std::filesystem::path*, std::vector<std::string>*,
                   std::vector<std::filesystem::path>*, Switch, Parser>;

  std::string names;  ///< With commas between them.
  /// What the help calls its value, or empty if it takes none. In a list such as NAME|FILE|none, a
  /// word in lower case stands for itself.
  std::string value;
  Target target;
  std::string help;
  FlagRules rules;
};

using Flags = std::vector<Flag>;

inline Flags operator+(Flags flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

}  // namespace baolero
