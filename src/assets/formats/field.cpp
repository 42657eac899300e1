#include "field.hpp"

#include <format>

#include "baolero/core/limits.hpp"
#include "baolero/core/text.hpp"

namespace baolero::loading {

using Json = nlohmann::json;

namespace {

/// Keeps a path short, whatever the names in it.
constexpr std::size_t max_key_in_path = 60;
constexpr const char* number_advice = "Type it as in 0.5, with no quotes and no unit.";

/// The place of the last character of the comment that starts at `at`, or `at` if none does.
std::size_t end_of_comment(std::string_view text, std::size_t at) {
  using namespace std::string_view_literals;
  const std::string_view start = text.substr(at, 2);
  if (start == "//") return std::min(text.find_first_of("\r\n\0"sv, at), text.size());
  return start == "/*" ? std::min(text.find("*/", at + 2), text.size()) + 1 : at;
}

/// Unity's exporters write bare NaN and Infinity, and some titles are not UTF-8.
std::string mend(std::string_view text) {
  std::string mended;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    std::size_t length = quoted && text[i] == '\\' ? 2 : 1;
    std::string_view piece = rest.substr(0, length);
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"})
      if (!quoted && rest.starts_with(word))
        std::tie(piece, length) = std::pair("null", word.size());
    if (text[i] == '"') quoted = !quoted;
    mended += piece;
    i += length - 1;
  }
  return Json::parse(Json(mended).dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

void check_version(const Field& version, std::size_t newest) {
  constexpr const char* advice = R"(Type "version": 1 after the first {.)";
  if (!version) version.refuse("is missing", advice);
  if (version.count() == 0) version.refuse("is 0", advice);
  if (version.count() > newest)
    throw BadFile("it was written by a newer Baolero", "Update Baolero.");
}

Json parse_json(std::string_view text, std::size_t max_values) {
  std::size_t depth = 0;
  std::size_t values = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"')
      quoted = !quoted;
    else if (quoted)
      i += c == '\\' ? 1 : 0;
    else if (c == '/')
      i = end_of_comment(text, i);
    else if (c == '[' || c == '{')
      check_limit(++depth, limits::max_json_depth, "levels of JSON");
    else if (c == ']' || c == '}')
      depth -= depth > 0 ? 1 : 0;
    else if (c == ',')
      check_limit(++values, max_values, "JSON values");
  }
  try {
    // Some writers pad a GLB's JSON with zeros.
    text = text.substr(0, text.find_last_not_of('\0') + 1);
    Json document = Json::parse(text, nullptr, false, true);
    if (document.is_discarded()) document = Json::parse(mend(text), nullptr, true, true);
    return document;
  } catch (const Json::parse_error& error) {
    const auto line =
        1 + std::ranges::count(text.substr(0, std::max<std::size_t>(error.byte, 1) - 1), '\n');
    throw BadFile(std::format("its JSON is broken or cut short at line {}", line));
  } catch (const Json::exception&) {
    throw BadFile("its JSON holds a number that is too large");
  }
}

void Field::refuse(const std::string& complaint, const std::string& advice) const {
  throw BadField((path_.empty() ? "its JSON" : path_) + " " + complaint, path_, advice);
}

Field Field::operator[](std::string_view key) const {
  if (*this && !value_->is_object()) refuse("is not an object", R"(Type it as in {"key": value}.)");
  const Json* found = *this && value_->contains(key) ? &value_->at(key) : nullptr;
  return {found, (path_.empty() ? "" : path_ + ".").append(key.substr(0, max_key_in_path))};
}

std::size_t Field::size() const {
  if (*this && !value_->is_array()) refuse("is not a list", "Put its values between [ and ].");
  return *this ? value_->size() : 0;
}

Field Field::at(std::size_t index) const {
  return {index < size() ? &value_->at(index) : nullptr, path_ + "[" + std::to_string(index) + "]"};
}

std::vector<Field> Field::items() const {
  check_limit(size(), limits::max_json_list, "items in a list");
  std::vector<Field> found;
  found.reserve(size());
  for (std::size_t i = 0; i < size(); ++i) found.push_back(at(i));
  return found;
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  std::vector<std::pair<std::string, Field>> found;
  if (!*this) return found;
  if (!value_->is_object()) refuse("is not an object", R"(Type it as in {"key": value}.)");
  check_limit(value_->size(), limits::max_json_list, "items in a list");
  for (const auto& item : value_->items()) found.emplace_back(item.key(), (*this)[item.key()]);
  return found;
}

void Field::allow_only(const std::vector<std::string_view>& keys) const {
  for (const auto& [key, value] : members()) {
    if (std::ranges::contains(keys, key)) continue;
    value.refuse("is not known", suggest(key, std::vector<std::string>(keys.begin(), keys.end())));
  }
}

std::vector<float> Field::numbers() const {
  std::vector<float> found(size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Json& item = (*value_)[i];
    if (!item.is_number()) at(i).refuse("is not a number", number_advice);
    found[i] = Field(item).number();
  }
  return found;
}

float Field::number(float fallback) const {
  if (!*this || *value_ == "NaN") return fallback;
  if (!value_->is_number()) refuse("is not a number", number_advice);
  constexpr double most = 1e9;
  return static_cast<float>(std::clamp(value_->get<double>(), -most, most));
}

float Field::number_within(float fallback, float least, float most) const {
  return std::clamp(number(fallback), least, most);
}

bool Field::flag(bool fallback) const {
  if (*this && !value_->is_boolean())
    refuse("is not true or false", "Type true or false, with no quotes.");
  return *this ? value_->get<bool>() : fallback;
}

std::string Field::text(const std::string& fallback) const {
  if (*this && !value_->is_string()) refuse("is not text", "Type it in double quotes.");
  return *this ? value_->get<std::string>() : fallback;
}

std::string Field::printed() const {
  return !*this || value_->is_string() ? text() : value_->dump();
}

std::size_t Field::count(std::optional<std::size_t> fallback) const {
  if (!*this && fallback) return *fallback;
  if (!*this) refuse("is missing");
  const double value = value_->is_number() ? value_->get<double>() : -1;
  if (value < 0 || value > UINT32_MAX || value != std::floor(value))
    refuse("is not a whole number in range", "Type it as in 1, with no quotes.");
  return static_cast<std::size_t>(value);
}

int Field::index(std::size_t list_size) const {
  if (count() >= list_size) refuse(std::format("is {}, but there are only {}", count(), list_size));
  return static_cast<int>(count());
}

void Field::fill(std::span<float> values) const {
  for (std::size_t i = 0; *this && i < values.size(); ++i)
    values[i] = (value_->is_object() ? (*this)[std::string_view("xyzw").substr(i, 1)] : at(i))
                    .number(values[i]);
}

}  // namespace baolero::loading
