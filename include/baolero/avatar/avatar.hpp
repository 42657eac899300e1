#pragma once

#include <optional>
#include <span>
#include <string>

#include "baolero/animate/constraint.hpp"
#include "baolero/animate/spring_bones.hpp"
#include "baolero/avatar/expression.hpp"
#include "baolero/avatar/mesh.hpp"
#include "baolero/avatar/soft_body.hpp"
#include "baolero/figure/cutout.hpp"

namespace baolero {

/// Who made an avatar and what they allow.
struct Credits {
  std::vector<std::string> authors;
  std::string licence;  ///< A name or a URL.
  /// The file's other licence fields, as pairs of its own key and the value.
  std::vector<std::pair<std::string, std::string>> terms;

  bool operator==(const Credits&) const = default;
};

/// A character. Actors share it and never change it.
struct Avatar {
  std::string name;
  Credits credits;
  Skeleton skeleton;
  Proportions proportions;
  Mesh mesh;
  std::vector<Texture> textures;
  std::vector<Expression> expressions = face_expressions();
  LookAt look_at;
  std::vector<Constraint> constraints;  ///< In the order of `sort_constraints`.
  SpringRig springs;
  /// The fraction of the performer's rotation that each bone takes, such as less for a short neck.
  PerBone<float> suppleness = PerBone<float>::filled(1);
  std::optional<SoftBody> soft_body;
  /// It rests on four legs, with the arms' bones as forelegs, and not in a T-pose.
  bool four_legged = false;
  /// A 2D figure has one entry, and a 3D avatar none.
  std::vector<CutoutPart> cutouts;

  Expression& expression(Face face) { return expressions[static_cast<std::size_t>(face)]; }
  const Expression& expression(Face face) const {
    return expressions[static_cast<std::size_t>(face)];
  }
};

/// The name, authors and licence on one line, for the metadata of outputs.
std::string credit_line(const Avatar& avatar);

/// The vertex indices of each triangle that springs do not move, so not of long hair or skirts.
std::vector<std::array<std::uint32_t, 3>> firm_triangles(const Avatar& avatar);

/// Computes skinning matrices, which move an avatar's vertices from rest to a pose.
class Skinner {
 public:
  explicit Skinner(const Skeleton& skeleton);

  /// Returns one matrix for each joint, valid until the next call.
  std::span<const Mat4> matrices(std::span<const Transform> pose);

 private:
  const Skeleton* skeleton_;
  std::vector<Mat4> inverse_rest_;
  std::vector<Mat4> matrices_;
};

}  // namespace baolero
