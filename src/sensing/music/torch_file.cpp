#include "torch_file.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <span>
#include <stdexcept>

namespace baolero::music {
namespace {

constexpr std::size_t max_pickle_bytes = 8 << 10;
constexpr std::size_t max_storage_bytes = 4 << 20;

/// Splits a pickle of protocol 2 into its strings, class names and numbers, in decimal. An opcode
/// with no argument stands for itself. Python's `pickletools` module describes the opcodes.
std::vector<std::string> pickle_tokens(std::string_view pickle) {
  const auto take = [&](std::size_t count) {
    if (count > pickle.size()) throw std::runtime_error("its list of tensors is cut short");
    const std::string_view bytes = pickle.substr(0, count);
    pickle.remove_prefix(count);
    return bytes;
  };
  const auto number = [&](std::size_t width) {
    std::uint32_t value = 0;
    std::memcpy(&value, take(width).data(), width);
    return value;
  };
  std::vector<std::string> tokens(1);
  std::map<std::uint32_t, std::string> memo;
  if (take(2) != "\x80\x02") throw std::runtime_error("its pickle is not of protocol 2");
  for (char opcode = take(1)[0]; opcode != '.'; opcode = take(1)[0]) {
    if (opcode == 'q') {  // BINPUT
      memo[number(1)] = tokens.back();
    } else if (opcode == 'h') {  // BINGET
      tokens.push_back(memo[number(1)]);
    } else if (opcode == 'X') {  // BINUNICODE
      tokens.emplace_back(take(number(4)));
    } else if (opcode == 'c') {  // GLOBAL: a module and a name, on a line each
      tokens.emplace_back(take(pickle.find('\n', pickle.find('\n') + 1) + 1));
    } else if (const auto kind = std::string_view("KMJ").find(opcode); kind != std::string::npos) {
      tokens.push_back(std::to_string(number(1U << kind)));  // BININT1, BININT2 and BININT
    } else if (std::string_view("()}QRbstu\x85\x86\x87\x88\x89").contains(opcode)) {
      tokens.emplace_back(1, opcode);
    } else {
      throw std::runtime_error("its pickle holds more than tensors");
    }
  }
  return tokens;
}

}  // namespace

TorchFile::TorchFile(std::string_view bytes)
    : archive_(bytes), tokens_(pickle_tokens(unpack("data.pkl", max_pickle_bytes))) {}

std::string TorchFile::unpack(const std::string& name, std::size_t max_bytes) const {
  auto bytes = archive_.read("archive/" + name, max_bytes);
  if (!bytes) throw std::runtime_error(bytes.error().message);
  if (bytes->size() > max_bytes) throw std::runtime_error("a file in its zip is too large");
  return std::move(*bytes);
}

std::vector<float> TorchFile::tensor(const std::string& name,
                                     const std::vector<std::size_t>& shape) {
  const auto require = [&](bool holds, const char* fault) {
    if (!holds) throw std::runtime_error("its tensor " + name + " " + fault);
  };
  // A tensor's tokens are: its name, the function that builds it, ( ( storage TYPE KEY DEVICE SIZE
  // t Q OFFSET, then the shape and the strides. Each of those two ends in TUPLE1, TUPLE2 or TUPLE3.
  constexpr std::size_t type_at = 5;
  constexpr std::size_t key_at = 6;
  constexpr std::size_t offset_at = 11;
  const std::size_t rank = shape.size();
  std::vector layout(2 * rank + 2, std::string(1, static_cast<char>(0x84 + rank)));
  std::size_t count = 1;
  for (std::size_t i = rank; i-- > 0; count *= shape[i]) {
    layout[i] = std::to_string(shape[i]);
    layout[rank + 1 + i] = std::to_string(count);
  }
  const std::span record(std::ranges::find(tokens_, name), tokens_.end());
  require(record.size() > offset_at + layout.size() &&
              record[1] == "torch._utils\n_rebuild_tensor_v2\n",
          "is missing");
  require(record[type_at] == "torch\nFloatStorage\n", "is not of 32-bit floats");
  require(std::ranges::equal(record.subspan(offset_at + 1, layout.size()), layout),
          "has another shape");

  std::string& storage = storages_[record[key_at]];
  if (storage.empty()) storage = unpack("data/" + record[key_at], max_storage_bytes);
  const std::string& digits = record[offset_at];
  std::uint32_t offset = UINT32_MAX;
  std::from_chars(digits.data(), digits.data() + digits.size(), offset);
  require(offset + count <= storage.size() / sizeof(float), "is cut short");
  std::vector<float> values(count);
  std::memcpy(values.data(), &storage[offset * sizeof(float)], count * sizeof(float));
  require(std::ranges::all_of(values, [](float value) { return std::isfinite(value); }),
          "is not finite");
  return values;
}

}  // namespace baolero::music
