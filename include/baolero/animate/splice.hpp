#pragma once

#include <span>

#include "baolero/rig/performance.hpp"

namespace baolero {

/// Rotates a performance about the Y axis by `turn`, then moves it by `shift`, in leg lengths.
Performance place(Performance performance, float turn, Vec3 shift);

/// Turns a performance to face the front, and keeps it near the origin.
Performance centre(Performance motion);

/// Joins performances end to end, at the first one's frame rate or faster. Each starts where the
/// last ended, after a short transition in which limbs keep their speed and the feet step.
Performance splice(std::span<const Performance> parts);

}  // namespace baolero
