#include "baolero/core/easing.hpp"

#include "baolero/core/math.hpp"

namespace baolero {

float ease(Easing easing, float share) {
  if (share <= 0) return 0;
  if (share >= 1) return 1;
  const float left = 1 - share;
  switch (easing) {
    case Easing::in:
      return share * share * share;
    case Easing::out:
      return 1 - left * left * left;
    case Easing::in_out:
      return ramp(0, 1, share);
    case Easing::back:
      return 1 - left * left * (2.7f * left - 1.7f);
    case Easing::elastic:
      return 1 - left * left * left * std::cos(6.5f * pi * share);
    case Easing::bounce:
      return 1 - left * left * std::abs(std::cos(3.5f * pi * share * share));
    case Easing::linear:
      break;
  }
  return share;
}

}  // namespace baolero
