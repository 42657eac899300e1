#include <algorithm>

#include "figure_layers.hpp"

namespace baolero::loading {
namespace {

const std::vector<std::string>& property_names() {
  static const std::vector<std::string> names{"x",       "y",    "scale_x", "scale_y", "rotation",
                                              "skew",    "bend", "red",     "green",   "blue",
                                              "opacity", "z",    "visible"};
  return names;
}

/// Files give rotations in degrees.
float unit_of(Property property) { return property == Property::rotation ? degree : 1; }

/// Pairs whose first numbers rise.
std::vector<Vec2> read_rising(const Field& list, std::size_t fewest) {
  std::vector<Vec2> points;
  for (const Field& item : list.items()) {
    const Vec2 point = read_pair(item, {});
    if (!points.empty() && point.x <= points.back().x) item.refuse("is not after the one before");
    points.push_back(point);
  }
  if (points.size() < fewest) list.refuse("needs at least " + std::to_string(fewest) + " points");
  return points;
}

Parameter read_parameter(const std::string& name, const Field& field) {
  field.allow_only({"default", "range"});
  const Vec2 range = read_pair(field["range"], {-1, 1});
  if (range.x > range.y) field["range"].refuse("falls");
  return {name, field["default"].number(), range.x, range.y};
}

struct RiggingReader {
  std::vector<std::string> layers, parameters;

  int layer(const Field& name) const { return index_of_name(name, layers, "layer"); }
  int parameter(const Field& name) const { return index_of_name(name, parameters, "parameter"); }

  Binding binding(const Field& item) const {
    item.allow_only({"parameter", "layer", "property", "points"});
    Binding read{
        parameter(item["parameter"]), layer(item["layer"]),
        static_cast<Property>(index_of_name(item["property"], property_names(), "property")),
        read_rising(item["points"], 2)};
    for (Vec2& point : read.points) point.y *= unit_of(read.property);
    return read;
  }

  Swing swing(const Field& item) const {
    item.allow_only({"parameter", "layer", "frequency_hz", "damping_ratio", "gain"});
    const Swing usual;
    return {parameter(item["parameter"]), item["layer"] ? layer(item["layer"]) : no_layer,
            item["frequency_hz"].number_within(usual.frequency_hz, 0.05f, 20),
            item["damping_ratio"].number_within(usual.damping_ratio, 0.01f, 10),
            item["gain"].number_within(usual.gain, -1000, 1000)};
  }

  void read_settings(const Field& field, CutoutExpression& read) const {
    for (const auto& [key, value] : {std::pair("show", 1.f), {"hide", 0.f}})
      for (const Field& name : field[key].items())
        read.layers.push_back({layer(name), Property::visible, value});
    for (const auto& [name, settings] : field["layers"].members()) {
      const int index = index_of_name(name, field["layers"], layers, "layer");
      for (const auto& [key, value] : settings.members()) {
        const auto property =
            static_cast<Property>(index_of_name(key, settings, property_names(), "property"));
        read.layers.push_back({index, property,
                               property == Property::visible ? static_cast<float>(value.flag())
                                                             : value.number() * unit_of(property)});
      }
    }
  }

  CutoutExpression expression(const std::string& name, const Field& field) const {
    using enum CutoutExpression::Mix;
    field.allow_only(
        {"show", "hide", "layers", "parameters", "add", "multiply", "transition_s", "easing"});
    CutoutExpression read{.name = name};
    read.transition_s = field["transition_s"].number_within(read.transition_s, 0, 60);
    read.easing =
        choice_of(field["easing"], {"linear", "in", "out", "in_out", "back", "elastic", "bounce"},
                  read.easing);
    for (const auto& [key, mix] :
         {std::pair("parameters", set), {"add", add}, {"multiply", multiply}})
      for (const auto& [which, value] : field[key].members())
        read.parameters.push_back(
            {index_of_name(which, field[key], parameters, "parameter"), value.number(), mix});
    read_settings(field, read);
    return read;
  }

  CutoutMotion motion(const std::string& name, const Field& field) const {
    field.allow_only({"curves", "duration_s", "loop", "fade_in_s", "fade_out_s", "interpolation"});
    CutoutMotion read{.name = name, .loop = field["loop"].flag()};
    const Interpolation interpolation =
        choice_of(field["interpolation"], {"step", "linear", "smooth"}, Interpolation::linear);
    for (const auto& [which, list] : field["curves"].members()) {
      Keys<float> keys{.interpolation = interpolation};
      for (const Vec2 key : read_rising(list, 1)) {
        keys.times_s.push_back(key.x);
        keys.values.push_back(key.y);
      }
      read.duration_s = std::max(read.duration_s, keys.times_s.back());
      read.curves.push_back(
          {index_of_name(which, field["curves"], parameters, "parameter"), std::move(keys)});
    }
    read.duration_s = field["duration_s"].number_within(read.duration_s, 0, limits::max_motion_s);
    read.fade_in_s = field["fade_in_s"].number_within(read.fade_in_s, 0, 60);
    read.fade_out_s = field["fade_out_s"].number_within(read.fade_out_s, 0, 60);
    return read;
  }
};

}  // namespace

void read_rigging(const Field& root, Cutout& cutout) {
  const auto parameters = root["parameters"].members();
  const auto expressions = root["expressions"].members();
  const auto motions = root["motions"].members();
  check_limit(parameters.size(), limits::max_figure_parameters, "parameters");
  check_limit(root["bindings"].size(), limits::max_figure_bindings, "bindings");
  check_limit(root["swings"].size(), limits::max_figure_parameters, "swings");
  check_limit(expressions.size(), limits::max_avatar_expressions, "expressions");
  check_limit(motions.size(), limits::max_figure_motions, "motions");

  for (const auto& [name, field] : parameters)
    cutout.parameters.push_back(read_parameter(name, field));
  const RiggingReader reader{names_in(cutout.layers), names_in(cutout.parameters)};
  for (const Field& item : root["bindings"].items())
    cutout.bindings.push_back(reader.binding(item));
  for (const Field& item : root["swings"].items()) cutout.swings.push_back(reader.swing(item));
  for (const auto& [name, field] : expressions)
    cutout.expressions.push_back(reader.expression(name, field));
  for (const auto& [name, field] : motions) cutout.motions.push_back(reader.motion(name, field));
}

}  // namespace baolero::loading
