#include "baolero/codecs/zip.hpp"

#include <zip.h>

#include <array>

#include "baolero/core/text.hpp"

namespace baolero {

ZipArchive::ZipArchive(std::string_view bytes) : zip_(nullptr, zip_discard) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  if (source) zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (!zip_) zip_source_free(source);
}

Result<std::string> ZipArchive::read(const std::string& name, std::size_t max_bytes) const {
  if (!zip_) return fail("its zip is damaged or cut short", "");
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen(zip_.get(), name.c_str() + (name.starts_with('/') ? 1 : 0), 0), zip_fclose);
  if (!file) return fail("its zip lacks \"" + printable(name, '?') + "\", or is damaged", "");
  std::string bytes;
  std::array<char, 1 << 16> piece{};
  while (const zip_int64_t count = zip_fread(file.get(), piece.data(), piece.size())) {
    if (count < 0) return fail(printable(name, '?') + " in its zip is damaged", "");
    if (bytes.append(piece.data(), count).size() > max_bytes) break;
  }
  return bytes;
}

}  // namespace baolero
