#include <algorithm>
#include <format>

#include "baolero/core/detached.hpp"
#include "baolero/core/text.hpp"
#include "baolero/platform/video_device.hpp"
#include "device.hpp"

extern "C" {
#include <libavdevice/avdevice.h>
}

namespace baolero {
namespace {

std::vector<DeviceInfo> ask_for_sources(const std::string& format) {
  std::vector<DeviceInfo> found;
  const AVInputFormat* kind = ffmpeg::input_format(format);
  AVDeviceInfoList* list = nullptr;
  if (!kind || avdevice_list_input_sources(kind, nullptr, nullptr, &list) < 0) return found;
  for (int i = 0; i < list->nb_devices; ++i) {
    const AVDeviceInfo& device = *list->devices[i];
    const char* description = device.device_description ? device.device_description : "";
    found.insert(i == list->default_device ? found.begin() : found.end(),
                 {device.device_name, printable(description, ' ')});
  }
  avdevice_free_list_devices(&list);
  return found;
}

/// A sound server that hangs has no sources.
std::vector<DeviceInfo> list_sources(const std::string& format) {
  auto asking = run_detached([format] { return ask_for_sources(format); });
  if (asking.wait_for(std::chrono::seconds(2)) != std::future_status::ready) return {};
  return asking.get();
}

}  // namespace

std::vector<DeviceInfo> list_cameras() {
  auto cameras = list_sources("v4l2");
  std::erase_if(cameras, [](const DeviceInfo& camera) { return !is_capture_device(camera.name); });
  std::ranges::sort(cameras, {}, [](const DeviceInfo& camera) {
    return std::pair(camera.name.size(), camera.name);
  });
  return cameras;
}

ffmpeg::Microphones ffmpeg::find_microphones() {
  if (auto present = list_sources("pulse"); !present.empty()) return {"pulse", std::move(present)};
  auto present = list_sources("alsa");
  // ALSA lists each of its plug-ins too, even with no card. These two suit any card's format.
  std::erase_if(present, [](const DeviceInfo& device) {
    return !device.name.starts_with("sysdefault:") && !device.name.starts_with("plughw:");
  });
  return {"alsa", std::move(present)};
}

std::vector<DeviceInfo> list_microphones() { return ffmpeg::find_microphones().present; }

Result<DeviceInfo> pick_device(const std::string& kind, const std::string& wanted,
                               std::span<const DeviceInfo> present) {
  if (present.empty())
    return fail(std::format("there is no {}: none was found on this computer.", kind),
                "Plug one in, and check that your user may open it.");
  std::string listing = "Name one of these, by its number or part of its description:";
  for (std::size_t i = 0; i < present.size(); ++i) {
    if (wanted.empty() || wanted == std::to_string(i) || wanted == present[i].name)
      return present[i];
    listing += std::format("\n  {}: {} ({})", i, present[i].description, present[i].name);
  }
  // A short number is a place in the list, and must not find the 2 in "USB 2.0 Camera".
  const bool is_place =
      wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string::npos;
  for (const DeviceInfo& device : present)
    if (!is_place && lower_case(device.description).contains(lower_case(wanted))) return device;
  return fail(std::format("there is no {} \"{}\".", kind, printable(wanted, '?')), listing);
}

}  // namespace baolero
