#pragma once

#include <memory>
#include <optional>

#include "baolero/animate/body_shape.hpp"
#include "baolero/animate/foot_lock.hpp"
#include "baolero/avatar/avatar.hpp"

namespace baolero {

/// `fit_performance` for frames that come one at a time.
class Fitter {
 public:
  explicit Fitter(std::shared_ptr<const Avatar> avatar);

  PerformanceFrame fit(PerformanceFrame frame, float step_s);

 private:
  std::shared_ptr<const Avatar> avatar_;
  Proportions adult_ = human_proportions();
  BodyShape adult_shape_ = usual_shape(adult_);
  BodyShape shape_;
  float jump_gain_;
  FootLock lock_;
  std::optional<HumanPose> last_;
};

}  // namespace baolero
