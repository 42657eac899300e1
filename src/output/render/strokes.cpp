#include "strokes.hpp"

#include <algorithm>

namespace baolero::gpu {

std::vector<Stroke> list_strokes(const Avatar& avatar, std::span<const DrawPart> parts) {
  std::vector<Stroke> strokes;
  for (int i = 0; i < std::ssize(avatar.mesh.primitives); ++i) {
    const Material& material = avatar.mesh.primitives[i].material;
    Variant unmasked = parts[i].surface;
    unmasked.features &= ~bit(Feature::masked);
    for (const auto& [range, variant] :
         {std::pair(parts[i].solid, unmasked), {parts[i].partial, parts[i].surface}}) {
      if (range.index_count == 0) continue;
      const int order = draw_order(material);
      strokes.push_back({order, i, range, variant});
      // Solid outlines wait for every solid surface, which hides most of them before they are
      // shaded.
      constexpr int after_solids = 2;
      if (material.shading == Shading::mtoon && material.outline_width > 0)
        strokes.push_back(
            {std::max(order, after_solids), i, range, outline_variant(avatar, i, variant)});
    }
  }
  std::ranges::stable_sort(strokes, {}, &Stroke::order);
  return strokes;
}

MaterialData material_at(const Avatar& avatar, int primitive, const TakeFrame& frame) {
  return pack_material(express(avatar.mesh.primitives[primitive].material, primitive,
                               avatar.expressions, frame.expression_weights),
                       frame.time_s);
}

}  // namespace baolero::gpu
