#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "baolero/core/result.hpp"

struct zip;

namespace baolero {

/// A ZIP archive in memory. The bytes must outlive it.
class ZipArchive {
 public:
  explicit ZipArchive(std::string_view bytes);

  /// Unpacks one file and checks its CRC. It stops soon after `max_bytes`, whatever size the
  /// archive claims, so a longer result means that the file is too large. An error holds only the
  /// cause.
  Result<std::string> read(const std::string& name, std::size_t max_bytes) const;

 private:
  std::unique_ptr<zip, void (*)(zip*)> zip_;
};

}  // namespace baolero
