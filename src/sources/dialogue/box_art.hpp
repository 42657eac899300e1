#pragma once

#include "baolero/dialogue/line.hpp"
#include "baolero/media/lettering.hpp"

namespace baolero::dialogue {

/// A picture, and where its corner goes.
struct Piece {
  int x = 0, y = 0;
  Image picture;
};

/// One page's box at one size of picture, ready to be stamped.
struct BoxArt {
  Piece frame;  ///< The panel, with the name's tag on it.
  Piece mark;   ///< That says that there is more to come.
  Lettering text;
  float em_px = 0;
};

BoxArt draw_box(const Typesetter& typesetter, Size picture, const Line& line, const Page& page);

}  // namespace baolero::dialogue
