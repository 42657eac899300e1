#include "baolero/platform/whole_file.hpp"

#include <cerrno>
#include <cstdint>
#include <format>
#include <fstream>

#include "baolero/core/typed_text.hpp"
#include "baolero/platform/file_ledger.hpp"

namespace baolero {

namespace {

std::unexpected<Error> unreadable(const std::filesystem::path& path, std::error_code error) {
  return fail("cannot read " + path.string() + ": " + error.message() + ".",
              "Check the name and its permissions.");
}

}  // namespace

Result<> check_plain_file(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  note_read(path);
  if (auto checked = check_claims(); !checked) return checked;
  const std::string name = path.string();
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found)
    return fail(name + " does not exist.", "Check the name and the folder.");
  if (error) return unreadable(path, error);
  if (!fs::is_regular_file(status))
    return fail(name + " is a folder or a device, not a file.", "Give the name of a file.");
  if (fs::file_size(path, error) == 0)
    return fail(name + " is empty.", "Save, copy or export it again.");
  return {};
}

Result<std::string> read_whole_file(const std::filesystem::path& path, std::size_t max_bytes) {
  if (auto checked = check_plain_file(path); !checked) return std::unexpected(checked.error());
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return unreadable(path, error);
  if (size > max_bytes)
    return fail(std::format("{} is over the limit of {} MiB.", path.string(), max_bytes >> 20),
                "Check that it is the right file, or export it smaller.");
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    return unreadable(path, {errno, std::generic_category()});
  return bytes;
}

Result<std::string> read_typed_text(const std::filesystem::path& path, std::size_t max_bytes) {
  return read_whole_file(path, max_bytes).and_then([&](const std::string& bytes) {
    return decode_typed_text(bytes).transform_error([&](const TextFault& fault) {
      return Error{std::format("{}, line {}: {}", path.string(), fault.line, fault.cause),
                   fault.hint};
    });
  });
}

}  // namespace baolero
