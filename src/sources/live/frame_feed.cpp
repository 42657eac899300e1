#include "frame_feed.hpp"

#include <algorithm>
#include <span>

#include "baolero/live/picture_sink.hpp"

namespace baolero {
namespace {

constexpr std::chrono::seconds max_picture_wait{1};
/// Longer than a wait, so that a viewer keeps its seat from one request to the next.
constexpr std::chrono::seconds seat_kept_for{3};

}  // namespace

void FrameFeed::show(std::shared_ptr<const Image> picture) {
  const std::scoped_lock lock(mutex_);
  newest_.swap(picture);
  ++shown_;
  shown_at_ = Clock::now();
  changed_.notify_all();
}

bool FrameFeed::watched() const {
  const std::scoped_lock lock(mutex_);
  return Clock::now() < watched_until_;
}

/// Nothing is drawn while nobody watches, so the picture that a newcomer finds may be hours old.
bool FrameFeed::is_fresh() const {
  return newest_ && Clock::now() - shown_at_ < std::chrono::milliseconds(250);
}

bool FrameFeed::admit(const std::string& viewer) {
  const std::scoped_lock lock(mutex_);
  const auto now = Clock::now();
  std::erase_if(seats_, [&](const auto& seat) { return seat.second.kept_until < now; });
  if (closed_ || (seats_.size() >= max_web_viewers && !seats_.contains(viewer))) return false;
  seats_[viewer].kept_until = watched_until_ = now + seat_kept_for;
  return true;
}

std::shared_ptr<const Image> FrameFeed::next_for(const std::string& viewer) {
  std::unique_lock lock(mutex_);
  const std::uint64_t had = seats_[viewer].last_had;
  changed_.wait_for(lock, max_picture_wait,
                    [&] { return closed_ || (had == 0 ? is_fresh() : shown_ != had); });
  seats_[viewer].last_had = shown_;
  return shown_ == had ? nullptr : newest_;
}

std::shared_ptr<const Image> FrameFeed::snapshot() {
  std::unique_lock lock(mutex_);
  watched_until_ = Clock::now() + seat_kept_for;
  changed_.wait_for(lock, seat_kept_for, [&] { return closed_ || is_fresh(); });
  return newest_;
}

void FrameFeed::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

Cropped cut_out(const Image& picture) {
  const auto [width, height] = picture.size;
  int left = width;
  int right = 0;
  int top = height;
  int bottom = 0;
  for (int y = 0; y < height && width > 0; ++y) {
    const std::span row(&picture.at(0, y), width);
    const auto first = std::ranges::find_if(row, &Pixel::a);
    if (first == row.end()) continue;
    left = std::min(left, static_cast<int>(first - row.begin()));
    const auto last = std::ranges::find_if(row.rbegin(), row.rend(), &Pixel::a);
    right = std::max(right, static_cast<int>(row.rend() - last));
    top = std::min(top, y);
    bottom = y + 1;
  }
  if (bottom == 0) return {};

  Cropped cutout{left, top, {right - left, bottom - top}};
  const std::size_t row_bytes = cutout.size.width * sizeof(Pixel);
  cutout.rgba.reserve(row_bytes * cutout.size.height);
  for (int y = top; y < bottom; ++y)
    cutout.rgba.append(reinterpret_cast<const char*>(&picture.at(left, y)), row_bytes);
  return cutout;
}

}  // namespace baolero
