#include "baolero/avatar/outfit.hpp"

#include <algorithm>
#include <format>

#include "baolero/core/limits.hpp"
#include "baolero/core/text.hpp"
#include "wearing.hpp"

namespace baolero {
namespace {

constexpr std::string_view added_joint_mark = "outfit:";

bool is_named(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::contains(names, lower_case(name), lower_case);
}

/// Why an item hides all of a part, or nothing if it does not.
std::string reason_to_hide(const Item& item, const WornPart& part) {
  if (is_named(item.hides.layers, part.layer))
    return std::format("{} hides the layer {}", item.name, part.layer);
  if (is_named(item.hides.parts, part.name) ||
      (!part.item.empty() && is_named(item.hides.parts, part.item)))
    return item.name + " hides it by name";
  return {};
}

/// Puts items on an avatar from the skin outward. `parts` has one entry for each primitive, or for
/// a 2D figure each layer.
class Dresser {
 public:
  explicit Dresser(const Avatar& bare) : avatar_(bare), flat_(!bare.cutouts.empty()) {
    list_new_parts({.layer = "body"});
  }

  /// `hidden_by` is the reason that all of it is hidden, if it is. It then hides nothing itself.
  Result<> put_on(const Item& item, const std::string& hidden_by) {
    const Content& content = flat_ ? item.flat : item.solid;
    if (!content && (item.flat || item.solid))
      return fail(flat_ ? "it is a 2D figure, and the item has no 2D layers"
                        : "it is a 3D avatar, and the item has only 2D layers");
    const std::size_t first = parts_.size();
    const std::size_t joints = avatar_.skeleton.joints.size();
    if (hidden_by.empty())
      for (std::size_t i = 0; i < first; ++i) hide(i, reason_to_hide(item, parts_[i]));
    if (hidden_by.empty() && !flat_) hide_regions(item);
    if (auto added = content ? content(avatar_) : Result<>(); !added) return added;
    for (Joint& joint : std::span(avatar_.skeleton.joints).subspan(joints))
      joint.name = std::format("{}{}.{}", added_joint_mark, item.slot, joint.name);
    if (avatar_.skeleton.joints.size() > limits::max_avatar_nodes ||
        avatar_.mesh.primitives.size() > limits::max_avatar_materials ||
        avatar_.mesh.morphs.size() > limits::max_avatar_morphs ||
        avatar_.mesh.vertices.size() > limits::max_avatar_vertices ||
        (flat_ && figure().layers.size() > limits::max_figure_layers))
      return fail("together they are over an avatar's limits", "Wear less, or simpler items.");
    list_new_parts(item);
    for (std::size_t i = first; i < parts_.size(); ++i) hide(i, hidden_by);
    if (hidden_by.empty() && !flat_ && item.hides.covered)
      cut_out(wearing::find_covered(avatar_, first, item.hides.through_m), first,
              item.name + " covers it");
    return {};
  }

  Result<std::pair<Avatar, std::vector<WornPart>>> finish() && {
    if (flat_)
      finish_layers();
    else
      drop_hidden_primitives();
    if (avatar_.mesh.primitives.empty() && !flat_)
      return fail("the outfit would hide all of " + avatar_.name + ".", "Hide less of it.");
    if (!sort_constraints(avatar_.skeleton, avatar_.constraints))
      return fail("the constraints of " + avatar_.name + " and its outfit depend on each other.",
                  "Take the constraints out of the item.");
    return std::pair(std::move(avatar_), std::move(parts_));
  }

 private:
  const Cutout& figure() const { return *avatar_.cutouts[0].cutout; }

  void list_new_parts(const Item& item) {
    const std::size_t count = flat_ ? figure().layers.size() : avatar_.mesh.primitives.size();
    for (std::size_t i = parts_.size(); i < count; ++i) {
      WornPart part{.item = item.name, .slot = item.slot, .layer = item.layer};
      if (flat_) {
        const CutoutLayer& layer = figure().layers[i];
        part.name = layer.name;
        if (item.slot.empty() && layer.parent != no_layer) part.layer = parts_[layer.parent].layer;
        if (item.slot.empty() && !layer.wear.empty()) part.layer = layer.wear;
      } else {
        Primitive& primitive = avatar_.mesh.primitives[i];
        part.name = primitive.material.name;
        part.triangles = primitive.indices.size() / 3;
        // An item is whole at each of the wearer's levels of detail.
        if (!item.slot.empty())
          primitive.coarser.resize(avatar_.mesh.primitives[0].coarser.size(), primitive.indices);
      }
      parts_.push_back(std::move(part));
    }
  }

  void hide(std::size_t index, const std::string& reason) {
    WornPart& part = parts_[index];
    if (reason.empty() || part.hidden) return;
    part.hidden = true;
    part.hidden_triangles = part.triangles;
    part.reason = reason;
    if (!flat_) avatar_.mesh.primitives[index].indices.clear();
  }

  /// Removes, from the primitives before `end`, each triangle that has so many marked corners.
  void cut_out(const std::vector<bool>& marked, std::size_t end, const std::string& reason,
               int corners = 3) {
    const auto cut = [&](std::vector<std::uint32_t>& indices) {
      std::size_t kept = 0;
      for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
        const auto is_marked = [&](std::uint32_t index) { return marked[index]; };
        if (std::ranges::count_if(std::span(indices).subspan(i, 3), is_marked) >= corners) continue;
        for (std::size_t k = 0; k < 3; ++k) indices[kept++] = indices[i + k];
      }
      indices.resize(kept);
    };
    for (std::size_t i = 0; i < end; ++i) {
      Primitive& primitive = avatar_.mesh.primitives[i];
      WornPart& part = parts_[i];
      cut(primitive.indices);
      std::ranges::for_each(primitive.coarser, cut);
      const std::size_t gone = part.triangles - primitive.indices.size() / 3;
      if (gone == part.hidden_triangles) continue;
      part.hidden_triangles = gone;
      part.hidden = primitive.indices.empty();
      add_to_list(part.reason, reason);
    }
  }

  void hide_regions(const Item& item) {
    const Hides& hides = item.hides;
    if (hides.regions.empty() && hides.swinging.empty()) return;
    const std::vector<Bearing> bearings = find_bearings(avatar_);
    for (const bool swinging : {false, true}) {
      const std::vector<Bone>& bones = swinging ? hides.swinging : hides.regions;
      std::vector<bool> marked;
      for (const Vertex& vertex : avatar_.mesh.vertices) {
        float share = 0;
        for (int k = 0; k < 4; ++k)
          if (const auto [bone, swings] = bearings[vertex.skin.joints[k]];
              (swings || !swinging) && std::ranges::contains(bones, bone))
            share += vertex.skin.weights[k];
        marked.push_back(share > (swinging ? 0.01f : 0.5f));
      }
      std::string names;
      for (const Bone bone : bones) add_to_list(names, bone_name(bone));
      cut_out(marked, parts_.size(),
              item.name + (swinging ? " hides what swings from " : " hides the region of ") + names,
              swinging ? 1 : 3);
    }
  }

  void drop_hidden_primitives() {
    for (auto i = static_cast<int>(parts_.size()) - 1; i >= 0; --i) {
      if (!parts_[i].hidden) continue;
      avatar_.mesh.primitives.erase(avatar_.mesh.primitives.begin() + i);
      const auto renumber = [i](auto& binds) {
        std::erase_if(binds, [i](const auto& bind) { return bind.material == i; });
        for (auto& bind : binds) bind.material -= bind.material > i ? 1 : 0;
      };
      for (Expression& expression : avatar_.expressions) {
        renumber(expression.colours);
        renumber(expression.uvs);
      }
    }
  }

  /// A hidden layer loses its picture, so that no expression or script can bring it back.
  void finish_layers() {
    Cutout shown = figure();
    std::vector<std::pair<float, std::size_t>> order;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      CutoutLayer& layer = shown.layers[i];
      if (layer.parent != no_layer && parts_[layer.parent].item == parts_[i].item)
        hide(i, parts_[layer.parent].reason);
      if (layer.image) order.emplace_back(layer.rest.z, i);
      if (parts_[i].hidden) layer.image = nullptr;
    }
    avatar_.cutouts[0].cutout = std::make_shared<const Cutout>(std::move(shown));
    std::ranges::sort(order);
    std::vector<WornPart> drawn;
    drawn.reserve(order.size());
    for (const auto& [z, index] : order) drawn.push_back(std::move(parts_[index]));
    parts_ = std::move(drawn);
  }

  Avatar avatar_;
  bool flat_;
  std::vector<WornPart> parts_;
};

/// For each item, why all of it is hidden by one that is over it and shows.
std::vector<std::string> find_hidden_items(std::span<const SharedItem> items) {
  std::vector<std::string> reasons(items.size());
  for (std::size_t over = items.size(); over-- > 0;)
    for (std::size_t i = 0; i < over && reasons[over].empty(); ++i)
      if (reasons[i].empty())
        reasons[i] =
            reason_to_hide(*items[over], {.name = items[i]->name, .layer = items[i]->layer});
  return reasons;
}

}  // namespace

Outfit::Outfit(std::shared_ptr<const Avatar> bare) : bare_(std::move(bare)), dressed_(bare_) {
  // Only what the stack lists is copied.
  const Avatar shapes{.mesh = {.primitives = bare_->mesh.primitives}, .cutouts = bare_->cutouts};
  if (auto listed = Dresser(shapes).finish()) stack_ = std::move(listed->second);
}

Result<> Outfit::equip(std::span<const SharedItem> items) {
  std::vector<SharedItem> worn = items_;
  for (const SharedItem& item : items) {
    if (!item || item->slot.empty() || item->name.empty())
      return fail("an item has no name or no slot.", "Give it both.");
    std::erase_if(worn, [&](const SharedItem& old) { return old->slot == item->slot; });
    worn.push_back(item);
    if (worn.size() > limits::max_outfit_items)
      return fail(std::format("{} is over the limit of {} items in an outfit.", item->name,
                              limits::max_outfit_items),
                  "Take something off first.");
  }
  return change_to(std::move(worn));
}

Result<> Outfit::unequip(std::string_view slot_or_name) {
  std::vector<SharedItem> worn = items_;
  for (const auto key : {&Item::slot, &Item::name})
    if (std::erase_if(worn, [&](const SharedItem& item) { return *item.*key == slot_or_name; }) > 0)
      return change_to(std::move(worn));
  std::vector<std::string> known;
  for (const SharedItem& item : items_) known.insert(known.end(), {item->slot, item->name});
  return fail(
      std::format("{} wears nothing called \"{}\".", bare_->name, printable(slot_or_name, '?')),
      known.empty() ? "It wears no items." : suggest(slot_or_name, known));
}

Result<> Outfit::change_to(std::vector<SharedItem> items) {
  if (items.empty()) {
    *this = Outfit(bare_);
    return {};
  }
  std::ranges::sort(items, {}, [](const SharedItem& item) {
    return std::pair(wearing_order(*item), std::string_view(item->slot));
  });
  const std::vector<std::string> hidden = find_hidden_items(items);
  Dresser dresser(*bare_);
  for (std::size_t i = 0; i < items.size(); ++i)
    if (const auto worn = dresser.put_on(*items[i], hidden[i]); !worn)
      return fail(
          std::format("{} cannot wear {}: {}.", bare_->name, items[i]->name, worn.error().message),
          worn.error().hint.empty() ? "Choose another item or avatar." : worn.error().hint);
  auto done = std::move(dresser).finish();
  if (!done) return std::unexpected(done.error());
  dressed_ = std::make_shared<const Avatar>(std::move(done->first));
  stack_ = std::move(done->second);
  items_ = std::move(items);
  return {};
}

std::size_t bare_joint_count(const Skeleton& skeleton) {
  std::size_t count = skeleton.joints.size();
  while (count > 0 && skeleton.joints[count - 1].name.starts_with(added_joint_mark)) --count;
  return count;
}

}  // namespace baolero
