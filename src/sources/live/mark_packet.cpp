#include "mark_packet.hpp"

#include <algorithm>
#include <utility>

#include "baolero/platform/socket.hpp"
#include "baolero/rig/humanoid.hpp"
#include "mark_forms.hpp"

namespace baolero {
namespace {

/// From MediaPipe's axes to ours, and back.
constexpr Vec3 mediapipe_axes{1, -1, -1};
constexpr Size usual_picture{640, 480};
/// With its side as the focal length, it sees 1.5 m each way from the hips.
constexpr Size made_up_picture{1000, 1000};
constexpr float made_up_distance_m = 3;
/// MediaPipe says that a normalised z is to the scale of x, but its world points have this share.
constexpr float true_depth_share = 0.3f;
constexpr float max_mark_reach_m = 4;

Vec3 between_pair(const PerMark<Vec3>& points, Mark left) {
  return (points[left] + points[mirror_mark(left)]) / 2.f;
}

/// A bow shortens the torso in the picture and a turn narrows the shoulders, but seldom both.
float pixels_per_m(const Landmarks& marks) {
  const BodyLengths adult;
  const float torso_px =
      glm::distance(middle_pixel(marks, Mark::left_shoulder), middle_pixel(marks, Mark::left_hip));
  const float shoulders_px =
      glm::distance(marks[Mark::left_shoulder].pixel, marks[Mark::right_shoulder].pixel);
  return std::max({torso_px / adult.torso_m, shoulders_px / adult.shoulder_width_m, 1.f});
}

Vec2 made_up_pixel(Vec3 world) {
  const Vec2 ray = Vec2(world.x, -world.y) / std::max(made_up_distance_m - world.z, 1.f);
  return glm::clamp(ray + 0.5f, 0.f, 1.f) * Vec2(made_up_picture.width, made_up_picture.height);
}

MarkPacket from_sent(const mark_forms::Sent& sent) {
  Size size = sent.size == Size{} ? usual_picture : sent.size;
  if (!sent.world && !sent.normalised) return {std::nullopt, size};
  Landmarks found;
  PerMark<Vec3> metres;
  if (sent.normalised) {
    for (const Mark mark : all_marks)
      found[mark].pixel = metres[mark] =
          (*sent.normalised)[mark] * Vec3(size.width, size.height, true_depth_share * size.width);
    for (Vec3& point : metres.values) point /= pixels_per_m(found);
  } else {
    size = made_up_picture;
  }
  if (sent.world) metres = *sent.world;
  const Vec3 hips = between_pair(metres, Mark::left_hip);
  for (const Mark mark : all_marks) {
    Landmark& point = found[mark];
    point.world =
        glm::clamp((metres[mark] - hips) * mediapipe_axes, -max_mark_reach_m, max_mark_reach_m);
    point.visibility = std::clamp(sent.visibility[mark], 0.f, 1.f);
    if (!sent.normalised) point.pixel = made_up_pixel(point.world);
  }
  return {found, size};
}

mark_forms::Sent to_sent(const MarkPacket& packet, std::optional<std::uint32_t> seq) {
  mark_forms::Sent sent{.seq = seq, .size = packet.size};
  if (!packet.marks) return sent;
  const auto [width, height] = packet.size;
  const float scale = pixels_per_m(*packet.marks);
  PerMark<Vec3> world;
  PerMark<Vec3> pixels;
  for (const Mark mark : all_marks) {
    const Landmark& point = (*packet.marks)[mark];
    world[mark] = point.world * mediapipe_axes;
    pixels[mark] = Vec3(point.pixel, world[mark].z * scale);
    sent.visibility[mark] = point.visibility;
  }
  sent.world = world;
  if (packet.size == Size{}) return sent;
  for (Vec3& point : pixels.values) point /= Vec3(width, height, true_depth_share * width);
  sent.normalised = pixels;
  return sent;
}

}  // namespace

PacketStatus MarkReader::take(std::string_view packet, double now_s) {
  if (packet.size() > max_datagram_bytes) return PacketStatus::oversized;
  const auto sent = packet.starts_with(mark_forms::binary_magic) ? mark_forms::read_binary(packet)
                                                                 : mark_forms::read_json(packet);
  if (!sent) return sent.error();
  const std::optional<std::uint32_t> seq = sent->seq;
  if (seq && seq_ && static_cast<std::int32_t>(*seq - *seq_) <= 0 &&
      now_s - taken_s_ < mark_restart_s)
    return PacketStatus::stale;
  seq_ = seq;
  taken_s_ = now_s;
  newest_ = from_sent(*sent);
  return PacketStatus::taken;
}

std::optional<MarkPacket> MarkReader::newest() { return std::exchange(newest_, std::nullopt); }

std::string encode_marks_json(const MarkPacket& packet, std::optional<std::uint32_t> seq) {
  return mark_forms::write_json(to_sent(packet, seq));
}

std::string encode_marks_binary(const MarkPacket& packet, std::optional<std::uint32_t> seq) {
  return mark_forms::write_binary(to_sent(packet, seq));
}

}  // namespace baolero
