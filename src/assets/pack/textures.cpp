#include <algorithm>
#include <format>

#include "baolero/codecs/png.hpp"
#include "baolero/core/workers.hpp"
#include "baolero/formats/ktx2.hpp"
#include "pictures.hpp"
#include "steps.hpp"

namespace baolero::packing {
namespace {

/// All that the materials ask of one texture.
struct TextureRole {
  bool colour = false;
  bool alpha_shows = false;
  bool hidden_shows = false;  ///< Its colour is seen even where its alpha is 0.
  bool sharp = false;         ///< Each texel is seen as a square.
};

std::vector<TextureRole> find_roles(const Avatar& avatar) {
  std::vector<TextureRole> roles(avatar.textures.size());
  for (const Primitive& part : avatar.mesh.primitives)
    for (const Slot slot : all_slots) {
      const TextureUse& use = part.material.textures[slot];
      if (!use.used()) continue;
      const bool cut_out = part.material.alpha_mode != AlphaMode::opaque &&
                           use.texture == part.material.textures[Slot::base].texture;
      TextureRole& role = roles[use.texture];
      role.colour |= holds_colour(slot);
      role.alpha_shows |= cut_out;
      role.hidden_shows |= !cut_out;
      role.sharp |= !use.sampler.smooth_near;
    }
  return roles;
}

bool is_wholly(const Image& image, Pixel colour) {
  return std::ranges::all_of(image.pixels, [&](Pixel pixel) {
    return std::abs(pixel.r - colour.r) + std::abs(pixel.g - colour.g) +
               std::abs(pixel.b - colour.b) <=
           2;
  });
}

/// VRoid fills the slots that it does not need with such textures.
void drop_idle_textures(Avatar& avatar, std::size_t part) {
  Material& material = avatar.mesh.primitives[part].material;
  for (const Slot slot : all_slots) {
    TextureUse& use = material.textures[slot];
    if (!use.used()) {
      use = {};
      continue;
    }
    use.sampler.mipmaps |= use.sampler.smooth_near && use.sampler.smooth_far;
    const Image& image = avatar.textures[use.texture].image;
    bool idle = false;
    if (slot == Slot::normal) {
      idle = is_wholly(image, {128, 128, 255});
    } else if (slot == Slot::matcap || slot == Slot::shading_shift) {
      idle = is_wholly(image, {});
    } else if (slot == Slot::emissive) {
      idle =
          !is_bound(avatar, part) && (material.emissive_colour == Vec3(0) || is_wholly(image, {}));
      if (idle) material.emissive_colour = Vec3(0);
    } else {
      idle = is_wholly(image, {255, 255, 255}) && is_opaque(image);
    }
    if (idle) use = {};
  }
}

struct Encoded {
  std::string file, fallback;
  std::optional<float> psnr_db;
};

std::string as_webp(const Texture& texture, const TextureRole& role, float quality) {
  const Image& image = texture.image;
  // Plain numbers suffer more than colours from the halving of chroma.
  const float wanted = role.colour ? quality : (quality + 100) / 2;
  std::string file = to_webp(image, role.sharp ? 100 : wanted, role.hidden_shows);
  if (constexpr int small = 512 * 512; image.pixels.size() <= small && !role.sharp)
    if (std::string exact = to_webp(image, 100, role.hidden_shows);
        !exact.empty() && exact.size() < file.size() + 2048)
      file = std::move(exact);
  // A second lossy encoding must earn its loss.
  const bool settled = !texture.file.empty() && !texture.file.starts_with("\x89PNG");
  return settled && 4 * texture.file.size() < 5 * file.size() ? texture.file : file;
}

Encoded encode_texture(const Texture& texture, const TextureRole& role, const Profile& profile) {
  const Image& image = texture.image;
  Encoded encoded;
  constexpr int few_pixels = 128 * 128;
  if (profile.format == TextureFormat::webp) {
    encoded.file = as_webp(texture, role, profile.webp_quality);
  } else if (profile.format == TextureFormat::astc && image.pixels.size() > few_pixels) {
    encoded.file = to_ktx2(image, role.sharp ? 4 : profile.astc_block_px, role.colour);
    if (profile.fallback_side_px > 0) {
      const Image small =
          shrink(image, fit_side(image.size, profile.fallback_side_px), role.colour);
      encoded.fallback =
          is_opaque(small) ? to_jpeg(small) : encode_png(small, PngEffort::small).value();
    }
  } else {
    const bool needs_extension =
        profile.format == TextureFormat::astc && texture.file.starts_with("RIFF");
    encoded.file = texture.file.empty() || needs_extension
                       ? encode_png(image, PngEffort::small).value()
                       : texture.file;
    return encoded;
  }
  if (const auto decoded = decode_texture(encoded.file)) encoded.psnr_db = psnr_db(image, *decoded);
  return encoded;
}

}  // namespace

void tidy_textures(Avatar& avatar, int max_side_px) {
  for (std::size_t part = 0; part < avatar.mesh.primitives.size(); ++part)
    drop_idle_textures(avatar, part);
  const std::vector<TextureRole> roles = find_roles(avatar);
  std::vector<Texture> old = std::exchange(avatar.textures, {});
  std::vector<int> places(old.size(), -1);
  std::vector<bool> colours;
  const auto keep = [&](Texture& texture, const TextureRole& role) {
    if (!role.alpha_shows)
      for (Pixel& pixel : texture.image.pixels) pixel.a = 255;
    if (const Size size = fit_side(texture.image.size, max_side_px); size != texture.image.size)
      texture = {shrink(texture.image, size, role.colour)};
    for (int i = 0; i < std::ssize(colours); ++i)
      if (const Image& other = avatar.textures[i].image; colours[i] == role.colour &&
                                                         other.size == texture.image.size &&
                                                         other.pixels == texture.image.pixels)
        return i;
    avatar.textures.push_back(std::move(texture));
    colours.push_back(role.colour);
    return static_cast<int>(colours.size()) - 1;
  };
  for (Primitive& part : avatar.mesh.primitives)
    for (TextureUse& use : part.material.textures.values) {
      if (!use.used()) continue;
      int& place = places[use.texture];
      if (place < 0) place = keep(old[use.texture], roles[use.texture]);
      use.texture = place;
    }
}

std::string encode_thumbnail(const Texture& thumbnail, const Profile& profile) {
  constexpr int small_side_px = 256;
  const int side_px = profile.format == TextureFormat::keep
                          ? profile.max_side_px
                          : std::min(profile.max_side_px, small_side_px);
  const Size size = fit_side(thumbnail.image.size, side_px);
  const bool png_or_jpeg =
      thumbnail.file.starts_with("\x89PNG") || thumbnail.file.starts_with("\xff\xd8");
  if (png_or_jpeg && size == thumbnail.image.size) return thumbnail.file;
  const Image small = shrink(thumbnail.image, size, true);
  return is_opaque(small) ? to_jpeg(small) : encode_png(small, PngEffort::small).value();
}

Result<EncodedTextures> encode_textures(Avatar& avatar, const Profile& profile,
                                        const Monitor& monitor) {
  const std::vector<TextureRole> roles = find_roles(avatar);
  std::vector<Encoded> encoded(roles.size());
  Workers workers;
  // In batches, so that it can be interrupted.
  const std::size_t batch = 2 * std::size_t{usable_cores()};
  for (std::size_t first = 0; first < roles.size(); first += batch) {
    monitor.progress("Encoding", static_cast<double>(first), static_cast<double>(roles.size()));
    if (const auto going = monitor.proceed(); !going) return std::unexpected(going.error());
    workers.for_each(std::min(batch, roles.size() - first), [&](std::size_t i) {
      encoded[first + i] = encode_texture(avatar.textures[first + i], roles[first + i], profile);
    });
  }

  EncodedTextures all;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    auto& [file, fallback, psnr] = encoded[i];
    const Size size = avatar.textures[i].image.size;
    if (file.empty())
      return fail(std::format("cannot encode a texture of {}, of {}x{} pixels.", avatar.name,
                              size.width, size.height),
                  "Lower maxSide in a copy of the profile.");
    const int block = roles[i].sharp ? 4 : profile.astc_block_px;
    all.memory += 4 *
                  (file.starts_with(ktx2::magic) ? ktx2::astc_bytes(size, {block, block})
                                                 : sizeof(Pixel) * size.width * size.height) /
                  3;
    if (psnr) all.worst_psnr_db = std::min(*psnr, all.worst_psnr_db.value_or(*psnr));
    avatar.textures[i].file = std::move(file);
    all.fallbacks.push_back(std::move(fallback));
  }
  return all;
}

}  // namespace baolero::packing
