#include "baolero/media/captions.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "baolero/core/limits.hpp"
#include "baolero/media/lettering.hpp"
#include "fonts.hpp"
#include "wrap.hpp"

namespace baolero {

namespace {

constexpr float min_em_px = 10;
constexpr float line_pitch_ems = 1.35f;
/// A wide picture's lines stop here, so that the eye need not travel far.
constexpr float max_line_ems = 24;

struct CaptionLayout {
  std::vector<ShapedText> lines;
  float em_px = 0;
};

CaptionLayout lay_out_caption(const Fonts& fonts, std::string_view utf8, Size picture) {
  icu::UnicodeString text = icu::UnicodeString::fromUTF8(utf8);
  if (text.truncate(text.moveIndex32(0, limits::max_caption_characters))) text += u'…';
  const Typography typography = typography_of(text);
  const float side_px = std::min(picture.width, picture.height);
  // A small picture gives more of itself to the text.
  const float full_em_px = std::max(side_px / 18.5f, std::min(side_px / 13, 15.f));
  CaptionLayout layout;
  std::vector<icu::UnicodeString> lines;
  for (const float scale : {1.f, 0.9f, 0.8f}) {
    layout.em_px = std::max(std::round(full_em_px * scale), min_em_px);
    // An em is kept for the edge, and for an ellipsis.
    const float line_ems = std::min(0.94f * picture.width / layout.em_px - 1, max_line_ems / scale);
    lines.clear();
    for (const icu::UnicodeString& paragraph : paragraphs_of(text))
      for (auto& line : wrap_paragraph(paragraph, fonts.shape(paragraph, typography).ems,
                                       std::max(line_ems, 1.f)))
        lines.push_back(std::move(line));
    if (lines.size() <= 2) break;
  }
  const int room = std::max<int>(0.6f * picture.height / (line_pitch_ems * layout.em_px), 1);
  if (std::ssize(lines) > room) {
    lines.resize(room);
    lines.back() += u'…';
  }
  for (const icu::UnicodeString& line : lines)
    layout.lines.push_back(fonts.shape(line, typography));
  return layout;
}

/// Hands each run to `use`, in its place.
void set_lines(cairo_t* pen, const CaptionLayout& layout, int width_px,
               void (*use)(cairo_t*, const cairo_glyph_t*, int)) {
  cairo_set_font_size(pen, layout.em_px);
  float baseline_px = 0;
  for (const ShapedText& line : layout.lines) {
    baseline_px += std::round(line_pitch_ems * layout.em_px);
    const double left_px = std::round((width_px - line.ems.back() * layout.em_px) / 2);
    for (GlyphRun run : line.runs) {
      for (cairo_glyph_t& glyph : run.glyphs)
        glyph = {glyph.index, left_px + glyph.x * layout.em_px,
                 baseline_px + glyph.y * layout.em_px};
      cairo_set_font_face(pen, run.face);
      use(pen, run.glyphs.data(), static_cast<int>(run.glyphs.size()));
    }
  }
}

/// One at a time, since Cairo takes far longer over a path of many.
void stroke_glyphs(cairo_t* pen, const cairo_glyph_t* glyphs, int count) {
  for (int i = 0; i < count; ++i) {
    cairo_glyph_path(pen, &glyphs[i], 1);
    cairo_stroke(pen);
  }
}

void paint_lines(cairo_t* pen, const CaptionLayout& layout, int width_px) {
  cairo_push_group_with_content(pen, CAIRO_CONTENT_ALPHA);
  cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_width(pen, 2 * std::max(0.09 * layout.em_px, 1.2));
  set_lines(pen, layout, width_px, stroke_glyphs);
  cairo_pattern_t* edge = cairo_pop_group(pen);
  // The edge is its own shadow too.
  for (const auto& [drop_ems, alpha] : {std::pair{0.1, 0.1}, {0.05, 0.2}, {0., 0.92}}) {
    cairo_save(pen);
    cairo_translate(pen, 0, std::round(drop_ems * layout.em_px));
    cairo_set_source_rgba(pen, 0.07, 0.06, 0.1, alpha);
    cairo_mask(pen, edge);
    cairo_restore(pen);
  }
  cairo_pattern_destroy(edge);
  cairo_set_source_rgb(pen, 1, 1, 1);
  set_lines(pen, layout, width_px, cairo_show_glyphs);
}

Image paint_caption(const CaptionLayout& layout, Size picture) {
  if (layout.lines.empty()) return {};
  // Phones lay their own buttons and text over the foot of an upright video.
  const float foot_px =
      std::max(picture.height * (picture.aspect() < 0.8f ? 0.14f : 0.07f), 0.5f * layout.em_px);
  const float height_px = layout.lines.size() * std::round(line_pitch_ems * layout.em_px) + foot_px;
  return paint_with_cairo({picture.width, std::min(static_cast<int>(height_px), picture.height)},
                          [&](cairo_t* pen) { paint_lines(pen, layout, picture.width); });
}

}  // namespace

Result<Captioner> Captioner::create(Size picture) {
  assert(picture.width > 0 && picture.height > 0);
  auto fonts = Fonts::load();
  if (!fonts) return std::unexpected(fonts.error());
  return Captioner(picture, std::move(*fonts));
}

void Captioner::draw(Image& picture, std::string_view text, float opacity) {
  assert(picture.size == picture_);
  if (text.empty() || !(opacity > 0)) return;
  if (text != text_) {
    text_ = text;
    strip_ = paint_caption(lay_out_caption(*fonts_, text, picture_), picture_);
  }
  stamp(picture, strip_, 0, picture.size.height - strip_.size.height, opacity);
}

std::string Captioner::missing(std::string_view text) const { return fonts_->missing(text); }

}  // namespace baolero
