#include "plate.hpp"

#include <algorithm>
#include <cmath>

#include "timeline.hpp"

namespace baolero::footage {
namespace {

/// In dancers' heights. A donor's cell is of no use nearer to a dancer than the first, and has its
/// full vote at the second, which is clear of most hair, blur and shade.
constexpr float least_donor_clearance = 0.03f;
constexpr float full_donor_clearance = 0.16f;
/// A donor this far away in time has half a vote.
constexpr float donor_half_vote_s = 5;
/// The misfit that noise and compression leave, in grey levels.
constexpr float usual_misfit_levels = 2;
/// A donor with a worse misfit is more likely to mislead than a smooth fill. So is one from a
/// moving camera that has less than this share of the best one's vote.
constexpr float worst_donor_levels = 20;
constexpr float least_vote_share = 0.015f;
/// A greater change of exposure is a mismatch.
constexpr float most_gain = 1.6f;
/// Colours within about this many levels of each other agree.
constexpr float agreeing_levels = 8;
/// A cell takes no more votes once it has this many times the next donor's.
constexpr float decided_votes = 14;
constexpr int median_steps = 3;
/// A cell that fewer donors show well clear of the dancers may be a scrap of a dancer. It is taken
/// for one if it has the dancers' colour, and stands out from its surroundings by so many levels.
constexpr float least_witnesses = 0.6f;
constexpr float scrap_levels = 25;
constexpr float scrap_margin_cells = 1.5f;

struct Donor {
  const Sight* sight;
  Mat3 warp;
  float vote = 0;
  Vec3 gain{1};  ///< Brings its exposure to the key's.
};

Vec3 exposure_gain(const Sight& key, const Donor& donor) {
  constexpr int stride = 5;
  constexpr float black_levels = 8;
  std::array<std::vector<float>, 3> ratios;
  for_each_cell({key.colours.size.width / stride, key.colours.size.height / stride},
                [&](int column, int row) {
                  const Vec2 own = centre_of(column * stride, row * stride);
                  const Vec2 theirs = warp_place(donor.warp, own);
                  if (!key.colours.holds(theirs) ||
                      std::min(key.cut.clearance.under(own),
                               donor.sight->cut.clearance.under(theirs)) < least_donor_clearance)
                    return;
                  const Vec3 ratio = (key.colours.under(own) + black_levels) /
                                     (donor.sight->colours.sample(theirs) + black_levels);
                  for (int channel = 0; channel < 3; ++channel)
                    ratios[channel].push_back(ratio[channel]);
                });
  const auto median = [&](int channel) { return percentile(ratios[channel], 0.5f, 1); };
  return glm::clamp(Vec3(median(0), median(1), median(2)), 1 / most_gain, most_gain);
}

/// The key comes first, and then the others by their votes. Each is aligned from where the last one
/// on its side was found, so that the tracked motion's errors do not add up.
std::vector<Donor> align_donors(const Sight& key, std::span<const Sight* const> sights,
                                const VideoTracks& tracks) {
  const Aligner aligner(key.pyramid);
  const auto own = static_cast<std::size_t>(std::ranges::find(sights, &key) - sights.begin());
  std::vector<Donor> donors{{&key, Mat3(1), 1e-9f}};
  for (const int step : {-1, 1}) {
    Donor last = donors[0];
    for (std::size_t i = own + step; i < sights.size(); i += step) {
      const Sight& sight = *sights[i];
      const Mat3 moved = tracked_warp(tracks, last.sight->picture, sight.picture, key.colours.size);
      const auto [warp, misfit] = align_in_shot(aligner, sight.pyramid, moved * last.warp);
      last = {&sight, misfit < worst_donor_levels ? warp : moved * last.warp};
      if (misfit >= worst_donor_levels || (sight.cut.missed & key.cut.found) != 0) continue;
      const auto apart_s =
          static_cast<float>(time_of(tracks, sight.picture) - time_of(tracks, key.picture));
      last.vote = std::pow(1 + misfit / usual_misfit_levels, -4.f) /
                  (1 + std::abs(apart_s) / donor_half_vote_s);
      last.gain = exposure_gain(key, last);
      donors.push_back(last);
    }
  }
  std::ranges::stable_sort(std::span(donors).subspan(1), std::greater(), &Donor::vote);
  donors[0].vote = 1.5f * std::ranges::max(donors, {}, &Donor::vote).vote;
  std::erase_if(donors, [least = least_vote_share * donors[0].vote](const Donor& donor) {
    return donor.vote < least && donor.warp != Mat3(1);
  });
  return donors;
}

struct Ballot {
  Vec3 colour;
  float vote;
  std::uint8_t donor;
};

/// What the donors show in one cell, apart from the background's colour.
struct Testimony {
  float witnesses = 0;     ///< How many show the background. One near a dancer counts for less.
  Vec4 dancer{0};          ///< The sum of the colours of dancers in it, and their count.
  std::uint8_t donor = 0;  ///< Whose detail it takes.
};

Testimony gather_ballots(std::span<const Donor> donors, Vec2 place, std::vector<Ballot>& ballots) {
  ballots.clear();
  Testimony testimony;
  float total = 0;
  for (std::size_t i = 0; i < donors.size() && total < decided_votes * donors[i].vote; ++i) {
    const auto& [sight, warp, vote, gain] = donors[i];
    const Vec2 there = warp_place(warp, place);
    if (!sight->colours.holds(there)) continue;
    const float clear = (sight->cut.clearance.under(there) - least_donor_clearance) /
                        (full_donor_clearance - least_donor_clearance);
    if (sight->cut.body.under(there) != 0) testimony.dancer += Vec4(sight->colours.under(there), 1);
    if (clear <= 0) continue;
    testimony.witnesses += std::min(clear, 1.f);
    ballots.emplace_back(gain * sight->colours.sample(there), vote * std::min(clear * clear, 1.f),
                         i);
    total += ballots.back().vote;
  }
  return testimony;
}

/// The mean of the colours near their geometric median, which Weiszfeld's iteration finds, and the
/// donor that has most of a say in it.
Ballot count_ballots(std::span<const Ballot> ballots) {
  Ballot winner = ballots[0];
  for (int step = 0; step <= median_steps + 1; ++step) {
    Vec4 sum(0);
    winner.vote = 0;
    for (const auto& [colour, vote, donor] : ballots) {
      const Vec3 off = (colour - winner.colour) * (1 / agreeing_levels);
      const float far = 1 + glm::dot(off, off);
      float weight = vote;
      if (step > 0) weight /= step <= median_steps ? std::sqrt(far) : far * far;
      sum += weight * Vec4(colour, 1);
      if (weight > winner.vote) std::tie(winner.vote, winner.donor) = std::pair(weight, donor);
    }
    if (sum.w > 0) winner.colour = Vec3(sum) / sum.w;
  }
  return winner;
}

/// The cells that some donor shows, less those that hold a scrap of a dancer which the cut-out
/// missed.
Mask known_cells(const Colours& colours, const Grid<Testimony>& testimonies) {
  Mask known(colours.size);
  std::ranges::transform(testimonies.cells, known.cells.begin(), [](const Testimony& one) {
    return one.witnesses >= least_witnesses || (one.witnesses > 0 && one.dancer.w == 0);
  });
  Colours expected = colours;
  fill_holes(expected, known);
  Mask scraps(colours.size);
  for (std::size_t i = 0; i < scraps.cells.size(); ++i) {
    const auto& [witnesses, dancer, donor] = testimonies.cells[i];
    if (known.cells[i] != 0 || witnesses == 0) continue;
    const float odd = glm::distance(colours.cells[i], expected.cells[i]);
    scraps.cells[i] =
        odd > std::max(scrap_levels, glm::distance(colours.cells[i], Vec3(dancer) / dancer.w));
  }
  const Grid<float> to_scrap = distances_to(scraps);
  for (std::size_t i = 0; i < known.cells.size(); ++i)
    if (testimonies.cells[i].witnesses > 0 && to_scrap.cells[i] > scrap_margin_cells)
      known.cells[i] = 1;
  return known;
}

void copy_detail(const Donor& donor, int x, int y, Detail& detail) {
  for_each_cell({cell_px, cell_px}, [&](int across, int down) {
    const glm::ivec2 pixel = cell_px * glm::ivec2(x, y) + glm::ivec2(across, down);
    const Vec2 there = warp_place(donor.warp, centre_of(pixel.x, pixel.y) / float{cell_px});
    if (donor.sight->colours.holds(there))
      detail.at(pixel.x, pixel.y) = donor.sight->detail.under(there * float{cell_px});
  });
}

}  // namespace

Alignment align_in_shot(const Aligner& target, const GreyPyramid& source, const Mat3& guess) {
  return guess == Mat3(1) ? target.judge(source, guess) : target.align(source, guess);
}

Plate make_plate(const Sight& key, std::span<const Sight* const> donors,
                 const VideoTracks& tracks) {
  const std::vector<Donor> aligned = align_donors(key, donors, tracks);
  Plate plate{key.picture, key.colours, Detail(key.detail.size), key.pyramid};
  Grid<Testimony> testimonies(key.colours.size, {});
  std::vector<Ballot> ballots;
  for_each_cell(key.colours.size, [&](int x, int y) {
    testimonies.at(x, y) = gather_ballots(aligned, centre_of(x, y), ballots);
    if (ballots.empty()) return;
    const Ballot winner = count_ballots(ballots);
    plate.colours.at(x, y) = winner.colour;
    testimonies.at(x, y).donor = winner.donor;
  });
  const Mask known = known_cells(plate.colours, testimonies);
  for_each_cell(known.size, [&](int x, int y) {
    if (known.at(x, y) != 0) copy_detail(aligned[testimonies.at(x, y).donor], x, y, plate.detail);
  });
  fill_holes(plate.colours, known);
  return plate;
}

}  // namespace baolero::footage
