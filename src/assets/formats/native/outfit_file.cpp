#include "baolero/formats/outfit_file.hpp"

#include <algorithm>
#include <format>

#include "baolero/core/colour.hpp"
#include "figure/figure_layers.hpp"
#include "scenery_parts.hpp"
#include "typed_json.hpp"

namespace baolero {
namespace loading {
namespace {

constexpr std::size_t max_outfit_names = 256;

/// With a whole humanoid it is stood in a T-pose like an avatar. Else it stays as it was bound.
Avatar read_skinned_part(std::string_view bytes, const std::filesystem::path& path,
                         const BoneMap& bones) {
  Draft draft = read_draft(bytes, path, Wanted::avatar);
  Skeleton& skeleton = draft.avatar.skeleton;
  bool whole = true;
  try {
    map_humanoid(draft, bones);
  } catch (const BadFile&) {
    whole = false;
  }
  if (whole) {
    settle(draft);
    return std::move(draft.avatar);
  }
  skeleton.humanoid = PerBone<int>::filled(no_joint);
  for (const auto& [bone, name] : bones) {
    const auto found = std::ranges::find(skeleton.joints, name, &Joint::name);
    if (name.empty()) continue;
    if (found == skeleton.joints.end())
      throw BadFile("it has no node called \"" + printable(name, '?') + "\"",
                    suggest(name, names_in(skeleton.joints)));
    skeleton.humanoid[bone] = static_cast<int>(found - skeleton.joints.begin());
  }
  adopt_bind_pose(draft);
  settle_plain(draft);
  return std::move(draft.avatar);
}

std::size_t read_cut_name(const Field& name, std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, name.text());
  if (found == choices.end())
    name.refuse(std::format("is \"{}\", which is not known", name.text()),
                suggest(name.text(), std::vector<std::string>(choices.begin(), choices.end())));
  return found - choices.begin();
}

Bone read_outfit_bone(const Field& place, const std::string& name) {
  if (const auto bone = find_bone(name)) return *bone;
  throw BadField(std::format("{}: \"{}\" is not a VRM bone", place.path(), name), place.path(),
                 suggest_bone(name));
}

Hides read_hides(const Field& field) {
  field.allow_only({"layers", "parts", "regions", "swinging", "covered", "through"});
  const auto names = [&](const char* key) {
    check_limit(field[key].size(), max_outfit_names, "names in a list");
    std::vector<std::string> found;
    for (const Field& name : field[key].items()) found.push_back(name.text());
    return found;
  };
  Hides hides{names("layers"), names("parts")};
  for (const std::string& name : names("regions"))
    hides.regions.push_back(read_outfit_bone(field["regions"], name));
  for (const std::string& name : names("swinging"))
    hides.swinging.push_back(read_outfit_bone(field["swinging"], name));
  if (field["through"]) hides.through_m = read_measure(field["through"], 0, 10);
  return hides;
}

Mount read_mount(const Field& item) {
  constexpr auto places =
      std::to_array<std::string_view>({"", "top", "eyes", "leftGrip", "rightGrip"});
  Mount mount{.joint = item["on"].text()};
  if (mount.joint.empty()) item["on"].refuse("is missing: a prop needs a bone to go on");
  if (const auto* place = std::ranges::find(places, mount.joint); place != places.end())
    mount.place = static_cast<Mount::Place>(place - places.begin());
  if (item["at"]) mount.offset.translation = read_measures(item["at"], 3, 3);
  if (item["turn"]) {
    const Vec3 turn = read_measures(item["turn"], 3, 3) * degree;
    mount.offset.rotation = glm::angleAxis(turn.y, y_axis) * glm::angleAxis(turn.x, x_axis) *
                            glm::angleAxis(turn.z, z_axis);
  }
  if (item["scale"]) mount.offset.scale = Vec3(read_measure(item["scale"], 0.001f, 100));
  if (item["width"]) mount.width_m = read_measure(item["width"], 0.005f, 100);
  if (item["depth"]) mount.depth = read_measure(item["depth"], 0.1f, 1);
  return mount;
}

void read_worn_prop(const Field& item, const std::filesystem::path& path, ListedItem& listed) {
  const Field prop = item["prop"];
  const std::filesystem::path name = prop.text();
  if (name.empty()) prop.refuse("is empty");
  listed.mount = read_mount(item);
  if (name.has_extension() || name.has_parent_path()) prop.named_file(read_beside(path, name));
  if (!name.has_extension() || lower_case(name.extension().string()) == ".json")
    listed.prop = name.string();
  else
    listed.item.solid = rigid_content(
        std::make_shared<const Avatar>(prop.named_file(load_model(path.parent_path() / name))),
        listed.mount);
}

Content read_worn_skin(const Field& item, const std::filesystem::path& path) {
  const Field name = item["skinned"];
  BoneMap bones;
  for (const auto& [bone, node] : item["bones"].members())
    bones[read_outfit_bone(node, bone)] = node.text();
  name.named_file(read_beside(path, name.text()));
  return skinned_content(
      name.named_file(load_skinned_part(path.parent_path() / name.text(), bones)),
      item["widen"].flag(true));
}

void read_worn_cut(const Field& item, std::span<const std::string_view> cuts, ListedItem& listed) {
  listed.cut = read_cut_name(item["cut"], cuts);
  item["colours"].allow_only({"main", "trim", "accent"});
  for (int i = 0; const char* key : {"main", "trim", "accent"}) {
    const auto colour = parse_colour(item["colours"][key].text(i == 0 ? "#62a0dc" : "#fffaf2"));
    if (!colour) item["colours"][key].refuse(R"(is not "#rrggbb")");
    listed.colours[i++] = *colour;
  }
  listed.length = item["length"] ? read_measure(item["length"], 0.05f, 0.95f) : 0.4f;
}

Content read_worn_layers(const Field& item, const std::filesystem::path& path) {
  FigureDraft draft;
  read_layers(item["layers"], path, draft);
  if (draft.cutout.layers.empty()) item["layers"].refuse("is empty");
  return layer_content(std::make_shared<const Cutout>(std::move(draft.cutout)),
                       item["parent"].text(), item["over"].text());
}

/// Each key belongs to a kind of content, and would be passed over in any other.
void check_item_keys(const Field& item, bool is_root) {
  std::vector<std::string_view> keys{"name", "slot",    "layer", "order", "hides",
                                     "prop", "skinned", "cut",   "layers"};
  if (is_root) keys.insert(keys.end(), {"version", "items"});
  const std::map<std::string_view, std::vector<std::string_view>> keys_of_content{
      {"prop", {"on", "at", "turn", "scale", "width", "depth"}},
      {"skinned", {"bones", "widen"}},
      {"cut", {"colours", "length"}},
      {"layers", {"parent", "over"}}};
  for (const auto& [content, own] : keys_of_content)
    keys.insert(keys.end(), own.begin(), own.end());
  item.allow_only(keys);
  for (const auto& [content, own] : keys_of_content)
    for (const std::string_view key : own)
      if (item[key] && !item[content])
        item[key].refuse(std::format("is not known in an item with no \"{}\"", content),
                         std::format("Remove it, or add \"{}\".", content));
  const auto solids =
      std::ranges::count_if(std::array{"prop", "skinned", "cut"},
                            [&](const char* key) { return static_cast<bool>(item[key]); });
  if (solids > 1)
    item.refuse("has more than one of prop, skinned and cut", "Make an item of each.");
  if (solids == 0 && !item["layers"] && !item["hides"])
    item.refuse("has none of prop, skinned, cut, layers and hides");
}

ListedItem read_listed_item(const Field& field, const std::filesystem::path& path,
                            std::span<const std::string_view> cuts, bool is_root) {
  if (!is_root && !field.is_object()) {
    if (field.text().empty()) field.refuse("is not an item, or the name of one of ours");
    return {.ours = field.text()};
  }
  check_item_keys(field, is_root);
  ListedItem listed;
  Item& item = listed.item;
  item.name = printable(field["name"].text(is_root ? path.stem().string() : ""), '?');
  if (item.name.empty()) field["name"].refuse("is missing");
  item.slot = printable(field["slot"].text(item.name), '?');
  item.layer = field["layer"].text(item.layer);
  if (field["order"])
    item.order = read_measure(field["order"], -1000, 1000);
  else if (!std::ranges::contains(wearing_layers, item.layer))
    field["layer"].refuse(
        "is a layer of your own, but it has no order",
        "Add \"order\", or use body, underwear, shirt, outerwear, cape or weapon.");
  item.hides = read_hides(field["hides"]);
  item.hides.covered = field["hides"]["covered"].flag(field["skinned"] || field["cut"]);
  if (field["prop"]) read_worn_prop(field, path, listed);
  if (field["skinned"]) item.solid = read_worn_skin(field, path);
  if (field["cut"]) read_worn_cut(field, cuts, listed);
  if (field["layers"]) item.flat = read_worn_layers(field, path);
  return listed;
}

std::vector<ListedItem> read_outfit(const Field& root, const std::filesystem::path& path,
                                    std::span<const std::string_view> cuts) {
  check_version(root["version"], 1);
  if (!root["items"]) return {read_listed_item(root, path, cuts, true)};
  root.allow_only({"version", "items"});
  check_limit(root["items"].size(), limits::max_outfit_items, "items");
  std::vector<ListedItem> items;
  for (const Field& item : root["items"].items())
    items.push_back(read_listed_item(item, path, cuts, false));
  if (items.empty()) root["items"].refuse("is empty");
  return items;
}

}  // namespace
}  // namespace loading

Result<std::vector<ListedItem>> decode_outfit(std::string_view text,
                                              const std::filesystem::path& path,
                                              std::span<const std::string_view> cuts) {
  using namespace loading;
  return attempt(path, [&] {
    return read_typed_json(text, "docs/reference/outfits.md",
                           [&](const Field& root) { return read_outfit(root, path, cuts); });
  });
}

Result<std::shared_ptr<const Avatar>> load_skinned_part(const std::filesystem::path& path,
                                                        const BoneMap& bones) {
  return loading::attempt_file(path, limits::max_avatar_bytes, [&](const std::string& bytes) {
    return std::make_shared<const Avatar>(loading::read_skinned_part(bytes, path, bones));
  });
}

Result<Item> load_skinned_item(const std::filesystem::path& path) {
  return load_skinned_part(path).transform([&](std::shared_ptr<const Avatar> model) {
    const std::string name = printable(path.stem().string(), '?');
    return Item{.name = name,
                .slot = name,
                .hides = {.covered = true},
                .solid = skinned_content(std::move(model))};
  });
}

}  // namespace baolero
