#pragma once

#include "baolero/core/monitor.hpp"
#include "baolero/language/understand.hpp"
#include "baolero/story/story.hpp"

namespace baolero {

/// A motion file, the move of that name, or two of our grooves that the seed picks.
Result<Performance> motion_for(const PlannedAction& action, std::uint32_t seed,
                               const Monitor& monitor);

/// Understands and stages a message. Ours take the parts that the cast leaves.
Result<Story> stage_message(const std::string& message, const UnderstandOptions& reading,
                            std::span<const std::shared_ptr<const Avatar>> cast,
                            StoryOptions staging, const Monitor& monitor);

}  // namespace baolero
