#include "baolero/avatar/reduce_take.hpp"

#include <algorithm>

#include "baolero/animate/reduce_keys.hpp"
#include "baolero/core/filter.hpp"

namespace baolero {
namespace {

/// Of the tolerance, where morphs move.
constexpr float morphs_share = 0.15f;

/// How far each morph moves any vertex.
std::vector<float> morph_reaches_m(const Mesh& mesh) {
  return tabulate(mesh.morphs.size(), [&](std::size_t i) {
    float reach_m = 0;
    for (const MorphDelta& delta : mesh.morphs[i].deltas)
      reach_m = std::max(reach_m, glm::length(delta.position));
    return reach_m;
  });
}

/// A bound on how far a vertex is moved by weights that are a share of the way between two others.
float morph_gap_m(std::span<const float> reaches_m, std::span<const float> truth,
                  std::span<const float> from, std::span<const float> to, float share) {
  float gap_m = 0;
  for (std::size_t i = 0; i < std::min(reaches_m.size(), truth.size()); ++i)
    gap_m += reaches_m[i] * std::abs(blend(from[i], to[i], share) - truth[i]);
  return gap_m;
}

float worst_morph_gap_m(const Avatar& avatar, const Take& take, const ReducedTake& reduced) {
  const auto& times = reduced.morph_times_s;
  if (times.empty()) return 0;
  const std::vector<float> reaches_m = morph_reaches_m(avatar.mesh);
  const std::size_t width = reduced.morph_weights.size() / times.size();
  const auto weights = [&](std::size_t key) {
    return std::span(reduced.morph_weights).subspan(key * width, width);
  };
  const PoseFrames frames = frames_of(take);
  float worst_m = 0;
  for (std::size_t t = 0, last = 0; t < frames.count; ++t) {
    const float time_s = frames.time_s(t);
    while (last + 1 < times.size() && times[last + 1] <= time_s) ++last;
    const std::size_t next = std::min(last + 1, times.size() - 1);
    const float share = next == last ? 0 : (time_s - times[last]) / (times[next] - times[last]);
    worst_m = std::max(worst_m, morph_gap_m(reaches_m, take.frames[t].morph_weights, weights(last),
                                            weights(next), share));
  }
  return worst_m;
}

void reduce_morphs(const Avatar& avatar, const Take& take, float bound_m, ReducedTake& reduced) {
  if (take.frames[0].morph_weights.empty()) return;
  const std::vector<float> reaches_m = morph_reaches_m(avatar.mesh);
  const PoseFrames frames = frames_of(take);
  const auto weights = [&](std::size_t t) { return std::span(take.frames[t].morph_weights); };
  const auto fits = [&](std::size_t from, std::size_t to) {
    for (std::size_t t = from + 1; t < to; ++t)
      if (morph_gap_m(reaches_m, weights(t), weights(from), weights(to),
                      static_cast<float>(t - from) / (to - from)) > bound_m)
        return false;
    return true;
  };
  for (const std::size_t key : choose_keys(frames.count, fits)) {
    reduced.morph_times_s.push_back(frames.time_s(key));
    std::ranges::copy(weights(key), std::back_inserter(reduced.morph_weights));
  }
}

/// An animation may not be empty.
void key_hips(const Skeleton& skeleton, Clip& clip) {
  const int hips = std::max(skeleton.humanoid[Bone::hips], 0);
  auto track = std::ranges::lower_bound(clip.tracks, hips, {}, &JointTrack::joint);
  if (track == clip.tracks.end() || track->joint != hips) track = clip.tracks.insert(track, {hips});
  if (track->rotation.values.empty())
    track->rotation = {{0}, {skeleton.joints[hips].rest.rotation}};
}

}  // namespace

SkinShell skin_shell(const Avatar& avatar) {
  const Skeleton& skeleton = avatar.skeleton;
  const Mesh& mesh = avatar.mesh;
  SkinShell shell = bare_shell(skeleton);
  for (const Bone bone : {Bone::left_hand, Bone::right_hand})
    if (avatar.four_legged && skeleton.has(bone)) shell.feet.push_back(skeleton.humanoid[bone]);

  std::vector<Mat4> binds = rest_matrices(skeleton);
  for (Mat4& bind : binds) bind = glm::inverse(bind);
  std::vector<Bounds> boxes(binds.size());
  const auto add = [&](const Skin& skin, Vec3 position) {
    for (int i = 0; i < 4; ++i)
      if (skin.weights[i] > 0)
        boxes[skin.joints[i]].add(transform_point(binds[skin.joints[i]], position));
  };
  for (const Vertex& vertex : mesh.vertices) add(vertex.skin, vertex.position);
  for (const Morph& morph : mesh.morphs)
    for (const MorphDelta& delta : morph.deltas)
      add(mesh.vertices[delta.vertex].skin, mesh.vertices[delta.vertex].position + delta.position);
  for (std::size_t joint = 0; joint < boxes.size(); ++joint)
    if (!boxes[joint].empty())
      shell.points[joint] = tabulate(8, [&](std::size_t i) { return boxes[joint].corner(i); });
  return shell;
}

ReducedTake reduce_take(const Avatar& avatar, const Take& take, const Tolerance& tolerance,
                        float spare_share) {
  ReducedTake reduced;
  if (!take.frames.empty()) {
    Tolerance left = tolerance;
    left.skin_m *= 1 - spare_share;
    const float contact_m = left.skin_m * left.contact_share;
    reduce_morphs(avatar, take, left.skin_m * morphs_share, reduced);
    left.skin_m -= worst_morph_gap_m(avatar, take, reduced);
    left.contact_share = std::min(contact_m / left.skin_m, 1.f);
    reduced.clip = reduce_keys(avatar.skeleton, skin_shell(avatar), frames_of(take), left);
  }
  key_hips(avatar.skeleton, reduced.clip);
  return reduced;
}

SkinError measure_error(const Avatar& avatar, const Take& take, const ReducedTake& reduced) {
  SkinError error = measure_error(
      avatar.skeleton, skin_shell(avatar), frames_of(take),
      [&](float time_s, std::span<Transform> pose) { evaluate(reduced.clip, time_s, pose); });
  error.worst_m += worst_morph_gap_m(avatar, take, reduced);
  return error;
}

}  // namespace baolero
