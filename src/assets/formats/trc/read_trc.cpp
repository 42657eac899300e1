#include <format>
#include <ranges>

#include "baolero/core/limits.hpp"
#include "lines.hpp"
#include "rigging/markers.hpp"

namespace baolero::loading {
namespace {

using Cells = std::vector<std::string_view>;

/// Cells are parted by tabs, where an empty one is a lost marker. With no tabs, spaces part them.
Cells split_cells(std::string_view line) {
  check_limit(line.size(), limits::max_motion_line_bytes, "bytes in a line");
  Cells cells;
  if (trimmed(line).contains('\t')) {
    for (const auto cell : std::views::split(line, '\t'))
      cells.push_back(trimmed(std::string_view(cell)));
    return cells;
  }
  for (line = trimmed(line); !line.empty();) cells.push_back(take_word(line));
  return cells;
}

class TrcReader {
 public:
  explicit TrcReader(std::string_view text) : lines_(text) { draft_.format = "TRC"; }

  LoadedMotion read() {
    read_header();
    while (const auto line = lines_.next())
      read_row(split_cells(*line), trimmed(*line).contains('\t'));
    if (times_s_.empty()) lines_.refuse("is the last, and no frame follows");
    if (declared_ && *declared_ != times_s_.size())
      draft_.warn(
          std::format("it says that it has {} frames, but has {}", *declared_, times_s_.size()));
    if (lost_ > 0)
      draft_.warn(std::format("markers are lost {} times, and the gaps are bridged", lost_));
    // The header's rate is exact. The times are rounded, and speak only if it is plainly wrong.
    const float timed = (times_s_.size() - 1) / (times_s_.back() - times_s_.front());
    const float fps =
        std::isfinite(timed) && timed >= 1 && !(std::abs(rate_ / timed - 1) < 0.2f) ? timed : rate_;
    check_timing(fps, times_s_.size());
    Markers markers;
    for (std::size_t i = 0; i < names_.size(); ++i)
      markers.emplace(names_[i], std::move(paths_[i]));
    return solve_markers(markers, fps, draft_);
  }

 private:
  Cells header_cells() {
    const auto line = lines_.next();
    if (!line) lines_.refuse("is the last, and the header is cut short");
    Cells cells = split_cells(*line);
    std::erase(cells, "");
    return cells;
  }

  void read_header() {
    Cells cells = header_cells();
    while (!lower_case(std::string(cells.at(0))).starts_with("frame")) {
      const Cells keys = std::exchange(cells, header_cells());
      for (std::size_t i = 0; i < std::min(keys.size(), cells.size()); ++i) {
        const std::string key = lower_case(std::string(keys[i]));
        if (key == "datarate") rate_ = lines_.to_number(cells[i]);
        if (key == "numframes") declared_ = lines_.to_number(cells[i]);
      }
      if (lines_.number() > 100)
        lines_.refuse("is reached with no line of markers that starts with Frame#");
    }
    if (cells.size() < 3) lines_.refuse("names no markers");
    check_limit(cells.size() - 2, limits::max_motion_markers, "markers");
    names_.assign(cells.begin() + 2, cells.end());
    paths_.resize(names_.size());
  }

  float coordinate(std::string_view cell) const {
    const std::string word = cell.size() <= 4 ? lower_case(std::string(cell)) : "-";
    const bool lost =
        word.empty() || word == "nan" || word == "-nan" || word == "na" || word == "#n/a";
    return lost ? std::numeric_limits<float>::quiet_NaN() : lines_.to_number(cell);
  }

  /// Rows that the frame numbers and the times both skip are frames in which every marker is lost.
  void bridge_rows(float number, float time_s) {
    const float steps = number - std::exchange(last_number_, number);
    if (times_s_.empty() || steps < 2 ||
        std::abs((time_s - times_s_.back()) * rate_ - steps) > 0.5f)
      return;
    if (steps > 10 * rate_) lines_.refuse("comes over 10 seconds after the line before it");
    const auto missing = static_cast<std::size_t>(steps) - 1;
    check_limit((times_s_.size() + missing) * names_.size(), limits::max_motion_poses / 2,
                "markers times frames");
    times_s_.insert(times_s_.end(), missing, times_s_.back());
    for (std::vector<Vec3>& path : paths_)
      path.insert(path.end(), missing, Vec3(std::numeric_limits<float>::quiet_NaN()));
    lost_ += missing * names_.size();
  }

  void read_row(Cells cells, bool tabbed) {
    const auto first = std::ranges::find_if_not(cells, &std::string_view::empty);
    if (times_s_.empty() && (first->starts_with('X') || first->starts_with('x'))) return;
    const std::size_t width = 2 + 3 * names_.size();
    while (cells.back().empty()) cells.pop_back();
    // With no tabs there is no telling which markers are missing.
    if (cells.size() < width && (cells.size() % 3 != 2 || (!tabbed && cells.size() > 2)))
      lines_.refuse(std::format("has {} columns, but {} markers need {}", cells.size(),
                                names_.size(), width));
    // Writers leave out the tabs of lost markers at the end of a line, and add unnamed markers
    // there.
    if (cells.size() > width && !std::exchange(has_extras_, true))
      draft_.warn(std::format(
          "line {} has {} columns for {} markers, and those after column {} are left out",
          lines_.number(), cells.size(), names_.size(), width));
    cells.resize(width);
    check_limit((times_s_.size() + 1) * names_.size(), limits::max_motion_poses / 2,
                "markers times frames");
    bridge_rows(lines_.to_number(cells[0]), lines_.to_number(cells[1]));
    times_s_.push_back(lines_.to_number(cells[1]));
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const Vec3 place{coordinate(cells[2 + 3 * i]), coordinate(cells[3 + 3 * i]),
                       coordinate(cells[4 + 3 * i])};
      const bool lost = glm::any(glm::isnan(place)) || place == Vec3(0);
      paths_[i].push_back(lost ? Vec3(std::numeric_limits<float>::quiet_NaN()) : place);
      lost_ += lost ? 1 : 0;
    }
  }

  Lines lines_;
  Draft draft_;
  float rate_ = 0;
  float last_number_ = 0;
  std::optional<float> declared_;
  std::vector<std::string> names_;
  std::vector<std::vector<Vec3>> paths_;
  std::vector<float> times_s_;
  std::size_t lost_ = 0;
  bool has_extras_ = false;
};

}  // namespace

LoadedMotion read_trc(std::string_view text) { return TrcReader(text).read(); }

}  // namespace baolero::loading
