#pragma once

#include <variant>
#include "baolero/batch/batch.hpp"
#include "baolero/jobs/beats.hpp"
#include "baolero/jobs/doctor.hpp"
#include "baolero/jobs/inspect.hpp"
#include "baolero/jobs/learn.hpp"
#include "baolero/jobs/live.hpp"
#include "baolero/jobs/make.hpp"
#include "baolero/jobs/pack.hpp"
#include "baolero/jobs/script.hpp"
#include "baolero/studio/studio.hpp"

namespace baolero::cli {

/// The arguments asked only for this text, such as the help.
struct Printout {
  std::string text;
};

using Command =
    std::variant<Printout, CaptureJob, DemoJob, PlayJob, DanceJob, LearnJob, MakeJob, InspectJob,
                 BeatsJob, LiveJob, StoryJob, PackJob, ScriptJob, BatchJob, StudioJob, DoctorJob>;

/// They do not begin with the program's name. A failure is bad usage.
Result<Command> parse_arguments(std::span<const std::string> arguments);

}  // namespace baolero::cli
