#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "baolero/core/result.hpp"

namespace baolero {

/// Hands each piece of an upload to `take`. False if it broke off, or `take` said so.
using Upload = std::function<bool(const std::function<bool(std::string_view piece)>& take)>;

/// The only part of the disk that the page can reach. The page names a file by a reference, which
/// is its path from here.
class WorkFolder {
 public:
  explicit WorkFolder(std::filesystem::path root) : root_(std::move(root)) {}

  const std::filesystem::path& root() const { return root_; }
  /// Makes it if need be.
  std::filesystem::path shelf(std::string_view name) const;
  /// A plain file that really lies under the shelf, whatever links and dots the reference has.
  Result<std::filesystem::path> find(std::string_view shelf, const std::string& reference) const;
  /// Returns its reference, SHELF/DIGEST/NAME, so that the same file is kept once.
  Result<std::string> store(std::string_view shelf, std::string_view name,
                            const Upload& upload) const;
  void discard(const std::string& reference) const;
  /// The references of what is stored, the newest first.
  std::vector<std::string> list(std::string_view shelf) const;
  /// Removes what has lain in the cache for a month, and uploads that were cut off.
  void tidy() const;

 private:
  std::filesystem::path root_;
};

/// Any text as one name of a file that is not hidden, with at most so many bytes before its type.
std::string plain_file_name(std::string_view text, std::size_t most_bytes);

}  // namespace baolero
