#pragma once

#include <span>

#include "baolero/capture/track.hpp"

namespace baolero {

/// Fails if a dancer who was asked for was not found in the video of this name. Otherwise it warns
/// of any choice that was made for the user, and of the seconds that are doubtful.
Result<> check_findings(std::span<const Tracking> dancers, const std::string& name,
                        const TrackOptions& options, const Monitor& monitor);

}  // namespace baolero
