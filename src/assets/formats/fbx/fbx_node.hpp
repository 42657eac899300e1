#pragma once

#include <cstdint>
#include <list>
#include <span>
#include <string>
#include <vector>

#include "baolero/core/math.hpp"

/// The binary container of FBX 7.4: a tree of named nodes, each with a list of typed values.
namespace baolero::fbx {

/// Bytes that are not text.
struct Blob {
  std::string_view bytes;
};

class Node {
 public:
  /// Adds a child, and returns it. It stays where it is as more are added.
  template <class... Values>
  Node& add(std::string name, const Values&... values) {
    Node& child = children_.emplace_back();
    child.name_ = std::move(name);
    (child.put(values), ...);
    child.count_ = sizeof...(values);
    return child;
  }

  /// Adds an entry to a "Properties70" node. `flags` is "A" for one that can be animated.
  template <class... Values>
  Node& property(const char* name, const char* type, const char* flags, const Values&... values) {
    add("P", name, type, "", flags, values...);
    return *this;
  }

  Node& vector(const char* name, const char* type, glm::dvec3 value) {
    return property(name, type, "A", value.x, value.y, value.z);
  }

  /// The whole file, of which this node's children are the sections.
  std::string encode_file() const;

 private:
  void put(bool value);
  void put(std::int32_t value);
  void put(std::int64_t value);
  void put(double value);
  void put(const char* text) { put(std::string(text)); }
  void put(const std::string& text);
  void put(Blob blob);
  void put(const std::vector<std::int32_t>& values) {
    put_array('i', values.size(), std::as_bytes(std::span(values)));
  }
  void put(const std::vector<std::int64_t>& values) {
    put_array('l', values.size(), std::as_bytes(std::span(values)));
  }
  void put(const std::vector<float>& values) {
    put_array('f', values.size(), std::as_bytes(std::span(values)));
  }
  void put(const std::vector<double>& values) {
    put_array('d', values.size(), std::as_bytes(std::span(values)));
  }
  void put_array(char type, std::size_t count, std::span<const std::byte> bytes);
  void encode(std::string& file) const;

  std::string name_;
  std::string values_;
  std::uint32_t count_ = 0;
  std::list<Node> children_;
};

/// The objects of a scene and the links between them.
struct Scene {
  Node* objects;
  Node* connections;
  std::int64_t last_id = 1000;
  std::vector<std::string> kinds;  ///< Of each object.
  std::int64_t textures = 0;       ///< Of the models that are done, so that each gets its own name.

  /// Adds an object, whose id is then `last_id`.
  Node& add(const std::string& kind, const std::string& name, const char* family,
            const char* type = "");
  /// To a parent, or to one of its properties. Parent 0 is the scene.
  void link(std::int64_t child, std::int64_t parent, const char* property = nullptr) const;
};

inline constexpr float units_per_m = 100;

}  // namespace baolero::fbx
