#pragma once

#include "flow_fit.hpp"
#include "patch.hpp"

namespace baolero {

/// Measures how the background moves. Each picture is compared with a key frame, not with the
/// picture before, so that errors do not add up.
class MotionTracker {
 public:
  /// Measures the step between two pictures. `before` must be the `now` of the last call.
  void add(const GreyPicture& before, const GreyPicture& now, double step_s);

  /// The steps so far, in the pixels of the source. Their parallax is revised until the next key.
  const std::vector<BackgroundMotion>& steps() const { return steps_; }

 private:
  struct Feature {
    Patch patch;  ///< As it was in the key frame.
    int level;
    Vec2 key;
    Vec2 at;  ///< Where it is in the latest picture. If it was not found, where the flow put it.
    Vec2 velocity{0};
    bool found = true;

    std::optional<Vec2> find(const GreyPicture& picture, Vec2 guess) const;
  };
  struct Measurement {
    Flow step;
    float trust = 0;
    float parallax = 0;
    float lost_share = 0;  ///< Of the features in view, less those that were found again.
  };

  bool key_is_stale(float radius_px) const;
  void set_key(const GreyPicture& picture);
  Measurement measure(const GreyPicture& before, const GreyPicture& now);
  Flow release(const Flow& step, float radius_px);

  std::vector<Feature> features_;
  Flow since_key_;
  Flow last_step_;
  Flow withheld_;  ///< Motion too small to tell from noise, until more is added to it.
  bool moving_ = false;
  float last_trust_ = 0;           ///< Of the fit alone.
  float losses_per_s_ = 1;         ///< The recent rate of `lost_share`.
  float longest_baseline_px_ = 0;  ///< Since the key frame.
  double key_age_s_ = 0;
  std::size_t first_step_of_key_ = 0;
  std::vector<BackgroundMotion> steps_;
};

}  // namespace baolero
