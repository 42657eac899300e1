#include <cassert>

#include "baolero/animate/animation.hpp"
#include "baolero/core/simd.hpp"

namespace baolero {
namespace {

/// Two transforms are five vectors. The weights are for the first's rotation, the second's, and all
/// the rest.
inline void mix_two(Transform* pose, const Transform* to, simd::Four kept, simd::Four taken) {
  using namespace simd;
  const auto mix_part = [&](std::size_t at, Four own, Four other) {
    store(load(pose, at) * own + load(to, at) * other, pose, at);
  };
  mix_part(0, pick<2, 2, 2, 0>(kept), pick<2, 2, 2, 0>(taken));
  mix_part(4, pick<0, 0, 0, 2>(kept), pick<0, 0, 0, 2>(taken));
  mix_part(8, pick<2>(kept), pick<2>(taken));
  mix_part(12, pick<2, 1, 1, 1>(kept), pick<2, 1, 1, 1>(taken));
  mix_part(16, pick<1, 2, 2, 2>(kept), pick<1, 2, 2, 2>(taken));
}

/// The weights of either pose's rotation, for four joints, which share one square root. The length
/// of a mix of two unit quaternions follows from their dot product.
std::array<simd::Four, 2> weigh_four(const Transform* pose, const Transform* to, float share) {
  using namespace simd;
  const auto product = [&](int i) { return load(pose + i, 3) * load(to + i, 3); };
  const auto fold = [](Four a, Four b) {
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
  };
  const Four dots = fold(fold(product(0), product(1)), fold(product(2), product(3)));
  const float left = 1 - share;
  const Four signed_share = dots < 0 ? -share : share;
  const Four scales =
      1 / square_roots(left * left + share * share + 2 * left * signed_share * dots);
  return {left * scales, signed_share * scales};
}

/// Up to 32 joints, in fours, and returns how many. All are weighed before any is mixed, so that no
/// mix waits for its square root.
std::size_t mix_block(Transform* pose, const Transform* to, std::size_t count, float share) {
  using simd::Four;
  std::array<std::array<Four, 2>, 8> weights;  // NOLINT(*-member-init): each is written first.
  const std::size_t fours = std::min(count / 4, weights.size());
  for (std::size_t i = 0; i < fours; ++i) weights[i] = weigh_four(pose + 4 * i, to + 4 * i, share);
  const Four lefts = Four{} + (1 - share);
  const Four shares = Four{} + share;
  for (std::size_t i = 0; i < fours; ++i) {
    const auto [kept, taken] = weights[i];
    mix_two(pose + 4 * i, to + 4 * i, __builtin_shufflevector(kept, lefts, 0, 1, 4, 4),
            __builtin_shufflevector(taken, shares, 0, 1, 4, 4));
    mix_two(pose + 4 * i + 2, to + 4 * i + 2, __builtin_shufflevector(kept, lefts, 2, 3, 4, 4),
            __builtin_shufflevector(taken, shares, 2, 3, 4, 4));
  }
  return 4 * fours;
}

}  // namespace

void blend_into(std::span<Transform> pose, std::span<const Transform> to, float share,
                std::span<const float> mask) {
  assert(to.size() == pose.size() && (mask.empty() || mask.size() == pose.size()));
  if (mask.empty()) {
    std::size_t i = 0;
    while (i + 4 <= pose.size()) i += mix_block(&pose[i], &to[i], pose.size() - i, share);
    for (; i < pose.size(); ++i) simd::mix(pose[i], to[i], share, pose[i]);
    return;
  }
  for (std::size_t i = 0; i < pose.size(); ++i)
    if (mask[i] > 0) simd::mix(pose[i], to[i], share * mask[i], pose[i]);
}

void subtract_from(std::span<Transform> pose, std::span<const Transform> base) {
  for (std::size_t i = 0; i < pose.size(); ++i)
    pose[i] = {pose[i].translation - base[i].translation,
               glm::conjugate(base[i].rotation) * pose[i].rotation,
               pose[i].scale - base[i].scale + 1.f};
}

void add_into(std::span<Transform> pose, std::span<const Transform> difference, float share,
              std::span<const float> mask) {
  for (std::size_t i = 0; i < pose.size(); ++i) {
    Transform part;
    simd::mix(part, difference[i], mask.empty() ? share : share * mask[i], part);
    pose[i] = {pose[i].translation + part.translation, pose[i].rotation * part.rotation,
               pose[i].scale + part.scale - 1.f};
  }
}

std::vector<float> make_mask(const Skeleton& skeleton, std::span<const int> tops) {
  std::vector<float> mask(skeleton.joints.size());
  for (const int top : tops)
    if (top != no_joint) mask[top] = 1;
  for (std::size_t i = 0; i < mask.size(); ++i)
    if (const int parent = skeleton.joints[i].parent; parent != no_joint && mask[parent] > 0)
      mask[i] = 1;
  return mask;
}

}  // namespace baolero
