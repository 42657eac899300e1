#pragma once

#include "baolero/core/monitor.hpp"
#include "baolero/language/understand.hpp"
#include "baolero/story/story.hpp"

namespace baolero {

/// Understands and stages a message. Ours take the parts that the cast leaves.
Result<Story> stage_message(const std::string& message, const UnderstandOptions& reading,
                            std::span<const std::shared_ptr<const Avatar>> cast,
                            StoryOptions staging, const Monitor& monitor);

}  // namespace baolero
