#pragma once

#include "arguments.hpp"

/// Commands that are read on behalf of a batch or the studio.
namespace baolero::cli {

Result<CommandFacts> examine_command(std::span<const std::string> arguments);
Result<FilmJob> parse_film(std::span<const std::string> arguments);

}  // namespace baolero::cli
