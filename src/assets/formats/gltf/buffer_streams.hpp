#pragma once

#include <map>

#include "glb_builder.hpp"

namespace baolero {

/// Accessors of one kind share a buffer view, which keeps the document short and gives meshopt's
/// codecs long runs of like values. Each `add` returns the index of an accessor.
class BufferStreams {
 public:
  using Use = GlbBuilder::Use;

  /// The builder must outlive it.
  BufferStreams(GlbBuilder& glb, bool compress) : glb_(&glb), compress_(compress) {}

  /// `width` numbers make an element. They are stored exactly.
  int add_floats(const std::string& kind, Use use, std::span<const float> values, std::size_t width,
                 bool with_bounds = false);
  /// Four whole numbers for each vertex, in one byte each or two. Shares stand for 0 to 1.
  int add_fours(const std::string& kind, std::span<const std::uint16_t> values, bool wide,
                bool shares);
  /// Unit vectors of three numbers. `bits` counts only when compressing.
  int add_normals(std::span<const float> values, int bits);
  int add_triangles(std::span<const std::uint32_t> indices);
  /// A morph's vectors, three numbers for each vertex, of which most may be zero.
  int add_deltas(const std::string& kind, std::span<const float> values, bool with_bounds);

  /// Writes the buffer views.
  void finish();

 private:
  struct Form {
    std::string kind;
    Use use = Use::data;
    std::size_t stride = 0;
    std::string filter;
    std::string mode = "ATTRIBUTES";

    auto operator<=>(const Form&) const = default;
  };
  struct Stream {
    std::size_t view = 0;
    std::string bytes;
  };

  /// Each returns the members that say where the bytes are.
  Json append(const Form& form, std::span<const std::byte> bytes);
  Json append_floats(Form form, std::span<const float> values);
  int add_accessor(Json accessor, int component, std::size_t width, std::size_t count);

  GlbBuilder* glb_;
  bool compress_;
  std::map<Form, Stream> streams_;
};

}  // namespace baolero
