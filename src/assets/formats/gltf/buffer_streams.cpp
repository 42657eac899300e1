#include "buffer_streams.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace baolero {
namespace {

constexpr const char* meshopt_extension = "EXT_meshopt_compression";
constexpr int type_i8 = 5120;
constexpr int type_u8 = 5121;
constexpr int type_i16 = 5122;
constexpr int type_u16 = 5123;
constexpr int type_u32 = 5125;
constexpr int type_float = 5126;

/// The values as meshopt's exponential filter holds them, if one exponent holds them all exactly.
std::optional<std::vector<std::int32_t>> on_one_grid(std::span<const float> values) {
  int exponent = 0;
  for (const float value : values) {
    if (value == 0) continue;
    int own = 0;
    const auto digits =
        static_cast<std::uint32_t>(std::ldexp(std::frexp(std::abs(value), &own), 24));
    exponent = std::min(exponent, own - 24 + std::countr_zero(digits));
  }
  constexpr int least_exponent = -100;
  std::vector<std::int32_t> words;
  for (const float value : values) {
    const float whole = std::ldexp(value, -exponent);
    if (exponent < least_exponent || std::abs(whole) >= 1 << 23) return std::nullopt;
    words.push_back((static_cast<std::int32_t>(whole) & 0xffffff) | exponent << 24);
  }
  return words;
}

void add_bounds(Json& accessor, std::span<const float> values, std::size_t width) {
  std::vector<float> low(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(width));
  std::vector<float> high = low;
  for (std::size_t i = 0; i < values.size(); ++i) {
    low[i % width] = std::min(low[i % width], values[i]);
    high[i % width] = std::max(high[i % width], values[i]);
  }
  accessor["min"] = low;
  accessor["max"] = high;
}

std::vector<unsigned char> compress_stream(const std::string& bytes, std::size_t stride,
                                           const std::string& mode) {
  const std::size_t count = bytes.size() / stride;
  if (mode == "ATTRIBUTES") {
    std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(count, stride));
    constexpr int version_of_extension = 0;
    packed.resize(meshopt_encodeVertexBufferLevel(packed.data(), packed.size(), bytes.data(), count,
                                                  stride, 2, version_of_extension));
    return packed;
  }
  std::vector<std::uint32_t> indices(count);
  for (std::size_t i = 0; i < count; ++i) std::memcpy(&indices[i], &bytes[i * stride], stride);
  const std::size_t vertices = std::ranges::max(indices) + 1;
  const bool triangles = mode == "TRIANGLES";
  std::vector<unsigned char> packed((triangles
                                         ? meshopt_encodeIndexBufferBound
                                         : meshopt_encodeIndexSequenceBound)(count, vertices));
  packed.resize(
      triangles ? meshopt_encodeIndexBuffer(packed.data(), packed.size(), indices.data(), count)
                : meshopt_encodeIndexSequence(packed.data(), packed.size(), indices.data(), count));
  return packed;
}

}  // namespace

Json BufferStreams::append(const Form& form, std::span<const std::byte> bytes) {
  Json& views = glb_->document()["bufferViews"];
  const auto [place, fresh] = streams_.try_emplace(form, views.size());
  if (fresh) views.push_back(nullptr);
  Stream& stream = place->second;
  Json where{{"bufferView", stream.view}};
  if (!stream.bytes.empty()) where["byteOffset"] = stream.bytes.size();
  stream.bytes.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return where;
}

Json BufferStreams::append_floats(Form form, std::span<const float> values) {
  const auto words = compress_ ? on_one_grid(values) : std::nullopt;
  if (!words) return append(form, std::as_bytes(values));
  form.filter = "EXPONENTIAL";
  return append(form, std::as_bytes(std::span(*words)));
}

int BufferStreams::add_accessor(Json accessor, int component, std::size_t width,
                                std::size_t count) {
  accessor["componentType"] = component;
  accessor["type"] = width == 16 ? "MAT4" : std::array{"SCALAR", "VEC2", "VEC3", "VEC4"}[width - 1];
  accessor["count"] = count;
  Json& accessors = glb_->document()["accessors"];
  accessors.push_back(std::move(accessor));
  return static_cast<int>(accessors.size()) - 1;
}

int BufferStreams::add_floats(const std::string& kind, Use use, std::span<const float> values,
                              std::size_t width, bool with_bounds) {
  Json accessor = append_floats({kind, use, 4 * width}, values);
  if (with_bounds) add_bounds(accessor, values, width);
  return add_accessor(std::move(accessor), type_float, width, values.size() / width);
}

int BufferStreams::add_fours(const std::string& kind, std::span<const std::uint16_t> values,
                             bool wide, bool shares) {
  const std::vector<std::uint8_t> narrow(values.begin(), values.end());
  Json accessor = wide ? append({kind, Use::vertices, 8}, std::as_bytes(values))
                       : append({kind, Use::vertices, 4}, std::as_bytes(std::span(narrow)));
  if (shares) accessor["normalized"] = true;
  return add_accessor(std::move(accessor), wide ? type_u16 : type_u8, 4, values.size() / 4);
}

int BufferStreams::add_normals(std::span<const float> values, int bits) {
  if (!compress_) return add_floats("normals", Use::vertices, values, 3);
  const std::size_t count = values.size() / 3;
  std::vector<float> padded(4 * count);
  for (std::size_t i = 0; i < values.size(); ++i) padded[i + i / 3] = values[i];
  const std::size_t stride = bits > 8 ? 8 : 4;
  std::vector<std::byte> bytes(count * stride);
  meshopt_encodeFilterOct(bytes.data(), count, stride, bits, padded.data());
  Json accessor = append({"normals", Use::vertices, stride, "OCTAHEDRAL"}, bytes);
  accessor["normalized"] = true;
  glb_->require("KHR_mesh_quantization");
  return add_accessor(std::move(accessor), bits > 8 ? type_i16 : type_i8, 3, count);
}

int BufferStreams::add_triangles(std::span<const std::uint32_t> indices) {
  const bool wide = std::ranges::max(indices) >= UINT16_MAX;
  const std::vector<std::uint16_t> narrow(indices.begin(), indices.end());
  return add_accessor(append({"triangles", Use::indices, wide ? 4u : 2u, "", "TRIANGLES"},
                             wide ? std::as_bytes(indices) : std::as_bytes(std::span(narrow))),
                      wide ? type_u32 : type_u16, 1, indices.size());
}

int BufferStreams::add_deltas(const std::string& kind, std::span<const float> values,
                              bool with_bounds) {
  const std::size_t count = values.size() / 3;
  std::vector<std::uint32_t> places;
  std::vector<float> moves;
  for (std::size_t i = 0; i < count; ++i) {
    const auto move = values.subspan(3 * i, 3);
    if (std::ranges::count(move, 0.f) == 3) continue;
    places.push_back(i);
    moves.insert(moves.end(), move.begin(), move.end());
  }
  if (2 * places.size() > count) return add_floats(kind, Use::vertices, values, 3, with_bounds);
  Json accessor = Json::object();
  if (with_bounds) add_bounds(accessor, values, 3);
  if (!places.empty()) {
    Json indices =
        append({"places", Use::data, 4, "", "INDICES"}, std::as_bytes(std::span(places)));
    indices["componentType"] = type_u32;
    accessor["sparse"] = {{"count", places.size()},
                          {"indices", indices},
                          {"values", append_floats({kind, Use::data, 12}, moves)}};
  }
  return add_accessor(std::move(accessor), type_float, 3, count);
}

void BufferStreams::finish() {
  std::size_t unpacked_bytes = 0;
  for (const auto& [form, stream] : streams_) {
    Json view;
    if (compress_) {
      const auto packed = compress_stream(stream.bytes, form.stride, form.mode);
      view = {{"buffer", 1}, {"byteOffset", unpacked_bytes}, {"byteLength", stream.bytes.size()}};
      unpacked_bytes += (stream.bytes.size() + 3) / 4 * 4;
      Json& source = glb_->extend(view, meshopt_extension) =
          glb_->store(std::as_bytes(std::span(packed)));
      source.update({{"byteStride", form.stride},
                     {"count", stream.bytes.size() / form.stride},
                     {"mode", form.mode}});
      if (!form.filter.empty()) source["filter"] = form.filter;
    } else {
      view = glb_->store(std::as_bytes(std::span(stream.bytes)));
    }
    if (form.use != Use::data) view["target"] = static_cast<int>(form.use);
    if (form.use == Use::vertices) view["byteStride"] = form.stride;
    glb_->document()["bufferViews"][stream.view] = std::move(view);
  }
  if (!compress_) return;
  Json unpacked{{"byteLength", unpacked_bytes}};
  glb_->extend(unpacked, meshopt_extension)["fallback"] = true;
  glb_->document()["buffers"][1] = std::move(unpacked);
  glb_->require(meshopt_extension);
}

}  // namespace baolero
