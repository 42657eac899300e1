#include "cut_out.hpp"

#include <algorithm>
#include <cmath>

#include "timeline.hpp"

namespace baolero::footage {
namespace {

constexpr float person_height_m = 1.7f;
/// Margins are measured in a dancer's height, but that of a tiny or a very near one is bounded.
constexpr float least_height_cells = 50;
constexpr float most_height_pictures = 1.2f;
/// The model's chances at which a cell may be, and surely is, part of the dancer.
constexpr float may_be_dancer = 0.25f;
constexpr float surely_dancer = 0.95f;
/// A limb's landmarks are a guess below this visibility.
constexpr float least_limb_visibility = 0.2f;

/// A cell differs from the background by more than this many levels, plus a multiple of the usual
/// difference, plus a share of the background's own contrast, which a small misalignment shows.
constexpr float differing_levels = 12;
constexpr float differing_usuals = 3;
constexpr float differing_contrast = 0.5f;
/// In dancers' heights: how near an attachment begins, and how far one and a shadow may reach.
constexpr float attached_within = 0.025f;
constexpr float attached_gap = 0.035f;  ///< A thin or faint thing shows as pieces this far apart.
constexpr float attachment_reach = 0.42f;
constexpr float shadow_reach = 1.2f;
constexpr float widest_gap_cells = 4;
/// In squares of the dancer's height. A whole person covers about 0.18.
constexpr float largest_attachment = 0.06f;
/// A shadow leaves at least this share of the light, and turns its colour by at most this angle.
constexpr float darkest_shadow = 0.3f;
constexpr float shadow_hue_turn = 7 * degree;

struct LimbCapsule {
  Mark from, to;
  float radius_m;
};

/// The left side and the middle of a slim body. The model's outline adds the rest.
constexpr auto limb_capsules =
    std::to_array<LimbCapsule>({{Mark::left_ear, Mark::left_eye, 0.085f},
                                {Mark::left_ear, Mark::left_shoulder, 0.04f},
                                {Mark::left_shoulder, Mark::right_hip, 0.05f},
                                {Mark::left_shoulder, Mark::left_hip, 0.05f},
                                {Mark::left_shoulder, Mark::left_elbow, 0.04f},
                                {Mark::left_elbow, Mark::left_wrist, 0.035f},
                                {Mark::left_wrist, Mark::left_index, 0.06f},
                                {Mark::left_hip, Mark::left_knee, 0.055f},
                                {Mark::left_knee, Mark::left_ankle, 0.045f},
                                {Mark::left_heel, Mark::left_toe, 0.045f}});

/// The landmarks' spread in the picture, over their spread in metres.
float pixels_per_m(const Landmarks& marks) {
  const Vec2 hips = middle_pixel(marks, Mark::left_hip);
  float spread_px = 0;
  float spread_m = 1e-3f;
  for (const Landmark& mark : marks.values) {
    spread_px += glm::distance(mark.pixel, hips);
    spread_m += glm::length(Vec2(mark.world));
  }
  return spread_px / spread_m;
}

Landmarks scale_marks(Landmarks marks, Vec2 scale) {
  for (Landmark& mark : marks.values) mark.pixel *= scale;
  return marks;
}

void draw_capsule(Mask& mask, Vec2 from, Vec2 to, float radius) {
  const glm::ivec2 low = glm::clamp(glm::min(from, to) - radius, Vec2(0), sides_of(mask.size));
  const glm::ivec2 high =
      glm::clamp(glm::max(from, to) + radius + 1.f, Vec2(0), sides_of(mask.size));
  const Vec2 along = (to - from) / std::max(glm::dot(to - from, to - from), 1e-6f);
  for (int y = low.y; y < high.y; ++y)
    for (int x = low.x; x < high.x; ++x) {
      const float share = std::clamp(glm::dot(centre_of(x, y) - from, along), 0.f, 1.f);
      if (glm::distance(centre_of(x, y), glm::mix(from, to, share)) < radius) mask.at(x, y) = 1;
    }
}

/// The landmarks are in cells.
void draw_skeleton(Mask& mask, const Landmarks& marks) {
  const float cells_per_m = pixels_per_m(marks);
  for (const auto& [from, to, radius_m] : limb_capsules)
    for (const auto& [a, b] : {std::pair(from, to), std::pair(mirror_mark(from), mirror_mark(to))})
      if (std::min(marks[a].visibility, marks[b].visibility) > least_limb_visibility)
        draw_capsule(mask, marks[a].pixel, marks[b].pixel, radius_m * cells_per_m);
}

void add_to_cut(CutOut& cut, const Mask& mask, float height_cells) {
  std::ranges::transform(
      distances_to(mask).cells, cut.clearance.cells, cut.clearance.cells.begin(),
      [&](float cells, float clearance) { return std::min(cells / height_cells, clearance); });
}

enum Difference : std::uint8_t { alike, thing, shadow };

Mask find_differences(const CutOut& cut, const Colours& seen, const Colours& background) {
  std::vector<float> around;
  for (std::size_t i = 0; i < seen.cells.size(); i += 3)
    if (cut.clearance.cells[i] > attached_within && cut.clearance.cells[i] < attachment_reach)
      around.push_back(glm::distance(seen.cells[i], background.cells[i]));
  const float least = differing_levels + differing_usuals * percentile(std::move(around), 0.5f);
  Mask differences(seen.size);
  for_each_cell(seen.size, [&](int x, int y) {
    const Vec3 now = seen.at(x, y);
    const Vec3 behind = background.at(x, y);
    const float apart = glm::distance(now, behind);
    if (apart < least || cut.clearance.at(x, y) < attached_within) return;
    const auto contrast = [&](Vec2 step) {
      return glm::distance(background.sample(centre_of(x, y) + step),
                           background.sample(centre_of(x, y) - step));
    };
    if (apart < least + differing_contrast * std::max(contrast({1, 0}), contrast({0, 1}))) return;
    const bool shaded = y > cut.knee_row && grey_of(now) < grey_of(behind) &&
                        grey_of(now) > darkest_shadow * grey_of(behind) &&
                        angle_between(now + 1.f, behind + 1.f) < shadow_hue_turn;
    differences.at(x, y) = shaded ? shadow : thing;
  });
  return differences;
}

/// Takes out of the mask all the cells of one kind that are joined to a cell, across gaps of up to
/// `gap` cells, and returns them.
std::vector<glm::ivec2> take_patch(Mask& kinds, glm::ivec2 seed, int gap) {
  const std::uint8_t kind = std::exchange(kinds.at(seed.x, seed.y), alike);
  std::vector<glm::ivec2> patch{seed};
  for (std::size_t i = 0; i < patch.size(); ++i)
    for_each_cell({2 * gap + 1, 2 * gap + 1}, [&](int across, int down) {
      const glm::ivec2 next = patch[i] + glm::ivec2(across, down) - gap;
      if (!kinds.holds(next) || kinds.at(next.x, next.y) != kind) return;
      kinds.at(next.x, next.y) = alike;
      patch.push_back(next);
    });
  return patch;
}

void mark_cells_over(Mask& mask, const std::vector<float>& chances, float least) {
  for (std::size_t i = 0; i < chances.size(); ++i)
    if (chances[i] > least) mask.cells[i] = 1;
}

}  // namespace

Result<CutOut> cut_out_dancers(const Image& image, Size grid, const VideoTracks& tracks,
                               std::size_t picture, Segmenter& segmenter) {
  const Vec2 to_pixels = sides_of(image.size) / sides_of(grid);
  const Vec2 to_cells = sides_of(grid) / sides_of(tracks.dancers[0].size);
  CutOut cut{Grid<float>(grid, 1e3f), Mask(grid), least_height_cells, sides_of(grid).y};
  for (std::size_t dancer = 0; dancer < tracks.dancers.size(); ++dancer) {
    Mask mask(grid);
    float height = 0;
    for (const Landmarks* found : marks_near(tracks, dancer, picture)) {
      const Landmarks marks = scale_marks(*found, to_cells);
      const auto chances = segmenter.segment(image, scale_marks(marks, to_pixels), grid);
      if (!chances) return std::unexpected(chances.error());
      mark_cells_over(mask, *chances, may_be_dancer);
      mark_cells_over(cut.body, *chances, surely_dancer);
      draw_skeleton(mask, marks);
      height = std::max({height, person_height_m * pixels_per_m(marks), least_height_cells});
      cut.knee_row = std::min(cut.knee_row, middle_pixel(marks, Mark::left_knee).y);
    }
    if (height == 0) {
      if (!is_out_of_view(tracks, dancer, picture)) cut.missed |= 1u << dancer;
      continue;
    }
    cut.found |= 1u << dancer;
    const auto& sightings = tracks.dancers[dancer].sightings;
    for (const std::size_t other : {picture - 1, picture + 1})
      if (other < sightings.size() && !starts_shot(tracks, std::max(other, picture)))
        if (const auto& marks = sightings[other].marks)
          draw_skeleton(mask, scale_marks(*marks, to_cells));
    height = std::min(height, most_height_pictures * grid.height);
    cut.height_cells = std::max(cut.height_cells, height);
    add_to_cut(cut, mask, height);
  }
  return cut;
}

void add_attachments(CutOut& cut, const Colours& seen, const Colours& background) {
  Mask differences = find_differences(cut, seen, background);
  Mask attached(seen.size);
  const float touching = attached_within + attached_gap;
  const auto gap = static_cast<int>(std::min(attached_gap * cut.height_cells, widest_gap_cells));
  for_each_cell(seen.size, [&](int x, int y) {
    const std::uint8_t kind = differences.at(x, y);
    if (kind == alike || cut.clearance.at(x, y) > touching) return;
    const std::vector<glm::ivec2> patch = take_patch(differences, {x, y}, gap);
    float reach = 0;
    for (const glm::ivec2 cell : patch) reach = std::max(reach, cut.clearance.at(cell.x, cell.y));
    const float area = patch.size() / (cut.height_cells * cut.height_cells);
    if (kind == shadow ? reach < shadow_reach
                       : reach < attachment_reach && area < largest_attachment)
      for (const glm::ivec2 cell : patch) attached.at(cell.x, cell.y) = 1;
  });
  add_to_cut(cut, attached, cut.height_cells);
}

}  // namespace baolero::footage
