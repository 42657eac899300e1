#pragma once

#include "baolero/capture/solve.hpp"
#include "baolero/jobs/capture.hpp"
#include "common/film_steps.hpp"

/// The steps of `capture --replace-dancer`.
namespace baolero {

/// Fails if an option asks for a setting or a camera, which the footage gives.
Result<> check_replacement(const CaptureJob& job);

/// The footage, with avatars in its dancers' places. For a comparison its frames fill only the
/// right half of the film's size, and wait for the source to be set beside them.
Result<Film> film_replacement(const CaptureJob& job, const Cast& cast,
                              const std::shared_ptr<const VideoTracks>& tracks,
                              const Capture& capture, const Monitor& monitor);

}  // namespace baolero
