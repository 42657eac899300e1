#pragma once

#include "baolero/figure/cutout.hpp"

namespace baolero {

/// Rigs a figure from its layers' names, adding whichever it lacks of blinking, a mouth,
/// expressions, a turning head, limbs and swinging hair. See docs/reference/figures.md.
void rig_by_names(Cutout& cutout);

}  // namespace baolero
