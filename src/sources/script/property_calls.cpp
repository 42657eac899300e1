#include "baolero/avatar/puppet.hpp"
#include "baolero/core/text.hpp"
#include "context.hpp"

// Whatever a script can read, set and tween, by a kind of owner, its number, a name and a key.
namespace baolero::scripting {
namespace {

using Cell = std::variant<float*, bool*, std::span<float>>;
using Cells = std::initializer_list<std::pair<std::string_view, Cell>>;

Cell three(float& first) { return std::span(&first, 3); }

Result<Cell> pick(std::string_view key, Cells cells) {
  for (const auto& [name, cell] : cells)
    if (name == key) return cell;
  return fail("there is no property called " + std::string(key) + ".");
}

Result<Cell> layer_cell(LayerState* layer, std::string_view key) {
  return pick(key, {{"x", &layer->offset_px.x},
                    {"y", &layer->offset_px.y},
                    {"scale_x", &layer->scale.x},
                    {"scale_y", &layer->scale.y},
                    {"rotation", &layer->rotation},
                    {"skew", &layer->skew},
                    {"bend", &layer->bend},
                    {"colour", three(layer->colour.r)},
                    {"opacity", &layer->colour.a},
                    {"z", &layer->z},
                    {"visible", &layer->visible}});
}

Result<Cell> named_cell(ActorState& actor_state, std::string_view kind, const std::string& name,
                        std::string_view key) {
  Puppet* puppet = actor_state.actor.puppet();
  if (kind == "expressions") return &actor_state.expressions[name];
  if (kind == "parameters")
    if (float* value = actor_state.actor.animator().parameter(name)) return value;
  if (!puppet) return fail("\"" + printable(name, '?') + "\" is no longer there.");
  if (kind == "parameters") return puppet->parameter(name);
  return puppet->layer(name).and_then([&](LayerState* layer) { return layer_cell(layer, key); });
}

Result<Cell> find_cell(ScriptContext& context, const Json& place) {
  const auto& kind = place.at(0).get_ref<const std::string&>();
  const auto& key = place.at(3).get_ref<const std::string&>();
  Camera& camera = context.follow_camera.camera;
  if (kind == "camera")
    return pick(key, {{"position", three(camera.eye.x)},
                      {"target", three(camera.target.x)},
                      {"fov", &camera.fov_y},
                      {"following", &context.follow_camera.following}});
  if (kind == "stage")
    return pick(key, {{"wall", three(context.wall.r)},
                      {"glow", three(context.glow.r)},
                      {"floor", three(context.floor.r)},
                      {"wind", three(context.wind_m_s.x)},
                      {"fade", &context.fade}});
  Entity& entity = entity_at(context, place[1]);
  if (kind == "thing")
    return pick(key, {{"position", three(entity.position.x)},
                      {"x", &entity.position.x},
                      {"y", &entity.position.y},
                      {"z", &entity.position.z},
                      {"turn", &entity.turn},
                      {"scale", &entity.scale},
                      {"visible", &entity.visible},
                      {"tint", three(entity.tint.r)},
                      {"opacity", &entity.tint.a},
                      {"flip", &entity.flip},
                      {"order", &entity.order}});
  if (kind != "pull") return named_cell(*entity.actor_state, kind, place[2], key);
  ScriptConstraint& pull = entity.actor_state->pulls.at(place[2]);
  return pick(key, {{"target", three(pull.target.x)}, {"weight", &pull.step.weight}});
}

Result<Json> get_property(ScriptContext& context, const Json& place) {
  return find_cell(context, place).transform([](const Cell& cell) {
    if (const auto* list = std::get_if<std::span<float>>(&cell)) return Json(*list);
    const auto* number = std::get_if<float*>(&cell);
    return number ? Json(**number) : Json(*std::get<bool*>(cell));
  });
}

Result<Json> set_property(ScriptContext& context, const Json& place) {
  return find_cell(context, place).transform([&value = place.at(4)](const Cell& cell) {
    if (const auto* list = std::get_if<std::span<float>>(&cell))
      for (std::size_t i = 0; float& number : *list) number = value.at(i++);
    else if (const auto* number = std::get_if<float*>(&cell))
      **number = value;
    else
      *std::get<bool*>(cell) = value;
    return Json();
  });
}

}  // namespace

Calls property_calls() { return {{"get", {get_property}}, {"set", {set_property}}}; }

}  // namespace baolero::scripting
