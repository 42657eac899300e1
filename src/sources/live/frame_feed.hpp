#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "baolero/core/image.hpp"

namespace baolero {

/// The newest picture, and the viewers who ask for it, each at its own pace. Nothing is sent
/// unasked, so nothing can queue up. Any thread may call it.
class FrameFeed {
 public:
  using Clock = std::chrono::steady_clock;

  void show(std::shared_ptr<const Image> picture);
  /// Whether anyone has asked lately.
  bool watched() const;

  /// Gives a viewer a seat, or keeps the one that it has. False if all are taken.
  bool admit(const std::string& viewer);
  /// Waits for a picture that the viewer has not had. Null if there is none.
  std::shared_ptr<const Image> next_for(const std::string& viewer);
  /// Waits for a fresh picture, and makes do with an old one. Null if there is none.
  std::shared_ptr<const Image> snapshot();

  /// Ends every wait, and admits nobody again: a quick viewer would keep its connection for ever.
  void close();

 private:
  struct Seat {
    Clock::time_point kept_until;
    std::uint64_t last_had = 0;
  };

  bool is_fresh() const;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<const Image> newest_;
  std::uint64_t shown_ = 0;
  Clock::time_point shown_at_;
  Clock::time_point watched_until_;
  std::map<std::string, Seat> seats_;
  bool closed_ = false;
};

/// The part of a picture that is not clear.
struct Cropped {
  int left = 0;
  int top = 0;
  Size size;
  std::string rgba;
};

Cropped cut_out(const Image& picture);

}  // namespace baolero
