#include <algorithm>

#include "baolero/animate/t_pose.hpp"
#include "draft.hpp"

namespace baolero::loading {
namespace {

/// The binds of one skin that say where their joints were. Those that move vertices come first.
struct SkinBinds {
  std::vector<const Bind*> binds;
  std::size_t weighted = 0;
};

/// The largest skin comes first.
std::vector<SkinBinds> binds_by_skin(const Draft& draft) {
  const std::vector<bool> weighted = weighted_binds(draft);
  std::map<int, SkinBinds> by_index;
  for (const bool wanted : {true, false})
    for (std::size_t i = 0; i < weighted.size(); ++i) {
      const Bind& bind = draft.binds[i];
      // Some exporters write the identity for a joint that moves nothing.
      const bool usable =
          std::isnormal(glm::determinant(bind.to_joint)) && (wanted || bind.to_joint != Mat4(1));
      if (bind.skin < 0 || weighted[i] != wanted || !usable) continue;
      by_index[bind.skin].binds.push_back(&bind);
      by_index[bind.skin].weighted += wanted ? 1 : 0;
    }
  std::vector<SkinBinds> skins;
  for (auto& [index, skin] : by_index)
    if (std::ranges::any_of(skin.binds, [](const Bind* bind) { return bind->to_joint != Mat4(1); }))
      skins.push_back(std::move(skin));
  std::ranges::stable_sort(skins, std::greater{}, &SkinBinds::weighted);
  return skins;
}

/// Works out where each joint was in the model's space when the skins were bound.
class BindPose {
 public:
  explicit BindPose(const Draft& draft)
      : draft_(&draft), stored_(rest_matrices(draft.avatar.skeleton)) {
    const std::vector<SkinBinds> skins = binds_by_skin(draft);
    std::vector<Mat4> to_model;
    for (const SkinBinds& skin : skins) {
      to_model.push_back(placed.empty() ? place_first(skin)
                                        : place_next(skin, skins[0], to_model[0]));
      // With no mesh, no joint has weight, and all count alike.
      const std::size_t count = skins[0].weighted > 0 ? skin.weighted : skin.binds.size();
      for (const Bind* bind : std::span(skin.binds).first(count))
        placed.try_emplace(bind->joint, to_model.back() * glm::inverse(bind->to_joint));
    }
    for (std::size_t i = 0; i < skins.size(); ++i)
      for (const Bind* bind : std::span(skins[i].binds).subspan(skins[i].weighted)) {
        const Mat4 matrix = to_model[i] * glm::inverse(bind->to_joint);
        const float scale = glm::length(matrix[0]) / glm::length(stored_[bind->joint][0]);
        if (scale > 0.5f && scale < 2) placed.try_emplace(bind->joint, matrix);
      }
  }

  std::map<int, Mat4> placed;

 private:
  Mat4 stored_place(const Bind& bind) const { return stored_[bind.joint] * bind.to_joint; }

  /// A skin stays where its first joint has it. If the stored pose is not the bind pose, that joint
  /// may lean any way, so the skin is stood along the axes that it was modelled in.
  Mat4 place_first(const SkinBinds& skin) const {
    const Mat4 stored = stored_place(*skin.binds[0]);
    const Quat turn = rotation_of(stored);
    const bool posed = std::ranges::any_of(skin.binds, [&](const Bind* bind) {
      return glm::length(to_rotation_vector(rotation_of(stored_place(*bind)) *
                                            glm::conjugate(turn))) > degree;
    });
    if (!posed) return stored;
    const Vec3 pivot = stored_[skin.binds[0]->joint][3];
    const Quat fix = snap_to_axes(turn) * glm::conjugate(turn);
    return Transform{pivot - fix * pivot, fix}.matrix() * stored;
  }

  /// Each skin has a space of its own, which a joint that is placed already ties to the model's.
  Mat4 place_next(const SkinBinds& skin, const SkinBinds& first, const Mat4& first_to_model) const {
    for (const Bind* bind : skin.binds)
      if (const auto known = placed.find(bind->joint); known != placed.end())
        return known->second * bind->to_joint;
    // In FBX, that space is the mesh's node.
    if (draft_->format == "FBX") {
      const auto node = [&](const SkinBinds& of) {
        return stored_[draft_->binds[of.binds[0]->skin].joint];
      };
      return first_to_model * glm::inverse(node(first)) * node(skin);
    }
    int above = skin.binds[0]->joint;
    while (above != no_joint && !placed.contains(above))
      above = draft_->avatar.skeleton.joints[above].parent;
    const Mat4 moved =
        above == no_joint ? Mat4(1) : placed.at(above) * glm::inverse(stored_[above]);
    return moved * stored_place(*skin.binds[0]);
  }

  const Draft* draft_;
  std::vector<Mat4> stored_;
};

}  // namespace

bool adopt_bind_pose(Draft& draft) {
  const std::map<int, Mat4> placed = BindPose(draft).placed;
  Skeleton& skeleton = draft.avatar.skeleton;
  std::vector<Mat4> world = rest_matrices(skeleton);
  for (int joint = 1; joint < std::ssize(world); ++joint) {
    Joint& own = skeleton.joints[joint];
    if (const auto bound = placed.find(joint); bound != placed.end())
      own.rest = decompose(glm::inverse(world[own.parent]) * bound->second);
    world[joint] = world[own.parent] * own.rest.matrix();
  }
  return std::ranges::any_of(both_sides, [&](Side side) {
    return placed.contains(skeleton.humanoid[arm(side).lower]) ||
           placed.contains(skeleton.humanoid[leg(side).lower]) ||
           placed.contains(skeleton.humanoid[leg(side).end]);
  });
}

}  // namespace baolero::loading
