#include <map>
#include <unordered_map>

#include "baolero/core/workers.hpp"
#include "drawer.hpp"
#include "mipmaps.hpp"
#include "raster.hpp"
#include "resolve.hpp"

namespace baolero::gpu::raster {
namespace {

Kind kind_of(Variant variant) {
  if (!variant.is(Feature::per_vertex)) return Kind::surface;
  if (variant.is(Feature::unlit)) return Kind::painted;
  return variant.is(Feature::outline) ? Kind::outline : Kind::toon;
}

Batch make_batch(const Brush& brush, std::span<const std::uint32_t> indices) {
  Batch batch{&brush};
  std::unordered_map<std::uint32_t, std::uint16_t> corner_of;
  batch.triangles.resize(indices.size() / 3);
  for (std::size_t i = 0; i < 3 * batch.triangles.size(); ++i) {
    const auto [known, is_new] = corner_of.try_emplace(indices[i], batch.vertices.size());
    if (is_new) batch.vertices.push_back(indices[i]);
    batch.triangles[i / 3].corners[i % 3] = known->second;
  }
  batch.vertices.resize((batch.vertices.size() + 7) / 8 * 8, indices[0]);
  batch.corners.resize(batch.vertices.size());
  return batch;
}

class RasterDrawer final : public MeshDrawer {
 public:
  explicit RasterDrawer(const RenderAsset& subject)
      : subject_(&subject),
        posed_(subject.mesh.vertices.size()),
        shadow_({subject.mesh.shadow_side_px, subject.mesh.shadow_side_px}),
        backdrop_(subject.mesh.has_set ? Size{} : half_size(subject.size)),
        depths_(subject.mixed ? std::size_t{4} * subject.size.width * subject.size.height : 0) {
    shadow_brush_.maps[Slot::base] = {{&shadow_}, {Wrap::clamp, Wrap::clamp}};
    const auto strokes = list_strokes(*subject.avatar, subject.mesh.parts);
    brushes_.reserve(strokes.size());
    std::size_t solids = 0;
    for (const Stroke& stroke : strokes) {
      add_batches(stroke);
      if (stroke.order < first_blended) solids = batches_.size();
    }
    if (subject.mesh.has_set)
      batches_.insert(batches_.begin() + solids,
                      make_batch(shadow_brush_, std::array{0u, 1u, 2u, 1u, 3u, 2u}));
  }

  std::string name() const override { return "Baolero's rasteriser"; }
  std::span<const float> depths() const override { return depths_; }

  Image draw(const TakeFrame& frame, std::span<const Mat4> skin_matrices, const FramePlan& plan,
             const Backdrop& backdrop) override {
    const MeshData& mesh = subject_->mesh;
    const RasterInput scene{plan.data, posed_, mesh.paint, subject_->size, plan.actor_area};
    skin_on_cpu(mesh, skin_matrices, frame.morph_weights, posed_);
    if (backdrop.visible) cast_shadow(scene, mesh, plan.shadow_area, shadow_);
    Image picture = backdrop.visible && !mesh.has_set ? draw_backdrop(plan.data)
                                                      : blank_picture(scene.size, backdrop);
    if (scene.area.empty()) return picture;

    for (Brush& brush : brushes_)
      brush.material = material_at(*subject_->avatar, brush.primitive, frame);
    workers_.for_each(batches_.size(), [&](std::size_t i) {
      Batch& batch = batches_[i];
      if (batch.brush != &shadow_brush_)
        place_corners(scene, batch);
      else if (backdrop.visible)
        place_shadow(scene, batch);
      else
        std::ranges::fill(batch.corners, Corner{});
      sort_into_tiles(scene, batch);
    });
    workers_.for_each(static_cast<std::size_t>(scene.tiles.x) * scene.tiles.y, [&](std::size_t i) {
      fill_tile(scene, batches_, static_cast<int>(i), picture, depths_);
    });
    return picture;
  }

 private:
  Map make_map(const TextureUse& use, Slot slot) {
    const Image& source = subject_->avatar->textures[use.texture].image;
    Map map{{&source}, use.sampler};
    if (!use.sampler.mipmaps) return map;
    const std::pair key(use.texture, holds_colour(slot));
    if (!mipmaps_.contains(key)) mipmaps_[key] = make_mipmaps(source, key.second);
    for (const Image& level : mipmaps_[key]) map.levels.push_back(&level);
    return map;
  }

  void add_batches(const Stroke& stroke) {
    Brush& brush = brushes_.emplace_back(kind_of(stroke.variant), stroke.variant, stroke.primitive);
    const Material& material = subject_->avatar->mesh.primitives[stroke.primitive].material;
    for (const Slot slot : all_slots)
      if (stroke.variant.has(slot)) brush.maps[slot] = make_map(material.textures[slot], slot);
    auto rest = std::span(subject_->mesh.indices)
                    .subspan(stroke.range.first_index, stroke.range.index_count);
    while (!rest.empty()) {
      const std::size_t count = std::min(rest.size(), 3 * Batch::most_triangles);
      batches_.push_back(make_batch(brush, rest.first(count)));
      rest = rest.subspan(count);
    }
  }

  Image draw_backdrop(const FrameData& frame) {
    workers_.for_each(backdrop_.size.height, [&](std::size_t y) {
      paint_backdrop(frame, shadow_brush_.maps[Slot::base], static_cast<int>(y), backdrop_);
    });
    return enlarge(backdrop_.pixels, subject_->size);
  }

  const RenderAsset* subject_;
  std::vector<PosedVertex> posed_;
  Image shadow_;
  Image backdrop_;
  std::vector<float> depths_;
  std::map<std::pair<int, bool>, std::vector<Image>> mipmaps_;
  Brush shadow_brush_{Kind::shadow, {bit(Feature::two_sided)}};
  std::vector<Brush> brushes_;
  std::vector<Batch> batches_;
  /// More than eight gain little, as a frame has steps that one thread does alone.
  Workers workers_{std::min(usable_cores(), 8u)};
};

}  // namespace
}  // namespace baolero::gpu::raster

std::unique_ptr<baolero::gpu::MeshDrawer> baolero::gpu::make_raster_drawer(
    const RenderAsset& subject) {
  return std::make_unique<raster::RasterDrawer>(subject);
}
