#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "baolero/core/image.hpp"
#include "baolero/core/result.hpp"

namespace baolero {

class Fonts;

/// Composites `top` at (x, y), clipped to the picture, which may have alpha. It blends sRGB values,
/// as video players do with subtitles, because dark outlines look thin in linear light.
void stamp(Image& picture, const Image& top, int x, int y, float opacity = 1);

/// Rendered text, in white with colour emoji. Each letter has its own image.
struct Lettering {
  struct Letter {
    int index = 0;     ///< The index of its grapheme cluster in the text.
    int x = 0, y = 0;  ///< The image's top left corner, relative to the first line's.
    Image picture;
  };

  std::vector<Letter> letters;  ///< Spaces have none.
  std::vector<std::string> lines;
  float width_px = 0;
};

struct TypeStyle {
  float em_px = 24;
  float pitch_px = 36;  ///< The line height. Each line is centred in it.
  float width_px = 600;
};

/// Lays out plain UTF-8 in the caption fonts. One thread at a time may use it and its copies.
class Typesetter {
 public:
  /// Fails if the bundled fonts are missing.
  static Result<Typesetter> create();

  /// Renders left-aligned text, with lines broken at newlines and by Unicode's rules.
  Lettering set(std::string_view text, const TypeStyle& style) const;
  /// Like `set`, but leaves `letters` empty, which is far quicker.
  Lettering measure(std::string_view text, const TypeStyle& style) const;

  /// The characters of a text that no font has, each once. They are drawn as boxes.
  std::string missing(std::string_view text) const;

 private:
  explicit Typesetter(std::shared_ptr<const Fonts> fonts) : fonts_(std::move(fonts)) {}

  std::shared_ptr<const Fonts> fonts_;
};

}  // namespace baolero
