#pragma once

#include "baolero/avatar/avatar.hpp"
#include "baolero/jobs/pack.hpp"
#include "baolero/sinks/outputs.hpp"

namespace baolero {

/// Compresses a job's one motion for the avatar, writes each .bclip, and returns the report.
Result<std::string> pack_clip(const PackJob& job, const Avatar& avatar, float tolerance_m,
                              Outputs& outputs, const Monitor& monitor);

}  // namespace baolero
