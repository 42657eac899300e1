#include "baolero/jobs/portrait.hpp"

#include <algorithm>

#include "baolero/dance/live_dancer.hpp"
#include "show.hpp"
#include "wardrobe.hpp"

namespace baolero {
namespace {

Result<Image> draw_greeting(const std::shared_ptr<const Avatar>& avatar, Size size) {
  static const std::vector<Move> reactions = own_reactions();
  Performance wave = std::ranges::find(reactions, "wave", &Move::name)->motion;
  Take take = perform(avatar, wave, wave.fps);
  take.frames = {take.frames[avatar->four_legged ? 0 : take.frames.size() * 2 / 5]};
  const Camera camera = plan_camera(*avatar, take, size.aspect())[0];
const Orbit orbit{.yaw = (avatar->four_legged ? 40.f : 0.f) * degree, .zoom = 1.2f};
  Studio bare;
  bare.backdrop = false;
  return Renderer::create(avatar, size).and_then([&](Renderer&& renderer) {
    return renderer.draw(take.frames[0], orbit_round(camera, orbit), bare);
  });
}

}  // namespace

Result<Portrait> make_portrait(const std::string& name, Size size, const Monitor& monitor) {
  const auto loaded = open_avatar(name, {});
  if (!loaded) return std::unexpected(loaded.error());
  pass_on(loaded->warnings, name, monitor);
  const std::shared_ptr<const Avatar>& avatar = loaded->avatar;
  return draw_greeting(avatar, size).transform([&](Image&& picture) {
    Portrait made{std::move(picture), credit_line(*avatar), !avatar->cutouts.empty()};
    for (const Expression& expression : avatar->expressions)
      if (!expression.empty()) made.expressions.push_back(expression.name);
    for (const std::string& item : item_names())
      if (open_items(item).and_then([&](const auto& items) { return Outfit(avatar).equip(items); }))
        made.items.push_back(item);
    return made;
  });
}

}  // namespace baolero
