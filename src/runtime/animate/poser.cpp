#include "baolero/animate/poser.hpp"

namespace baolero {
namespace {

Mat4 world_matrix(const Poser& poser, int joint) {
  return poser.place.matrix() * model_matrix(*poser.skeleton, poser.pose, joint);
}

}  // namespace

Vec3 Poser::position(int joint) const { return world_matrix(*this, joint)[3]; }

Quat Poser::rotation(int joint) const {
  return rotation_of(world_matrix(*this, joint)) * glm::conjugate(rest->rotations[joint]);
}

void Poser::turn(int joint, Quat by) const {
  const Quat parent = rotation_of(world_matrix(*this, skeleton->joints[joint].parent));
  pose[joint].rotation =
      glm::normalize(glm::conjugate(parent) * by * parent * pose[joint].rotation);
}

void Poser::shift(int joint, Vec3 by_m) const {
  pose[joint].translation +=
      glm::inverse(Mat3(world_matrix(*this, skeleton->joints[joint].parent))) * by_m;
}

void Poser::set_rotation(int joint, Quat wanted) const {
  turn(joint, wanted * glm::conjugate(rotation(joint)));
}

}  // namespace baolero
