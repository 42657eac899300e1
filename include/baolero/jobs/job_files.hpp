#pragma once

#include "baolero/jobs/live.hpp"
#include "baolero/jobs/pack.hpp"
#include "baolero/jobs/script.hpp"

/// The files that each command reads and writes, as they can be known before it runs. A batch takes
/// its order from these lists, and a command's `FileLedger` begins with them.
namespace baolero {

struct InputFile {
  /// How to find the files that this one names.
  enum class Kind : std::uint8_t { plain, model, outfit, plan, actions, script };

  std::filesystem::path path;  ///< A folder stands for all that is in it. It need not exist.
  Kind kind = Kind::plain;
  /// For actions, the folder in which their props are found.
  std::filesystem::path props_folder;

  auto operator<=>(const InputFile&) const = default;
};

struct JobFiles {
  std::vector<InputFile> inputs;
  std::vector<std::filesystem::path> outputs;
  IfTaken if_taken = IfTaken::replace;
  /// Files and folders that it both reads and changes.
  std::vector<std::filesystem::path> updated;
};

JobFiles list_files(const CaptureJob& job);
JobFiles list_files(const DemoJob& job);
JobFiles list_files(const PlayJob& job);
JobFiles list_files(const DanceJob& job);
JobFiles list_files(const StoryJob& job);
JobFiles list_files(const ScriptJob& job);
JobFiles list_files(const LiveJob& job);
JobFiles list_files(const LearnJob& job);
JobFiles list_files(const MakeJob& job);
JobFiles list_files(const PackJob& job);
JobFiles list_files(const InspectJob& job);
JobFiles list_files(const BeatsJob& job);

/// The files that an input names, which may name more. A model or an outfit is loaded to find out.
/// Where they cannot be known, as for a script, the answer is the folder that they must lie in.
std::vector<InputFile> files_named_by(const InputFile& input);

/// Enters a job's inputs in the ledger, so that even one that it never opens cannot be overwritten.
void note_inputs(const JobFiles& files);

}  // namespace baolero
