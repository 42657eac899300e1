#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>

#include "baolero/core/limits.hpp"
#include "draft.hpp"

namespace baolero::loading {

/// Parses JSON within the limits on nesting and size. Comments are allowed.
nlohmann::json parse_json(std::string_view text, std::size_t max_values = limits::max_json_values);

/// What a `Field` throws. `read_typed_json` adds the line, and gives the advice as the hint.
struct BadField : BadFile {
  BadField(const std::string& cause, const std::string& field, const std::string& what_to_type)
      : BadFile(cause), path(field), advice(what_to_type) {}

  std::runtime_error path, advice;  ///< Copying these cannot throw, as copying strings can.
};

/// A place in a JSON document, which may be absent. A value of the wrong type or out of range
/// throws an error that says where it is. Null counts as absent.
class Field {
 public:
  explicit Field(const nlohmann::json& document) : value_(&document) {}

  explicit operator bool() const { return value_ && !value_->is_null(); }
  bool is_object() const { return value_ && value_->is_object(); }
  bool is_list() const { return value_ && value_->is_array(); }
  Field operator[](std::string_view key) const;
  Field extension(std::string_view name) const { return (*this)["extensions"][name]; }
  /// An array's length and elements. An absent one is empty.
  std::size_t size() const;
  Field at(std::size_t index) const;
  std::vector<Field> items() const;
  std::vector<std::pair<std::string, Field>> members() const;

  /// Refuses any other member, which is more likely a slip than something to ignore.
  void allow_only(const std::vector<std::string_view>& keys) const;

  /// A list of any length.
  std::vector<float> numbers() const;
  float number(float fallback = 0) const;
  float number_within(float fallback, float least, float most) const;
  bool flag(bool fallback = false) const;
  std::string text(const std::string& fallback = "") const;
  /// A value of any type as text.
  std::string printed() const;
  /// A whole number that is not negative. With no fallback it must be there.
  std::size_t count(std::optional<std::size_t> fallback = std::nullopt) const;
  /// An index into a list of this size.
  int index(std::size_t list_size) const;
  /// Whether it holds an index at all. VRM 0.x writes -1 for none.
  bool is_set() const { return *this && number() >= 0; }
  /// Whether it is an index into a list of this size.
  bool is_within(std::size_t list_size) const { return is_set() && count() < list_size; }
  /// The element of `list` that this is the index of.
  Field in(const Field& list) const { return list.at(index(list.size())); }

  /// From an array, or from an object with x, y and z.
  template <int N>
  glm::vec<N, float> vector(glm::vec<N, float> fallback) const {
    fill({&fallback.x, N});
    return fallback;
  }

  const std::string& path() const { return path_; }
  /// The complaint follows the path. The advice is shown only for a file that people type.
  [[noreturn]] void refuse(const std::string& complaint, const std::string& advice = "") const;

  /// The value that was read from the file which this field names, or else that file's error.
  template <class T>
  T named_file(Result<T> read) const {
    if (!read) throw BadField(path_ + ": " + read.error().message, path_, read.error().hint);
    return std::move(*read);
  }

 private:
  Field(const nlohmann::json* value, std::string path) : value_(value), path_(std::move(path)) {}
  void fill(std::span<float> values) const;

  const nlohmann::json* value_;
  std::string path_;
};

/// For the version of a format of ours.
void check_version(const Field& version, std::size_t newest);

}  // namespace baolero::loading
