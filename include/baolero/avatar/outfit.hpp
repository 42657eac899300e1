#pragma once

#include "baolero/avatar/item.hpp"

namespace baolero {

/// One primitive or 2D layer of a dressed avatar, and how much of it is hidden.
struct WornPart {
  std::string name;
  std::string item, slot;  ///< Empty if the part is the wearer's own.
  std::string layer;       ///< Its wearing layer.
  bool hidden = false;     ///< True only if all of it is hidden.
  std::size_t triangles = 0, hidden_triangles = 0;
  /// Why it is hidden, such as "raincoat hides the layer shirt". Empty if none of it is.
  std::string reason;

  bool operator==(const WornPart&) const = default;
};

/// The items that an avatar wears, as a value type. The result does not depend on the order in
/// which items were put on or taken off. A change that fails leaves the outfit as it was.
class Outfit {
 public:
  explicit Outfit(std::shared_ptr<const Avatar> bare);

  /// Puts items on, replacing whatever is in their slots. If one fails, none goes on.
  Result<> equip(std::span<const SharedItem> items);
  Result<> equip(const SharedItem& item) { return equip(std::span(&item, 1)); }
  /// Takes off what is in a slot, or else the item of that name. What it hid comes back.
  Result<> unequip(std::string_view slot_or_name);

  /// The items being worn, from the skin outward.
  std::span<const SharedItem> items() const { return items_; }
  /// Every part, from the skin outward, or for a 2D figure from back to front.
  std::span<const WornPart> stack() const { return stack_; }

  const std::shared_ptr<const Avatar>& bare() const { return bare_; }
  /// The avatar with its items on, or `bare()` if there are none. Its joints, morphs, expressions
  /// and 2D layers start with the bare avatar's, so clips and graphs made for that still play.
  const std::shared_ptr<const Avatar>& dressed() const { return dressed_; }

  bool operator==(const Outfit&) const = default;

 private:
  Result<> change_to(std::vector<SharedItem> items);

  std::shared_ptr<const Avatar> bare_, dressed_;
  std::vector<SharedItem> items_;
  std::vector<WornPart> stack_;
};

/// The number of joints in a skeleton, not counting those that an outfit has appended.
std::size_t bare_joint_count(const Skeleton& skeleton);

}  // namespace baolero
