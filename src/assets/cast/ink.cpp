#include "ink.hpp"

#include <algorithm>
#include <cmath>

namespace baolero::cast {
namespace {

/// How much of each pixel of a box a shape covers.
struct Stencil {
  glm::ivec2 low{0}, size{0};
  std::vector<float> cover;

  Stencil() = default;
  Stencil(std::span<const Vec2> path, float margin_px) {
    Bounds box;
    for (const Vec2 point : path) box.add({point, 0});
    low = glm::floor(Vec2(box.low) - margin_px);
    size = glm::ivec2(glm::ceil(Vec2(box.high) + margin_px)) - low;
    cover.resize(static_cast<std::size_t>(size.x) * size.y);
  }

  float& at(int x, int y) { return cover[static_cast<std::size_t>(y) * size.x + x]; }
  float on_canvas(glm::ivec2 pixel) const {
    pixel -= low;
    const bool within = pixel.x >= 0 && pixel.y >= 0 && pixel.x < size.x && pixel.y < size.y;
    return within ? cover[static_cast<std::size_t>(pixel.y) * size.x + pixel.x] : 0;
  }
};

/// Each edge notes where it crosses a few lines in each row, and a running sum fills between them.
Stencil fill_path(std::span<const Vec2> path) {
  constexpr float lines = 8;
  Stencil stencil(path, 2);
  for (std::size_t i = 0; i < path.size(); ++i) {
    const Vec2 from = path[i] - Vec2(stencil.low);
    const Vec2 to = path[(i + 1) % path.size()] - Vec2(stencil.low);
    const auto [first, last] = std::minmax({static_cast<int>(std::ceil(from.y * lines - 0.5f)),
                                            static_cast<int>(std::ceil(to.y * lines - 0.5f))});
    const float weight = (to.y > from.y ? 1 : -1) / lines;
    for (int line = first; line < last; ++line) {
      const float y = (line + 0.5f) / lines;
      const float x = std::lerp(from.x, to.x, std::clamp((y - from.y) / (to.y - from.y), 0.f, 1.f));
      const float share = x - std::floor(x);
      stencil.at(static_cast<int>(x), static_cast<int>(y)) += weight * (1 - share);
      stencil.at(static_cast<int>(x) + 1, static_cast<int>(y)) += weight * share;
    }
  }
  for (int y = 0; y < stencil.size.y; ++y) {
    float sum = 0;
    for (int x = 0; x < stencil.size.x; ++x)
      stencil.at(x, y) = std::min(std::abs(sum += stencil.at(x, y)), 1.f);
  }
  return stencil;
}

void soften(Stencil& stencil) {
  const Vec2 half = Vec2(stencil.size) / 2.f;
  for (int y = 0; y < stencil.size.y; ++y)
    for (int x = 0; x < stencil.size.x; ++x)
      stencil.at(x, y) *= ramp(0.95f, 0.15f, glm::length((Vec2(x, y) + 0.5f - half) / half));
}

Stencil stroke_path(const InkPath& mark) {
  Stencil stencil(mark.path, mark.line_px / 2 + 2);
  const auto pieces = mark.path.size() - 1;
  for (std::size_t i = 0; i < pieces; ++i) {
    const Vec2 from = mark.path[i] - Vec2(stencil.low);
    const Vec2 span = mark.path[i + 1] - mark.path[i];
    const auto radius_at = [&](float place) {
      return mark.line_px / 2 * (1 - mark.taper * std::pow(std::abs(2 * place / pieces - 1), 2.f));
    };
    const Vec2 radii(radius_at(i), radius_at(i + 1));
    const glm::ivec2 first = glm::min(from, from + span) - mark.line_px / 2.f - 1.f;
    const glm::ivec2 last = glm::max(from, from + span) + mark.line_px / 2.f + 1.f;
    for (int y = first.y; y <= last.y; ++y)
      for (int x = first.x; x <= last.x; ++x) {
        const Vec2 point = Vec2(x, y) + 0.5f - from;
        const float along =
            std::clamp(glm::dot(point, span) / (glm::dot(span, span) + 1e-6f), 0.f, 1.f);
        const float radius = glm::mix(radii.x, radii.y, along);
        const float cover =
            std::min({radius + 0.5f - glm::length(point - along * span), 2 * radius, 1.f});
        stencil.at(x, y) = std::max(stencil.at(x, y), cover);
      }
  }
  return stencil;
}

/// Colours times their opacity.
struct InkCanvas {
  glm::ivec2 low, size;
  std::vector<Vec4> pixels = std::vector(static_cast<std::size_t>(size.x) * size.y, Vec4(0));

  void lay(const Stencil& stencil, const Gradient& wash, const Stencil* within) {
    const glm::ivec2 first = glm::max(stencil.low, low);
    const glm::ivec2 end = glm::min(stencil.low + stencil.size, low + size);
    for (int y = first.y; y < end.y; ++y) {
      const Vec4 colour = glm::mix(wash.top, wash.bottom, ramp(wash.top_px, wash.bottom_px, y));
      for (int x = first.x; x < end.x; ++x) {
        const float alpha = colour.a * stencil.on_canvas({x, y});
        if (alpha < 1e-3f) continue;
        Vec4& pixel = pixels[static_cast<std::size_t>(y - low.y) * size.x + x - low.x];
        pixel = glm::mix(pixel, Vec4(Vec3(colour), 1),
                         within ? alpha * within->on_canvas({x, y}) : alpha);
      }
    }
  }

  void lay_line(const InkPath* mark, const Stencil* within) {
    if (mark && mark->line_px > 0) lay(stroke_path(*mark), {mark->ink, mark->ink}, within);
  }
};

}  // namespace

std::vector<Vec2> trace(std::span<const Knot> knots, bool closed) {
  constexpr float piece_px = 4;
  const auto count = std::ssize(knots);
  const auto at = [&](std::ptrdiff_t i) { return knots[(i + count) % count].place; };
  const auto is_corner = [&](std::ptrdiff_t i) {
    return knots[i % count].corner || (!closed && (i == 0 || i == count - 1));
  };
  const auto heading = [&](std::ptrdiff_t i) {
    return glm::normalize(glm::normalize(at(i + 1) - at(i)) + glm::normalize(at(i) - at(i - 1)));
  };
  std::vector<Vec2> path{at(0)};
  for (std::ptrdiff_t i = 0; i < (closed ? count : count - 1); ++i) {
    const Vec2 chord = at(i + 1) - at(i);
    const float length = 1.06f * glm::length(chord);
    // At a corner the piece is a parabola, which its other end shapes.
    Vec2 out = is_corner(i) ? chord : heading(i) * length;
    const Vec2 in = is_corner(i + 1) ? 2.f * chord - out : heading(i + 1) * length;
    if (is_corner(i)) out = 2.f * chord - in;
    const int pieces = std::max(static_cast<int>(length / piece_px), 3);
    for (int k = 1; k <= pieces; ++k)
      path.push_back(hermite(at(i), out, at(i + 1), in, 1.f * k / pieces));
  }
  return path;
}

void paint_marks(std::span<const InkPath> marks, CutoutLayer& layer) {
  Bounds box;
  for (const InkPath& mark : marks)
    for (const Vec2 point : mark.path)
      for (const float way : {-1, 1})
        if (!mark.inside) box.add({point + way * (mark.line_px / 2 + 2), 0});
  InkCanvas sheet{glm::floor(Vec2(box.low)), glm::ceil(Vec2(box.size()))};
  Stencil ground;
  const InkPath* unlined = nullptr;
  for (const InkPath& mark : marks) {
    if (!mark.inside) sheet.lay_line(unlined, nullptr);
    Stencil stencil = mark.fill.top.a + mark.fill.bottom.a > 0 ? fill_path(mark.path) : Stencil();
    if (mark.soft) soften(stencil);
    sheet.lay(stencil, mark.fill, mark.inside ? &ground : nullptr);
    if (mark.inside) {
      sheet.lay_line(&mark, &ground);
    } else {
      ground = std::move(stencil);
      unlined = &mark;
    }
  }
  sheet.lay_line(unlined, nullptr);

  Image image({sheet.size.x, sheet.size.y});
  std::ranges::transform(sheet.pixels, image.pixels.begin(), [](Vec4 pixel) {
    const glm::u8vec4 bytes = Vec4(Vec3(pixel) / std::max(pixel.a, 1e-6f), pixel.a) * 255.f + 0.5f;
    return Pixel{bytes.r, bytes.g, bytes.b, bytes.a};
  });
  layer.image = std::make_shared<const Image>(std::move(image));
  layer.corner_px = sheet.low;
  layer.size_px = sheet.size;
}

}  // namespace baolero::cast
