#include "baolero/core/workers.hpp"
#include "cpu_skin.hpp"
#include "drawer.hpp"
#include "raster_model.hpp"
#include "resolve.hpp"

namespace baolero::gpu::raster {
namespace {

/// A batch takes as many instances of a small patch as have about this many corners.
constexpr std::size_t batch_corners = 4096;
/// A scene with more corners than this is drawn in waves, so that memory does not grow with a
/// crowd.
constexpr std::size_t wave_corners = 500'000;

class RasterDrawer final : public MeshDrawer {
 public:
  explicit RasterDrawer(Size size) : size_(size) {
    shadow_maps_[Slot::base] = {{&shadow_}, {Wrap::clamp, Wrap::clamp}};
  }

  std::string name() const override { return "Baolero's rasteriser"; }
  void forget(const Model& model) override { models_.erase(&model); }
  std::span<const float> depths() const override { return depths_; }

  Image draw(const FramePlan& plan) override {
    skin(plan);
    const RasterInput scene{plan, posed_, size_};
    cast_shadow(scene, shadow_);
    Image picture = plan.ground == FramePlan::Ground::backdrop ? draw_backdrop(plan)
                                                               : blank_picture(size_, plan);
    if (scene.area.empty()) return picture;
    depths_.resize(plan.keeps_depth ? std::size_t{4} * size_.width * size_.height : 0);
    in_waves_ = false;
    for (const DrawCall& call : plan.solid) add_call(scene, call);
    if (plan.ground == FramePlan::Ground::set) add_shadows(scene);
    for (const DrawCall& call : plan.blended) add_call(scene, call);
    draw_wave(scene, &picture);
    return picture;
  }

 private:
  void skin(const FramePlan& plan) {
    posed_.resize(plan.posed_vertices);
    workers_.for_each(plan.groups.size(), [&](std::size_t i) {
      const Model& model = *plan.groups[i].model;
      if (model.levels) return;
      const InstanceData& instance = plan.instances[plan.groups[i].first];
      for (std::size_t v = instance.first_posed; const RestVertex& vertex : model.mesh.vertices)
        posed_[v++] = skin_vertex(plan, instance, model.mesh, vertex);
    });
  }

  Image draw_backdrop(const FramePlan& plan) {
    workers_.for_each(backdrop_.size.height, [&](std::size_t y) {
      paint_backdrop(plan.data, shadow_maps_[Slot::base], static_cast<int>(y), backdrop_);
    });
    for (const BlobShadow& blob : plan.blobs) paint_blob(plan.data, blob, backdrop_);
    return enlarge(backdrop_.pixels, size_);
  }

  /// Adds one batch or more, and draws those before them if they make a wave.
  void add_batches(const RasterInput& scene, const Brush& brush, const Patch& patch,
                   Run instances) {
    const std::size_t most = std::max<std::size_t>(batch_corners / patch.vertices.size(), 1);
    for (bool first = true; std::exchange(first, false) || instances.size() > 0;) {
      if (waiting_corners_ > wave_corners) draw_wave(scene, nullptr);
      if (waiting_ == batches_.size()) batches_.emplace_back();
      Batch& batch = batches_[waiting_++];
      batch.brush = brush;
      batch.patch = &patch;
      batch.instances = {instances.begin, std::min(instances.begin + most, instances.end)};
      instances.begin = batch.instances.end;
      waiting_corners_ += batch.instances.size() * patch.vertices.size();
    }
  }

  void add_call(const RasterInput& scene, const DrawCall& call) {
    RasterModel& model = models_.try_emplace(call.group->model, *call.group->model).first->second;
    const Brush brush = model.brush_for(*call.stroke, scene.plan.materials[call.material()]);
    for (const Patch& patch : model.patches_of(call.range()))
      add_batches(scene, brush, patch, {call.group->first, call.group->first + call.count});
  }

  void add_shadows(const RasterInput& scene) {
    const Variant sheet{bit(Feature::two_sided)};
    if (!scene.plan.shadow_area.empty())
      add_batches(scene, {Kind::shadow, sheet, &shadow_maps_}, square_, {});
    if (!scene.plan.blobs.empty())
      add_batches(scene, {Kind::shadow, sheet, nullptr}, square_, {0, scene.plan.blobs.size()});
  }

  /// Draws the batches that are waiting. The last wave of a frame is given the picture. If it is
  /// also the first, each tile is laid down while it is still in the cache, and none is kept.
  void draw_wave(const RasterInput& scene, Image* picture) {
    const auto wave = std::span(batches_).first(std::exchange(waiting_, 0));
    waiting_corners_ = 0;
    workers_.for_each(wave.size(), [&](std::size_t i) {
      (wave[i].brush.kind == Kind::shadow ? place_shadows : place_corners)(scene, wave[i]);
      sort_into_tiles(scene, wave[i]);
    });
    const auto count = static_cast<std::size_t>(scene.tiles.x) * scene.tiles.y;
    const bool first = !in_waves_;
    in_waves_ |= picture == nullptr;
    if (in_waves_) tiles_.resize(count);
    workers_.for_each(count, [&](std::size_t i) {
      const auto index = static_cast<int>(i);
      if (!in_waves_ && depths_.empty() &&
          std::ranges::all_of(wave, [&](const Batch& batch) { return batch.in_tile[i].empty(); }))
        return;
      Tile passing;
      Tile& tile = in_waves_ ? tiles_[i] : passing;
      if (first) clear_tile(scene, index, tile);
      fill_tile(scene, wave, index, tile);
      if (picture) lay_down(scene, tile, *picture, depths_);
    });
  }

  Size size_;
  std::map<const Model*, RasterModel> models_;
  std::vector<PosedVertex> posed_;
  Image shadow_{{shadow_side_px, shadow_side_px}};
  Maps shadow_maps_;
  Patch square_ = make_patch(std::array{0u, 1u, 2u, 1u, 3u, 2u});
  Image backdrop_{half_size(size_)};
  std::vector<float> depths_;
  /// The first `waiting_` are those of the next wave. The rest keep their memory for later ones.
  std::vector<Batch> batches_;
  std::size_t waiting_ = 0, waiting_corners_ = 0;
  bool in_waves_ = false;
  std::vector<Tile> tiles_;  ///< Kept between waves.
  /// More than eight gain little, as a frame has steps that one thread does alone.
  Workers workers_{std::min(usable_cores(), 8u)};
};

}  // namespace
}  // namespace baolero::gpu::raster

std::unique_ptr<baolero::gpu::MeshDrawer> baolero::gpu::make_raster_drawer(Size size) {
  return std::make_unique<raster::RasterDrawer>(size);
}
