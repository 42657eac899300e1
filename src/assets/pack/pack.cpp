#include "baolero/pack/pack.hpp"

#include <algorithm>
#include <format>

#include "baolero/avatar/simplify.hpp"
#include "steps.hpp"

namespace baolero {
namespace packing {
namespace {

void pack_mesh(Avatar& avatar, std::span<AvatarAnimation> animations, const Profile& profile,
               PackReport& report) {
  drop_unused_morphs(avatar, profile.keep_unused_morphs, animations);
  tidy_textures(avatar, profile.max_side_px);
  rebuild_vertices(avatar);
  if (profile.max_triangles > 0) {
    Mesh simpler = avatar.mesh;
    const float error_m = simplify(simpler, profile.max_triangles, profile.max_error_m);
    if (count_triangles(simpler) > 0) {
      avatar.mesh = std::move(simpler);
      report.mesh_error_m = error_m;
    }
    rebuild_vertices(avatar);
  }
  merge_materials(avatar, profile);
  tidy_textures(avatar, profile.max_side_px);
  report.mesh_error_m += snap_mesh(avatar, profile);
  limit_bones(avatar, profile.max_bones_per_draw);
  rebuild_vertices(avatar);
  drop_unused_morphs(avatar, true, animations);
  if (!profile.keep_unused_bones) drop_unused_joints(avatar, animations);
  for (const float error_m : add_levels(avatar.mesh, profile.levels))
    report.levels.push_back({count_triangles(avatar.mesh, report.levels.size() + 1), error_m});
  order_triangles(avatar.mesh, profile.compress);
}

void check_budgets(const Profile& profile, PackReport& report) {
  const AvatarCost& cost = report.after;
  if (profile.max_triangles > 0 && cost.triangles > profile.max_triangles)
    report.unmet.push_back(std::format(
        "the budget of {} triangles is not met: the nearest within maxErrorMm, {:g} mm, is {}.",
        profile.max_triangles, 1000 * profile.max_error_m, cost.triangles));
  if (profile.max_draws > 0 && cost.file.draws > profile.max_draws)
    report.unmet.push_back(std::format(
        "the budget of {} draw calls is not met: the nearest is {}, as the rest cannot be merged.",
        profile.max_draws, cost.file.draws));
  for (const PackReport::Motion& motion : report.motions)
    if (motion.error_m > profile.tolerance_m)
      report.unmet.push_back(
          std::format("the tolerance of {:g} mm is not met by {}: the nearest is {:.3g} mm.",
                      1000 * profile.tolerance_m, motion.name, 1000 * motion.error_m));
}

}  // namespace
}  // namespace packing

AvatarCost cost_of(const Avatar& avatar) {
  const std::size_t joints = avatar.skeleton.joints.size();
  AvatarCost cost{
      .file = {.nodes = joints, .draws = avatar.mesh.primitives.size(), .bones_per_draw = joints},
      .triangles = count_triangles(avatar.mesh),
      .morphs = avatar.mesh.morphs.size(),
      .textures = avatar.textures.size()};
  for (const Texture& texture : avatar.textures) {
    const auto [width, height] = texture.image.size;
    cost.texture_side_px =
        std::max(cost.texture_side_px, static_cast<std::size_t>(std::max(width, height)));
    cost.texture_memory += 4 * sizeof(Pixel) * texture.image.pixels.size() / 3;
  }
  return cost;
}

Result<Pack> pack_avatar(Avatar avatar, const Profile& profile,
                         std::span<const NamedMotion> motions, const Monitor& monitor,
                         AvatarExtras extras) {
  PackReport report{.profile = profile.name, .before = cost_of(avatar)};
  monitor.progress("Merging", 0, 0);
  packing::pack_mesh(avatar, extras.animations, profile, report);
  auto textures = packing::encode_textures(avatar, profile, monitor);
  if (!textures) return std::unexpected(textures.error());

  Packing how{.compress = profile.compress,
              .normal_bits = profile.normal_bits,
              .max_bones_per_draw = profile.max_bones_per_draw,
              .fallbacks = std::move(textures->fallbacks)};
  if (extras.thumbnail) how.thumbnail = packing::encode_thumbnail(*extras.thumbnail, profile);
  const std::size_t own = extras.animations.size();
  for (std::size_t i = 0; i < own + motions.size(); ++i) {
    monitor.progress("Fitting motion", static_cast<double>(i),
                     static_cast<double>(own + motions.size()));
    auto fitted = monitor.proceed().and_then([&]() -> Result<packing::FittedMotion> {
      if (i < own) return packing::pack_animation(avatar, extras.animations[i], profile);
      return packing::pack_motion(avatar, motions[i - own], profile);
    });
    if (!fitted) return std::unexpected(fitted.error());
    how.motions.push_back(std::move(fitted->first));
    report.motions.push_back(std::move(fitted->second));
  }

  std::string bytes = encode_packed(avatar, how);
  report.after = cost_of(avatar);
  report.after.file = measure_gltf(bytes, {}).value_or(FileCost{bytes.size()});
  report.after.texture_memory = textures->memory;
  report.texture_psnr_db = textures->worst_psnr_db;
  packing::check_budgets(profile, report);
  return Pack{std::move(bytes), std::move(report)};
}

}  // namespace baolero
