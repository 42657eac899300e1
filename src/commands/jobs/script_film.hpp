#pragma once

#include "baolero/jobs/jobs.hpp"
#include "baolero/script/script.hpp"
#include "outputs.hpp"

namespace baolero {

/// Writes a script's videos, with their sound, and its pictures.
Result<> film_footage(const Footage& footage, const ShowOptions& show, Outputs& outputs,
                      const Monitor& monitor);

}  // namespace baolero
