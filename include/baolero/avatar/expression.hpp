#pragma once

#include <span>
#include <vector>

#include "baolero/avatar/material.hpp"
#include "baolero/rig/face.hpp"

/// Expressions and gaze, with the meaning that VRM 1.0 gives each value.
namespace baolero {

struct MorphBind {
  int morph = 0;
  float weight = 1;
};

enum class Tint : std::uint8_t { base, emissive, shade, matcap, rim, outline };

/// Changes a material's colour. `material` is the index of its primitive.
struct ColourBind {
  int material = 0;
  Tint tint = Tint::base;
  Vec4 colour{1};
};

struct UvBind {
  int material = 0;
  Vec2 offset{0};
  Vec2 scale{1};
};

/// How an active expression affects a group of others: not at all, blocks it, or fades it out.
enum class Override : std::uint8_t { none, block, blend };

struct Expression {
  std::string name;
  std::vector<MorphBind> morphs;
  std::vector<ColourBind> colours;
  std::vector<UvBind> uvs;
  bool binary = false;  ///< The weight snaps to 1 above 0.5, and to 0 otherwise.
  EnumArray<FaceGroup, Override, face_group_count> overrides;

  bool empty() const { return morphs.empty() && colours.empty() && uvs.empty(); }
};

/// Makes an empty expression for each face channel, in order. An avatar's custom ones follow them.
std::vector<Expression> face_expressions();

/// Applies the `binary` flags and overrides to the requested weights, in place.
void resolve_expressions(std::span<const Expression> expressions, std::span<float> weights);

/// Applies the expressions' colour and UV binds to material `index`. The weights must be resolved.
Material express(Material material, int index, std::span<const Expression> expressions,
                 std::span<const float> weights);

/// Maps a gaze angle to an eye bone's angle, or to an expression's weight.
struct RangeMap {
  float most_in = 90 * degree;
  float most_out = 10 * degree;

  float operator()(float angle) const;
};

struct LookAt {
  bool by_expression = false;
  Vec3 offset{0, 0.06f, 0};  ///< From the head's joint to between the eyes.
  RangeMap inward, outward, down, up;
};

}  // namespace baolero
