#include "stream_packet.hpp"

#include <zlib.h>

#include <algorithm>

#include "baolero/core/bits.hpp"
#include "bytes.hpp"
#include "stream_values.hpp"

namespace baolero::stream {
namespace {

constexpr std::uint8_t magic = 'B';
constexpr std::uint8_t version = 1;
constexpr std::uint8_t key_flag = 1;
constexpr std::uint8_t deflated_flag = 2;
constexpr int max_width = 22;

/// The earlier group that is most like this one: that of the finger before, or of the left limb.
Group model_for(const Packet& packet, std::size_t i) {
  const auto within = [=](Bone first, Bone last) {
    return i >= static_cast<std::size_t>(first) && i <= static_cast<std::size_t>(last);
  };
  std::size_t back = within(Bone::left_index_proximal, Bone::right_little_distal) ? 3 : 1;
  if (within(Bone::right_upper_leg, Bone::right_toes) ||
      within(Bone::right_shoulder, Bone::right_hand))
    back = 4;
  return i > 0 && packet.groups[i - back].axes != 0 ? packet.groups[i - back] : Group{.width = 4};
}

void write_group(BitWriter& out, const Group& group, const Group& model) {
  out.put(group.axes != model.axes, 1);
  if (group.axes != model.axes) out.put(group.axes, 3);
  if (group.axes == 0) return;
  const int wider = group.width - model.width;
  const int code = wider > 0 ? 2 * wider - 1 : -2 * wider;
  out.put(~0U, code / 2);
  out.put(0, 1);
  out.put(code % 2, 1);
  for (int axis = 0; axis < 3; ++axis)
    if (group.axes >> axis & 1U) out.put(group.low_bits[axis], group.width);
}

bool read_group(BitReader& in, Group& group, const Group& model) {
  group.axes = in.take(1) ? in.take(3) : model.axes;
  if (group.axes == 0) return true;
  int ones = 0;
  while (in.take(1)) ++ones;
  group.width = model.width + (in.take(1) ? ones + 1 : -ones);
  if (group.width < 1 || group.width > max_width) return false;
  for (int axis = 0; axis < 3; ++axis)
    if (group.axes >> axis & 1U) group.low_bits[axis] = in.take(group.width);
  return true;
}

/// Raw deflate, either way, in one step. Nothing if it is broken or the result is over `most`
/// bytes.
std::optional<std::string> through_zlib(std::string input, bool inflating, std::size_t most) {
  std::string output(most, '\0');
  z_stream z{.next_in = reinterpret_cast<Bytef*>(input.data()),
             .avail_in = static_cast<uInt>(input.size()),
             .next_out = reinterpret_cast<Bytef*>(output.data()),
             .avail_out = static_cast<uInt>(most)};
  if ((inflating
           ? inflateInit2(&z, -MAX_WBITS)
           : deflateInit2(&z, Z_BEST_COMPRESSION, Z_DEFLATED, -9, 2, Z_DEFAULT_STRATEGY)) != Z_OK)
    return std::nullopt;
  const int status = (inflating ? inflate : deflate)(&z, Z_FINISH);
  (inflating ? inflateEnd : deflateEnd)(&z);
  if (status != Z_STREAM_END || z.avail_in != 0) return std::nullopt;
  output.resize(z.total_out);
  return output;
}

}  // namespace

void set_values(Packet& packet, const StreamValues& values,
                const std::deque<StreamValues>& references) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    Group& group = packet.groups[i] = {.low_bits = values[i]};
    for (const StreamValues& reference : references) {
      for (int axis = 0; axis < 3; ++axis) {
        const int delta = values[i][axis] - reference[i][axis];
        if (delta == 0) continue;
        group.axes |= 1U << axis;
        group.width =
            std::max(group.width, 1 + std::bit_width<unsigned>(delta < 0 ? ~delta : delta));
      }
    }
  }
}

std::optional<StreamValues> get_values(const Packet& packet, StreamValues reference) {
  for (std::size_t i = 0; i < reference.size(); ++i) {
    const Group& group = packet.groups[i];
    for (int axis = 0; axis < 3; ++axis) {
      if ((group.axes >> axis & 1U) == 0) continue;
      int& value = reference[i][axis];
      const int spare = 32 - group.width;
      value += static_cast<int>((group.low_bits[axis] - value) << spare) >> spare;
      if (std::abs(value) > max_value) return std::nullopt;
    }
  }
  return reference;
}

std::string write(const Packet& packet) {
  BitWriter body;
  for (std::size_t i = 0; i < packet.groups.size(); ++i)
    write_group(body, packet.groups[i], model_for(packet, i));
  const std::string plain(body.bytes());
  const auto deflated = through_zlib(plain, false, plain.size() - 1);
  std::string out;
  append_integer(out, magic);
  append_integer<std::uint8_t>(
      out, 16 * version + (packet.key ? key_flag : 0) + (deflated ? deflated_flag : 0));
  append_integer(out, packet.session);
  append_integer(out, packet.seq);
  append_integer(out, packet.ticks);
  return out + deflated.value_or(plain);
}

std::optional<Packet> read(std::string_view bytes) {
  PacketCursor in{bytes};
  if (in.integer<std::uint8_t>() != magic) return std::nullopt;
  const auto kind = in.integer<std::uint8_t>();
  Packet packet{.key = (kind & key_flag) != 0,
                .session = in.integer<std::uint8_t>(),
                .seq = in.integer<std::uint8_t>(),
                .ticks = in.integer<std::uint16_t>()};
  if (in.overrun || (kind & ~(key_flag | deflated_flag)) != 16 * version) return std::nullopt;
  std::optional<std::string> body =
      kind & deflated_flag ? through_zlib(std::string(in.left), true, max_stream_packet_bytes)
                           : std::string(in.left);
  if (!body) return std::nullopt;
  const std::size_t size = body->size();
  // A group that is cut short reads on into these zeros, and is then refused.
  body->append(2 * BitReader::slack_bytes, '\0');
  BitReader bits{body->data()};
  for (std::size_t i = 0; i < packet.groups.size(); ++i)
    if (!read_group(bits, packet.groups[i], model_for(packet, i)) || bits.at > 8 * size)
      return std::nullopt;
  if ((bits.at + 7) / 8 != size) return std::nullopt;
  return packet;
}

}  // namespace baolero::stream
