#include "baolero/jobs/portrait.hpp"

#include <algorithm>
#include "baolero/dance/live_dancer.hpp"
#include "baolero/media/picture.hpp"
#include "baolero/sinks/compositor.hpp"
#include "inputs.hpp"
#include "wardrobe.hpp"

namespace baolero {
namespace {

/// All that is not clear, in the middle of a picture of this size.
Result<Image> fill_frame(const Image& drawn, Size size) {
  glm::ivec2 low(drawn.size.width, drawn.size.height);
  glm::ivec2 high(0);
  for (int y = 0; y < drawn.size.height; ++y)
    for (int x = 0; x < drawn.size.width; ++x)
      if (drawn.at(x, y).a > 0) {
        low = glm::min(low, {x, y});
        high = glm::max(high, {x + 1, y + 1});
      }
  Image framed(size);
  if (low.x >= high.x) return framed;
  Image figure({high.x - low.x, high.y - low.y});
  for (int y = low.y; y < high.y; ++y)
    std::copy_n(&drawn.at(low.x, y), figure.size.width, &figure.at(0, y - low.y));
  return resize(figure, fit_inside(figure.size, {size.width * 9 / 10, size.height * 9 / 10}))
      .transform([&](const Image& fitted) {
        paste(framed, fitted, (size.width - fitted.size.width) / 2,
              (size.height - fitted.size.height) / 2);
        return std::move(framed);
      });
}

Result<Image> draw_greeting(const std::shared_ptr<const Avatar>& avatar, Size size) {
  static const std::vector<Move> reactions = own_reactions();
  const Performance& wave = std::ranges::find(reactions, "wave", &Move::name)->motion;
  Take take = perform(avatar, wave, wave.fps);
  take.frames = {take.frames[avatar->four_legged ? 0 : take.frames.size() * 2 / 5]};
  const Camera camera = plan_camera(*avatar, take, size.aspect())[0];
  const Orbit orbit{.yaw = (avatar->four_legged ? -70.f : 0.f) * degree, .zoom = 0.85f};
  const SceneFrame scene{
      {{avatar, take.frames[0]}}, orbit_round(camera, orbit), {.visible = false}};
  return Renderer::create({2 * size.width, 2 * size.height})
      .and_then([&](Renderer&& renderer) { return renderer.draw(scene); })
      .and_then([&](Image&& drawn) { return Compositor().finish(std::move(drawn), scene); })
      .and_then([&](const Image& drawn) { return fill_frame(drawn, size); });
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
