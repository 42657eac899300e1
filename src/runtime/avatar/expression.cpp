#include "baolero/avatar/expression.hpp"

#include <algorithm>

namespace baolero {

std::vector<Expression> face_expressions() {
  std::vector<Expression> expressions;
  expressions.reserve(face_count);
  for (const Face face : all_faces) expressions.push_back({.name = std::string(face_name(face))});
  return expressions;
}

void resolve_expressions(std::span<const Expression> expressions, std::span<float> weights) {
  const auto group_at = [](std::size_t i) {
    return i < face_count ? group_of(all_faces[i]) : std::nullopt;
  };
  auto shares = EnumArray<FaceGroup, float, face_group_count>::filled(1);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    float& weight = weights[i];
    weight = std::clamp(weight, 0.f, 1.f);
    if (expressions[i].binary) weight = weight > 0.5f ? 1 : 0;
    for (const FaceGroup group : enum_values<FaceGroup, face_group_count>) {
      const Override rule = expressions[i].overrides[group];
      if (rule != Override::none && group_at(i) != group)
        shares[group] -= rule == Override::block ? std::ceil(weight) : weight;
    }
  }
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (const auto group = group_at(i)) weights[i] *= std::max(shares[*group], 0.f);
    if (expressions[i].binary) weights[i] = std::floor(weights[i]);
  }
}

Material express(Material material, int index, std::span<const Expression> expressions,
                 std::span<const float> weights) {
  static constexpr EnumArray<Tint, Vec3 Material::*, 6> tints{
      {&Material::base_colour, &Material::emissive_colour, &Material::shade_colour,
       &Material::matcap_colour, &Material::rim_colour, &Material::outline_colour}};
  const Material rest = material;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    for (const ColourBind& bind : expressions[i].colours) {
      if (bind.material != index) continue;
      material.*tints[bind.tint] += weights[i] * (Vec3(bind.colour) - rest.*tints[bind.tint]);
      if (bind.tint == Tint::base) material.opacity += weights[i] * (bind.colour.a - rest.opacity);
    }
    for (const UvBind& bind : expressions[i].uvs) {
      for (const Slot slot : all_slots) {
        if (bind.material != index || slot == Slot::matcap) continue;
        material.textures[slot].offset += weights[i] * (bind.offset - rest.textures[slot].offset);
        material.textures[slot].scale += weights[i] * (bind.scale - rest.textures[slot].scale);
      }
    }
  }
  return material;
}

float RangeMap::operator()(float angle) const {
  return most_out * std::clamp(angle / std::max(most_in, 1e-5f), 0.f, 1.f);
}

}  // namespace baolero
