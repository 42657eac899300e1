#pragma once

#include "baolero/avatar/actor.hpp"
#include "baolero/avatar/detail.hpp"

namespace baolero {

/// Recolours a crowd member's hair and clothes.
struct Dye {
  Vec3 tint{1};   ///< A linear colour that multiplies them.
  float hue = 0;  ///< A rotation of hue, in radians.
};

/// One member of a crowd. The host may change any field between updates.
struct CrowdMember {
  /// Plays the member's graph. Its `frame()` is the latest key pose, which may be slightly ahead.
  Actor actor;
  /// If set, this plays instead of the graph. It must come from `fit_performance` for this avatar.
  std::shared_ptr<const Performance> part;
  double part_time_s = 0;
  bool mirrored = false;  ///< Mirrors `part`.
  /// How far the graph's clips move the hips from rest, besides root motion. Culling allows for it.
  float roam_m = 0.5f;
  Dye dye;
  bool hidden = false;  ///< Treats the member as out of view.
};

/// What a renderer needs to draw one member. If `visible` is false, only `model` is valid.
struct CrowdCopy {
  std::size_t model = 0;  ///< An index into `Crowd::models`.
  bool visible = false;
  std::size_t level = 0;
  std::size_t mesh = 0;  ///< An index into `CrowdModel::meshes`.
  float px_per_m = 0;    ///< Pixels on screen for each metre of the model, on its near side.
  /// Skinning matrices to world space for the posed joints, in the order of `CrowdModel::ranks`.
  std::vector<Mat4> matrices;
  std::vector<float> morph_weights;  ///< Empty while the face is at rest.

  /// The skinning matrix of any joint. One that is not posed uses its nearest posed ancestor's.
  const Mat4& skin_matrix(const CrowdModel& its_model, int joint) const;
};

/// Animates many actors with levels of detail. Time, events and root motion are the same at every
/// level and out of view. An update allocates nothing, and its result does not depend on the number
/// of workers.
class Crowd {
 public:
  explicit Crowd(Detail detail = {});

  /// Adds a member and returns its index. Members with the same avatar share one `CrowdModel`.
  std::size_t add(CrowdMember member);
  /// Call this after giving a member another avatar. Until then it is out of view.
  void refresh(std::size_t index);

  std::size_t size() const { return members_.size(); }
  CrowdMember& member(std::size_t index) { return members_[index]; }
  const CrowdMember& member(std::size_t index) const { return members_[index]; }
  /// The results of the last update, one for each member.
  std::span<const CrowdCopy> copies() const { return copies_; }
  std::span<const std::shared_ptr<const CrowdModel>> models() const { return models_; }
  double time_s() const { return time_s_; }

  /// Advances and poses every member. Event callbacks run on the workers' threads.
  void update(double step_s, const View& view, Workers& workers);

 private:
  /// The two key poses that a member is interpolated between. The actor holds the later one.
  struct Keyed {
    double from_s = 0, to_s = 0;
    Pose from;
    std::vector<float> from_morphs;
    float level = 0;  ///< Fractional while it fades between two levels.
    bool swung = false;
  };
  struct Sight;

  void update_one(std::size_t index, const Sight& sight);
  void make_key(std::size_t index, double step_s, bool afresh);
  void show(std::size_t index, const Mat4& world);
  /// The weight of an effect, such as springs, at a fractional level.
  float share_of(bool DetailLevel::* effect, float level) const;

  Detail detail_;
  std::vector<std::shared_ptr<const CrowdModel>> models_;
  std::vector<CrowdMember> members_;
  std::vector<CrowdCopy> copies_;
  std::vector<Keyed> keyed_;
  double time_s_ = 0;
  std::size_t updates_ = 0;
};

}  // namespace baolero
