#pragma once

#include <cmath>

#include "raster_math.hpp"

/// shaders/material.glsl, mtoon.glsl, surface.frag and floor_shadow.frag, for eight samples.
namespace baolero::gpu::raster {

using Uvs = std::array<Uv, 2>;

BAOLERO_INLINE Uv place_in(const Brush& brush, Slot slot, const Uvs& uvs) {
  const Uv& uv = (brush.variant.second_uv_slots & bit(slot)) != 0 ? uvs[1] : uvs[0];
  if ((brush.variant.moved_slots & bit(slot)) == 0) return uv;
  const glm::mat2x4& rows = brush.material->uv_transforms[slot];
  return {uv.u * all(rows[0].x) + uv.v * all(rows[0].y) + all(rows[0].z),
          uv.u * all(rows[1].x) + uv.v * all(rows[1].y) + all(rows[1].z)};
}

BAOLERO_INLINE Uvs animate(const MaterialData& material, Uvs uvs, const Eight& share) {
  Eight cosine = all(1);
  Eight sine{};
  for (int i = 0; material.uv_turn != 0 && i < 8; ++i) {
    cosine[i] = std::cos(material.uv_turn * share[i]);
    sine[i] = std::sin(material.uv_turn * share[i]);
  }
  for (Uv& uv : uvs)
    uv = {cosine * (uv.u - 0.5f) + sine * (uv.v - 0.5f) + 0.5f + share * all(material.uv_scroll.x),
          cosine * (uv.v - 0.5f) - sine * (uv.u - 0.5f) + 0.5f + share * all(material.uv_scroll.y)};
  return uvs;
}

BAOLERO_INLINE Three apply_dye(const Three& light, const Mat3* dye) {
  if (!dye) return light;
  return three((*dye)[0]) * light.x + three((*dye)[1]) * light.y + three((*dye)[2]) * light.z;
}

/// MToon's terms.
struct ToonTerms {
  const FrameData& frame;
  const MaterialData& material;

  BAOLERO_INLINE Eight lit_share(const Three& normal, const Eight& more_shift) const {
    return 0.5f + (dot(normal, three(frame.to_light)) + all(material.shading_shift) + more_shift) *
                      all(material.shading_slope);
  }
  BAOLERO_INLINE Three ambient(const Three& normal) const {
    return three(frame.ambient) +
           three(frame.ambient_slope) * (normal.y * all(material.gi_contrast));
  }
  BAOLERO_INLINE Three parametric_rim(const Three& normal, const Three& view) const {
    const Eight edge = between(all(1 + material.rim_lift) - dot(normal, view), all(1e-6f), all(1));
    return three(material.rim_colour) * power(edge, material.rim_power);
  }
  BAOLERO_INLINE Three rim_light(const Three& normal) const {
    return mix(white(), three(frame.light_colour) + ambient(normal),
               all(material.rim_lighting_mix));
  }
};

/// Any material, or its outline.
struct Surface : ToonTerms {
  const Brush& brush;
  Uvs uvs;
  Three to_eye;

  BAOLERO_INLINE bool is(Feature feature) const { return brush.variant.is(feature); }
  BAOLERO_INLINE bool has(Slot slot) const { return brush.variant.has(slot); }
  BAOLERO_INLINE Colour tap(Slot slot) const {
    return sample((*brush.maps)[slot], place_in(brush, slot, uvs));
  }
  BAOLERO_INLINE Three colour(Slot slot) const {
    return has(slot) ? to_linear(tap(slot).rgb) : white();
  }

  BAOLERO_INLINE Three bend(const Three& normal, float side) const {
    const auto [u, v] = place_in(brush, Slot::normal, uvs);
    const auto& [x, y, z] = to_eye;
    const Three across = cross({change_down(x), change_down(y), change_down(z)}, normal);
    const Three down = cross(normal, {change_across(x), change_across(y), change_across(z)});
    const Three tangent = across * change_across(u) + down * change_down(u);
    const Three bitangent = across * change_across(v) + down * change_down(v);
    const Eight longest = most(dot(tangent, tangent), dot(bitangent, bitangent));
    const Eight scale = all(side * material.normal_scale) / roots(most(longest, all(1e-36f)));
    const Three bent = tap(Slot::normal).rgb * all(2) - white();
    return unit((tangent * bent.x - bitangent * bent.y) * scale + normal * bent.z);
  }

  BAOLERO_INLINE Three mtoon(const Three& texel, const Three& base, const Three& normal) const {
    const Three shade =
        three(material.shade_colour) * (is(Feature::shade_is_base) ? texel : colour(Slot::shade));
    const Eight shift = has(Slot::shading_shift)
                            ? tap(Slot::shading_shift).rgb.x * all(material.shift_scale)
                            : Eight{};
    const Three light =
        mix(shade, base, saturate(lit_share(normal, shift))) * three(frame.light_colour) +
        ambient(normal) * base;
    if (!is(Feature::has_rim) && !has(Slot::matcap)) return light;
    const Three view = unit(to_eye);
    Three rim = is(Feature::has_rim) ? parametric_rim(normal, view) : Three{};
    if (has(Slot::matcap)) {
      const Three right = unit({view.z + 1e-9f, Eight{}, -view.x});
      const Uv uv{0.5f + 0.495f * dot(right, normal),
                  0.5f - 0.495f * dot(cross(view, right), normal)};
      rim = rim +
            three(material.matcap_colour) * to_linear(sample((*brush.maps)[Slot::matcap], uv).rgb);
    }
    return light + rim * colour(Slot::rim) * rim_light(normal);
  }

  BAOLERO_INLINE Three pbr(const Three& base, const Three& normal) const {
    const Three mapped = has(Slot::metal_rough) ? tap(Slot::metal_rough).rgb : white();
    const Eight rough = mapped.y * all(material.roughness);
    const Eight metal = mapped.z * all(material.metallic);
    const Eight alpha = most(rough * rough, all(0.003f));
    const Three view = unit(to_eye);
    const Three halfway = unit(view + three(frame.to_light));
    const Eight lit = most(dot(normal, three(frame.to_light)), Eight{});
    const Eight facing = dot(normal, view);
    const Eight seen = most(facing, all(1e-3f));
    const Eight peak = most(dot(normal, halfway), Eight{});
    const Eight spread = alpha / (peak * peak * (alpha * alpha - 1) + 1);
    const Eight visible = 0.5f / (2 * lit * seen * (1 - alpha) + (lit + seen) * alpha);
    const Eight grazing = 1 - most(dot(view, halfway), Eight{});
    const Three shine = mix(white() * all(0.04f), base, metal);
    const Three diffuse = base * (1 - metal);
    const Three fresnel = mix(shine, white(), grazing * grazing * grazing * grazing * grazing) *
                          (white() + shine * (1 / (1 - 0.6f * alpha * rough) - 1));
    Three around =
        ambient(normal) * diffuse +
        three(frame.environment) * (diffuse * (1 + 0.3f * normal.y) +
                                    shine * (1 + 0.6f * (2 * facing * normal.y - view.y)));
    if (has(Slot::occlusion))
      around = around * (1 + (tap(Slot::occlusion).rgb.x - 1) * all(material.occlusion_strength));
    return (diffuse + fresnel * (spread * spread * visible)) * three(frame.light_colour) * lit +
           around;
  }

  /// In linear light, from the base texture and colour.
  BAOLERO_INLINE Three shade(const Three& texel, const Three& base, Three normal,
                             float side) const {
    if (is(Feature::outline) && !is(Feature::outline_is_lit)) return three(material.outline_colour);
    Three light = base;
    if (!is(Feature::unlit)) {
      normal = unit(normal) * all(side);
      if (has(Slot::normal)) normal = bend(normal, side);
      light = is(Feature::pbr) ? pbr(base, normal) : mtoon(texel, base, normal);
    }
    if (is(Feature::glows))
      light = light + three(material.emissive_colour) * colour(Slot::emissive);
    if (!is(Feature::outline)) return light;
    return three(material.outline_colour) * mix(white(), light, all(material.outline_lighting_mix));
  }
};

/// What the floor is multiplied by. `tint` is sRGB.
BAOLERO_INLINE Three shadow_at(const Map& shadow, const Uv& place, const Three& tint) {
  const Eight light = 1 - sample(shadow, place, 0, true).rgb.x;
  return mix(tint, white(), light * light);
}

}  // namespace baolero::gpu::raster
