#include "paint_list.hpp"

#include <algorithm>
#include <cmath>

namespace baolero::painting {
namespace {

Triangle::Edge edge_between(Vec2 top, Vec2 bottom) {
  return {top, bottom.y - top.y > 1e-6f ? (bottom.x - top.x) / (bottom.y - top.y) : 0};
}

/// False for what is not a number, too.
bool is_near(Vec2 place) { return std::abs(place.x) < 1e7f && std::abs(place.y) < 1e7f; }

}  // namespace

void PaintList::start(Size picture, Vec2 corner_px, Vec2 scale) {
  sides_ = Vec2(picture.width, picture.height);
  corner_px_ = corner_px;
  scale_ = scale;
  depth_ = 0;
  steps_.clear();
  triangles_.clear();
}

const MipLevel& PaintList::level(const Image& image, bool solid, Vec2 pixel_across,
                                 Vec2 pixel_down) {
  const float across = glm::length(pixel_across * scale_);
  const float down = glm::length(pixel_down * scale_);
  // An eye that is squashed shut stays sharp along its length.
  const float pixel_px = std::max(std::sqrt(across * down), 0.85f * std::max(across, down));
  return sheets_.try_emplace({&image, solid}, image, solid).first->second.level(1 / pixel_px);
}

std::size_t PaintList::open(const PaintStyle& style, const MipLevel* level, bool clamped) {
  Step step{style, {}, 0, depth_++, level, clamped, triangles_.size(), triangles_.size()};
  const auto bound = [](float& share) { share = share > 0 ? std::min(share, 1.f) : 0; };
  for (int i = 0; i < 4; ++i) bound(step.style.colour[i]);
  for (int i = 0; i < 3; ++i) bound(step.style.screen[i]);
  steps_.push_back(step);
  return steps_.size() - 1;
}

void PaintList::add(std::array<Vec2, 3> places, std::array<Vec2, 3> texels) {
  for (Vec2& place : places) place = corner_px_ + scale_ * place;
  if (!std::ranges::all_of(places, is_near) || !std::ranges::all_of(texels, is_near)) return;
  const auto [a, b, c] = places;
  // A pixel belongs to the triangle that holds its middle.
  const auto pixel = [&](Vec2 place) { return glm::clamp(glm::ceil(place - 0.5f), {}, sides_); };
  const Area area{pixel(glm::min(a, glm::min(b, c)) - Vec2(0.01f, 0)),
                  pixel(glm::max(a, glm::max(b, c)) + Vec2(0.01f, 0))};
  using Exact = glm::dvec2;
  const Exact one = Exact(b) - Exact(a);
  const Exact other = Exact(c) - Exact(a);
  const double twice_area = one.x * other.y - one.y * other.x;
  if (area.empty() || std::abs(twice_area) < 1e-9) return;

  const Exact texel_one = Exact(texels[1]) - Exact(texels[0]);
  const Exact texel_other = Exact(texels[2]) - Exact(texels[0]);
  const Exact across = (texel_one * other.y - texel_other * one.y) / twice_area;
  const Exact down = (texel_other * one.x - texel_one * other.x) / twice_area;
  const Exact first = Exact(area.low) + 0.5 - Exact(a);
  std::ranges::sort(places, {}, [](Vec2 place) { return place.y; });
  triangles_.push_back({area, edge_between(places[0], places[2]),
                        edge_between(places[0], places[1]), edge_between(places[1], places[2]),
                        Exact(texels[0]) - 0.5 + across * first.x + down * first.y, across, down});
  steps_.back().area = steps_.back().area.with(area);
  steps_.back().end_triangle = triangles_.size();
}

void PaintList::close(std::size_t step) {
  Step& group = steps_[step];
  group.end = steps_.size();
  --depth_;
  for (std::size_t i = step + 1; i < group.end; i = steps_[i].end) {
    const auto& [style, area] = std::tie(steps_[i].style, steps_[i].area);
    if (style.mode == Mode::inside)
      group.area = group.area.within(area);
    else if (style.mode != Mode::outside && !style.atop && !area.empty())
      group.area = group.area.with(area);
  }
}

}  // namespace baolero::painting
