#pragma once

#include <functional>
#include <memory>

#include "baolero/avatar/avatar.hpp"

/// Things to wear. docs/reference/outfits.md describes them.
namespace baolero {

/// What an item hides beneath it. Names that the wearer lacks are ignored.
struct Hides {
  std::vector<std::string> layers;  ///< Names of wearing layers, such as "shirt".
  std::vector<std::string> parts;   ///< Names of items, materials and 2D layers.
  std::vector<Bone> regions;        ///< Hides the triangles that are mainly skinned to these bones.
  std::vector<Bone> swinging;       ///< Like `regions`, but hides only triangles on springs.
  /// Hides the triangles that the item covers, and those that poke through by up to `through_m`.
  bool covered = false;
  float through_m = 0.02f;
};

/// Fits an item's geometry to an avatar that already wears the inner items, and appends it. An
/// error gives only the reason why it does not fit, such as "it has no hands".
using Content = std::function<Result<>(Avatar& wearer)>;

/// Something to wear. Outfits share it and never change it.
struct Item {
  std::string name;
  std::string slot;  ///< An outfit holds at most one item in each slot.
  std::string layer = "outerwear";
  std::optional<float> order;  ///< Higher is further out. If unset, `layer` gives the order.
  Hides hides;
  /// The geometry for a 3D wearer and for a 2D one. An item with neither only hides things.
  Content solid, flat;
};

using SharedItem = std::shared_ptr<const Item>;

/// The standard layers, from the skin outward. Their orders are 0, 10, 20 and so on; others follow.
inline constexpr auto wearing_layers =
    std::to_array<std::string_view>({"body", "underwear", "shirt", "outerwear", "cape", "weapon"});

float wearing_order(const Item& item);

/// Where a rigid item is attached. Places other than `joint` are found from the wearer's shape.
struct Mount {
  enum class Place : std::uint8_t { joint, top, eyes, left_grip, right_grip };

  Place place = Place::joint;
  std::string joint;  ///< For `Place::joint`: a VRM bone's name, or one of the wearer's joints.
  /// Applied to the model before it is attached, in the axes of the wearer at rest.
  Transform offset;
  /// The model's width across its opening for `top`, or between its lenses for `eyes`. The model is
  /// scaled so that this matches the wearer. At 0 it keeps its size.
  float width_m = 0;
  float depth = 0.9f;  ///< For `top`: it sits where the head has this fraction of its full width.
};

/// Attaches a rigid model, such as `load_model` gives, to one joint. For a grip, the handle must
/// run along Y through the origin, and the fingers close on it.
Content rigid_content(std::shared_ptr<const Avatar> model, Mount mount);

/// Rebinds a skinned model to the wearer's skeleton by bone names. It brings its materials, morphs,
/// extra joints, constraints and springs. `let_out` widens it where the wearer would not fit
/// inside.
Content skinned_content(std::shared_ptr<const Avatar> model, bool let_out = true);

/// Adds 2D layers to the wearer's canvas. Top-level ones become children of the wearer's layer
/// `parent`, unless that is empty. Each z is relative to the frontmost layer of `over`, or else of
/// `parent`.
Content layer_content(std::shared_ptr<const Cutout> layers, std::string parent,
                      std::string over = {});

}  // namespace baolero
