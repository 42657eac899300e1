#pragma once

#include <functional>
#include <memory>

#include "baolero/avatar/avatar.hpp"

/// Things to wear. docs/reference/outfits.md describes them.
namespace baolero {

/// What an item hides of all that is beneath it. A name that the wearer lacks is passed over.
struct Hides {
  std::vector<std::string> layers;  ///< Wearing layers.
  std::vector<std::string> parts;   ///< Items, materials and 2D layers.
  std::vector<Bone> regions;        ///< All that these bones move most.
  std::vector<Bone> swinging;       ///< Of that, only what hangs on springs.
  /// The triangles that it covers, and those that come through it by no more than `through_m`.
  bool covered = false;
  float through_m = 0.02f;
};

/// Fits something to an avatar that wears all that is beneath it, and appends it. The error says
/// only why it does not fit, as in "it has no hands".
using Content = std::function<Result<>(Avatar& wearer)>;

/// Outfits share it and never change it.
struct Item {
  std::string name;
  std::string slot;  ///< An outfit holds one item in each.
  std::string layer = "outerwear";
  std::optional<float> order;  ///< Its place among the wearing layers, if not its layer's own.
  Hides hides;
  /// For a 3D wearer and for a 2D one. An item with neither only hides.
  Content solid, flat;
};

using SharedItem = std::shared_ptr<const Item>;

/// From the skin outward. Their orders are 0, 10, 20 and so on, and any other layer comes next.
inline constexpr auto wearing_layers =
    std::to_array<std::string_view>({"body", "underwear", "shirt", "outerwear", "cape", "weapon"});

float wearing_order(const Item& item);

/// Where a rigid thing goes. But for `joint`, each is found from the wearer's shape.
struct Mount {
  enum class Place : std::uint8_t { joint, top, eyes, left_grip, right_grip };

  Place place = Place::joint;
  std::string joint;  ///< A VRM bone, or a joint of the wearer's.
  /// Moves the model first, in the axes of the wearer at rest.
  Transform offset;
  /// Of the model: across its opening for `top`, and between its lenses for `eyes`. It is scaled to
  /// match the wearer. At 0 it keeps its size.
  float width_m = 0;
  float depth = 0.9f;  ///< For `top`: it sinks until the head has this share of its full width.
};

/// A model with no humanoid, such as `load_model` gives, carried by one joint. For a grip, its
/// handle runs up Y through the origin, and the fingers close on it.
Content rigid_content(std::shared_ptr<const Avatar> model, Mount mount);

/// A skinned model, moved from its own skeleton to the wearer's by the names of their bones. It
/// brings its materials, morphs, other joints, constraints and springs. `let_out` widens it where
/// the wearer would not fit in it.
Content skinned_content(std::shared_ptr<const Avatar> model, bool let_out = true);

/// The layers of `layers`, on the wearer's canvas. Those with no parent go under the wearer's
/// layer of this name, if there is a name. Each z counts from the nearest layer of `over`, or else
/// of that parent.
Content layer_content(std::shared_ptr<const Cutout> layers, std::string parent,
                      std::string over = {});

}  // namespace baolero
