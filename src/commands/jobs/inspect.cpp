#include "baolero/jobs/inspect.hpp"

#include "common/flags.hpp"
#include "common/inputs.hpp"

namespace baolero {

Flags flags_of(InspectJob& job) {
  return Flags{{"file", "", &job.avatar, "An avatar or a motion file"},
               {"--json", "", &job.json, "Print it as JSON"},
               bone_map_flag(job.bone_map)} +
         backend_flags(job.backends);
}

JobFiles list_files(const InspectJob& job) {
  JobFiles files;
  files.reads(job.avatar, InputFile::Kind::model);
  files.reads_all(std::array{job.bone_map, job.backends.cubism_core});
  files.reads_all(job.backends.plugins);
  return files;
}

Result<std::string> run(const InspectJob& job) {
  return describe_input(job.avatar, job.bone_map, job.backends, job.json);
}

}  // namespace baolero
