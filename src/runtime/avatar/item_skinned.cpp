#include <algorithm>
#include <map>

#include "baolero/core/text.hpp"
#include "wearing.hpp"

namespace baolero {
namespace {

/// Without the armature's name that some programs put first.
std::string joint_key(const std::string& name) {
  return lower_case(name.substr(name.find_last_of(":|") + 1));
}

/// Moves a model from its own skeleton to a wearer's.
class Rebinder {
 public:
  Rebinder(const Avatar& model, Avatar& wearer)
      : model_(&model),
        wearer_(&wearer),
        from_(rest_matrices(model.skeleton)),
        to_(rest_matrices(wearer.skeleton)),
        bearings_(find_bearings(wearer)),
        joints_(from_.size(), no_joint),
        anchors_(from_.size(), no_joint) {}

  Result<> rebind(bool let_out) {
    match_joints();
    if (pairs_.empty())
      return fail("none of the model's joints has the name of one of its bones",
                  "Name them with \"bones\" in an outfit's file, or wear it as a prop.");
    measure();
    find_moves();
    add_joints();
    Mesh mesh = moved_mesh();
    add_springs();
    if (let_out) wearing::let_out(*wearer_, mesh);
    wearing::add_model(*wearer_, *model_, std::move(mesh));
    return {};
  }

 private:
  /// How the part of the model round a joint gets to the wearer, and the turn alone.
  struct Move {
    Mat4 matrix{1};
    Quat turn = no_rotation;
  };

  int count() const { return static_cast<int>(from_.size()); }
  int parent(int joint) const { return model_->skeleton.joints[joint].parent; }
  Vec3 was(int joint) const { return from_[joint][3]; }
  Vec3 goes(int joint) const { return to_[joints_[joint]][3]; }
  Bone bone(int joint) const { return bearings_[joints_[joint]].bone; }
  /// The nearest matched joint above.
  int above(int joint) const {
    return parent(joint) == no_joint ? no_joint : anchors_[parent(joint)];
  }

  void match_joints() {
    const Skeleton& theirs = wearer_->skeleton;
    std::map<std::string, int> named;
    for (const Bone one : all_bones)
      if (theirs.has(one)) named[lower_case(std::string(bone_name(one)))] = theirs.humanoid[one];
    for (int joint = 0; joint < std::ssize(theirs.joints); ++joint)
      if (!theirs.joints[joint].name.empty() && is_below(theirs, joint, 0))
        named.try_emplace(joint_key(theirs.joints[joint].name), joint);
    // What swings on the model's own springs stays its own, whatever it is called.
    const std::vector<Bearing> own = find_bearings(*model_);
    const int hips = theirs.humanoid[Bone::hips];
    for (int joint = 0; joint < count(); ++joint) {
      const auto found = named.find(joint_key(model_->skeleton.joints[joint].name));
      if (model_->skeleton.humanoid[own[joint].bone] == joint)
        joints_[joint] = theirs.humanoid[own[joint].bone];
      else if (found != named.end() && !own[joint].swings &&
               (found->second == hips || is_below(theirs, found->second, hips)))
        joints_[joint] = found->second;
      anchors_[joint] = joints_[joint] == no_joint ? above(joint) : joint;
      if (joints_[joint] != no_joint) pairs_.push_back(joint);
    }
  }

  /// The size of the wearer beside the model, and the quarter turns between the ways they face.
  void measure() {
    Vec2 lengths(0);
    Vec2 heading(0);
    for (const int joint : pairs_) {
      if (above(joint) == no_joint) continue;
      const Vec3 a = was(joint) - was(above(joint));
      const Vec3 b = goes(joint) - goes(above(joint));
      lengths += Vec2(glm::length(a), glm::length(b));
      heading += Vec2(a.x * b.x + a.z * b.z, a.z * b.x - a.x * b.z);
    }
    if (lengths.x > 1e-6f && lengths.y > 1e-6f) scale_ = lengths.y / lengths.x;
    if (glm::length(heading) > 0.005f * lengths.x * lengths.y / pairs_.size())
      facing_ =
          glm::angleAxis(std::round(std::atan2(heading.y, heading.x) / (pi / 2)) * pi / 2, y_axis);
  }

  /// Takes `start` to `end`, and a bone that lies along `old_span` to the length of `span`.
  Move stretched(Vec3 start, Vec3 end, Quat turn, Vec3 old_span = {}, Vec3 span = {}) const {
    Mat3 linear = glm::mat3_cast(turn) * scale_;
    if (const float old_m = glm::length(old_span) * scale_; old_m > 1e-4f) {
      const Vec3 way = glm::normalize(turn * old_span);
      const float gain = std::clamp(glm::length(span) / old_m, 0.2f, 5.f);
      linear = (Mat3(1) + (gain - 1) * glm::outerProduct(way, way)) * linear;
    }
    Mat4 matrix(linear);
    matrix[3] = Vec4(end - linear * start, 1);
    return {matrix, turn};
  }

  /// Rigs put the spine's joints where they like, so the trunk goes by its four corners.
  std::optional<Move> trunk_move() const {
    std::array<Vec3, 2> old{};
    std::array<Vec3, 2> now{};
    for (int i = 0; i < 4; ++i) {
      const Side side = both_sides[i % 2];
      const Bone corner = (i < 2 ? leg(side) : arm(side)).upper;
      const auto found = std::ranges::find(joints_, wearer_->skeleton.humanoid[corner]);
      if (found == joints_.end()) return std::nullopt;
      old[i / 2] += was(static_cast<int>(found - joints_.begin())) / 2.f;
      now[i / 2] += Vec3(to_[*found][3]) / 2.f;
    }
    const Quat turn = rotation_between(facing_ * (old[1] - old[0]), now[1] - now[0]) * facing_;
    return stretched(old[0], now[0], turn, old[1] - old[0], now[1] - now[0]);
  }

  Move own_move(int joint) const {
    const Bone zone = zone_of(bone(joint));
    const bool upright = zone <= Bone::head;
    const Quat turn = upright || above(joint) == no_joint ? facing_ : moves_[above(joint)].turn;
    int next = no_joint;
    for (const int child : pairs_)
      if (above(child) == joint && bone(child) > bone(joint) &&
          (next == no_joint || bone(child) < bone(next)))
        next = child;
    const bool an_end =
        std::ranges::contains(std::array{Bone::head, Bone::left_hand, Bone::right_hand,
                                         Bone::left_foot, Bone::right_foot},
                              bone(joint));
    if (next == no_joint || an_end) return stretched(was(joint), goes(joint), turn);
    const Vec3 old_span = was(next) - was(joint);
    const Vec3 span = goes(next) - goes(joint);
    return stretched(was(joint), goes(joint),
                     upright ? turn : rotation_between(turn * old_span, span) * turn, old_span,
                     span);
  }

  void find_moves() {
    const std::optional<Move> trunk = trunk_move();
    moves_.resize(from_.size());
    for (const int joint : pairs_)
      moves_[joint] = trunk && zone_of(bone(joint)) == Bone::hips ? *trunk : own_move(joint);
    for (int joint = 0; joint < count(); ++joint) {
      if (anchors_[joint] == no_joint) anchors_[joint] = pairs_[0];
      moves_[joint] = moves_[anchors_[joint]];
    }
  }

  /// Only joints that move by themselves are added. What hangs from any other goes to the joint
  /// that carries that one.
  void add_joints() {
    std::vector<bool> moving(from_.size());
    std::vector<Quat> axes(from_.size(), no_rotation);
    for (const SpringChain& chain : model_->springs.chains)
      for (const SpringJoint& link : chain.joints) moving[link.joint] = true;
    for (const Constraint& constraint : model_->constraints) {
      moving[constraint.joint] = moving[constraint.source] = true;
      // It copies a turn in its source's own axes, which the wearer may have another way.
      if (const int source = constraint.source;
          constraint.kind == Constraint::Kind::rotation && joints_[source] != no_joint)
        axes[constraint.joint] = glm::inverse(moves_[source].turn * rotation_of(from_[source])) *
                                 rotation_of(to_[joints_[source]]);
    }
    first_added_ = static_cast<int>(to_.size());
    for (int joint = 0; joint < count(); ++joint) {
      if (joints_[joint] != no_joint) continue;
      const int carrier = joints_[parent(joint) == no_joint ? pairs_[0] : parent(joint)];
      joints_[joint] = carrier;
      if (!moving[joint]) continue;
      const auto& [matrix, turn] = moves_[joint];
      to_.push_back(Transform{transform_point(matrix, was(joint)),
                              turn * rotation_of(from_[joint]) * axes[joint]}
                        .matrix());
      joints_[joint] =
          add_joint_at(wearer_->skeleton, model_->skeleton.joints[joint].name, carrier, to_.back());
    }
  }

  Mesh moved_mesh() const {
    Mesh mesh = model_->mesh;
    std::vector<Mat3> linears;
    for (Vertex& vertex : mesh.vertices) {
      Mat4 move(0);
      Skin skin{.weights = Vec4(0)};
      for (int k = 0; k < 4; ++k) {
        if (vertex.skin.weights[k] == 0) continue;
        move += moves_[vertex.skin.joints[k]].matrix * vertex.skin.weights[k];
        const std::uint16_t joint = joints_[vertex.skin.joints[k]];
        int place = 0;
        while (skin.weights[place] != 0 && skin.joints[place] != joint) ++place;
        skin.joints[place] = joint;
        skin.weights[place] += vertex.skin.weights[k];
      }
      vertex.skin = skin;
      vertex.position = transform_point(move, vertex.position);
      vertex.normal = direction_or(vertex.normal * glm::inverse(Mat3(move) / scale_), y_axis);
      linears.emplace_back(move);
    }
    for (Morph& morph : mesh.morphs)
      for (MorphDelta& delta : morph.deltas) {
        delta.position = linears[delta.vertex] * delta.position;
        delta.normal = linears[delta.vertex] * delta.normal / scale_;
      }
    return mesh;
  }

  void add_springs() {
    SpringRig& rig = wearer_->springs;
    const auto colliders = static_cast<int>(rig.colliders.size());
    for (Collider collider : model_->springs.colliders) {
      const int joint = collider.joint;
      const Mat4 move = glm::inverse(to_[joints_[joint]]) * moves_[joint].matrix * from_[joint];
      collider.joint = joints_[joint];
      collider.offset = transform_point(move, collider.offset);
      collider.tail = transform_point(move, collider.tail);
      collider.normal = direction_or(Mat3(move) * collider.normal, Vec3(0));
      collider.radius_m *= scale_;
      rig.colliders.push_back(collider);
    }
    for (SpringChain chain : model_->springs.chains) {
      for (SpringJoint& link : chain.joints) {
        link.joint = joints_[link.joint];
        link.radius_m *= scale_;
      }
      std::erase_if(chain.joints,
                    [&](const SpringJoint& link) { return link.joint < first_added_; });
      for (int& collider : chain.colliders) collider += colliders;
      if (chain.centre != no_joint)
        chain.centre =
            is_below(model_->skeleton, pairs_[0], chain.centre) ? 0 : joints_[chain.centre];
      if (chain.joints.size() > 1) rig.chains.push_back(std::move(chain));
    }
    for (Constraint constraint : model_->constraints) {
      constraint.joint = joints_[constraint.joint];
      constraint.source = joints_[constraint.source];
      if (constraint.joint >= first_added_) wearer_->constraints.push_back(constraint);
    }
  }

  const Avatar* model_;
  Avatar* wearer_;
  std::vector<Mat4> from_, to_;
  std::vector<Bearing> bearings_;  ///< Of the wearer's joints.
  /// For each of the model's joints: the wearer's, and the model's matched one at or above it.
  std::vector<int> joints_, anchors_;
  std::vector<int> pairs_;  ///< The model's joints that are matched.
  std::vector<Move> moves_;
  float scale_ = 1;
  Quat facing_ = no_rotation;
  int first_added_ = 0;
};

}  // namespace

Content skinned_content(std::shared_ptr<const Avatar> model, bool let_out) {
  return [model = std::move(model), let_out](Avatar& wearer) -> Result<> {
    if (model->four_legged != wearer.four_legged)
      return fail(wearer.four_legged ? "it stands on four legs" : "it stands on two legs");
    return Rebinder(*model, wearer).rebind(let_out);
  };
}

}  // namespace baolero
