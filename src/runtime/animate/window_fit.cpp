#include "window_fit.hpp"

#include <algorithm>

namespace baolero::fitting {

void WindowFit::load(std::size_t first, std::size_t count) {
  const auto& movers = budget_->movers;
  moments_.resize(count);
  values_.resize(count);
  locals_.resize(movers.size() * count);
  true_parents_.resize(locals_.size());
  played_.resize(locals_.size());
  Pose pose(skeleton_->joints.size());
  std::vector<Mat4> matrices(pose.size());
  for (std::size_t t = 0; t < count; ++t) {
    frames_->pose(first + t, pose);
    to_model_space(*skeleton_, pose, matrices);
    moments_[t].planted = budget_->planted[first + t];
    for (std::size_t i = 0; i < movers.size(); ++i) {
      const int parent = skeleton_->joints[movers[i].joint].parent;
      locals_[i * count + t] = pose[movers[i].joint];
      true_parents_[i * count + t] = parent == no_joint ? Mat4(1) : matrices[parent];
    }
  }
}

void WindowFit::run(std::size_t first, std::size_t count, const Coder& coder) {
  load(first, count);
  for (const float strictness : {1.f, 0.8f, 0.5f, 0.25f, 0.06f}) {
    strictness_ = strictness;
    bool met = true;
    // The last round goes on to the end, for the nearest result.
    for (std::size_t i = 0; i < budget_->movers.size() && (met || strictness < 0.1f); ++i)
      met = fit_mover(i, coder) && met;
    if (met) return;
  }
}

/// Sets the translation or the rotation to what brings the joint back to where it should be.
void WindowFit::aim(std::size_t index, TransformPart part) {
  const Mover& mover = budget_->movers[index];
  if (mover.parent < 0 || !mover.fitted[part]) return;
  for (std::size_t t = 0; t < moments_.size(); ++t) {
    Moment& now = moments_[t];
    Mat4 parent;
    simd::store(now.parent, parent);
    const Mat3 back = glm::inverse(Mat3(parent));
    const Vec3 shift =
        back * to_vec3(now.parent.move(simd::load(now.local.translation)) - now.truth.w);
    Transform aimed = now.local;
    if (part == TransformPart::translation) {
      if (!mover.pinned || (now.planted & mover.origin.feet) != 0) aimed.translation -= shift;
    } else {
      const Quat upright =
          rotation_of(Mat4(back * Mat3(true_parents_[index * moments_.size() + t]))) *
          now.local.rotation;
      const Vec3 turn = mover.aim * (glm::conjugate(upright) * shift / now.local.scale);
      aimed.rotation = glm::normalize(upright * Quat(1, turn / 2.f));
    }
    // A joint that is scaled to nothing has no way back.
    if (std::isfinite(glm::length(aimed.translation) + aimed.rotation.w)) now.local = aimed;
  }
}

/// The scale may use half of what the origin leaves, and the rotation all of it.
void WindowFit::set_probes(const Mover& mover, TransformPart part) {
  part_ = part;
  probes_ = mover.probes;
  if (part == TransformPart::translation) probes_.assign(1, mover.origin);
  for (Probe& probe : probes_) {
    if (part == TransformPart::scale) probe.share = (probe.share + mover.origin.share) / 2;
    if (!mover.leaf || part != TransformPart::rotation) probe.share *= strictness_;
  }
}

bool WindowFit::fit_mover(std::size_t index, const Coder& coder) {
  const Mover& mover = budget_->movers[index];
  const std::size_t count = moments_.size();
  const simd::Columns lead = simd::load(mover.lead);
  for (std::size_t t = 0; t < count; ++t) {
    Moment& now = moments_[t];
    now.parent = mover.parent < 0 ? lead : simd::load(played_[mover.parent * count + t]) * lead;
    now.local = locals_[index * count + t];
    now.truth = simd::place(simd::load(true_parents_[index * count + t]), now.local);
    now.rounding_m = 3e-7f * (2 + glm::length(to_vec3(now.truth.w)));
    for (const TransformPart part : all_parts)
      if (!mover.fitted[part])
        set_part(now.local, part, get_part(budget_->fixed[mover.joint], part));
  }

  bool met = true;
  for (const TransformPart part : all_parts) {
    if (part == TransformPart::translation) aim(index, TransformPart::translation);
    if (part == TransformPart::scale)
      aim(index, TransformPart::rotation);  // The scale is judged with it aimed.
    if (!mover.fitted[part]) continue;
    set_probes(mover, part);
    for (std::size_t t = 0; t < count; ++t) values_[t] = get_part(moments_[t].local, part);
    met = coder(index, part, values_) && met;
    for (std::size_t t = 0; t < count; ++t) set_part(moments_[t].local, part, values_[t]);
  }
  for (std::size_t t = 0; t < count; ++t)
    simd::store(simd::place(moments_[t].parent, moments_[t].local), played_[index * count + t]);
  return met;
}

bool WindowFit::fits(std::size_t t, Four value) const {
  const Moment& now = moments_[t];
  simd::Columns gap{};
  if (part_ == TransformPart::rotation) {
    gap = simd::place(now.parent, now.local, value);
  } else {
    Transform local = now.local;
    set_part(local, part_, value);
    gap = simd::place(now.parent, local);
  }
  gap = {gap.x - now.truth.x, gap.y - now.truth.y, gap.z - now.truth.z, gap.w - now.truth.w};
  const Tolerance& tolerance = budget_->tolerance;
  const auto less_rounding = [&](float bound_m) {
    return std::max(bound_m - now.rounding_m, bound_m / 2);
  };
  const float free_m = less_rounding(tolerance.skin_m);
  const float held_m = less_rounding(tolerance.skin_m * tolerance.contact_share);
  return std::ranges::all_of(probes_, [&](const Probe& probe) {
    const Four apart = gap.move(simd::load(&probe));
    const float bound_m = probe.share * (probe.feet & now.planted ? held_m : free_m);
    return simd::dot(apart, apart)[0] <= bound_m * bound_m;
  });
}

}  // namespace baolero::fitting
