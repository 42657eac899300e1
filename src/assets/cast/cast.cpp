#include "baolero/cast/cast.hpp"

#include <algorithm>

#include "baolero/avatar/puppet.hpp"
#include "ink.hpp"
#include "look.hpp"

namespace baolero {
namespace {

struct CharacterEntry {
  std::string_view name;
  Avatar (*make)(const cast::Look&);
  std::string_view look;
};

constexpr std::string_view boy_look =
#include "boy.json.inc"
    ;
constexpr std::string_view girl_look =
#include "girl.json.inc"
    ;
constexpr std::string_view pony_look =
#include "pony.json.inc"
    ;
constexpr std::string_view mei_drawing =
#include "mei.json.inc"
    ;
constexpr auto recipes = std::to_array<CharacterEntry>({{"boy", cast::make_boy, boy_look},
                                                        {"girl", cast::make_girl, girl_look},
                                                        {"pony", cast::make_pony, pony_look}});

std::shared_ptr<const Avatar> with_our_credits(Avatar avatar) {
  avatar.credits = {{"Baolero"},
                    "https://vrm.dev/licenses/1.0/",
                    {{"allowRedistribution", "true"},
                     {"avatarPermission", "everyone"},
                     {"commercialUsage", "corporation"},
                     {"creditNotation", "unnecessary"},
                     {"modification", "allowModificationRedistribution"},
                     {"version", BAOLERO_VERSION}}};
  return std::make_shared<const Avatar>(std::move(avatar));
}

}  // namespace

bool is_character(std::string_view name) {
  return name == "bun" || name == "mei" ||
         std::ranges::contains(recipes, name, &CharacterEntry::name);
}

Result<std::shared_ptr<const Avatar>> make_character(std::string_view name,
                                                     const std::filesystem::path& look) {
  if (name == "bun" && !look.empty())
    return fail("the bun's look cannot be changed.", "--look is for boy, girl and pony.");
  if (name == "mei" && !look.empty())
    return fail("mei's look cannot be changed.", "--look is for boy, girl and pony.");
  if (name == "mei") return with_our_credits(make_avatar(cast::draw_figure(mei_drawing), "Mei"));
  if (name == "bun") return with_our_credits(make_bun());
  const auto* recipe = std::ranges::find(recipes, name, &CharacterEntry::name);
  if (recipe == recipes.end())
    return fail("there is no character called \"" + std::string(name) + "\".",
                "The characters are: bun, pony, boy, girl, mei.");
  return cast::read_look(recipe->look, look).transform([&](const cast::Look& values) {
    Avatar avatar = recipe->make(values);
    cast::reshape(avatar, values);
    return with_our_credits(std::move(avatar));
  });
}

}  // namespace baolero
