#include <algorithm>
#include <array>
#include <format>

#include "psd_file.hpp"

namespace baolero::loading {
namespace psd {
namespace {

struct UnpackedMask {
  Mask mask;
  std::vector<std::uint8_t> values;

  float at(glm::ivec2 place) const {
    const glm::ivec2 in = place - mask.box.corner;
    const auto [width, height] = mask.box.size;
    const bool within = in.x >= 0 && in.y >= 0 && in.x < width && in.y < height;
    const int value = within ? values[in.y * width + in.x] : mask.beyond;
    return 1 - (255 - value) * mask.density / (255.f * 255);
  }
};

void put_channel(Image& image, int channel, bool grey, std::span<const std::uint8_t> samples) {
  constexpr std::array parts{&Pixel::a, &Pixel::r, &Pixel::g, &Pixel::b};
  for (int part = 0; part < 4; ++part)
    if (grey && part > 0 ? channel == 0 : channel == part - 1)
      for (std::size_t i = 0; i < image.pixels.size(); ++i)
        image.pixels[i].*parts[part] = samples[i];
}

bool has_key(const Record& record, std::string_view keys) {
  return std::ranges::any_of(record.keys, [&](auto key) { return keys.contains(key); });
}

bool is_fill(const Record& record) { return has_key(record, "SoCo GdFl PtFl vscg"); }

/// Every blend mode but Dissolve.
std::optional<Blending> find_psd_blending(std::string_view key) {
  using enum Blending;
  static const std::map<std::string_view, Blending> modes{
      {"norm", alpha},        {"pass", alpha},         {"mul ", multiply},
      {"div ", colour_dodge}, {"hue ", hue},           {"sat ", saturation},
      {"lum ", luminosity},   {"lddg", additive},      {"scrn", screen},
      {"over", overlay},      {"dark", darken},        {"lite", lighten},
      {"idiv", colour_burn},  {"hLit", hard_light},    {"sLit", soft_light},
      {"diff", difference},   {"smud", exclusion},     {"lbrn", linear_burn},
      {"vLit", vivid_light},  {"lLit", linear_light},  {"pLit", pin_light},
      {"hMix", hard_mix},     {"fsub", subtract},      {"fdiv", divide},
      {"colr", colour},       {"dkCl", darker_colour}, {"lgCl", lighter_colour}};
  const auto found = modes.find(key);
  return found == modes.end() ? std::nullopt : std::optional(found->second);
}

class LayerMaker {
 public:
  LayerMaker(const File& file, FigureDraft& draft) : file_(file), draft_(draft) {}

  void add_all() {
    // A group's name and settings come after its layers.
    std::vector<const Record*> tops(file_.records.size());
    std::vector<std::size_t> bottoms;
    for (std::size_t i = 0; i < tops.size(); ++i) {
      if (file_.records[i].kind == Record::Kind::group_bottom) bottoms.push_back(i);
      if (file_.records[i].kind != Record::Kind::group_top || bottoms.empty()) continue;
      tops[i] = tops[bottoms.back()] = &file_.records[i];
      bottoms.pop_back();
    }
    for (std::size_t i = 0; i < tops.size(); ++i) {
      const Record& record = file_.records[i];
      if (record.kind == Record::Kind::picture) add_picture(record);
      if (record.kind == Record::Kind::group_bottom && tops[i]) open_group(*tops[i]);
      if (record.kind == Record::Kind::group_top && tops[i]) close_group(record);
    }
  }

 private:
  struct Group {
    int layer = no_layer;
    int base = no_layer;  ///< Its last layer that is not clipped.
    std::size_t masks_above = 0;
  };

  void warn(const Record& record, const std::string& what) {
    draft_.warn(std::format("layer \"{}\" {}", record.name, what));
  }

  void warn_of_features(const Record& record) {
    const bool filled = is_fill(record);
    if (has_key(record,
                "brit levl curv expA vibA hue  hue2 blnc blwh phfl mixr clrL nvrt post "
                "thrs grdm selc"))
      warn(record, "is an adjustment, which is not drawn");
    else if (filled && record.box.area() == 0)
      warn(record, "is a fill with no pixels, which is not drawn");
    if (has_key(record, "lfx2 lmfx lfxs lrFX")) warn(record, "has effects, which are not drawn");
    if (has_key(record, "vmsk vsms") && !filled &&
        std::ranges::none_of(record.masks, &Mask::from_vectors))
      warn(record, "has a vector mask, which is not applied");
    if (record.odd_mask) warn(record, "has a mask whose feathering or density is not applied");
  }

  int add(CutoutLayer layer, const Record& record) {
    warn_of_features(record);
    if (const auto blending = find_psd_blending(record.blend_mode))
      layer.blending = *blending;
    else
      warn(record, std::format("has the blend mode \"{}\", which is drawn as normal",
                               trimmed(record.blend_mode)));
    Group& group = groups_.back();
    layer.parent = group.layer;
    if (record.clipped) layer.clip = group.base;
    layer.rest.visible = record.visible;
    layer.rest.colour.a = record.opacity;
    const int index = draft_.add_layer(std::move(layer));
    if (!record.clipped) group.base = index;
    return index;
  }

  void push_masks(const Record& record) {
    for (const Mask& mask : record.masks) {
      // A shape is cut out of its pixels already.
      if (!record.channels.contains(mask.channel) || (mask.from_vectors && is_fill(record)))
        continue;
      draft_.expect(mask.box.size);
      masks_.push_back({mask, unpack(file_, record.channels.at(mask.channel), mask.box.size)});
      if (mask.from_vectors) break;
    }
  }

  void open_group(const Record& record) {
    groups_.push_back({add({.name = record.name}, record), no_layer, masks_.size()});
    push_masks(record);
  }

  void close_group(const Record& record) {
    if (record.blend_mode != "pass") isolate_group(draft_.cutout, groups_.back().layer);
    masks_.resize(groups_.back().masks_above);
    groups_.pop_back();
  }

  /// Masks, its groups' too, go into its alpha.
  void add_picture(const Record& record) {
    draft_.expect(record.box.size);
    Image image;
    for (const auto& [id, packed] : record.channels) {
      if (id < alpha_channel || id > (file_.grey ? 0 : 2)) continue;
      const auto samples = unpack(file_, packed, record.box.size);
      if (image.pixels.empty()) image = Image(record.box.size, {0, 0, 0, 255});
      put_channel(image, id, file_.grey, samples);
    }
    const std::size_t masks_above = masks_.size();
    push_masks(record);
    for (int y = 0; y < image.size.height && !masks_.empty(); ++y)
      for (int x = 0; x < image.size.width; ++x) {
        float alpha = image.at(x, y).a;
        for (const UnpackedMask& mask : masks_)
          alpha *= mask.at(record.box.corner + glm::ivec2(x, y));
        image.at(x, y).a = std::lround(alpha);
      }
    masks_.resize(masks_above);
    add(picture_layer(record.name, image, record.box.corner, file_.canvas), record);
  }

  const File& file_;
  FigureDraft& draft_;
  std::vector<Group> groups_{1};
  std::vector<UnpackedMask> masks_;
};

/// A flat file has only this. Its channels are packed as one tall picture.
Image merged_picture(const File& file, FigureDraft& draft) {
  const int colours = file.grey ? 1 : 3;
  if (file.channels < colours || file.channels > 8) throw BadFile("it has no layers");
  for (int i = 0; i < file.channels; ++i) draft.expect(file.canvas);
  const auto samples =
      unpack(file, file.merged, {file.canvas.width, file.canvas.height * file.channels});
  Image image(file.canvas, {0, 0, 0, 255});
  for (int i = 0; i < colours; ++i)
    put_channel(image, i, file.grey, std::span(samples).subspan(i * image.pixels.size()));
  return image;
}

}  // namespace
}  // namespace psd

void read_psd(std::string_view bytes, FigureDraft& draft) {
  const psd::File file = psd::parse(bytes);
  draft.format = file.large ? "PSB" : "PSD";
  draft.cutout.canvas = file.canvas;
  if (file.records.empty())
    draft.add_layer(
        picture_layer("picture", psd::merged_picture(file, draft), {0, 0}, file.canvas));
  else
    psd::LayerMaker(file, draft).add_all();
}

}  // namespace baolero::loading
