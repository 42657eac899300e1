#include <algorithm>

#include "baolero/core/text.hpp"
#include "wearing.hpp"

namespace baolero {
namespace {

Expression& expression_called(Avatar& wearer, const Expression& like) {
  const auto found = std::ranges::find(wearer.expressions, like.name, &Expression::name);
  if (found != wearer.expressions.end()) return *found;
  return wearer.expressions.emplace_back(
      Expression{.name = like.name, .binary = like.binary, .overrides = like.overrides});
}

/// A morph that no expression moves follows the wearer's of its name, or becomes an expression.
void bind_spare_morph(Avatar& wearer, int morph, int first_morph) {
  const std::string& name = wearer.mesh.morphs[morph].name;
  bool bound = false;
  for (Expression& expression : wearer.expressions) {
    const auto own = std::ranges::find_if(expression.morphs, [&](const MorphBind& bind) {
      return bind.morph < first_morph && wearer.mesh.morphs[bind.morph].name == name;
    });
    if (own == expression.morphs.end()) continue;
    expression.morphs.push_back({morph, own->weight});
    bound = true;
  }
  if (!bound) expression_called(wearer, {.name = name}).morphs.push_back({morph});
}

Result<int> layer_called(const Cutout& figure, const std::string& name) {
  if (name.empty()) return no_layer;
  std::vector<std::string> known;
  for (const CutoutLayer& layer : figure.layers) {
    if (lower_case(layer.name) == lower_case(name)) return static_cast<int>(known.size());
    known.push_back(layer.name);
  }
  return fail("it has no layer called \"" + printable(name, '?') + "\"", suggest(name, known));
}

/// Of a layer and all that is in it.
float nearest_z(const Cutout& figure, int top) {
  if (top == no_layer && figure.layers.empty()) return 0;
  std::optional<float> nearest;
  for (int i = 0; i < std::ssize(figure.layers); ++i) {
    int above = i;
    while (above > top) above = figure.layers[above].parent;
    const float z = figure.layers[i].rest.z;
    if (above == top && figure.layers[i].image) nearest = std::max(z, nearest.value_or(z));
  }
  return nearest.value_or(figure.layers[std::max(top, 0)].rest.z);
}

}  // namespace

float wearing_order(const Item& item) {
  const auto place = std::ranges::find(wearing_layers, item.layer) - wearing_layers.begin();
  return item.order.value_or(10.f * static_cast<float>(place));
}

void wearing::add_model(Avatar& wearer, const Avatar& model, Mesh mesh) {
  const auto materials = static_cast<int>(wearer.mesh.primitives.size());
  const auto morphs = static_cast<int>(wearer.mesh.morphs.size());
  for (Primitive& primitive : mesh.primitives)
    for (TextureUse& use : primitive.material.textures.values)
      if (use.used()) use.texture += static_cast<int>(wearer.textures.size());
  wearer.textures.insert(wearer.textures.end(), model.textures.begin(), model.textures.end());
  std::vector<bool> bound(mesh.morphs.size());
  append_mesh(wearer.mesh, std::move(mesh));

  for (const Expression& own : model.expressions) {
    if (own.empty()) continue;
    Expression& shared = expression_called(wearer, own);
    for (const auto [morph, weight] : own.morphs) {
      shared.morphs.push_back({morph + morphs, weight});
      bound[morph] = true;
    }
    for (const ColourBind& bind : own.colours)
      shared.colours.emplace_back(bind).material += materials;
    for (const UvBind& bind : own.uvs) shared.uvs.emplace_back(bind).material += materials;
  }
  for (int i = 0; i < std::ssize(bound); ++i)
    if (!bound[i]) bind_spare_morph(wearer, morphs + i, morphs);
  for (const std::string& author : model.credits.authors)
    if (!std::ranges::contains(wearer.credits.authors, author))
      wearer.credits.authors.push_back(author);
}

Content layer_content(std::shared_ptr<const Cutout> layers, std::string parent, std::string over) {
  return [layers = std::move(layers), parent = std::move(parent),
          over = std::move(over)](Avatar& wearer) -> Result<> {
    if (wearer.cutouts.empty()) return fail("it is not a 2D figure");
    Cutout figure = *wearer.cutouts[0].cutout;
    if (figure.backend) return fail("a backend draws it, so it takes no layers");
    const auto holder = layer_called(figure, parent);
    const auto under = over.empty() ? holder : layer_called(figure, over);
    if (!holder || !under) return std::unexpected((holder ? under : holder).error());
    const float z = nearest_z(figure, *under);
    const auto first = static_cast<int>(figure.layers.size());
    for (CutoutLayer layer : layers->layers) {
      layer.parent = layer.parent == no_layer ? *holder : layer.parent + first;
      if (layer.clip != no_layer) layer.clip += first;
      layer.rest.z += z;
      figure.layers.push_back(std::move(layer));
    }
    wearer.cutouts[0].cutout = std::make_shared<const Cutout>(std::move(figure));
    return {};
  };
}

}  // namespace baolero
