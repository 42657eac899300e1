#include "motion_tracker.hpp"

#include "baolero/core/smoothing.hpp"
#include "feature_grid.hpp"

namespace baolero {
namespace {

// Lengths are in the pixels of a `GreyPicture`.

/// A key frame is replaced once the picture has moved this far, or too few of its features remain.
constexpr float most_key_motion_px = 16;
constexpr float least_found_share = 0.6f;
constexpr double most_key_age_s = 4;
/// How often to look for features while there are none to trust.
constexpr double untrusted_key_age_s = 0.4;
/// A camera at rest is taken to move once this much has added up, and to rest again below the
/// second. What is under the second at a new key frame is noise.
constexpr float start_moving_px = 0.3f;
constexpr float stop_moving_px = 0.05f;
/// A feature that is further than this from where it was expected is sought from coarse to fine.
constexpr float most_surprise_px = 1;
/// Below this, neither motion nor trust is reported.
constexpr float least_motion_trust = 0.15f;
/// The rate at which features are lost is averaged, and limited so that a cut is soon forgotten.
constexpr float losses_half_life_s = 0.4f;
constexpr float most_losses_per_s = 8;
/// How far off a feature of each level may be measured. Those of the second are faint.
constexpr std::array feature_noise_px{0.4f, 1.f};
/// How much of the motion since the key frame a new fit may take back, as a correction.
constexpr float most_slip_share = 0.1f;
/// Parallax is not judged on less motion than this.
constexpr float least_parallax_baseline_px = 3;

/// Logos and subtitles stand still in the top and the bottom of the picture, so what does that has
/// little vote, unless it fills more of those bands than they would.
void discount_overlays(std::span<FlowMatch> matches, const GreyPlane& plane) {
  constexpr float top_share = 0.15f;
  constexpr float bottom_share = 0.25f;
  constexpr float least_vote = 0.1f;
  constexpr float still_px = 0.25f;
  const Vec2 size = 2.f * plane.middle();
  const auto may_be_overlay = [&](const FlowMatch& match) {
    const float down = 0.5f + match.from.y / size.y;
    return (down < top_share || down > 1 - bottom_share) &&
           glm::length(match.measured * (match.to - match.from)) < still_px;
  };
  const float filled = static_cast<float>(std::ranges::count_if(matches, may_be_overlay)) /
                       ((top_share + bottom_share) * feature_cells);
  for (FlowMatch& match : matches)
    if (may_be_overlay(match)) match.vote = std::max(least_vote, ramp(0.4f, 0.7f, filled));
}

/// The few features on a plain backdrop may all be on shadows, or on people who have no box. Those
/// change their shape, and so are soon lost.
float chance_of_scenery(std::size_t features, float losses_per_s) {
  return std::max(ramp(100, 140, static_cast<float>(features)), ramp(1.6f, 0.9f, losses_per_s));
}

}  // namespace

std::optional<Vec2> MotionTracker::Feature::find(const GreyPicture& picture, Vec2 guess) const {
  const auto scale = static_cast<float>(1 << level);
  return patch.find(picture.levels[level], guess / scale).transform([&](Vec2 pixel) {
    return pixel * scale;
  });
}

bool MotionTracker::key_is_stale(float radius_px) const {
  if (steps_.empty()) return true;
  const auto found = static_cast<float>(std::ranges::count(features_, true, &Feature::found));
  return key_age_s_ > (last_trust_ > 0 ? most_key_age_s : untrusted_key_age_s) ||
         since_key_.size_px(radius_px) > most_key_motion_px ||
         found < least_found_share * static_cast<float>(features_.size());
}

void MotionTracker::set_key(const GreyPicture& picture) {
  const GreyPlane& plane = picture.plane();
  features_.clear();
  for (const auto [pixel, level] : find_features(picture))
    if (const auto patch =
            Patch::cut(picture.levels[level], pixel / static_cast<float>(1 << level)))
      features_.push_back(
          {*patch, level, pixel, pixel, last_step_.starting_at(pixel - plane.middle())});
  if (withheld_.size_px(plane.long_side() / 2) < stop_moving_px) withheld_ = {};
  since_key_ = {};
  longest_baseline_px_ = least_parallax_baseline_px;
  key_age_s_ = 0;
  first_step_of_key_ = steps_.size();
}

MotionTracker::Measurement MotionTracker::measure(const GreyPicture& before,
                                                  const GreyPicture& now) {
  const GreyPlane& plane = now.plane();
  const Vec2 middle = plane.middle();
  const float radius_px = plane.long_side() / 2;
  std::vector<FlowMatch> from_key;
  std::vector<FlowMatch> from_before;
  const PixelBox view = PixelBox{Vec2(0), 2.f * middle}.grown(-Patch::side - 1);
  float in_view = 0;
  float lost = 0;
  for (Feature& feature : features_) {
    const Vec2 guess = feature.at + feature.velocity;
    std::optional<Vec2> seen;
    if (!now.shows_person(guess)) {
      seen = feature.find(now, guess);
      if (feature.found && (!seen || glm::distance(*seen, guess) > most_surprise_px))
        seen = feature.find(now, follow_coarsely(before, feature.at, now, guess));
      if (view.contains(guess) && !before.shows_person(feature.at)) {
        ++in_view;
        lost += static_cast<float>(feature.found) - static_cast<float>(seen.has_value());
      }
    }
    feature.found = seen.has_value();
    if (!seen) continue;
    const glm::mat2& measured = feature.patch.measured();
    from_key.push_back(
        {feature.key - middle, *seen - middle, measured, 1, feature_noise_px[feature.level]});
    from_before.push_back({feature.at - middle, *seen - middle, measured});
    feature.velocity = *seen - feature.at;
    feature.at = *seen;
  }

  discount_overlays(from_key, plane);
  const bool travelling = !steps_.empty() && steps_.back().parallax > 0.5f;
  const FlowFit fit = fit_flow(from_key, since_key_ + last_step_, travelling, radius_px);
  // If the fit has gone over to other features, as from a wall to the floor, the change in it is
  // no motion of the camera.
  const Flow change = fit.flow - since_key_;
  const Flow direct = refit_flow(from_before, fit, radius_px);
  const float most_slip_px = start_moving_px + most_slip_share * fit.flow.size_px(radius_px);
  const Flow step = (change - direct).size_px(radius_px) < most_slip_px ? change : direct;
  since_key_ = fit.flow;

  // The flow supplies what a feature did not measure: all of it, or its motion along its edge.
  for (Feature& feature : features_) {
    const glm::mat2 open = glm::mat2(1) - (feature.found ? feature.patch.measured() : glm::mat2(0));
    feature.at += open * (feature.key + since_key_.starting_at(feature.key - middle) - feature.at);
    feature.velocity += open * (step.starting_at(feature.at - middle) - feature.velocity);
  }
  return {step, fit.trust, fit.parallax, lost / std::max(in_view, 1.f)};
}

Flow MotionTracker::release(const Flow& step, float radius_px) {
  withheld_ = withheld_ + step;
  moving_ = withheld_.size_px(radius_px) > (moving_ ? stop_moving_px : start_moving_px);
  return moving_ ? std::exchange(withheld_, {}) : Flow();
}

void MotionTracker::add(const GreyPicture& before, const GreyPicture& now, double step_s) {
  const float radius_px = now.plane().long_side() / 2;
  if (key_is_stale(radius_px)) set_key(before);
  Measurement measured = measure(before, now);
  const float lost_share = measured.lost_share;
  // Blur or a change of light may spoil the key frame, and leave the picture before of use.
  if (first_step_of_key_ < steps_.size() && measured.trust < last_trust_ / 2) {
    set_key(before);
    measured = measure(before, now);
  }
  key_age_s_ += step_s;
  last_trust_ = measured.trust;
  last_step_ = measured.trust > 0 ? measured.step : Flow();

  const auto elapsed_s = static_cast<float>(std::max(step_s, 1e-3));
  losses_per_s_ = std::lerp(losses_per_s_, std::min(lost_share / elapsed_s, most_losses_per_s),
                            catch_up(elapsed_s, losses_half_life_s));
  measured.trust *= chance_of_scenery(features_.size(), losses_per_s_);
  if (measured.trust < least_motion_trust) measured.trust = 0;
  const Flow step = release(measured.trust > 0 ? last_step_ : Flow(), radius_px);
  const float earlier_parallax = steps_.empty() || !moving_ ? 0 : steps_.back().parallax;
  // Travel over a floor shears the picture, so roll and zoom are read from its rows.
  steps_.push_back({step.starting_at(Vec2(0)) * static_cast<float>(now.reduction),
                    step.roll + step.shear.y, step.zoom + step.shear.x, measured.trust,
                    earlier_parallax});
  const float baseline_px = since_key_.size_px(radius_px);
  if (measured.trust == 0 || baseline_px < longest_baseline_px_) return;
  longest_baseline_px_ = baseline_px;
  for (BackgroundMotion& motion : std::span(steps_).subspan(first_step_of_key_))
    motion.parallax = measured.parallax;
}

}  // namespace baolero
