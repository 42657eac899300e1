#include "dictionaries.hpp"

#include <array>
#include <utility>

#include "baolero/platform/paths.hpp"
#include "baolero/platform/whole_file.hpp"

namespace baolero::language {

Result<LineFile> LineFile::open(const std::filesystem::path& path) {
  LineFile file;
  if (check_plain_file(path)) file.stream_.open(path, std::ios::binary | std::ios::ate);
  if (!file.stream_.is_open())
    return fail("the dictionary " + path.string() + " is missing.", models_hint);
  file.size_ = file.stream_.tellg();
  return file;
}

std::string LineFile::line_at(std::streamoff offset) {
  // WordNet's longest line is shorter, and a wrong file is not read whole.
  std::array<char, 1 << 14> line;
  line[0] = '\0';
  stream_.clear();
  stream_.seekg(offset).get(line.data(), line.size());
  return line.data();
}

std::string LineFile::find(std::string_view key) {
  const std::string start = std::string(key) + ' ';
  const auto line_after = [&](std::streamoff at) {
    return line_at(at + std::ssize(line_at(at)) + 1);
  };
  std::streamoff low = 0;
  for (std::streamoff high = size_; low < high;) {
    const std::streamoff middle = (low + high) / 2;
    const std::string line = line_after(middle);
    if (!line.empty() && line < start) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const std::string line = line_after(low);
  return line.starts_with(start) ? line.substr(start.size()) : "";
}

Result<Dictionaries> Dictionaries::open(const std::filesystem::path& folder) {
  Dictionaries all;
  const std::array files{
      std::pair{&all.chinese_, "jieba.txt"},
      std::pair{&all.english_, "brill.txt"},
      std::pair{&all.verbs_.index, "wordnet_index.verb"},
      std::pair{&all.verbs_.data, "wordnet_data.verb"},
      std::pair{&all.nouns_.index, "wordnet_index.noun"},
      std::pair{&all.nouns_.data, "wordnet_data.noun"},
  };
  for (const auto& [file, name] : files) {
    auto opened = LineFile::open(
        (folder.empty() ? find_installed(installed_models, BAOLERO_MODEL_DIR) : folder) / name);
    if (!opened) return std::unexpected(opened.error());
    *file = std::move(*opened);
  }
  return all;
}

std::string Dictionaries::chinese_tag(std::string_view word) {
  const std::string rest = chinese_.find(word);
  return rest.substr(rest.find(' ') + 1);
}

std::string Dictionaries::english_tag(std::string_view word) { return english_.find(word); }

}  // namespace baolero::language
