#include "mark_forms.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "bytes.hpp"

namespace baolero::mark_forms {
namespace {

using Json = nlohmann::json;

constexpr std::uint8_t version = 1;
constexpr std::uint8_t with_world = 1;
constexpr std::uint8_t with_normalised = 2;
constexpr std::uint8_t with_seq = 4;
constexpr float steps_per_m = 4096;
constexpr float steps_per_picture = 4096;
constexpr double max_coordinate = 100;
constexpr auto malformed = std::unexpected(PacketStatus::malformed);

const Json& member(const Json& object, const char* key) {
  static const Json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

bool read_json_point(const Json& point, Vec3& place, float& visibility) {
  constexpr std::array keys{"x", "y", "z", "visibility"};
  for (int i = 0; i < 4; ++i) {
    const Json& value =
        point.is_array() && i < std::ssize(point) ? point[i] : member(point, keys[i]);
    if (i == 3 && value.is_null()) break;
    if (!value.is_number() || std::abs(value.get<double>()) > max_coordinate) return false;
    (i == 3 ? visibility : place[i]) = value.get<float>();
  }
  return true;
}

bool read_json_points(const Json& list, std::optional<PerMark<Vec3>>& points,
                      PerMark<float>& visibility) {
  if (list.is_null() || (list.is_array() && list.empty())) return true;
  if (!list.is_array() || list.size() != mark_count) return false;
  auto& places = points.emplace().values;
  for (std::size_t i = 0; i < mark_count; ++i)
    if (!read_json_point(list[i], places[i], visibility.values[i])) return false;
  return true;
}

bool is_side_px(const Json& side) {
  return side.is_number() && side.get<double>() >= 1 && side.get<double>() <= max_mark_side_px;
}

Json json_points(const std::optional<PerMark<Vec3>>& points, const PerMark<float>& visibility) {
  const auto rounded = [](float value) { return std::round(value * 1e5) / 1e5; };
  Json list = Json::array();
  if (!points) return list;
  for (const Mark mark : all_marks) {
    const Vec3 place = (*points)[mark];
    list.push_back(
        {rounded(place.x), rounded(place.y), rounded(place.z), rounded(visibility[mark])});
  }
  return list;
}

PerMark<Vec3> read_binary_points(PacketCursor& in, float steps) {
  PerMark<Vec3> points;
  for (Vec3& point : points.values)
    for (int i = 0; i < 3; ++i) point[i] = in.integer<std::int16_t>() / steps;
  return points;
}

void write_binary_points(std::string& out, const PerMark<Vec3>& points, float steps) {
  for (const Vec3 point : points.values)
    for (int i = 0; i < 3; ++i)
      append_integer<std::int16_t>(out, std::clamp(std::lround(point[i] * steps), -32767L, 32767L));
}

}  // namespace

std::expected<Sent, PacketStatus> read_json(std::string_view packet) {
  const Json json = Json::parse(packet, nullptr, false);
  // These are no JSON, but Python writes them.
  if (json.is_discarded() && (packet.contains("NaN") || packet.contains("Infinity")))
    return std::unexpected(PacketStatus::not_finite);
  if (!json.contains("world") && !json.contains("landmarks")) return malformed;
  if (const Json& given = member(json, "version"); !given.is_null() && given != version)
    return malformed;

  Sent sent;
  if (const Json& seq = member(json, "seq"); !seq.is_null()) {
    if (!seq.is_number_integer()) return malformed;
    sent.seq = static_cast<std::uint32_t>(seq.get<std::uint64_t>());
  }
  if (const Json& size = member(json, "size"); !size.is_null()) {
    if (!size.is_array() || size.size() != 2 || !is_side_px(size[0]) || !is_side_px(size[1]))
      return malformed;
    sent.size = {size[0].get<int>(), size[1].get<int>()};
  }
  if (!read_json_points(member(json, "world"), sent.world, sent.visibility) ||
      !read_json_points(member(json, "landmarks"), sent.normalised, sent.visibility))
    return malformed;
  return sent;
}

std::string write_json(const Sent& sent) {
  Json json{{"version", version},
            {"world", json_points(sent.world, sent.visibility)},
            {"landmarks", json_points(sent.normalised, sent.visibility)}};
  if (sent.seq) json["seq"] = *sent.seq;
  if (sent.size != Size{}) json["size"] = Json::array({sent.size.width, sent.size.height});
  return json.dump();
}

std::expected<Sent, PacketStatus> read_binary(std::string_view packet) {
  PacketCursor in{packet};
  if (in.bytes(3) != binary_magic || in.integer<std::uint8_t>() != version) return malformed;
  const auto flags = in.integer<std::uint8_t>();
  Sent sent;
  if (const auto seq = in.integer<std::uint32_t>(); flags & with_seq) sent.seq = seq;
  sent.size = {in.integer<std::uint16_t>(), in.integer<std::uint16_t>()};
  if (flags & with_world) sent.world = read_binary_points(in, steps_per_m);
  if (flags & with_normalised) sent.normalised = read_binary_points(in, steps_per_picture);
  if (sent.world || sent.normalised)
    for (float& visibility : sent.visibility.values)
      visibility = in.integer<std::uint8_t>() / 255.f;
  const auto [width, height] = sent.size;
  if (in.overrun || !in.left.empty() || flags >= 2 * with_seq || (width == 0) != (height == 0) ||
      std::max(width, height) > max_mark_side_px)
    return malformed;
  return sent;
}

std::string write_binary(const Sent& sent) {
  std::string out(binary_magic);
  append_integer(out, version);
  append_integer<std::uint8_t>(out, (sent.world ? with_world : 0) |
                                        (sent.normalised ? with_normalised : 0) |
                                        (sent.seq ? with_seq : 0));
  append_integer(out, sent.seq.value_or(0));
  append_integer<std::uint16_t>(out, sent.size.width);
  append_integer<std::uint16_t>(out, sent.size.height);
  if (sent.world) write_binary_points(out, *sent.world, steps_per_m);
  if (sent.normalised) write_binary_points(out, *sent.normalised, steps_per_picture);
  if (sent.world || sent.normalised)
    for (const float visibility : sent.visibility.values)
      append_integer<std::uint8_t>(out, std::clamp(std::lround(visibility * 255), 0L, 255L));
  return out;
}

}  // namespace baolero::mark_forms
