#include "glb_builder.hpp"

#include <algorithm>
#include <bit>

#include "baolero/core/filter.hpp"

namespace baolero {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's bytes are copied as they are");

constexpr int unsigned_short = 5123;
constexpr int unsigned_int = 5125;
constexpr int single_float = 5126;

Json describe(int component, const char* type, std::size_t count) {
  return {{"componentType", component}, {"type", type}, {"count", count}};
}

void append_word(std::string& bytes, std::size_t value) {
  const auto word = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(value));
  bytes.append(word.data(), word.size());
}

}  // namespace

std::size_t intern(Json& list, const Json& value) {
  const auto found = std::ranges::find(list, value);
  if (found != list.end()) return std::distance(list.begin(), found);
  list.push_back(value);
  return list.size() - 1;
}

GlbBuilder::GlbBuilder() {
  document_["asset"] = {{"version", "2.0"}, {"generator", "Baolero " BAOLERO_VERSION}};
}

int GlbBuilder::add(std::span<const float> values) {
  Json accessor = describe(single_float, "SCALAR", values.size());
  accessor["min"] = {std::ranges::min(values)};
  accessor["max"] = {std::ranges::max(values)};
  return add_accessor(std::as_bytes(values), Use::data, accessor);
}

int GlbBuilder::add(std::span<const std::uint32_t> indices) {
  return add_accessor(std::as_bytes(indices), Use::indices,
                      describe(unsigned_int, "SCALAR", indices.size()));
}

int GlbBuilder::add(std::span<const Vec2> coordinates) {
  return add_accessor(std::as_bytes(coordinates), Use::vertices,
                      describe(single_float, "VEC2", coordinates.size()));
}

int GlbBuilder::add(std::span<const Vec3> values, Use use) {
  Bounds bounds;
  for (const Vec3 value : values) bounds.add(value);
  Json accessor = describe(single_float, "VEC3", values.size());
  accessor["min"] = to_array(bounds.low);
  accessor["max"] = to_array(bounds.high);
  return add_accessor(std::as_bytes(values), use, accessor);
}

int GlbBuilder::add(std::span<const Vec4> values, Use use) {
  return add_accessor(std::as_bytes(values), use, describe(single_float, "VEC4", values.size()));
}

int GlbBuilder::add(std::span<const std::array<std::uint16_t, 4>> joints) {
  return add_accessor(std::as_bytes(joints), Use::vertices,
                      describe(unsigned_short, "VEC4", joints.size()));
}

int GlbBuilder::add(std::span<const Mat4> matrices) {
  return add_accessor(std::as_bytes(matrices), Use::data,
                      describe(single_float, "MAT4", matrices.size()));
}

int GlbBuilder::add_sparse(std::size_t count, std::span<const std::uint32_t> places,
                           std::span<const Vec3> values) {
  Bounds bounds;
  if (values.size() < count) bounds.add(Vec3(0));
  for (const Vec3 value : values) bounds.add(value);
  Json accessor = describe(single_float, "VEC3", count);
  accessor["min"] = to_array(bounds.low);
  accessor["max"] = to_array(bounds.high);
  if (!values.empty())
    accessor["sparse"] = {
        {"count", values.size()},
        {"indices",
         {{"bufferView", add_view(std::as_bytes(places))}, {"componentType", unsigned_int}}},
        {"values", {{"bufferView", add_view(std::as_bytes(values))}}}};
  return add_accessor({}, Use::data, accessor);
}

Json GlbBuilder::store(std::span<const std::byte> bytes) {
  Json range{{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}};
  buffer_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  buffer_.append((4 - buffer_.size() % 4) % 4, '\0');
  return range;
}

int GlbBuilder::add_view(std::span<const std::byte> bytes, Use use) {
  Json view = store(bytes);
  if (use != Use::data) view["target"] = static_cast<int>(use);
  document_["bufferViews"].push_back(std::move(view));
  return static_cast<int>(document_["bufferViews"].size()) - 1;
}

Json& GlbBuilder::extend(Json& owner, const char* name) {
  intern(document_["extensionsUsed"], name);
  return owner["extensions"][name] = Json::object();
}

void GlbBuilder::require(const char* name) {
  intern(document_["extensionsUsed"], name);
  intern(document_["extensionsRequired"], name);
}

int GlbBuilder::add_accessor(std::span<const std::byte> bytes, Use use, Json accessor) {
  if (!bytes.empty()) accessor["bufferView"] = add_view(bytes, use);
  document_["accessors"].push_back(std::move(accessor));
  return static_cast<int>(document_["accessors"].size()) - 1;
}

int GlbBuilder::reserve(const char* type, std::size_t count, std::size_t bytes) {
  Json accessor = describe(single_float, type, count);
  accessor["bufferView"] = document_["bufferViews"].size();
  document_["bufferViews"].push_back(
      {{"buffer", 0}, {"byteOffset", buffer_.size() + reserved_bytes_}, {"byteLength", bytes}});
  reserved_bytes_ += bytes;
  return add_accessor({}, Use::data, accessor);
}

AnimationWriter::AnimationWriter(GlbBuilder& glb, const TakeView& take)
    : glb_(&glb), times_(glb.add(tabulate(take.frames, [&](std::size_t t) {
        return static_cast<float>(static_cast<double>(t) / take.fps);
      }))) {
  glb.document()["animations"].push_back({{"name", "performance"}});
}

void AnimationWriter::add(int node, std::span<const Quat> rotations) {
  Quat q = no_rotation;
  const auto values = tabulate(rotations.size(), [&](std::size_t t) {
    q = glm::normalize(glm::dot(rotations[t], q) < 0 ? -rotations[t] : rotations[t]);
    return Vec4(q.x, q.y, q.z, q.w);
  });
  add(node, "rotation", glb_->add(values, GlbBuilder::Use::data));
}

void AnimationWriter::add(int node, const char* path, std::span<const Vec3> values) {
  add(node, path, glb_->add(values, GlbBuilder::Use::data));
}

void AnimationWriter::add(int node, const char* path, int accessor) {
  Json& animation = glb_->document()["animations"].back();
  const std::size_t sampler = animation["samplers"].size();
  animation["channels"].push_back(
      {{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
  animation["samplers"].push_back({{"input", times_}, {"output", accessor}});
}

std::string GlbBuilder::encode() {
  const std::size_t buffer_bytes = buffer_.size() + reserved_bytes_;
  document_["buffers"][0] = {{"byteLength", buffer_bytes}};
  std::string text = document_.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.append((4 - text.size() % 4) % 4, ' ');

  std::string bytes = "glTF";
  append_word(bytes, 2);
  append_word(bytes, 12 + 8 + text.size() + 8 + buffer_bytes);
  append_word(bytes, text.size());
  bytes.append("JSON").append(text);
  append_word(bytes, buffer_bytes);
  bytes.append("BIN").push_back('\0');
  return bytes.append(buffer_);
}

}  // namespace baolero
