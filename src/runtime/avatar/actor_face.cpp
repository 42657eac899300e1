#include <algorithm>

#include "baolero/avatar/actor.hpp"
#include "baolero/core/text.hpp"

namespace baolero {

Result<> Actor::set_expression(std::string_view name, float weight) {
  std::string known;
  controls_.expressions.resize(avatar_->expressions.size());
  for (std::size_t i = 0; i < controls_.expressions.size(); ++i) {
    const Expression& expression = avatar_->expressions[i];
    if (expression.empty()) continue;
    if (expression.name == name) {
      controls_.expressions[i] = weight;
      return {};
    }
    add_to_list(known, expression.name);
  }
  return fail(avatar_->name + " has no expression called \"" + std::string(name) + "\".",
              known.empty() ? "It has none." : "It has: " + known + ".");
}

void Actor::show_gaze(const Poser& poser, Vec2 gaze, FaceWeights& face) {
  const Skeleton& skeleton = avatar_->skeleton;
  const LookAt& look = avatar_->look_at;
  if (controls_.look_at && skeleton.has(Bone::head)) {
    const int head = skeleton.humanoid[Bone::head];
    gaze = gaze_towards(glm::conjugate(poser.rotation(head)) *
                            (*controls_.look_at - poser.position(head)) -
                        look.offset * world_.scale);
  }
  shown_.gaze = gaze;
  const auto [left, up] = std::pair(gaze.x, gaze.y);
  if (look.by_expression) {
    face[Face::look_left] += look.outward(left);
    face[Face::look_right] += look.outward(-left);
    face[Face::look_up] += look.up(up);
    face[Face::look_down] += look.down(-up);
    return;
  }
  const Quat pitch = glm::angleAxis(look.down(-up) - look.up(up), x_axis);
  for (const auto& [eye, yaw] : {std::pair(Bone::left_eye, look.outward(left) - look.inward(-left)),
                                 {Bone::right_eye, look.inward(left) - look.outward(-left)}}) {
    if (!skeleton.has(eye)) continue;
    const int joint = skeleton.humanoid[eye];
    Quat& local = shown_.pose[joint].rotation;
    local = rest_->to_local(joint,
                            rest_->from_local(joint, local) * glm::angleAxis(yaw, y_axis) * pitch);
  }
}

void Actor::show_face(const FaceWeights& face) {
  const auto& expressions = avatar_->expressions;
  std::vector<float>& weights = shown_.expression_weights = controls_.expressions;
  weights.resize(expressions.size());
  FaceWeights asked = face;
  // Both eyes shut is a blink, which every avatar has. A wink needs a morph of its own.
  const float both = std::min(face[Face::blink_left], face[Face::blink_right]);
  if (!avatar_->expression(Face::blink).empty()) {
    asked[Face::blink] = std::max(face[Face::blink], both);
    for (const Face eye : {Face::blink_left, Face::blink_right})
      asked[eye] = std::max(face[eye] - asked[Face::blink], 0.f);
  }
  for (std::size_t i = 0; i < face_count; ++i) weights[i] = std::max(weights[i], asked.values[i]);
  resolve_expressions(expressions, weights);

  std::ranges::transform(avatar_->mesh.morphs, shown_.morph_weights.begin(), &Morph::rest_weight);
  for (std::size_t i = 0; i < weights.size(); ++i)
    for (const MorphBind& bind : expressions[i].morphs)
      shown_.morph_weights[bind.morph] += weights[i] * bind.weight;
}

}  // namespace baolero
