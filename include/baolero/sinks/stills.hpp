#pragma once

#include <vector>

#include "baolero/core/image.hpp"
#include "baolero/core/result.hpp"

namespace baolero {

/// Gathers the frames of a PNG: a contact sheet, or the middle frame alone.
class Stills {
 public:
  /// `sheet` is the number of tiles, or 0 for one frame at its full size.
  Stills(int sheet, std::size_t frame_count, Size frame_size);

  bool wants(std::size_t frame) const;
  Result<> add(std::size_t frame, const Image& picture);
  const Image& image() const { return image_; }

 private:
  std::vector<std::size_t> frames_;
  int columns_ = 1;
  int gap_px_ = 0;
  Size tile_;
  Image image_;
};

}  // namespace baolero
