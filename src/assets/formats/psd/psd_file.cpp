#include "psd_file.hpp"

#include <algorithm>
#include <array>

#include "baolero/core/limits.hpp"

namespace baolero::loading::psd {
namespace {

constexpr int mask_channel = -2;
/// The painted mask moves here when a layer has a vector mask too.
constexpr int second_mask_channel = -3;

Box read_box(Reader& reader) {
  std::array<std::int64_t, 4> edges{};
  for (std::int64_t& edge : edges) edge = static_cast<std::int32_t>(reader.number(4));
  const auto [top, left, bottom, right] = edges;
  if (bottom <= top || right <= left) return {};
  check_limit(std::max(right - left, bottom - top), limits::max_figure_side_px, "pixels on a side");
  constexpr std::int64_t far = 1 << 24;
  return {{std::clamp(left, -far, far), std::clamp(top, -far, far)},
          {static_cast<int>(right - left), static_cast<int>(bottom - top)}};
}

void read_masks(Reader reader, bool two, Record& record) {
  if (reader.rest().empty()) return;
  constexpr unsigned disabled = 2;
  constexpr unsigned from_vectors = 8;
  constexpr unsigned has_settings = 16;
  Mask first{mask_channel, read_box(reader), static_cast<std::uint8_t>(reader.number(1))};
  const auto flags = reader.number(1);
  Mask second{second_mask_channel};
  std::uint64_t second_flags = disabled;
  if (two) {
    second_flags = reader.number(1);
    second.beyond = reader.number(1);
    second.box = read_box(reader);
  }
  const auto settings = flags & has_settings && !reader.rest().empty() ? reader.number(1) : 0;
  first.from_vectors = flags & from_vectors;
  // Density and feathering, of the painted mask and then of the vector one.
  for (const unsigned bit : {1U, 4U}) {
    const std::uint8_t density = settings & bit ? reader.number(1) : 255;
    const bool feathered = settings & bit << 1U && reader.number(8) != 0;
    record.odd_mask = record.odd_mask || feathered || (two && density < 255);
    if (!two && first.from_vectors == (bit == 4)) first.density = density;
  }
  if (!(flags & disabled)) record.masks.push_back(first);
  if (!(second_flags & disabled)) record.masks.push_back(second);
}

/// Calls `visit` with the key and the content of each block.
template <class Visit>
void for_each_block(Reader reader, bool large, Visit visit) {
  constexpr std::string_view long_keys =
      "LMsk Lr16 Lr32 Layr Mt16 Mt32 Mtrn Alph FMsk lnk2 FEid FXid PxSD";
  // Writers pad blocks in different ways.
  while (reader.rest().substr(0, 5).contains("8B") && reader.rest().size() >= 12) {
    reader.take(reader.rest().find("8B"));
    const bool wide = reader.take(4) == "8B64";
    const std::string_view key = reader.take(4);
    visit(key, reader.part(large && (wide || long_keys.contains(key)) ? 8 : 4));
  }
}

void read_block(std::string_view key, Reader block, Record& record) {
  record.keys.push_back(key);
  if (key == "luni") record.name = from_utf16_be(block.take(2 * block.number(4)).substr(0, 1024));
  if (key == "iOpa") record.opacity *= block.number(1) / 255.f;
  if (key != "lsct" && key != "lsdk") return;
  const auto section = block.number(4);
  if (section == 1 || section == 2) record.kind = Record::Kind::group_top;
  if (section == 3) record.kind = Record::Kind::group_bottom;
  if (block.rest().size() >= 8) record.blend_mode = block.rest().substr(4, 4);
}

void read_records(Reader reader, File& file) {
  if (reader.rest().empty()) return;
  const int count = std::abs(static_cast<std::int16_t>(reader.number(2)));
  check_limit(count / 2, limits::max_figure_layers, "layers");  // A group takes two.
  file.records.assign(count, {});
  std::vector<std::vector<std::pair<int, std::uint64_t>>> lengths(count);
  std::vector<std::string> old_names(count);
  for (int i = 0; i < count; ++i) {
    Record& record = file.records[i];
    record.box = read_box(reader);
    for (auto channels = reader.number(2); channels > 0; --channels) {
      const auto id = static_cast<std::int16_t>(reader.number(2));
      lengths[i].emplace_back(id, reader.number(file.large ? 8 : 4));
      record.channels[id] = {};
    }
    if (reader.take(4) != "8BIM") throw BadFile("its list of layers is damaged");
    record.blend_mode = reader.take(4);
    record.opacity = reader.number(1) / 255.f;
    record.clipped = reader.number(1) != 0;
    record.visible = !(reader.number(1) & 2U);
    reader.take(1);
    Reader extra = reader.part();
    read_masks(extra.part(), record.channels.contains(second_mask_channel), record);
    extra.part();  // The ranges of "blend if".
    old_names[i] = extra.part(1).rest();
    for_each_block(extra, file.large,
                   [&](std::string_view key, Reader block) { read_block(key, block, record); });
    if (!record.name.empty()) old_names[i].clear();
  }
  mend_names(old_names);
  for (int i = 0; i < count; ++i) {
    file.records[i].name += old_names[i];
    for (const auto& [id, length] : lengths[i]) file.records[i].channels[id] = reader.take(length);
  }
}

}  // namespace

File parse(std::string_view bytes) {
  Reader reader(bytes);
  reader.take(4);
  const auto version = reader.number(2);
  if (version != 1 && version != 2) throw BadFile("it is a PSD of an unknown version");
  File file{.large = version == 2};
  reader.take(6);
  file.channels = reader.number(2);
  const auto height = reader.number(4);
  const auto width = reader.number(4);
  check_limit(std::max(width, height), limits::max_figure_side_px, "pixels on a side");
  if (width == 0 || height == 0) throw BadFile("its canvas has no size");
  file.canvas = {static_cast<int>(width), static_cast<int>(height)};
  const auto bits = reader.number(2);
  const auto mode = reader.number(2);
  if ((bits != 8 && bits != 16) || (mode != 1 && mode != 3))
    throw BadFile("it is not RGB or grey at 8 or 16 bits a channel",
                  "Convert it, with Image > Mode in Photoshop.");
  file.sample_bytes = bits / 8;
  file.grey = mode == 1;
  reader.part();  // The palette.
  reader.part();  // Resources.

  const int length_bytes = file.large ? 8 : 4;
  Reader layers = reader.part(length_bytes);
  file.merged = reader.rest();
  if (!layers.rest().empty()) read_records(layers.part(length_bytes), file);
  if (!file.records.empty() || layers.rest().size() < 4) return file;
  layers.part();  // The colour of masks.
  for_each_block(layers, file.large, [&](std::string_view key, Reader block) {
    if (key == "Lr16" || key == "Layr") read_records(block, file);
  });
  return file;
}

}  // namespace baolero::loading::psd
