#pragma once

#include <filesystem>

namespace baolero {

/// Whether a Video4Linux node gives pictures. A USB camera has a second node with only metadata.
bool is_capture_device(const std::filesystem::path& node);

}  // namespace baolero
