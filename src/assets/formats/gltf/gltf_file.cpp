#include "gltf_file.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstring>
#include <format>

#include "baolero/core/limits.hpp"

namespace baolero::loading {
namespace {

template <class T>
T load(std::string_view bytes, std::size_t at) {
  T value{};
  std::memcpy(&value, &bytes[at], sizeof value);
  return value;
}

std::string decode_base64(std::string_view text) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<int, 256> values{};
  for (int value = 1; const char digit : digits) values[digit] = value++;
  std::string bytes;
  std::uint32_t bits = 0;
  for (int held = 0; const unsigned char c : text) {
    if (values[c] == 0) continue;
    bits = bits << 6 | (values[c] - 1);
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes.push_back(static_cast<char>(bits >> held));
  }
  return bytes;
}

/// Undoes a URI's escapes, and the backslashes that some Windows programs write.
std::string to_file_name(std::string_view uri) {
  std::string name;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    std::uint8_t c = uri[i];
    const std::string_view hex = uri.substr(i + 1, 2);
    std::uint8_t escaped = 0;
    if (c == '%' && hex.size() == 2 &&
        std::from_chars(hex.begin(), hex.end(), escaped, 16).ptr == hex.end()) {
      c = escaped;
      i += 2;
    }
    name.push_back(c == '\\' ? '/' : static_cast<char>(c));
  }
  return name;
}

struct Layout {
  std::size_t type, count, width;
  std::size_t stride = 0;
  bool normalised = false;
};

template <class T>
std::vector<float> convert(std::string_view bytes, const Layout& layout, const Field& owner) {
  const std::size_t element = sizeof(T) * layout.width;
  const std::size_t stride = layout.stride > 0 ? layout.stride : element;
  const std::size_t offset = owner["byteOffset"].count(0);
  if (layout.count > 0 && offset + (layout.count - 1) * stride + element > bytes.size())
    owner.refuse("runs past the end of its buffer view");
  const bool scaled = std::is_integral_v<T> && layout.normalised;
  std::vector<float> numbers(layout.count * layout.width);
  for (std::size_t i = 0; i < layout.count; ++i) {
    for (std::size_t part = 0; part < layout.width; ++part) {
      auto value = static_cast<float>(load<T>(bytes, offset + i * stride + part * sizeof(T)));
      if (scaled) value = std::max(value / static_cast<float>(std::numeric_limits<T>::max()), -1.f);
      numbers[i * layout.width + part] = std::isfinite(value) ? value : 0;
    }
  }
  return numbers;
}

std::vector<float> read_numbers(std::string_view bytes, const Layout& layout, const Field& owner) {
  switch (layout.type) {
    case 5120:
      return convert<std::int8_t>(bytes, layout, owner);
    case 5121:
      return convert<std::uint8_t>(bytes, layout, owner);
    case 5122:
      return convert<std::int16_t>(bytes, layout, owner);
    case 5123:
      return convert<std::uint16_t>(bytes, layout, owner);
    case 5125:
      return convert<std::uint32_t>(bytes, layout, owner);
    case 5126:
      return convert<float>(bytes, layout, owner);
    default:
      owner.refuse("has an unknown component type");
  }
}

std::size_t numbers_in(const Field& type) {
  static const std::map<std::string, std::size_t> widths{
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  if (!widths.contains(type.text())) type.refuse("is not a type that an avatar uses");
  return widths.at(type.text());
}

Layout layout_of(const Field& accessor) {
  return {.type = accessor["componentType"].count(),
          .count = accessor["count"].count(),
          .width = numbers_in(accessor["type"]),
          .normalised = accessor["normalized"].flag()};
}

}  // namespace

GltfFile::GltfFile(std::string_view bytes, std::filesystem::path path) : path_(std::move(path)) {
  std::string_view text = bytes;
  if (bytes.starts_with("glTF")) {
    constexpr std::size_t header = 12;
    if (bytes.size() < header + 8) throw BadFile("it is cut short");
    if (load<std::uint32_t>(bytes, 4) != 2)
      throw BadFile("it is not glTF 2", "Export it as glTF 2.0.");
    const std::size_t length = load<std::uint32_t>(bytes, 8);
    if (length > bytes.size())
      throw BadFile(std::format("it is cut short, at {} of {} bytes", bytes.size(), length));
    for (std::size_t at = header; at + 8 <= length;) {
      const std::size_t size = load<std::uint32_t>(bytes, at);
      if (at + 8 + size > bytes.size()) throw BadFile("a chunk runs past its end");
      if (at == header) text = bytes.substr(at + 8, size);
      if (bytes.substr(at + 4, 3) == "BIN") binary_chunk_ = bytes.substr(at + 8, size);
      at += 8 + size;
    }
  }
  document_ = parse_json(text);
  if (!root()["asset"]["version"].printed().starts_with("2"))
    throw BadFile("it is not glTF 2", "Give a VRM, glTF 2.0, GLB or FBX file.");
}

void GltfFile::spend(std::size_t values) {
  check_limit(spent_ += values, limits::max_avatar_numbers, "numbers to read");
}

std::string GltfFile::fetch(const Field& uri) {
  const std::string text = uri.text();
  if (text.empty()) uri.refuse("is missing");
  Result<std::string> bytes = text.starts_with("data:")
                                  ? decode_base64(std::string_view(text).substr(text.find(',') + 1))
                                  : read_beside(path_, to_file_name(text));
  if (!bytes)
    throw BadFile(bytes.error().message,
                  "Keep its images and buffers in its folder, or export it as one file.");
  check_limit((fetched_bytes_ += bytes->size()) >> 20, limits::max_avatar_bytes >> 20,
              "MiB in all its files");
  return std::move(*bytes);
}

std::string_view GltfFile::buffer_range(const Field& range) {
  const Field buffers = root()["buffers"];
  const int index = range["buffer"].index(buffers.size());
  const Field uri = buffers.at(index)["uri"];
  const bool outside = !uri.text().empty();
  if (outside && !buffers_.contains(index)) buffers_[index] = fetch(uri);
  const std::string_view bytes = outside ? std::string_view(buffers_[index]) : binary_chunk_;
  const std::size_t offset = range["byteOffset"].count(0);
  const std::size_t length = range["byteLength"].count();
  if (offset + length > bytes.size()) range.refuse("runs past the end of its buffer");
  return bytes.substr(offset, length);
}

std::string GltfFile::decode_meshopt(const Field& packed) {
  const std::string_view source = buffer_range(packed);
  const auto* input = reinterpret_cast<const unsigned char*>(source.data());
  const std::size_t count = packed["count"].count();
  const std::size_t stride = packed["byteStride"].count();
  const std::string mode = packed["mode"].text();
  const std::string filter = packed["filter"].text("NONE");
  const bool vertices = mode == "ATTRIBUTES";
  // The decoder asserts on these.
  if (vertices ? stride == 0 || stride > 256 || stride % 4 != 0 : stride != 2 && stride != 4)
    packed.refuse("has a stride that its mode does not allow");
  spend(count * stride);
  std::string bytes(count * stride, '\0');
  int code = -1;
  if (vertices)
    code = meshopt_decodeVertexBuffer(bytes.data(), count, stride, input, source.size());
  if (mode == "INDICES")
    code = meshopt_decodeIndexSequence(bytes.data(), count, stride, input, source.size());
  if (mode == "TRIANGLES" && count % 3 == 0)
    code = meshopt_decodeIndexBuffer(bytes.data(), count, stride, input, source.size());
  if (code != 0) packed.refuse("cannot be decoded");

  const bool four_parts = vertices && stride <= 8;
  if (filter == "OCTAHEDRAL" && four_parts)
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  else if (filter == "COLOR" && four_parts)
    meshopt_decodeFilterColor(bytes.data(), count, stride);
  else if (filter == "QUATERNION" && stride == 8)
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  else if (filter == "EXPONENTIAL" && vertices)
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  else if (filter != "NONE")
    packed.refuse("has a filter that does not suit it");
  return bytes;
}

std::string_view GltfFile::view(const Field& index) {
  const Field view = index.in(root()["bufferViews"]);
  for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
    if (!view.extension(name)) continue;
    const auto [place, fresh] = unpacked_views_.try_emplace(static_cast<int>(index.count()));
    if (fresh) place->second = decode_meshopt(view.extension(name));
    return place->second;
  }
  return buffer_range(view);
}

Values GltfFile::accessor(const Field& index) {
  const Field accessor = index.in(root()["accessors"]);
  Layout layout = layout_of(accessor);
  check_limit(layout.count, std::size_t{3} * limits::max_avatar_triangles,
              "elements in an accessor");
  spend(layout.count * layout.width);
  Values values{layout.width};
  if (const Field source = accessor["bufferView"]; source.is_set()) {
    layout.stride = source.in(root()["bufferViews"])["byteStride"].count(0);
    values.numbers = read_numbers(view(source), layout, accessor);
  } else {
    values.numbers.resize(layout.count * layout.width);
  }
  const auto [places, changed] = read_sparse(accessor);
  for (std::size_t i = 0; i < places.size(); ++i)
    std::copy_n(&changed.numbers[i * layout.width], layout.width,
                &values.numbers[static_cast<std::size_t>(places[i]) * layout.width]);
  return values;
}

std::pair<std::vector<float>, Values> GltfFile::read_sparse(const Field& accessor) {
  const Field sparse = accessor["sparse"];
  if (sparse["count"].count(0) == 0) return {};
  Layout layout = layout_of(accessor);
  const std::size_t whole = std::exchange(layout.count, sparse["count"].index(layout.count + 1));
  spend(layout.count * (layout.width + 1));
  auto places = read_numbers(view(sparse["indices"]["bufferView"]),
                             {sparse["indices"]["componentType"].count(), layout.count, 1},
                             sparse["indices"]);
  const auto most = static_cast<float>(std::min<std::size_t>(whole, INT_MAX));
  if (std::ranges::any_of(places, [&](float place) { return place < 0 || place >= most; }))
    sparse.refuse("has an index out of range");
  return {
      std::move(places),
      {layout.width, read_numbers(view(sparse["values"]["bufferView"]), layout, sparse["values"])}};
}

SparseVectors GltfFile::moves(const Field& index) {
  // A large mesh may have hundreds of sparse morphs, which must not be spelt out.
  const Field source = index.in(root()["accessors"]);
  const auto [places, values] = source["bufferView"].is_set()
                                    ? std::pair(std::vector<float>(), accessor(index))
                                    : read_sparse(source);
  SparseVectors found;
  for (std::size_t i = 0; i < values.size(); ++i)
    if (Vec3(values[i]) != Vec3(0))
      found.emplace_back(places.empty() ? i : static_cast<std::size_t>(places[i]), values[i]);
  return found;
}

}  // namespace baolero::loading
