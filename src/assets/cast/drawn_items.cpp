#include <nlohmann/json.hpp>

#include "baolero/cast/tailor.hpp"
#include "ink.hpp"

namespace baolero {
namespace cast {
namespace {

constexpr std::string_view mei_items =
#include "mei_items.json.inc"
    ;

/// Paints one layer of a drawing, as a figure of its own, and appends it to the wearer.
Result<> wear_drawn_layer(Avatar& wearer, nlohmann::json art, const nlohmann::json& layer) {
  const bool paired = layer.at("name").get<std::string>().ends_with('_');
  art.update({{"layers", nlohmann::json::array({layer})},
              {"expressions", nlohmann::json::object()},
              {"motions", nlohmann::json::object()}});
  // Under its own name it would be rigged, and the wearer's rig is to move it.
  art["layers"][0]["name"] = paired ? "piece_" : "piece";
  const Cutout drawn = draw_figure(art.dump());
  const Size canvas = wearer.cutouts[0].cutout->canvas;
  if (canvas != drawn.canvas)
    return fail("its 2D layers are drawn for mei",
                "Give an outfit's file with layers of your own.");
  for (CutoutLayer piece : drawn.layers) {
    if (!piece.name.starts_with("piece")) continue;
    const std::string side = paired ? piece.name.substr(piece.name.find('_') + 1) : "";
    piece.name = layer.at("name").get<std::string>() + side;
    piece.parent = no_layer;
    const Content content =
        layer_content(std::make_shared<const Cutout>(Cutout{.layers = {piece}}),
                      layer.at("on").get<std::string>() + side, layer.value("over", ""));
    if (auto worn = content(wearer); !worn) return worn;
  }
  return {};
}

}  // namespace
}  // namespace cast

void add_drawing(Item& item) {
  auto art = nlohmann::json::parse(cast::mei_items, nullptr, true, true);
  const nlohmann::json own = art["items"][item.name];
  art.erase("items");
  if (own.is_null()) return;
  for (const auto& name : own.value("hides", std::vector<std::string>()))
    item.hides.parts.push_back(name);
  item.flat = [art, own](Avatar& wearer) {
    Result<> worn;
    for (const nlohmann::json& layer : own.at("layers"))
      if (worn) worn = cast::wear_drawn_layer(wearer, art, layer);
    return worn;
  };
}

}  // namespace baolero
