#include "orientation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace baolero::ffmpeg {

Image Orientation::turn(Image stored) const {
  if (!transpose && !flip_x && !flip_y) return stored;
  Image upright(turn(stored.size));
  const auto [width, height] = upright.size;
  // Narrow strips keep both images in the cache while one is read down its columns.
  constexpr int strip = 32;
  for (int left = 0; left < width; left += strip) {
    for (int y = 0; y < height; ++y) {
      const int v = flip_y ? height - 1 - y : y;
      for (int x = left; x < std::min(left + strip, width); ++x) {
        const int u = flip_x ? width - 1 - x : x;
        upright.at(x, y) = transpose ? stored.at(v, u) : stored.at(u, v);
      }
    }
  }
  return upright;
}

Orientation orientation_of(const AVStream& stream, const AVFrame& frame) {
  const AVPacketSideData* data =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  std::array<std::int32_t, 9> matrix{};
  // A photo's comes from its Exif, with the frame.
  const AVFrameSideData* exif = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  if (data && data->size >= sizeof matrix)
    std::memcpy(matrix.data(), data->data, sizeof matrix);
  else if (exif && exif->size >= sizeof matrix)
    std::memcpy(matrix.data(), exif->data, sizeof matrix);
  // A stored point (p, q) is shown at (a p + c q, b p + d q).
  const double a = matrix[0];
  const double b = matrix[1];
  const double c = matrix[3];
  const double d = matrix[4];
  if (std::abs(b) > std::abs(a)) return {.transpose = true, .flip_x = c < 0, .flip_y = b < 0};
  return {.flip_x = a < 0, .flip_y = d < 0};
}

}  // namespace baolero::ffmpeg
