#include "mutate.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <nlohmann/json.hpp>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace baolero::fuzz {
namespace {

using Json = nlohmann::json;
using Random = std::minstd_rand;

constexpr auto edge_numbers = std::to_array(
    {"0",     "0",         "1",          "-1",         "2",          "3",     "7",    "0.5",
     "-0.5",  "90",        "180",        "255",        "1000",       "65536", "1e-6", "1e-20",
     "1e-44", "999999999", "-999999999", "2147483648", "4294967295", "3e38",  "1e300"});

template <class List>
auto& pick(List& list, Random& random) {
  return list[random() % list.size()];
}

/// Every value in a document. It is empty for one that is too deep to be written again.
std::vector<Json*> values_of(Json& document) {
  constexpr int max_depth = 32;
  std::vector<Json*> values{&document};
  for (std::size_t next = 0, depth = 0; next < values.size(); ++depth) {
    if (depth > max_depth) return {};
    for (const std::size_t end = values.size(); next < end; ++next)
      if (values[next]->is_structured())
        for (Json& child : *values[next]) values.push_back(&child);
  }
  return values;
}

/// Walks down from the top, so that a long list is no likelier than a short one.
Json& descend(Json& document, Random& random) {
  Json* value = &document;
  while (value->is_structured() && !value->empty() && (value == &document || random() % 8 != 0))
    value = &*std::next(value->begin(), random() % value->size());
  return *value;
}

/// Drops a child, repeats one, or sets all to one number. An object may take a member of `other`.
void mutate_container(Json& value, const Json& other, Random& random) {
  const auto child = std::next(value.begin(), random() % value.size());
  const auto choice = random() % 4;
  if (choice == 0) {
    value.erase(child);
  } else if (choice == 1 && child->is_number()) {
    const Json number = Json::parse(pick(edge_numbers, random));
    for (Json& each : value) each = number;
  } else if (value.is_array()) {
    value.insert(child, 1 + random() % 3, Json(*child));
  } else if (other.is_object() && !other.empty()) {
    const auto member = std::next(other.begin(), random() % other.size());
    value[member.key()] = *member;
  } else {
    value[mutate_bytes(child.key(), 64)] = Json(*child);
  }
}

void mutate_json(Json& document, const std::vector<Json*>& values, Random& random) {
  static const Json odd_values =
      Json::parse(R"([null, true, false, "", [], {}, [0], [[]], "NaN"])");
  Json& value = random() % 2 == 0 ? *pick(values, random) : descend(document, random);
  // A value of the same type from elsewhere is often a valid name or index.
  const Json* alike = pick(values, random);
  for (int tries = 0; tries < 20 && alike->type() != value.type(); ++tries)
    alike = pick(values, random);
  const Json other = *alike;

  const auto choice = random() % 10;
  if (choice == 0)
    value = pick(odd_values, random);
  else if (choice < 3 || (choice < 6 && value.is_string()))
    value = other;
  else if (value.is_number() && choice < 5)
    value = value.get<double>() + (random() % 2 == 0 ? 1 : -1);
  else if (value.is_boolean())
    value = !value.get<bool>();
  else if (value.is_string())
    value = mutate_bytes(value, value.get<std::string>().size() + 32);
  else if (value.is_structured() && !value.empty())
    mutate_container(value, other, random);
  else
    value = Json::parse(pick(edge_numbers, random));
}

/// Returns false, and changes nothing, unless the text is JSON.
bool mutate_json_text(std::string& text, Random& random) {
  Json document = Json::parse(text, nullptr, false, true);
  const std::vector<Json*> values = values_of(document);
  if (!document.is_structured() || values.empty()) return false;
  mutate_json(document, values, random);
  text = document.dump(-1, ' ', false, Json::error_handler_t::replace);
  // Deep lists overflow the stack of whatever copies or prints them.
  constexpr std::size_t depth = 15'000;
  if (const std::size_t at = text.find("[[]]"); at != std::string::npos && random() % 4 == 0)
    text.insert(at + 2, std::string(depth, '[') + std::string(depth, ']'));
  return true;
}

void mutate_float(std::string& bytes, std::size_t from, Random& random) {
  constexpr std::array<float, 8> edges{0, -1, 1e-30f, 1e4f, -1e9f, 3e38f, INFINITY, NAN};
  if (from + sizeof(float) > bytes.size()) return;
  const std::size_t at = from + random() % (bytes.size() - from - sizeof(float) + 1);
  std::memcpy(&bytes[from % 4 == 0 ? at / 4 * 4 : at], &pick(edges, random), sizeof(float));
}

void mutate_glb(std::string& bytes, Random& random) {
  constexpr std::size_t file_length_at = 8;
  constexpr std::size_t json_length_at = 12;
  constexpr std::size_t json_at = 20;
  std::uint32_t length = 0;
  std::memcpy(&length, &bytes[json_length_at], sizeof length);
  std::string text = bytes.substr(json_at, length);
  if (random() % 5 == 0 || !mutate_json_text(text, random)) {
    mutate_float(bytes, json_at + length, random);
    return;
  }
  text.resize((text.size() + 3) / 4 * 4, ' ');
  bytes.replace(json_at, length, text);
  const std::array lengths{static_cast<std::uint32_t>(bytes.size()),
                           static_cast<std::uint32_t>(text.size())};
  std::memcpy(&bytes[file_length_at], lengths.data(), sizeof lengths);
}

void mutate_text(std::string& text, Random& random) {
  const std::size_t at = random() % text.size();
  const std::size_t number = text.find_first_of("0123456789", at);
  if (number != std::string::npos && random() % 4 != 0) {
    const std::size_t start = text.find_last_not_of("-0123456789.", number) + 1;
    text.replace(start, text.find_first_not_of("0123456789.", number) - start,
                 pick(edge_numbers, random));
    return;
  }
  const std::size_t start = text.rfind('\n', at) + 1;
  const std::size_t length = std::min(text.find('\n', start), text.size()) + 1 - start;
  if (random() % 2 == 0)
    text.erase(start, length);
  else
    text.insert(start, text.substr(start, length));
}

}  // namespace

std::string mutate_structure(std::string bytes, Random& random) {
  if (bytes.starts_with("glTF") && bytes.size() > 20)
    mutate_glb(bytes, random);
  else if (bytes.contains('\0'))
    mutate_float(bytes, random() % 2, random);
  else if (!bytes.empty() && !mutate_json_text(bytes, random))
    mutate_text(bytes, random);
  return bytes;
}

std::string mutate_bytes(std::string bytes, std::size_t max_size) {
  const std::size_t size = std::min(bytes.size(), max_size);
  bytes.resize(max_size);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, max_size));
  return bytes;
}

}  // namespace baolero::fuzz
