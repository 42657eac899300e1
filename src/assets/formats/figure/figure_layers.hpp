#pragma once

#include "field.hpp"
#include "figure_draft.hpp"

/// The list of layers in a manifest, as docs/reference/figure-files.md has it.
namespace baolero::loading {

/// Changes the layers that the draft has by these names, and adds the others.
void read_layers(const Field& list, const std::filesystem::path& file, FigureDraft& draft);

/// Reads a manifest's parameters, bindings, swings, expressions and motions.
void read_rigging(const Field& root, Cutout& cutout);

/// The index of the layer or parameter that a field names.
int index_of_name(const Field& name, std::span<const std::string> known, const char* kind);
int index_of_name(const std::string& name, const Field& place, std::span<const std::string> known,
                  const char* kind);

/// The value of an enumeration whose names are given in order.
template <class Enum>
Enum choice_of(const Field& name, const std::vector<std::string>& known, Enum fallback) {
  return name ? static_cast<Enum>(index_of_name(name, known, "choice")) : fallback;
}

/// A list of two numbers.
Vec2 read_pair(const Field& pair, Vec2 fallback);

inline const std::vector<std::string>& blending_names() {
  static const std::vector<std::string> names{
      "alpha",      "additive",      "multiply",      "opaque",      "screen",       "overlay",
      "darken",     "lighten",       "colour_dodge",  "colour_burn", "hard_light",   "soft_light",
      "difference", "exclusion",     "linear_burn",   "vivid_light", "linear_light", "pin_light",
      "hard_mix",   "subtract",      "divide",        "hue",         "saturation",   "colour",
      "luminosity", "darker_colour", "lighter_colour"};
  return names;
}

template <class Named>
std::vector<std::string> names_in(const std::vector<Named>& all) {
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &Named::name);
  return names;
}

}  // namespace baolero::loading
