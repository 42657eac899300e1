#include "baolero/dance/routine.hpp"

#include <algorithm>

#include "baolero/dance/choreography.hpp"
#include "baolero/formats/moves.hpp"

namespace baolero {

Performance demo_routine(float fps) {
  constexpr const char* text =
#include "demo.json.inc"
      ;
  Performance routine = std::move(decode_moves(text, "demo.json", fps).value().at(0).motion);
  routine.frames.pop_back();
  for (PerformanceFrame& frame : routine.frames) frame.face_driven = 1;
  return routine;
}

std::vector<Move> own_moves() {
  constexpr std::array texts{
#include "pop.json.inc"
      ,
#include "street.json.inc"
      ,
#include "retro.json.inc"
      ,
#include "gentle.json.inc"
      ,
#include "pony_moves.json.inc"
  };
  // Animating their keys takes far longer than copying them.
  static const std::vector<Move> moves = [&] {
    std::vector<Move> all;
    for (const char* text : texts) {
      std::vector<Move> more = decode_moves(text, "our moves").value();
      std::ranges::move(more, std::back_inserter(all));
    }
    return all;
  }();
  return moves;
}

}  // namespace baolero
