#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <thread>

#include "baolero/live/source.hpp"

namespace baolero {

/// A device that is opened again whenever it fails, with one warning each time.
template <class Device>
class Reconnecting {
 public:
  Reconnecting(Device device, std::function<Result<Device>()> open)
      : device_(std::move(device)), open_(std::move(open)) {}

  /// Calls `read(device)`. If that fails, later calls try to reopen the device instead.
  template <class Read>
  SourceInput read(Read read) {
    if (!device_) {
      std::this_thread::sleep_for(std::chrono::milliseconds(250));
      if (Result<Device> opened = open_()) device_ = std::move(*opened);
      return {};
    }
    Result<SourceInput> input = read(*device_);
    if (input) {
      lost_ &= !input->sighting && input->sound.empty();
      return std::move(*input);
    }
    device_.reset();
    if (std::exchange(lost_, true)) return {};
    return {.warnings = {input.error().message + " It will be picked up when it is back."}};
  }

 private:
  std::optional<Device> device_;
  std::function<Result<Device>()> open_;
  bool lost_ = false;
};

}  // namespace baolero
