#include "cubism_core.hpp"

#include <cstring>
#include <format>

#include "baolero/core/limits.hpp"
#include "draft.hpp"

namespace baolero::loading {
namespace {

constexpr const char* get_a_core =
    "Give libLive2DCubismCore.so from Live2D's Cubism SDK for Native, or one with the same API.";

std::vector<CubismBlock> cubism_memory(std::size_t bytes) {
  return std::vector<CubismBlock>(bytes / sizeof(CubismBlock) + 1);
}

}  // namespace

CubismCore::CubismCore(SharedLibrary opened) : library(std::move(opened)) {
  const auto seek = [&]<class Function>(Function*& function, const char* name) {
    function = library.find<Function>(name);
    return function != nullptr;
  };
  const auto need = [&](auto& function, const char* name) {
    if (!seek(function, name))
      throw BadFile(std::format("it is not a Cubism Core, for it has no function {}", name),
                    get_a_core);
  };
  need(version, "csmGetVersion");
  need(revive_moc, "csmReviveMocInPlace");
  need(size_of_model, "csmGetSizeofModel");
  need(initialise_model, "csmInitializeModelInPlace");
  need(update_model, "csmUpdateModel");
  need(reset_dynamic_flags, "csmResetDrawableDynamicFlags");
  need(read_canvas, "csmReadCanvasInfo");
  need(parameter_count, "csmGetParameterCount");
  need(parameter_ids, "csmGetParameterIds");
  need(parameter_minima, "csmGetParameterMinimumValues");
  need(parameter_maxima, "csmGetParameterMaximumValues");
  need(parameter_defaults, "csmGetParameterDefaultValues");
  need(parameter_values, "csmGetParameterValues");
  need(part_count, "csmGetPartCount");
  need(part_ids, "csmGetPartIds");
  need(part_opacities, "csmGetPartOpacities");
  need(drawable_count, "csmGetDrawableCount");
  need(constant_flags, "csmGetDrawableConstantFlags");
  need(dynamic_flags, "csmGetDrawableDynamicFlags");
  need(textures, "csmGetDrawableTextureIndices");
  need(opacities, "csmGetDrawableOpacities");
  need(mask_counts, "csmGetDrawableMaskCounts");
  need(masks, "csmGetDrawableMasks");
  need(vertex_counts, "csmGetDrawableVertexCounts");
  need(positions, "csmGetDrawableVertexPositions");
  need(uvs, "csmGetDrawableVertexUvs");
  need(index_counts, "csmGetDrawableIndexCounts");
  need(indices, "csmGetDrawableIndices");
  // Core 6 renamed it. The drawables' orders still come first.
  if (!seek(render_orders, "csmGetRenderOrders")) need(render_orders, "csmGetDrawableRenderOrders");
  seek(latest_moc_version, "csmGetLatestMocVersion");
  seek(is_consistent, "csmHasMocConsistency");
  seek(multiply_colours, "csmGetDrawableMultiplyColors");
  seek(screen_colours, "csmGetDrawableScreenColors");
  if (!seek(offscreen_count, "csmGetOffscreenCount")) return;
  need(blend_modes, "csmGetDrawableBlendModes");
  need(drawable_parts, "csmGetDrawableParentPartIndices");
  need(part_parents, "csmGetPartParentPartIndices");
  need(part_offscreens, "csmGetPartOffscreenIndices");
  need(offscreen_blend_modes, "csmGetOffscreenBlendModes");
  need(offscreen_mask_counts, "csmGetOffscreenMaskCounts");
  need(offscreen_masks, "csmGetOffscreenMasks");
  need(offscreen_opacities, "csmGetOffscreenOpacities");
  need(offscreen_flags, "csmGetOffscreenConstantFlags");
}

std::string CubismCore::version_name() const {
  const unsigned packed = version();
  return std::format("{}.{}.{}", packed >> 24, (packed >> 16) & 0xff, packed & 0xffff);
}

CubismMoc::CubismMoc(std::shared_ptr<const CubismCore> library, std::string_view file)
    : core(std::move(library)) {
  // The header is "MOC3", a byte of version, and padding.
  constexpr std::size_t header_bytes = 64;
  if (file.size() < header_bytes || !file.starts_with("MOC3")) throw BadFile("it is not a moc3");
  if (core->latest_moc_version && static_cast<std::uint8_t>(file[4]) > core->latest_moc_version())
    throw BadFile("it is newer than Cubism Core " + core->version_name(),
                  "Give a newer library with --cubism-core, or export it for an older SDK.");
  memory = cubism_memory(file.size());
  std::memcpy(memory.data(), file.data(), file.size());
  const auto size = static_cast<unsigned>(file.size());
  // The library trusts every offset in a file that it revives.
  if (!core->is_consistent || core->is_consistent(memory.data(), size))
    handle = core->revive_moc(memory.data(), size);
  if (!handle) throw BadFile("it is damaged or cut short");
}

CubismModel::CubismModel(std::shared_ptr<const CubismMoc> source)
    : moc(std::move(source)), core(moc->core.get()) {
  const unsigned size = core->size_of_model(moc->handle);
  check_limit(size, limits::max_avatar_bytes, "bytes in a model");
  memory = cubism_memory(size);
  handle = core->initialise_model(moc->handle, memory.data(), size);
  if (!handle) throw BadFile("Cubism Core cannot make a model of it");
  const int parameter_count = core->parameter_count(handle);
  const int part_count = core->part_count(handle);
  drawables = core->drawable_count(handle);
  core->read_canvas(handle, &size_px, &origin_px, &unit_px);
  if (std::min({parameter_count, part_count, drawables}) < 0 ||
      !(size_px.x >= 1 && size_px.y >= 1 && unit_px > 0))
    throw BadFile("its counts or its canvas make no sense");
  parameters = {core->parameter_values(handle), static_cast<std::size_t>(parameter_count)};
  parts = {core->part_opacities(handle), static_cast<std::size_t>(part_count)};
}

}  // namespace baolero::loading
