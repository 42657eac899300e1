#include <algorithm>

#include "plate.hpp"
#include "timeline.hpp"

namespace baolero::footage {
namespace {

/// In dancers' heights: the plate covers all within the first, and fades out by the second.
constexpr float covered_clearance = 0.03f;
constexpr float uncovered_clearance = 0.06f;
/// A greater difference from the plate is a thing, and not a change of light.
constexpr float relit_levels = 20;

/// Two plates, as the camera of a picture between them sees them.
struct PlatePair {
  std::array<const Plate*, 2> plates;
  std::array<Mat3, 2> warps;
  Grid<float> later_share;
  Colours colours;

  Vec3 detail_at(Vec2 place) const {
    const auto of = [&](int i) {
      const Vec2 pixel = warp_place(warps[i], place) * float{cell_px};
      return plates[i]->detail.holds(pixel) ? plates[i]->detail.sample<Vec3>(pixel) : Vec3(0);
    };
    return glm::mix(of(0), of(1), later_share.under(place));
  }
};

PlatePair blend_plates(const Sight& sight, const Plate& before, const Plate& after,
                       const VideoTracks& tracks) {
  const Size grid = sight.colours.size;
  PlatePair pair{{&before, &after}, {}, Grid<float>(grid), Colours(grid)};
  const Aligner aligner(sight.pyramid);
  for (const int i : {0, 1}) {
    const Plate& plate = *pair.plates[i];
    pair.warps[i] = align_in_shot(aligner, plate.pyramid,
                                  tracked_warp(tracks, sight.picture, plate.picture, grid))
                        .warp;
  }
  const float later = static_cast<float>(sight.picture - before.picture) /
                      std::max<std::size_t>(after.picture - before.picture, 1);
  // A plate gives way to the other one beyond its own edge.
  const auto in_view = [&](Vec2 place) {
    const Vec2 beyond = glm::max(glm::max(-place, place - sides_of(grid)), 0.f);
    return 1 / (1 + glm::dot(beyond, beyond));
  };
  for_each_cell(grid, [&](int x, int y) {
    const Vec2 first = warp_place(pair.warps[0], centre_of(x, y));
    const Vec2 second = warp_place(pair.warps[1], centre_of(x, y));
    const float pull = later * in_view(second);
    const float share = pull / std::max(pull + (1 - later) * in_view(first), 1e-20f);
    pair.later_share.at(x, y) = share;
    pair.colours.at(x, y) =
        glm::mix(before.colours.sample(first), after.colours.sample(second), share);
  });
  return pair;
}

/// Carries the difference between the picture and the plate from around the dancers in behind them,
/// so that no seam shows where the light has changed.
void match_light(Colours& plate, const Sight& sight) {
  Grid<Vec4> differences(plate.size);
  for (std::size_t i = 0; i < plate.cells.size(); ++i) {
    if (sight.cut.clearance.cells[i] < uncovered_clearance) continue;
    const Vec3 difference = sight.colours.cells[i] - plate.cells[i];
    const float far = 1 + glm::dot(difference, difference) / (relit_levels * relit_levels);
    differences.cells[i] = Vec4(difference, 1) / (far * far);
  }
  // At half the size, the grain of single cells is not carried in as streaks.
  const Colours smooth = spread(halve(differences));
  for_each_cell(plate.size,
                [&](int x, int y) { plate.at(x, y) += smooth.sample(centre_of(x, y) / 2.f); });
}

}  // namespace

void paint_out(Image& image, Sight sight, const Plate& before, const Plate& after,
               const VideoTracks& tracks) {
  PlatePair pair = blend_plates(sight, before, after, tracks);
  add_attachments(sight.cut, sight.colours, pair.colours);
  match_light(pair.colours, sight);

  Grid<Vec4> patch(pair.colours.size);
  std::ranges::transform(pair.colours.cells, sight.cut.clearance.cells, patch.cells.begin(),
                         [](Vec3 colour, float clearance) {
                           return Vec4(colour,
                                       ramp(uncovered_clearance, covered_clearance, clearance));
                         });
  const Vec2 to_cells = sides_of(patch.size) / sides_of(image.size);
  for_each_cell(image.size, [&](int x, int y) {
    const Vec2 place = centre_of(x, y) * to_cells;
    if (patch.under(place).w == 0) return;
    const Vec4 cover = patch.sample(place);
    Pixel& pixel = image.at(x, y);
    const Vec3 mixed = glm::mix(colour_of(pixel), Vec3(cover) + pair.detail_at(place), cover.w);
    const glm::u8vec3 levels = glm::clamp(mixed + 0.5f, 0.f, 255.f);
    pixel = {levels.r, levels.g, levels.b, 255};
  });
}

}  // namespace baolero::footage
