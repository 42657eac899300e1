#pragma once

#include <optional>
#include <string_view>

namespace baolero {

struct PageFile {
  std::string_view type;
  std::string_view text;
};

/// A file of data/studio, which is compiled in.
std::optional<PageFile> find_page_file(std::string_view name);
/// It names only types that a browser shows and never runs. All else is a download.
std::string_view output_type(std::string_view extension);

}  // namespace baolero
