#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "baolero/avatar/puppet.hpp"
#include "baolero/core/colour.hpp"
#include "ink.hpp"

namespace baolero::cast {
namespace {

using Art = nlohmann::json;

Vec2 pair_in(const Art& list, std::size_t first = 0) {
  return {list.at(first), list.at(first + 1)};
}

template <class Named>
int place_of(const std::vector<Named>& all, const std::string& name) {
  const auto found = std::ranges::find(all, name, &Named::name);
  if (found == all.end()) throw std::logic_error("a drawing names no " + name);
  return static_cast<int>(found - all.begin());
}

/// Draws one layer, on the left or mirrored on the right.
struct Pen {
  const Art& art;
  const Art& layer;
  Side side;
  float scale = art.at("scale");

  std::string sided(std::string name) const {
    return name.ends_with('_') ? name.append(side == Side::left ? "left" : "right") : name;
  }

  Vec2 on_canvas(Vec2 point) const {
    if (layer.contains("turn")) {
      const Vec2 centre = pair_in(layer["turn"]);
      point = centre + Vec2(glm::angleAxis(-layer["turn"][2].get<float>() * degree, z_axis) *
                            Vec3(point - centre, 0));
    }
    return scale * Vec2(pair_in(art.at("size")).x / 2 + outward(side) * point.x, point.y);
  }

  /// A name, and after a space its opacity.
  Vec4 colour(const std::string& text) const {
    const std::size_t space = text.find(' ');
    const Vec3 linear = parse_colour(art.at("colours").at(text.substr(0, space))).value_or(Vec3(0));
    return {glm::convertLinearToSRGB(linear),
            space == std::string::npos ? 1 : Art::parse(text.substr(space)).get<float>()};
  }

  Gradient wash(const Art& fill) const {
    if (fill.is_null()) return {};
    if (fill.is_string()) return {colour(fill), colour(fill)};
    return {colour(fill[0]), colour(fill[1]), on_canvas({0, fill[2]}).y, on_canvas({0, fill[3]}).y};
  }

  static std::vector<Vec2> outline(const Art& shape) {
    if (shape.contains("oval")) {
      constexpr int pieces = 64;
      std::vector<Vec2> path(pieces + 1);
      for (int i = 0; Vec2& point : path) {
        const float angle = 2 * pi * i++ / pieces;
        point = pair_in(shape["oval"]) +
                pair_in(shape["oval"], 2) * Vec2(std::cos(angle), std::sin(angle));
      }
      return path;
    }
    std::vector<Knot> knots;
    std::istringstream text(shape.at("path").get<std::string>());
    for (Knot knot; text >> knot.place.x && text.ignore() >> knot.place.y; knots.push_back(knot)) {
      knot.corner = text.peek() == '!';
      if (knot.corner) text.ignore();
    }
    const char end = shape["path"].get<std::string>().back();
    for (auto i = std::ssize(knots) - 1; end == 'm' && i >= 0; --i)
      if (knots[i].place.x != 0) knots.push_back({knots[i].place * Vec2(-1, 1), knots[i].corner});
    return trace(knots, end == 'z' || end == 'm');
  }

  void add_marks(const Art& shape, std::vector<InkPath>& marks) const {
    const std::vector<Vec2> path = outline(shape);
    for (const float way : {1, -1}) {
      if (way < 0 && !shape.contains("both")) break;
      InkPath mark{path,
                   wash(shape.value("fill", Art())),
                   colour(shape.value("ink", layer.value("ink", "ink"))),
                   scale * shape.value("line", 0.f),
                   shape.value("taper", 0.f),
                   shape.contains("in"),
                   shape.contains("soft")};
      for (Vec2& point : mark.path) {
        if (side == Side::right && shape.contains("keep"))
          point.x = 2 * shape["keep"].get<float>() - point.x;
        point = on_canvas(point * Vec2(way, 1));
      }
      marks.push_back(std::move(mark));
    }
  }

  void draw(Cutout& cutout) const {
    const auto other = [&](const char* key) {
      return layer.contains(key) ? place_of(cutout.layers, sided(layer[key])) : no_layer;
    };
    CutoutLayer drawn{
        .name = sided(layer.at("name")),
        .parent = other("parent"),
        .clip = other("clip"),
        .rest = {.colour = {1, 1, 1, layer.value("opacity", 1.f)}, .z = layer.at("z")},
        .wear = layer.value("wear", "")};
    std::vector<InkPath> marks;
    for (const Art& shape : layer.at("shapes")) add_marks(shape, marks);
    paint_marks(marks, drawn);
    drawn.pivot_px = layer.contains("pivot") ? on_canvas(pair_in(layer["pivot"]))
                                             : drawn.corner_px + drawn.size_px / 2.f;
    cutout.layers.push_back(std::move(drawn));
  }
};

/// Adds to what the layers' names have given the expression.
void add_drawn_expression(Cutout& cutout, const std::string& name, const Art& settings) {
  using enum CutoutExpression::Mix;
  if (!std::ranges::contains(cutout.expressions, name, &CutoutExpression::name))
    cutout.expressions.push_back({name});
  CutoutExpression& expression = cutout.expressions[place_of(cutout.expressions, name)];
  for (const auto& [key, mix] : {std::pair("set", set), {"add", add}})
    for (const Art values = settings.value(key, Art::object());
         const auto& [parameter, value] : values.items())
      expression.parameters.push_back({place_of(cutout.parameters, parameter), value, mix});
  for (const Art values = settings.value("opacity", Art::object());
       const auto& [layer, value] : values.items())
    expression.layers.push_back({place_of(cutout.layers, layer), Property::opacity, value});
}

CutoutMotion drawn_motion(const Cutout& cutout, const std::string& name, const Art& settings) {
  CutoutMotion motion{name, settings.at("seconds"), settings.value("loop", false), 0.3f, 0.35f};
  for (const auto& [parameter, values] : settings.at("curves").items()) {
    Keys<float> keys{.values = values, .interpolation = Interpolation::cubic};
    for (std::size_t i = 0; i < values.size(); ++i)
      keys.times_s.push_back(motion.duration_s * i / std::max<std::size_t>(values.size() - 1, 1));
    motion.curves.push_back({place_of(cutout.parameters, parameter), std::move(keys)});
  }
  return motion;
}

}  // namespace

Cutout draw_figure(std::string_view json) {
  const Art art = Art::parse(json, nullptr, true, true);
  const glm::ivec2 size = pair_in(art.at("size")) * art.at("scale").get<float>();
  Cutout cutout{{size.x, size.y}, {size.x / 2.f, size.y}, art.at("height_m").get<float>() / size.y};
  for (const Art& layer : art.at("layers"))
    for (const Side side : both_sides)
      if (side == Side::left || layer.at("name").get<std::string>().ends_with('_'))
        Pen{art, layer, side}.draw(cutout);
  rig_by_names(cutout);
  for (const auto& [name, settings] : art.at("expressions").items())
    add_drawn_expression(cutout, name, settings);
  for (const auto& [name, settings] : art.at("motions").items())
    cutout.motions.push_back(drawn_motion(cutout, name, settings));
  return cutout;
}

}  // namespace baolero::cast
