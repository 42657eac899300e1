#pragma once

#include <span>
#include <string>
#include <vector>

#include "baolero/core/math.hpp"
#include "baolero/platform/shared_library.hpp"

/// The C API of Cubism Core, declared here from its documentation. These throw `BadFile`.
namespace baolero::loading {

struct CubismCore {
  explicit CubismCore(SharedLibrary opened);

  /// Such as "5.1.0".
  std::string version_name() const;

  /// Each gives an array that lies in a model, with an item for each parameter, part or drawable.
  template <class T>
  using Array = T* (*)(void* model);
  using Count = int (*)(void* model);

  SharedLibrary library;
  unsigned (*version)() = nullptr;
  void* (*revive_moc)(void* bytes, unsigned size) = nullptr;
  unsigned (*size_of_model)(const void* moc) = nullptr;
  void* (*initialise_model)(const void* moc, void* memory, unsigned size) = nullptr;
  void (*update_model)(void* model) = nullptr;
  void (*reset_dynamic_flags)(void* model) = nullptr;
  void (*read_canvas)(const void* model, Vec2* size_px, Vec2* origin_px, float* unit_px) = nullptr;

  Count parameter_count{}, part_count{}, drawable_count{};
  Array<const char* const> parameter_ids{}, part_ids{};
  Array<const float> parameter_minima{}, parameter_maxima{}, parameter_defaults{}, opacities{};
  Array<float> parameter_values{}, part_opacities{};
  Array<const std::uint8_t> constant_flags{}, dynamic_flags{};
  Array<const int> textures{}, render_orders{}, mask_counts{}, vertex_counts{}, index_counts{};
  Array<const int* const> masks{};
  Array<const Vec2* const> positions{}, uvs{};
  Array<const std::uint16_t* const> indices{};

  /// Older libraries lack the rest, which are then null.
  unsigned (*latest_moc_version)() = nullptr;
  int (*is_consistent)(void* bytes, unsigned size) = nullptr;
  Array<const Vec4> multiply_colours{}, screen_colours{};
  /// Core 6 has all of these. An offscreen is a part that is drawn apart and then laid on as one.
  Count offscreen_count{};
  Array<const int> blend_modes{}, drawable_parts{}, part_parents{}, part_offscreens{};
  Array<const int> offscreen_blend_modes{}, offscreen_mask_counts{};
  Array<const int* const> offscreen_masks{};
  Array<const float> offscreen_opacities{};
  Array<const std::uint8_t> offscreen_flags{};
};

/// Bytes that are aligned as a moc must be, which is more than a model needs.
struct alignas(64) CubismBlock {
  std::array<std::byte, 64> bytes;
};

/// A moc3 file that the library has taken over. It never changes.
struct CubismMoc {
  CubismMoc(std::shared_ptr<const CubismCore> library, std::string_view file);
  CubismMoc(const CubismMoc&) = delete;
  CubismMoc& operator=(const CubismMoc&) = delete;

  std::shared_ptr<const CubismCore> core;
  std::vector<CubismBlock> memory;
  void* handle = nullptr;
};

/// One figure that is made from a moc, and can be deformed.
struct CubismModel {
  explicit CubismModel(std::shared_ptr<const CubismMoc> source);
  CubismModel(const CubismModel&) = delete;
  CubismModel& operator=(const CubismModel&) = delete;

  std::shared_ptr<const CubismMoc> moc;
  const CubismCore* core;
  std::vector<CubismBlock> memory;
  void* handle = nullptr;
  std::span<float> parameters, parts;
  int drawables = 0;
  /// On the canvas. The model's own y runs up.
  Vec2 size_px{0}, origin_px{0};
  float unit_px = 1;
};

}  // namespace baolero::loading
