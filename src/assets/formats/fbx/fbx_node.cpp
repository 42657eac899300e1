#include "fbx_node.hpp"

#include <zlib.h>

#include <cstring>
#include <utility>

namespace baolero::fbx {
namespace {

using namespace std::string_view_literals;

constexpr std::uint32_t file_version = 7400;
constexpr std::size_t end_mark_bytes = 13;

template <class T>
void append_raw(std::string& bytes, T value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

void Node::put(bool value) { values_.append({'C', static_cast<char>(value)}); }
void Node::put(std::int32_t value) { append_raw(values_ += 'I', value); }
void Node::put(std::int64_t value) { append_raw(values_ += 'L', value); }
void Node::put(double value) { append_raw(values_ += 'D', value); }

void Node::put(const std::string& text) {
  append_raw<std::uint32_t>(values_ += 'S', text.size());
  values_ += text;
}

void Node::put(Blob blob) {
  append_raw<std::uint32_t>(values_ += 'R', blob.bytes.size());
  values_ += blob.bytes;
}

void Node::put_array(char type, std::size_t count, std::span<const std::byte> bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  const bool deflated =
      bytes.size() > 128 &&
      compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_SPEED) == Z_OK;
  const auto stored =
      deflated ? std::string_view(packed).substr(0, size)
               : std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  append_raw<std::uint32_t>(values_ += type, count);
  append_raw<std::uint32_t>(values_, deflated);
  append_raw<std::uint32_t>(values_, stored.size());
  values_ += stored;
}

void Node::encode(std::string& file) const {  // NOLINT(misc-no-recursion): a few levels, all ours.
  const std::size_t start = file.size();
  for (const std::size_t word : {0UL, std::size_t{count_}, values_.size()})
    append_raw<std::uint32_t>(file, word);
  file.append(1, static_cast<char>(name_.size())).append(name_).append(values_);
  for (const Node& child : children_) child.encode(file);
  // Autodesk's reader wants the mark after a layer too, though that has no children.
  if (!children_.empty() || count_ == 0 || name_ == "AnimationLayer")
    file.append(end_mark_bytes, '\0');
  const auto end = static_cast<std::uint32_t>(file.size());
  std::memcpy(&file[start], &end, sizeof end);
}

std::string Node::encode_file() const {
  // Autodesk's reader checks the id at the foot against the id and time at the head.
  Node stamp;
  stamp.add("FBXHeaderExtension").add("FBXHeaderVersion", 1003);
  stamp.children_.back().add("FBXVersion", std::int32_t{file_version});
  stamp.children_.back().add("Creator", "Baolero " BAOLERO_VERSION);
  stamp.add("FileId", Blob{"\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1"});
  stamp.add("CreationTime", "1970-01-01 10:00:00:000");

  std::string file("Kaydara FBX Binary  \0\x1a\0"sv);
  append_raw(file, file_version);
  for (const Node* part : {&std::as_const(stamp), this})
    for (const Node& section : part->children_) section.encode(file);
  file.append(end_mark_bytes, '\0');
  file.append("\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e").append(4, '\0');
  file.append(16 - file.size() % 16, '\0');
  append_raw(file, file_version);
  return file.append(120, '\0').append(
      "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b");
}

Node& Scene::add(const std::string& kind, const std::string& name, const char* family,
                 const char* type) {
  kinds.push_back(kind);
  return objects->add(kind, ++last_id,
                      name.substr(0, name.find('\0')).append("\0\x01"sv).append(family), type);
}

void Scene::link(std::int64_t child, std::int64_t parent, const char* property) const {
  if (property)
    connections->add("C", "OP", child, parent, property);
  else
    connections->add("C", "OO", child, parent);
}

}  // namespace baolero::fbx
