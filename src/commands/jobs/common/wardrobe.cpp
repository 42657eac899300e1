#include "wardrobe.hpp"

#include <algorithm>
#include <format>
#include "baolero/cast/tailor.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/core/text.hpp"
#include "baolero/formats/outfit_file.hpp"
#include "baolero/platform/paths.hpp"
#include "baolero/platform/whole_file.hpp"
#include "baolero/scenery/scenery.hpp"

namespace baolero {
namespace {

struct OurItem {
  std::string_view name, text;
};

constexpr auto our_items = std::to_array<OurItem>({
#include "outfits.inc"
});

/// Gives an item the content that its file only names.
Result<SharedItem> make_item(ListedItem listed, const std::filesystem::path& path) {
  if (!listed.prop.empty()) {
    const auto prop = make_prop(listed.prop, path.parent_path());
    if (!prop)
      return fail(std::format("cannot load {}: {}", path.string(), prop.error().message),
                  prop.error().hint);
    Mount& mount = listed.mount;
    if (mount.place == Mount::Place::left_grip || mount.place == Mount::Place::right_grip) {
      const Vec3 handle = prop->hold.position - prop->hold.normal * prop->hold.radius_m;
      mount.offset.translation -= mount.offset.rotation * (mount.offset.scale * handle);
    }
    listed.item.solid = rigid_content(prop->model, mount);
  }
  if (listed.cut) {
    const auto& [main, trim, accent] = listed.colours;
    listed.item.solid = tailored_content(
        {static_cast<Garment::Cut>(*listed.cut), main, trim, accent, listed.length});
  }
  return std::make_shared<const Item>(std::move(listed.item));
}

Result<SharedItem> open_our_item(const std::string& name) {
  const auto* ours = std::ranges::find(our_items, lower_case(name), &OurItem::name);
  if (ours == our_items.end())
    return fail("there is no item called \"" + printable(name, '?') + "\".",
                suggest(name, item_names()));
  return decode_outfit(ours->text, ours->name, cut_names)
      .and_then([&](std::vector<ListedItem> listed) {
        add_drawing(listed[0].item);
        return make_item(listed[0], ours->name);
      });
}

Result<std::vector<SharedItem>> open_outfit_file(const std::filesystem::path& path) {
  auto listed =
      read_whole_file(path, limits::max_settings_bytes).and_then([&](const std::string& text) {
        return decode_outfit(text, path, cut_names);
      });
  if (!listed) return std::unexpected(listed.error());
  std::vector<SharedItem> items;
  for (ListedItem& one : *listed) {
    const bool ours = !one.ours.empty();
    auto item = ours ? open_our_item(one.ours) : make_item(std::move(one), path);
    if (!item && ours) item.error().message.insert(0, "cannot load " + path.string() + ": ");
    if (!item) return std::unexpected(item.error());
    items.push_back(*item);
  }
  return items;
}

bool is_called(const std::string& name, const std::string& wanted) {
  const std::filesystem::path path = name;
  return name == wanted || (path.has_filename() ? path : path.parent_path()).stem() == wanted;
}

/// Puts an item on each of those who can wear it, of whom there must be one.
Result<> hand_out(const SharedItem& item, std::span<Outfit* const> wearers,
                  const Monitor& monitor) {
  std::vector<Error> refusals;
  for (Outfit* outfit : wearers)
    if (const auto worn = outfit->equip(item); !worn) refusals.push_back(worn.error());
  if (refusals.size() == wearers.size()) return std::unexpected(refusals[0]);
  for (const Error& refusal : refusals) monitor.warn(refusal.message);
  return {};
}

}  // namespace

std::vector<std::string> item_names() {
  std::vector<std::string> names;
  names.reserve(our_items.size());
  for (const OurItem& item : our_items) names.emplace_back(item.name);
  return names;
}

Result<> check_outfit(const std::filesystem::path& name) {
  return open_items(name).transform([](const auto&) {});
}

Result<std::vector<SharedItem>> open_items(const std::filesystem::path& name) {
  if (!name.has_extension() && !name.has_parent_path())
    return open_our_item(name.string()).transform([](const SharedItem& item) {
      return std::vector{item};
    });
  if (extension_of(name) == ".json") return open_outfit_file(name);
  return load_skinned_item(name).transform(
      [](Item item) { return std::vector{std::make_shared<const Item>(std::move(item))}; });
}

Result<std::shared_ptr<const Avatar>> dress(std::shared_ptr<const Avatar> avatar,
                                            std::span<const std::filesystem::path> outfits) {
  const std::string name = avatar->name;
  return dress_group({&avatar, 1}, {&name, 1}, outfits, {}).transform([&] { return avatar; });
}

std::pair<std::string, std::filesystem::path> split_wearer(const std::filesystem::path& outfit,
                                                           std::span<const std::string> names) {
  const std::string text = outfit.string();
  const std::string wearer = text.substr(0, text.find('='));
  if (wearer == text ||
      std::ranges::none_of(names, [&](const std::string& name) { return is_called(name, wearer); }))
    return {"", outfit};
  return {wearer, text.substr(wearer.size() + 1)};
}

Result<> dress_group(std::span<std::shared_ptr<const Avatar>> members,
                     std::span<const std::string> names,
                     std::span<const std::filesystem::path> outfits, const Monitor& monitor) {
  if (outfits.empty()) return {};
  std::vector<Outfit> worn(members.begin(), members.end());
  for (const std::filesystem::path& outfit : outfits) {
    const auto [wearer, name] = split_wearer(outfit, names);
    const auto items = open_items(name);
    if (!items) return std::unexpected(items.error());
    std::vector<Outfit*> wearers;
    for (std::size_t i = 0; i < worn.size(); ++i)
      if (wearer.empty() || is_called(names[i], wearer)) wearers.push_back(&worn[i]);
    if (wearers.size() == 1) {
      if (auto all = wearers[0]->equip(*items); !all) return all;
      continue;
    }
    for (const SharedItem& item : *items)
      if (auto given = hand_out(item, wearers, monitor); !given) return given;
  }
  std::ranges::transform(worn, members.begin(), &Outfit::dressed);
  return {};
}

}  // namespace baolero
