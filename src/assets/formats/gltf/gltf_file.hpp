#pragma once

#include <map>

#include "field.hpp"

namespace baolero::loading {

/// An accessor's numbers, whatever type they were stored as.
struct Values {
  std::size_t width = 1;
  std::vector<float> numbers;

  std::size_t size() const { return numbers.size() / width; }
  /// An element, with zeros and a last 1 for the parts that it lacks.
  Vec4 operator[](std::size_t index) const {
    Vec4 element(0, 0, 0, 1);
    std::copy_n(&numbers[index * width], std::min<std::size_t>(width, 4), &element.x);
    return element;
  }
};

/// The places and values of the vectors of an accessor that are not zero. Later ones win.
using SparseVectors = std::vector<std::pair<std::uint32_t, Vec3>>;

/// A glTF or GLB file's document, and checked access to its buffers.
class GltfFile {
 public:
  /// The bytes must outlive this.
  GltfFile(std::string_view bytes, std::filesystem::path path);

  Field root() const { return Field(document_); }

  /// Each takes a field that holds an index or a URI.
  std::string_view view(const Field& index);
  Values accessor(const Field& index);
  SparseVectors moves(const Field& index);
  std::string fetch(const Field& uri);

  /// Counts work on the file, so that a small one cannot ask for an endless amount.
  void spend(std::size_t values);

 private:
  /// The places that a sparse accessor changes, and their values.
  std::pair<std::vector<float>, Values> read_sparse(const Field& accessor);
  std::string_view buffer_range(const Field& range);
  std::string decode_meshopt(const Field& packed);

  std::filesystem::path path_;
  nlohmann::json document_;
  std::string_view binary_chunk_;
  std::map<int, std::string> buffers_;
  std::map<int, std::string> unpacked_views_;
  std::size_t spent_ = 0;
  std::size_t fetched_bytes_ = 0;
};

/// The attributes, and "indices", of a primitive that KHR_draco_mesh_compression packed.
std::map<std::string, Values> decode_draco(GltfFile& file, const Field& primitive);

}  // namespace baolero::loading
