#include <algorithm>
#include <cmath>

#include "tailor.hpp"

/// Garments that hang on springs.
namespace baolero::cast {
namespace {

using Drape = std::function<Vec3(float across, float down)>;

/// Adds a piece of cloth whose skin goes by the place on it, and not in space.
void add_draped(Tailor& tailor, const Shape& shape, glm::ivec2 cells, Vec3 Garment::* colour,
                const std::function<Skin(float, float)>& skin, bool outline = true) {
  int next = 0;
  tailor.add(
      shape, colour,
      [&](Vec3) {
        const Vec2 place =
            Vec2(glm::ivec2(next % (cells.x + 1), next / (cells.x + 1))) / Vec2(cells);
        ++next;
        return skin(place.x, 1 - place.y);
      },
      outline);
}

/// The outside, the lining, and a stripe along the hem.
void add_lined(Tailor& tailor, const Drape& drape, glm::ivec2 cells, Vec3 Garment::* lining,
               Vec3 Garment::* stripe, const std::function<Skin(float, float)>& skin) {
  const float size = tailor.size;
  add_draped(tailor, cloth(cells.x, cells.y, drape), cells, &Garment::main, skin);
  add_draped(tailor, turned_over(cloth(cells.x, cells.y, drape, -0.002f * size)), cells, lining,
             skin);
  const auto low = [&](float v) { return 1 - (0.75f - 0.45f * v) / cells.y; };
  add_draped(
      tailor,
      cloth(
          cells.x, 1, [&](float u, float v) { return drape(u, low(v)); }, 0.002f * size),
      {cells.x, 1}, stripe, [&](float u, float v) { return skin(u, low(v)); }, false);
}

/// The front and sides of a skirt ride on the thighs, so that a kick lifts them before it can pass
/// through.
int add_skirt_top(Tailor& tailor, const std::string& name, float around) {
  Avatar& made = tailor.made.avatar;
  const int thigh = tailor.made.joint(leg(around < 0.5f ? Side::left : Side::right).upper);
  // With the thigh's own axes, it turns the same way.
  made.skeleton.joints.push_back(made.skeleton.joints[thigh]);
  made.skeleton.joints.back().name = name + "top";
  const int top = static_cast<int>(made.skeleton.joints.size()) - 1;
  made.constraints.push_back(
      {.joint = top, .source = thigh, .weight = 0.55f + 0.4f * std::cos(2 * pi * around)});
  return top;
}

/// How far a cape stands from the wearer's middle, on a grid of heights and angles.
class CapeForm {
 public:
  CapeForm(const Tailor& tailor, bool has_neck)
      : tailor_(&tailor),
        collar_(has_neck ? 150 * degree : 75 * degree),
        top_y_(std::lerp(tailor.at(Bone::neck).y, tailor.at(Bone::head).y, has_neck ? 0.3f : 0)),
        hem_y_(std::min(tailor.hem_y_m(), top_y_ - 0.2f * tailor.size)) {
    using enum Bone;
    for (int column = 0; column < columns; ++column) {
      float least_m = 0.035f * tailor.size;
      for (int row = 0; row < rows; ++row) {
        const float u = column / (columns - 1.f);
        const float v = row / (rows - 1.f);
        // A little lower too, so that the cloth does not cut the corner of a shoulder.
        for (const float below : {0.f, 0.4f / rows})
          least_m =
              std::max(least_m, tailor
                                    .reach_m(axis(v + below), way(u, v),
                                             {hips, neck, left_upper_leg, right_upper_leg}, true)
                                    .value_or(0));
        radii_m_[row][column] = least_m;
      }
    }
    for (auto& row : radii_m_)
      for (int pass = 0; pass < 4; ++pass)
        for (int i = 0; i < columns; ++i)
          row[i] = std::max({row[i], row[columns - 1 - i],
                             (row[std::max(i - 1, 0)] + row[std::min(i + 1, columns - 1)]) / 2});
  }

  Vec3 axis(float v) const {
    return {0, std::lerp(top_y_, hem_y_, v * (0.35f + 0.65f * v)), tailor_->at(Bone::neck).z};
  }

  Vec3 operator()(float u, float v) const {
    std::vector<Vec3> line;
    for (int row = 0; row < rows; ++row) {
      const float place = std::clamp(u, 0.f, 1.f) * (columns - 1);
      const int left = std::min(static_cast<int>(place), columns - 2);
      const float down = row / (rows - 1.f);
      const float folds = 0.016f * down * std::cos(12 * pi * u);
      const float ease = 0.014f + 0.16f * down * down + folds;
      line.push_back(axis(down) +
                     way(u, down) *
                         (ease * tailor_->size +
                          std::lerp(radii_m_[row][left], radii_m_[row][left + 1], place - left)));
    }
    return spline_through(line, v);
  }

  /// How far down the cloth leaves the shoulders.
  static constexpr float yoke = 0.25f;

 private:
  static constexpr int rows = 13, columns = 13;

  /// It goes round the neck, and then behind the arms.
  Vec3 way(float u, float v) const {
    const float span = std::lerp(collar_, 62 * degree, ramp(-0.05f, 0.2f, v)) + 22 * degree * v;
    return {std::sin(pi + span * (2 * u - 1)), 0, std::cos(pi + span * (2 * u - 1))};
  }

  const Tailor* tailor_;
  float collar_, top_y_, hem_y_;
  std::array<std::array<float, columns>, rows> radii_m_{};
};

void add_scarf_end(Tailor& tailor, const std::string& name, Vec3 knot, float ahead,
                   float length_m) {
  const float size = tailor.size;
  const float radius_m = 0.012f * size;
  const SkinRule trunk = tailor.trunk();
  std::vector<Vec3> path{knot};
  std::vector<int> colliders;
  for (int i = 1; i <= 4; ++i) {
    const Vec3 inside(knot.x * (1 + 0.1f * i), knot.y - length_m * i / 4, tailor.at(Bone::neck).z);
    const float out_m =
        std::max(tailor.reach_m(inside, ahead * z_axis, {Bone::hips, Bone::neck}).value_or(0) +
                     1.5f * radius_m,
                 ahead * (path.back().z - inside.z));
    path.push_back(inside + ahead * z_axis * out_m);
    const Vec3 middle(0, inside.y, inside.z);
    colliders.push_back(tailor.made.add_collider(i < 3 ? Bone::chest : Bone::spine, middle, middle,
                                                 out_m - radius_m));
  }
  const Skin anchor = trunk(knot);
  const SkinRule skin = tailor.made.add_spring(
      name, anchor.joints[strongest(anchor)], path,
      {.radius_m = radius_m, .stiffness = 0.35f, .drag = 0.3f, .gravity = -0.3f * y_axis},
      colliders);
  const auto piece = [&](float from, float to, float grow, Vec3 Garment::* colour) {
    std::vector<Station> stations;
    const int count = 2 + static_cast<int>(5 * (to - from));
    for (int i = 0; i < count; ++i) {
      const float along = std::lerp(from, to, i / (count - 1.f));
      stations.push_back(
          {spline_through(path, along), (Vec2(0.022f + 0.012f * along, 0.007f) + grow) * size});
    }
    tailor.add(loft(stations, 2, 10), colour, skin, grow == 0);
  };
  piece(0, 1, 0, &Garment::main);
  piece(0.7f, 0.73f, 0.0015f, &Garment::trim);
  piece(0.86f, 0.89f, 0.0015f, &Garment::trim);
}

}  // namespace

void cut_skirt(Tailor& tailor, bool of_coat) {
  constexpr int chains = 12;
  constexpr int levels = 8;
  const float size = tailor.size;
  const float waist_y = tailor.waist_y_m();
  const float hip_y = tailor.at(Bone::left_upper_leg).y;
  const float fall_m = waist_y - tailor.hem_y_m();
  const float ease_m = 0.009f * size;
  const Girth waist = tailor.girth(waist_y).grown(ease_m);
  std::vector<Vec3> outline;
  Girth widest = waist;
  for (int i = 0; i <= levels; ++i) {
    const float down_m = fall_m * i / levels;
    const Girth flare = waist.grown(0.085f * size * std::pow(down_m / (0.275f * size), 0.7f));
    for (const Girth& least :
         {flare, tailor.girth(waist_y - down_m).grown(ease_m * (i > 0 ? 2 : 1))})
      widest = {std::max(widest.side_m, least.side_m), std::max(widest.front_m, least.front_m),
                std::min(widest.back_m, least.back_m)};
    outline.emplace_back(widest.side_m, widest.front_m, widest.back_m);
  }
  const auto plain = [&](float around, float down, float grow_m = 0) {
    const Vec3 slice = spline_through(outline, down);
    return Girth{slice.x, slice.y, slice.z}.grown(grow_m).point(around, waist_y - fall_m * down);
  };
  const Drape drape = [&](float around, float down) {
    return plain(around, down,
                 size * down * (of_coat ? 0.006f : 0.011f) * std::cos(2 * pi * chains * around));
  };

  const std::vector<int> colliders = tailor.add_leg_colliders();
  const float top = std::min(0.6f * (waist_y - hip_y) / fall_m, 0.4f);
  const int links = fall_m > 0.33f * size ? 3 : 2;
  std::vector<SkinRule> skins;
  for (int i = 0; i < chains; ++i) {
    const float around = (i + 0.5f) / chains;
    const std::string name = "skirt" + std::to_string(i) + "_";
    std::vector<Vec3> places;
    for (int link = 0; link <= links; ++link)
      places.push_back(plain(around, std::lerp(top, 1.f, static_cast<float>(link) / links)));
    skins.push_back(tailor.made.add_spring(
        name, add_skirt_top(tailor, name, around), places,
        {.radius_m = 0.028f * size, .stiffness = 1, .drag = 0.45f, .gravity = -0.25f * y_axis},
        colliders));
  }
  const SkinRule trunk = tailor.trunk();
  const auto skin = [&](float around, float down) {
    const float place = (around + 1) * chains - 0.5f;
    const int first = static_cast<int>(place);
    const auto of = [&](int i) { return skins[i % chains](plain((i + 0.5f) / chains, down)); };
    return mix_skins(trunk(plain(around, down)), mix_skins(of(first), of(first + 1), place - first),
                     ramp(0.3f * top, 2.5f * top, down));
  };
  add_lined(tailor, drape, {4 * chains, 4 * links}, &Garment::main, &Garment::trim, skin);
  tailor.add(band([&](float around) { return waist.point(around, waist_y); }, y_axis,
                  Vec2(0.007f, 0.016f) * size),
             &Garment::trim, trunk);
  tailor.add(ellipsoid(waist.grown(0.006f * size).point(0, waist_y),
                       Vec3(0.016f, 0.014f, 0.006f) * size, 10),
             &Garment::accent, trunk);
}

void cut_cape(Tailor& tailor) {
  constexpr int chains = 7;
  const float size = tailor.size;
  const auto& soft_body = tailor.made.avatar.soft_body;
  const CapeForm form(tailor, !soft_body);
  std::vector<int> colliders = tailor.add_leg_colliders();
  for (const auto& [bone, down] :
       {std::pair(Bone::chest, 0.35f), {Bone::spine, 0.5f}, {Bone::hips, 0.65f}}) {
    const Vec3 middle = form.axis(down);
    if (const auto back_m = tailor.reach_m(middle, -z_axis, {Bone::hips}, true))
      colliders.push_back(tailor.made.add_collider(bone, middle - 0.03f * size * x_axis,
                                                   middle + 0.03f * size * x_axis, *back_m));
  }
  const SkinRule trunk = tailor.trunk();
  const Skin shoulders = trunk(form(0.5f, 0));
  std::vector<SkinRule> skins;
  for (int i = 0; i < chains; ++i) {
    std::vector<Vec3> places;
    for (const float down : {CapeForm::yoke, 0.5f, 0.7f, 0.86f, 1.f})
      places.push_back(form(i / (chains - 1.f), down));
    skins.push_back(tailor.made.add_spring(
        "cape" + std::to_string(i) + "_", shoulders.joints[strongest(shoulders)], places,
        {.radius_m = 0.022f * size, .stiffness = 0.8f, .drag = 0.3f, .gravity = -0.25f * y_axis},
        colliders));
  }
  const auto skin = [&](float across, float down) {
    const float place = across * (chains - 1);
    const int first = std::min(static_cast<int>(place), chains - 2);
    const auto of = [&](int i) { return skins[i](form(i / (chains - 1.f), down)); };
    return mix_skins(shoulders, mix_skins(of(first), of(first + 1), place - first),
                     ramp(CapeForm::yoke - 0.08f, CapeForm::yoke + 0.08f, down));
  };
  add_lined(tailor, form, {36, 18}, &Garment::trim, &Garment::accent, skin);

  const SkinRule fixed = [&](Vec3) { return shoulders; };
  std::vector<Station> collar;
  for (int i = 0; i <= 12; ++i) collar.push_back({form(i / 12.f, 0), Vec2(0.011f * size), y_axis});
  tailor.add(loft(collar, 2, 8), &Garment::main, fixed);
  for (const float end : {0.f, 1.f})
    tailor.add(ellipsoid(form(end, 0), Vec3(0.016f * size), 10), &Garment::accent, fixed);
}

void cut_scarf(Tailor& tailor) {
  const float size = tailor.size;
  const Vec3 base = tailor.at(Bone::neck);
  const Vec3 up = direction_or(tailor.at(Bone::head) - base, y_axis);
  const Quat turn = rotation_between(y_axis, up);
  const Vec3 middle = glm::mix(base, tailor.at(Bone::head), 0.35f);
  std::array<float, 2> radii_m{};
  for (int i = 0; i < 2; ++i) {
    const Vec3 from = middle + up * 0.014f * size * (i == 0 ? 1.f : -1.f);
    radii_m[i] = 0.03f * size;
    for (const Vec3 way : {z_axis, Vec3(0.7f, 0, 0.7f), Vec3(-0.7f, 0, 0.7f), x_axis})
      radii_m[i] +=
          tailor.reach_m(from, turn * way, {Bone::neck, Bone::hips}).value_or(0.03f * size) / 4;
    radii_m[i] -= 0.018f * size;
  }
  radii_m[1] = std::clamp(radii_m[1], radii_m[0] + 0.012f * size, radii_m[0] + 0.03f * size);
  const Skin chest = tailor.trunk()(middle);
  const Bone carrier = tailor.made.joint(Bone::neck) == no_joint ? Bone::head : Bone::neck;
  const auto wrap = [&](int i, float around) {
    const Vec3 out(std::sin(2 * pi * around), 0, std::cos(2 * pi * around));
    const float rise =
        (i == 0 ? 0.012f + 0.005f * out.x : -0.014f - 0.005f * out.x) - 0.008f * out.z;
    return middle + turn * out * radii_m[i] + up * rise * size;
  };
  for (int i = 0; i < 2; ++i)
    tailor.add(band([&](float around) { return wrap(i, around); }, up, Vec2(0.018f, 0.021f) * size),
               &Garment::main, [&](Vec3 position) {
                 return mix_skins(chest, tailor.made.rigid(carrier)(position),
                                  i == 0 ? 0.6f : 0.3f);
               });
  const float length_m = 0.45f * size * std::max(tailor.garment.length, 0.1f);
  add_scarf_end(tailor, "front", wrap(1, 0.09f), 1, length_m);
  if (tailor.made.avatar.four_legged)
    add_scarf_end(tailor, "other", wrap(1, -0.03f), 1, 0.75f * length_m);
  else
    add_scarf_end(tailor, "back", wrap(1, 0.58f), -1, 1.15f * length_m);
}

}  // namespace baolero::cast
