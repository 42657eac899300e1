#include <cmath>

#include "baolero/core/colour.hpp"
#include "bun_parts.hpp"

namespace baolero::bun {
namespace {

constexpr int blink = 0;
constexpr int smile = 1;
constexpr int surprise = 2;
constexpr int mouth_open = 3;

/// An oval on the face that can also be an arc or a half moon. In metres.
struct Oval {
  Vec2 centre;
  float half_width = 0;
  float above = 0;
  float below = 0;
  float arch = 0;   ///< How far its middle is above its ends.
  float taper = 1;  ///< 1 for an ellipse, less for a stroke with blunt ends.
};

/// A feature at rest, then in each morph.
struct FaceFeature {
  Oval rest;
  std::array<Oval, 4> forms;
};

Oval circle(Vec2 centre, float radius) { return {centre, radius, radius, radius}; }

Shape paint(const Oval& oval, float lift_m) {
  return sheet(14, 2, [&](float u, float v) {
    const float across = -std::cos(pi * u);
    const float fullness = std::max(1 - across * across, 0.f);
    const float thickness = std::pow(fullness, oval.taper / 2);
    const float arc = oval.arch * fullness;
    const float up = arc + std::lerp(-oval.below, oval.above, v) * thickness;
    return on_front(oval.centre + Vec2(across * oval.half_width, up), lift_m);
  });
}

Material ink(const char* name, std::uint32_t lit, std::uint32_t shade) {
  return {.name = name,
          .base_colour = linear_colour(lit),
          .shade_colour = linear_colour(shade),
          .shading_shift = dough().shading_shift,
          .shading_toony = dough().shading_toony};
}

FaceFeature eye(Vec2 centre) {
  const Oval open{centre, 0.037f, 0.047f, 0.047f};
  const Oval shut{centre + Vec2(0, -0.004f), 0.043f, 0.007f, 0.007f, -0.016f, 0.4f};
  const Oval beaming{centre + Vec2(0, -0.016f), 0.044f, 0.009f, 0.009f, 0.036f, 0.4f};
  const Oval wide{centre + Vec2(0, 0.006f), 0.044f, 0.056f, 0.056f};
  return {open, {shut, beaming, wide, open}};
}

/// A highlight shrinks into the line of the eye as that closes.
FaceFeature glint(Vec2 eye_centre, Vec2 offset, float radius) {
  const Oval open = circle(eye_centre + offset, radius);
  return {open,
          {circle(eye_centre + Vec2(offset.x, -0.018f), 0),
           circle(eye_centre + Vec2(offset.x, 0.016f), 0),
           circle(eye_centre + offset * 1.25f + Vec2(0, 0.006f), radius * 1.15f), open}};
}

FaceFeature blush(Vec2 centre) {
  const Oval calm{centre, 0.052f, 0.030f, 0.030f};
  const Oval glowing{centre + Vec2(0, 0.006f), 0.060f, 0.035f, 0.035f};
  return {calm, {calm, glowing, calm, calm}};
}

FaceFeature mouth() {
  const Oval shut{{0, 0.432f}, 0.038f, 0.0055f, 0.0055f, -0.021f, 0.4f};
  const Oval grin{{0, 0.432f}, 0.052f, 0.007f, 0.058f, -0.006f, 0.9f};
  const Oval gasp{{0, 0.398f}, 0.026f, 0.033f, 0.033f};
  const Oval open{{0, 0.430f}, 0.042f, 0.008f, 0.056f, -0.007f, 0.9f};
  return {shut, {shut, grin, gasp, open}};
}

FaceFeature tongue() {
  const Oval hidden{{0, 0.411f}, 0.010f};
  const Oval grin{{0, 0.388f}, 0.029f, 0.015f, 0.015f};
  const Oval gasp{{0, 0.380f}, 0.015f, 0.010f, 0.010f};
  const Oval open{{0, 0.386f}, 0.024f, 0.014f, 0.014f};
  return {hidden, {hidden, grin, gasp, open}};
}

}  // namespace

void add_face(Avatar& avatar, const SkinRule& skin) {
  Mesh& mesh = avatar.mesh;
  mesh.morphs = {{"blink"}, {"smile"}, {"surprise"}, {"mouthOpen"}};
  for (const auto& [face, morph] : {std::pair(Face::blink, blink),
                                    {Face::happy, smile},
                                    {Face::surprised, surprise},
                                    {Face::aa, mouth_open}})
    avatar.expression(face).morphs = {{morph}};
  for (const auto& [face, weight] :
       {std::pair(Face::ih, 0.3f), {Face::ou, 0.35f}, {Face::ee, 0.6f}, {Face::oh, 0.85f}})
    avatar.expression(face).morphs = {{mouth_open, weight}};
  for (const Face face : {Face::happy, Face::surprised})
    for (const FaceGroup group : {FaceGroup::blink, FaceGroup::mouth})
      avatar.expression(face).overrides[group] = Override::blend;

  // Features lie in layers just above the dough, far enough apart not to flicker.
  const auto add = [&](const FaceFeature& feature, const Material& material, int layer) {
    const float lift_m = 0.002f * static_cast<float>(layer);
    const std::uint32_t first = add_shape(mesh, paint(feature.rest, lift_m), material, skin);
    for (int morph = 0; morph < std::ssize(feature.forms); ++morph)
      add_morph(mesh, morph, first, paint(feature.forms[morph], lift_m));
  };
  const Material dark = ink("eyes and mouth", 0x45261d, 0x3a1f18);
  const Material shine = ink("glint", 0xffffff, 0xfff4ea);
  for (const Side side : both_sides) {
    const Vec2 centre(outward(side) * 0.128f, 0.472f);
    add(blush({outward(side) * 0.222f, 0.406f}), ink("blush", 0xffb0a8, 0xf49c90), 1);
    add(eye(centre), dark, 2);
    add(glint(centre, {-0.011f, 0.018f}, 0.0145f), shine, 3);
    add(glint(centre, {0.013f, -0.020f}, 0.0065f), shine, 3);
  }
  add(mouth(), dark, 2);
  add(tongue(), ink("tongue", 0xff8a8a, 0xee7474), 3);
}

}  // namespace baolero::bun
