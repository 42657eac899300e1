#pragma once

#include "baolero/dance/choreography.hpp"
#include "baolero/stage/backdrop.hpp"
#include "baolero/stage/camera.hpp"

/// What the camera and the lights make of a song. Times count from the start of the film.
namespace baolero::dancing {

/// Cuts on the bars that start phrases: wide for each new section and both ends, and between those
/// from the side or close on one member.
std::vector<Shot> plan_shots(const Choreography& plan, std::size_t dancers, double start_s);

/// Each kind of section has its colours, and the light behind the dancers swells on the beat. The
/// swell is kept small, so that it is no flash.
Backdrop light_stage(Backdrop backdrop, const Song& song, double time_s);

}  // namespace baolero::dancing
