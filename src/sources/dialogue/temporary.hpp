#pragma once

#include "baolero/dialogue/soundtrack.hpp"

namespace baolero::dialogue {

/// A new empty file in the temporary folder, which goes with the last pointer to it.
Result<SoundFile> make_temporary_file();

std::unexpected<Error> no_temporary_room();

}  // namespace baolero::dialogue
