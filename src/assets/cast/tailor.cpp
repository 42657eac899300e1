#include "tailor.hpp"

#include <algorithm>
#include <cmath>

namespace baolero {
namespace cast {

Vec3 Girth::point(float around, float y_m) const {
  const Vec2 way(std::sin(2 * pi * around), std::cos(2 * pi * around));
  const Vec2 powers = glm::pow(glm::abs(way), Vec2(squareness));
  const Vec2 place = way / std::pow(powers.x + powers.y, 1 / squareness);
  return {side_m * place.x, y_m, middle_m() + depth_m() * place.y};
}

Girth between(const Girth& from, const Girth& to, float share) {
  return {std::lerp(from.side_m, to.side_m, share), std::lerp(from.front_m, to.front_m, share),
          std::lerp(from.back_m, to.back_m, share)};
}

Tailor::Tailor(const Avatar& wearer, const Garment& wanted)
    : garment(wanted),
      body(wearer.proportions),
      size(stature(body)),
      probe(wearer),
      made(wearer, no_look) {
  made.avatar.mesh = {};
}

std::optional<float> Tailor::reach_m(Vec3 from, Vec3 way, std::initializer_list<Bone> zones,
                                     bool swinging_too) const {
  return probe.last_hit(from, way, zones, swinging_too).transform([](const BodyProbe::Hit& hit) {
    return hit.distance_m;
  });
}

Girth Tailor::girth(float y_m, bool swinging_too) const {
  using enum Bone;
  constexpr int rays = 32;
  const Vec3 centre(0, y_m, core_of(body, hips, y_axis * y_m).z);
  Girth found = Girth{0, centre.z, centre.z}.grown(0.03f * size);
  for (int i = 0; i < rays; ++i) {
    const Vec3 way(std::sin(2 * pi * i / rays), 0, std::cos(2 * pi * i / rays));
    const Vec3 skin = centre + way * reach_m(centre, way,
                                             {hips, left_upper_leg, right_upper_leg, left_lower_leg,
                                              right_lower_leg},
                                             swinging_too)
                                         .value_or(0);
    found = {std::max(found.side_m, std::abs(skin.x)), std::max(found.front_m, skin.z),
             std::min(found.back_m, skin.z)};
  }
  return found;
}

float Tailor::radius_m(Bone from, Bone to, float share) const {
  const Quat turn = rotation_between(y_axis, at(to) - at(from));
  std::array<float, 8> radii_m{};
  for (std::size_t i = 0; i < radii_m.size(); ++i)
    radii_m[i] = reach_m(glm::mix(at(from), at(to), share),
                         turn * Vec3(std::sin(pi * i / 4), 0, std::cos(pi * i / 4)), {from})
                     .value_or(0.025f * size);
  std::ranges::sort(radii_m);
  return radii_m[6];  // Not the very most, which may be of a bow or a buckle.
}

float Tailor::waist_y_m() const {
  return std::lerp(at(Bone::left_upper_leg).y, at(Bone::left_upper_arm).y, 0.38f);
}

float Tailor::hem_y_m() const { return at(Bone::left_upper_leg).y * (1 - garment.length); }

SkinRule Tailor::trunk() const {
  std::vector<SkinStop> stops;
  const std::array spine{Bone::hips, Bone::spine, Bone::chest, Bone::upper_chest};
  for (const Bone bone : spine)
    if (made.joint(bone) != no_joint)
      stops.push_back({made.joint(bone), at(bone).y + 0.03f * size});
  std::ranges::stable_sort(stops, {}, &SkinStop::place);
  return [stops](Vec3 position) { return skin_along(stops, position.y); };
}

std::vector<int> Tailor::add_leg_colliders() {
  std::vector<int> colliders;
  for (const Side side : both_sides) {
    const auto [thigh, shin, foot] = leg(side);
    colliders.push_back(made.add_collider(thigh, glm::mix(at(thigh), at(shin), 0.1f), at(shin),
                                          radius_m(thigh, shin, 0.5f) + 0.006f * size));
    colliders.push_back(made.add_collider(shin, at(shin), at(foot), radius_m(shin, foot, 0.3f)));
  }
  return colliders;
}

void Tailor::add(const Shape& shape, Vec3 Garment::* colour, const SkinRule& skin, bool outline) {
  std::string name(cut_names[static_cast<std::size_t>(garment.cut)]);
  if (colour != &Garment::main) name += colour == &Garment::trim ? " trim" : " accent";
  Material material = toon_material(outline ? name : name + " patch", garment.*colour);
  if (!outline) material.outline_width = 0;
  add_shape(made.avatar.mesh, shape, material, skin);
}

Shape cloth(int columns, int rows, const std::function<Vec3(float, float)>& point, float lift_m) {
  return sheet(columns, rows, [&](float u, float up) {
    constexpr float step = 0.004f;
    const float v = 1 - up;
    const Vec3 right = point(u + step, v) - point(u - step, v);
    const Vec3 down = point(u, std::min(v + step, 1.f)) - point(u, std::max(v - step, 0.f));
    const Vec3 normal = direction_or(1e6f * glm::cross(down, right), z_axis);
    return SurfacePoint{point(u, v) + normal * lift_m, normal};
  });
}

Shape turned_over(Shape shape) {
  for (Vec3& normal : shape.normals) normal = -normal;
  std::ranges::reverse(shape.indices);
  return shape;
}

Shape band(const std::function<Vec3(float)>& loop, Vec3 up, Vec2 radii) {
  return sheet(32, 8, [&](float u, float v) {
    const Vec3 out = direction_or(glm::cross(loop(u + 0.01f) - loop(u - 0.01f), up), z_axis);
    const Vec2 way(-std::cos(2 * pi * v), -std::sin(2 * pi * v));
    return SurfacePoint{loop(u) + out * way.x * radii.x + up * way.y * radii.y,
                        glm::normalize(out * way.x * radii.y + up * way.y * radii.x)};
  });
}

namespace {

/// The wearer's body alone, moved so that its midline is where patterns have it.
Avatar make_dummy(const Avatar& wearer, Vec3 shift) {
  Avatar dummy{.skeleton = wearer.skeleton,
               .proportions = wearer.proportions,
               .mesh = {wearer.mesh.vertices, wearer.mesh.primitives},
               .constraints = wearer.constraints,
               .springs = wearer.springs,
               .soft_body = wearer.soft_body,
               .four_legged = wearer.four_legged};
  for (Joint& joint : dummy.skeleton.joints)
    if (joint.parent == no_joint) joint.rest.translation += shift;
  for (Vec3& place : dummy.proportions.rest.values) place += shift;
  for (Vertex& vertex : dummy.mesh.vertices) vertex.position += shift;
  return dummy;
}

Result<> check_build(const Avatar& wearer, Garment::Cut cut) {
  using enum Garment::Cut;
  const auto& rest = wearer.proportions.rest;
  const auto [upper, lower, hand] = arm(Side::left);
  const float size = stature(wearer.proportions);
  const bool upright = rest[upper].y - rest[Bone::left_upper_leg].y > 0.05f * size;
  if (cut != scarf && (wearer.four_legged || !upright))
    return fail("the item is cut for those who stand on two legs");
  if (cut != cape && wearer.soft_body)
    return fail("the item is cut for those with a neck and a waist");
  const float shortest_m =
      std::min({rest[upper].x, rest[lower].x - rest[upper].x, rest[hand].x - rest[lower].x});
  if ((cut == jacket || cut == coat) && shortest_m < 0.02f * size)
    return fail("its arms are too short for sleeves");
  return {};
}

/// Over a skirt it is cropped, as the skirt would swing through it.
float jacket_hem_y_m(const Tailor& tailor) {
  const float hips_m = tailor.at(Bone::left_upper_leg).y;
  const bool skirted = tailor.girth(hips_m, true).side_m > tailor.girth(hips_m).side_m;
  return std::lerp(hips_m, tailor.waist_y_m(), skirted ? 0.75f : 0);
}

void cut_garment(Tailor& tailor) {
  using enum Garment::Cut;
  const Garment::Cut cut = tailor.garment.cut;
  if (cut == jacket) cut_jacket(tailor, false, jacket_hem_y_m(tailor));
  if (cut == coat) cut_jacket(tailor, true, tailor.waist_y_m() - 0.012f * tailor.size);
  if (cut == coat || cut == skirt) cut_skirt(tailor, cut == coat);
  if (cut == cape) cut_cape(tailor);
  if (cut == scarf) cut_scarf(tailor);
}

}  // namespace
}  // namespace cast

Content tailored_content(const Garment& garment) {
  return [garment](Avatar& wearer) -> Result<> {
    const Vec3 aside = x_axis * wearer.proportions.rest[Bone::hips].x;
    const Avatar dummy = cast::make_dummy(wearer, -aside);
    if (auto suits = cast::check_build(dummy, garment.cut); !suits) return suits;
    cast::Tailor tailor(dummy, garment);
    cast::cut_garment(tailor);
    Avatar& made = tailor.made.avatar;
    auto& joints = wearer.skeleton.joints;
    joints.insert(joints.end(), made.skeleton.joints.begin() + std::ssize(joints),
                  made.skeleton.joints.end());
    wearer.constraints = std::move(made.constraints);
    wearer.springs = std::move(made.springs);
    for (Vertex& vertex : made.mesh.vertices) vertex.position += aside;
    append_mesh(wearer.mesh, std::move(made.mesh));
    return {};
  };
}

}  // namespace baolero
