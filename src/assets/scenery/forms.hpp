#pragma once

#include "baolero/cast/sculpt.hpp"
#include "baolero/formats/scenery_file.hpp"

namespace baolero::scenery {

/// The surface of a part before it is placed. A sharp edge is a strip of no width, which an outline
/// opens out. `fine` is for what is seen from close by.
Shape make_form(const SceneryPart& part, bool fine);

/// How much of a haze's colour there is at a point of its form.
float haze_share(const SceneryPart& part, Vec3 point);

/// Whether a point of a form is in one of its stripes.
bool is_in_stripe(const SceneryPart& part, Vec3 point);

}  // namespace baolero::scenery
