#pragma once

#include "show.hpp"

namespace baolero {

/// Makes the part of a song that is shown, for one kind of body and one seed.
using PartMaker = std::function<Result<Performance>(bool four_legged, std::uint32_t seed,
                                                    const DancerOptions& dancer)>;

/// Fails if an output cannot hold the job's crowd.
Result<> check_crowd(const DanceJob& job);
/// Fails if an avatar cannot be in one.
Result<> check_crowd(const Show& show);

/// Fills the floor with copies of the show's actors, and films them. `shown_s` is about how long
/// each part is.
Result<> present_crowd(Show& show, const DanceJob& job, const PartMaker& make_part, double shown_s,
                       const Monitor& monitor);

}  // namespace baolero
