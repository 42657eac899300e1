#pragma once

#include "baolero/jobs/story.hpp"

namespace baolero {

/// What the text of a `story` command is.
enum class StoryText : std::uint8_t { message, message_file, plan };

/// Text that ends like the name of a document is one, even if there is no such file. So a name that
/// is mistyped gets an error, and is never spoken.
StoryText classify_text(const StoryJob& job);

/// The message itself, or the content of its file.
Result<std::string> read_message(const StoryJob& job);

/// Fails if the text names a file that does not exist.
Result<> check_text_exists(const StoryJob& job);

}  // namespace baolero
