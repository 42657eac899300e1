#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <thread>

#include "baolero/live/source.hpp"

namespace baolero {

/// A device that is opened again whenever it fails, with one warning each time.
template <class Device>
class Replugged {
 public:
  Replugged(Device device, std::function<Result<Device>()> open)
      : device_(std::move(device)), open_(std::move(open)) {}

  /// Calls `read(device)`. If that fails, later calls try to reopen the device instead.
  template <class Read>
  News read(Read read) {
    if (!device_) {
      std::this_thread::sleep_for(std::chrono::milliseconds(250));
      if (Result<Device> opened = open_()) device_ = std::move(*opened);
      return {};
    }
    Result<News> news = read(*device_);
    if (news) {
      lost_ &= !news->sighting && news->sound.empty();
      return std::move(*news);
    }
    device_.reset();
    if (std::exchange(lost_, true)) return {};
    return {.warnings = {news.error().message + " It will be picked up when it is back."}};
  }

 private:
  std::optional<Device> device_;
  std::function<Result<Device>()> open_;
  bool lost_ = false;
};

}  // namespace baolero
