#include <algorithm>
#include <cctype>
#include <format>
#include <ranges>

#include "baolero/platform/file_ledger.hpp"
#include "field.hpp"
#include "figure_draft.hpp"

namespace baolero::loading {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// In lower case with a space before each word, so that "hairBack" and "hair_back" are alike.
std::string spaced_words(std::string_view name) {
  std::string words;
  unsigned char last = ' ';
  for (const unsigned char letter : name) {
    if (std::isalpha(letter) &&
        (!std::isalpha(last) || (std::isupper(letter) && std::islower(last))))
      words += ' ';
    words += last = letter;
  }
  return lower_case(words);
}

/// The row of data/stacking.json that fits best. A picture's own name outweighs its folders'.
int stacking_row(const std::string& name, const std::string& folders) {
  static const auto rows = parse_json(
#include "stacking.json.inc"
                               )["rows"]
                               .get<std::vector<std::vector<std::string>>>();
  const std::string own = spaced_words(name);
  const std::string above = spaced_words(folders);
  const auto fit = [&](const std::string& phrase) -> std::size_t {
    if (phrase == "*") return 1;
    std::size_t score = 0;
    for (const auto part : std::views::split(phrase, ' ')) {
      const std::string word = spaced_words(std::string_view(part));
      if (!own.contains(word) && !above.contains(word)) return 0;
      score += word.size() * (own.contains(word) ? 100 : 1);
    }
    return score;
  };
  std::pair<std::size_t, int> best;
  for (int row = 0; row < std::ssize(rows); ++row)
    for (const std::string& phrase : rows[row]) best = std::max(best, {fit(phrase), row});
  return best.second;
}

/// Sorts as a person would, with 2 before 10.
std::string natural_key(std::string_view name) {
  std::string key;
  while (!name.empty()) {
    const std::size_t digits = std::min(name.find_first_not_of(decimal_digits), name.size());
    const std::size_t length = std::max<std::size_t>(digits, 1);
    key += digits > 0 ? std::format("{:0>20}", name.substr(0, length)) : std::string(1, name[0]);
    name.remove_prefix(length);
  }
  return lower_case(key);
}

struct FolderEntry {
  std::filesystem::path path;
  bool is_folder = false;
  std::string name;
  bool numbered = false;
  int row = 0;
};

std::vector<FolderEntry> list_pictures(const std::filesystem::path& folder) {
  note_read(folder);
  std::vector<FolderEntry> entries;
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator item(folder, error); !error && item != end(item);
       item.increment(error)) {
    const std::string file = item->path().filename().string();
    const std::string type = lower_case(item->path().extension().string());
    if (file.ends_with(".model3.json"))
      throw BadFile("it holds a Live2D model",
                    "Give " + printable(item->path().string(), '?') + " itself.");
    std::error_code ignored;
    const bool is_folder = item->is_directory(ignored) && !item->is_symlink(ignored);
    if (file.starts_with('.') || file == "__MACOSX" ||
        !(is_folder || type == ".png" || type == ".webp" || type == ".jpg" || type == ".jpeg"))
      continue;
    check_limit(entries.size() + 1, limits::max_figure_layers, "layers");
    entries.push_back({item->path(), is_folder});
    names.push_back(is_folder ? file : item->path().stem().string());
  }
  if (error) throw BadFile(folder.string() + ": " + error.message(), "Check its permissions.");
  mend_names(names);
  for (auto&& [entry, name] : std::views::zip(entries, names)) {
    entry.numbered = decimal_digits.contains(name.front());
    const std::size_t start =
        name.find_first_not_of(" _-.", name.find_first_not_of(decimal_digits));
    entry.name = entry.numbered && start != std::string::npos ? name.substr(start) : name;
  }
  std::ranges::sort(entries, {}, [](const FolderEntry& entry) {
    return std::pair(natural_key(entry.path.stem().string()), entry.path);
  });
  return entries;
}

struct FolderReader {
  const std::filesystem::path& root;
  FigureDraft& draft;

  CutoutLayer read_picture(const FolderEntry& entry) const {
    const std::string inside = entry.path.lexically_relative(root).string();
    const Image image = draft.decode(read_figure_file(path_within(root, inside)), inside);
    Size& canvas = draft.cutout.canvas;
    if (canvas != Size() && canvas != image.size)
      draft.warn(
          "its pictures differ in size, and each lies at the top left. A manifest can "
          "place them");
    canvas = {std::max(canvas.width, image.size.width), std::max(canvas.height, image.size.height)};
    return picture_layer(entry.name, image, {0, 0}, image.size);
  }

  /// Where all names are numbered they give the order, and all under them share the folder's z.
  // NOLINTNEXTLINE(misc-no-recursion): adding a layer checks the depth.
  void read(const std::filesystem::path& folder, int parent, const std::string& above,
            bool shares_z) const {
    std::vector<FolderEntry> entries = list_pictures(folder);
    const bool numbered = std::ranges::all_of(entries, &FolderEntry::numbered);
    for (FolderEntry& entry : entries) entry.row = stacking_row(entry.name, above);
    if (!numbered) std::ranges::stable_sort(entries, {}, &FolderEntry::row);
    shares_z = shares_z || numbered;
    const float shared_z = parent == no_layer ? 0 : draft.cutout.layers[parent].rest.z;
    for (const FolderEntry& entry : entries) {
      CutoutLayer layer = entry.is_folder ? CutoutLayer{.name = entry.name} : read_picture(entry);
      layer.parent = parent;
      layer.rest.z = shares_z ? shared_z : entry.row;
      const int index = draft.add_layer(std::move(layer));
      if (entry.is_folder) read(entry.path, index, above + "/" + entry.name, shares_z);
    }
  }
};

}  // namespace

void read_figure_folder(const std::filesystem::path& folder, FigureDraft& draft) {
  draft.format = "folder of pictures";
  FolderReader{folder, draft}.read(folder, no_layer, "", false);
}

}  // namespace baolero::loading
