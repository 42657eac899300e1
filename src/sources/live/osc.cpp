#include "osc.hpp"

#include <algorithm>

#include "bytes.hpp"

namespace baolero::osc {
namespace {

constexpr auto big = std::endian::big;
constexpr std::string_view bundle_tag{"#bundle\0", 8};

constexpr std::size_t padded(std::size_t size) { return (size + 3) / 4 * 4; }

std::string_view read_string(PacketCursor& in) {
  const std::string_view text = in.left.substr(0, in.left.find('\0'));
  in.bytes(padded(text.size() + 1));
  return text;
}

std::optional<double> read_number(PacketCursor& in, char tag) {
  if (tag == 'f') return std::bit_cast<float>(in.integer<std::uint32_t, big>());
  if (tag == 'd') return std::bit_cast<double>(in.integer<std::uint64_t, big>());
  if (tag == 'i') return in.integer<std::int32_t, big>();
  if (tag == 'h') return in.integer<std::int64_t, big>();
  return std::nullopt;
}

/// False for a type whose size is unknown.
bool skip_argument(PacketCursor& in, char tag) {
  const auto among = [=](std::string_view tags) { return tags.contains(tag); };
  if (among("ifcrm"))
    in.bytes(4);
  else if (among("hdt"))
    in.bytes(8);
  else if (among("sS"))
    read_string(in);
  else if (tag == 'b')
    in.bytes(padded(in.integer<std::uint32_t, big>()));
  else
    return among("TFNI[]");
  return true;
}

bool read_message(PacketCursor in, std::vector<Message>& messages) {
  Message message{.address = read_string(in)};
  // Old senders leave the tags out, which is fine for a message with no arguments.
  std::string_view tags = in.left.starts_with(',') ? read_string(in).substr(1) : "";
  if (tags.starts_with('s') || tags.starts_with('S')) {
    message.name = read_string(in);
    tags.remove_prefix(1);
  }
  for (; !tags.empty() && message.count < message.numbers.size(); tags.remove_prefix(1)) {
    const std::optional<double> number = read_number(in, tags.front());
    if (!number) break;
    message.numbers[message.count++] = *number;
  }
  // The specification has a message with an unknown type discarded, not its whole bundle.
  if (std::ranges::all_of(tags, [&](char tag) { return skip_argument(in, tag); }))
    messages.push_back(message);
  return !in.overrun;
}

void write_string(std::string& out, std::string_view text) {
  text = text.substr(0, text.find('\0'));
  out.append(text).append(4 - text.size() % 4, '\0');
}

}  // namespace

std::optional<std::vector<Message>> read(std::string_view packet) {
  std::vector<Message> messages;
  std::vector<PacketCursor> bundles;  // What is left of those that are open.
  for (std::string_view element = packet;;) {
    if (element.size() % 4 != 0) return std::nullopt;
    if (element.starts_with(bundle_tag)) {
      if (element.size() < 16 || bundles.size() == max_bundle_depth) return std::nullopt;
      bundles.push_back({element.substr(16)});
    } else if (!element.starts_with('/') || !read_message({element}, messages)) {
      return std::nullopt;
    }
    while (!bundles.empty() && bundles.back().left.empty()) bundles.pop_back();
    if (bundles.empty()) return messages;
    PacketCursor& in = bundles.back();
    element = in.bytes(in.integer<std::uint32_t, big>());
    if (in.overrun) return std::nullopt;
  }
}

void write(std::vector<std::string>& bundles, std::string_view address,
           std::initializer_list<Argument> arguments) {
  std::string tags = ",";
  std::size_t size = padded(address.size() + 1) + padded(arguments.size() + 2);
  for (const Argument& argument : arguments) {
    const auto* text = std::get_if<std::string_view>(&argument);
    tags += "ifs"[argument.index()];
    size += text != nullptr ? padded(std::min(text->find('\0'), text->size()) + 1) : 4;
  }
  if (bundles.empty() || bundles.back().size() + 4 + size > max_bundle_bytes) {
    bundles.emplace_back().reserve(max_bundle_bytes);
    constexpr std::uint64_t immediately = 1;
    append_integer<std::uint64_t, big>(bundles.back().append(bundle_tag), immediately);
  }
  std::string& out = bundles.back();
  append_integer<std::uint32_t, big>(out, size);
  write_string(out, address);
  write_string(out, tags);
  for (const Argument& argument : arguments) {
    if (const auto* text = std::get_if<std::string_view>(&argument))
      write_string(out, *text);
    else if (const auto* real = std::get_if<float>(&argument))
      append_integer<std::uint32_t, big>(out, std::bit_cast<std::uint32_t>(*real));
    else
      append_integer<std::int32_t, big>(out, std::get<std::int32_t>(argument));
  }
}

}  // namespace baolero::osc
