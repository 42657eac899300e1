#pragma once

#include "figure/figure_draft.hpp"

/// The structure of a PSD or PSB file, by Adobe's Photoshop File Formats Specification.
namespace baolero::loading::psd {

struct Box {
  glm::ivec2 corner{0};
  Size size;

  std::size_t area() const { return static_cast<std::size_t>(size.width) * size.height; }
};

struct Mask {
  int channel = 0;
  Box box;
  std::uint8_t beyond = 255;  ///< Its value outside the box.
  std::uint8_t density = 255;
  /// It is the layer's vector mask, times its painted one if it has both.
  bool from_vectors = false;
};

inline constexpr int alpha_channel = -1;

struct Record {
  enum class Kind : std::uint8_t { picture, group_top, group_bottom };

  std::string name;
  Kind kind = Kind::picture;
  Box box;
  std::map<int, std::string_view> channels;  ///< Each begins with its kind of compression.
  std::string_view blend_mode = "norm";
  float opacity = 1;
  bool clipped = false;
  bool visible = true;
  std::vector<Mask> masks;
  bool odd_mask = false;  ///< It is feathered, or has a density that cannot be applied.
  std::vector<std::string_view> keys;  ///< Of the blocks that follow it.
};

/// It points into the file's bytes.
struct File {
  bool large = false;  ///< PSB.
  Size canvas;
  int channels = 3;
  int sample_bytes = 1;
  bool grey = false;
  std::vector<Record> records;  ///< From the back to the front.
  std::string_view merged;
};

File parse(std::string_view bytes);

/// Unpacks rows to a byte for each sample.
std::vector<std::uint8_t> unpack(const File& file, std::string_view channel, Size size);

/// Reads big-endian numbers, and throws at the end.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }
  std::string_view take(std::uint64_t count) {
    if (count > rest_.size()) throw BadFile("it is damaged or cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  std::uint64_t number(int bytes) {
    std::uint64_t value = 0;
    for (const unsigned char byte : take(bytes)) value = value << 8U | byte;
    return value;
  }
  /// A part that follows its length.
  Reader part(int length_bytes = 4) { return Reader(take(number(length_bytes))); }

 private:
  std::string_view rest_;
};

}  // namespace baolero::loading::psd
