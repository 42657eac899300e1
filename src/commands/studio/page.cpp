#include "page.hpp"

#include <map>

namespace baolero {

using Texts = std::map<std::string_view, std::string_view>;

std::optional<PageFile> find_page_file(std::string_view name) {
  static const Texts files{
#include "studio.inc"
  };
  static const Texts types{{".html", "text/html; charset=utf-8"},
                           {".js", "text/javascript; charset=utf-8"},
                           {".css", "text/css; charset=utf-8"},
                           {".svg", "image/svg+xml"}};
  const auto found = files.find(name);
  if (found == files.end()) return std::nullopt;
  return PageFile{types.at(name.substr(name.rfind('.'))), found->second};
}

std::string_view output_type(std::string_view extension) {
  static const Texts types{
      {".mp4", "video/mp4"}, {".webm", "video/webm"}, {".gif", "image/gif"}, {".png", "image/png"}};
  return types.contains(extension) ? types.at(extension) : "application/octet-stream";
}

}  // namespace baolero
