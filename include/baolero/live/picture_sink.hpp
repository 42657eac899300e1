#pragma once

#include <memory>
#include <string>
#include <vector>

#include "baolero/core/image.hpp"
#include "baolero/core/result.hpp"
#include "baolero/platform/socket.hpp"

namespace baolero {

inline constexpr int max_web_viewers = 8;
inline constexpr int max_web_connections = 24;
inline constexpr int max_web_key_bytes = 16;
inline constexpr int max_web_keys_waiting = 64;

/// A window or web page that shows live pictures, and returns the keys that its viewer presses.
class PictureSink {
 public:
  PictureSink() = default;
  PictureSink(const PictureSink&) = delete;
  PictureSink& operator=(const PictureSink&) = delete;
  virtual ~PictureSink() = default;

  /// False if nobody would see a picture, so that none need be drawn. Any thread may call it.
  virtual bool watched() const = 0;
  /// Shows a picture without blocking; only the newest is kept. Any thread may call it.
  virtual void show(std::shared_ptr<const Image> picture) = 0;
  /// Returns new key presses, such as "a", "1", "space" and "f1", or "quit" if the window closed. A
  /// held key counts once. Call it from the main thread, about 100 times a second.
  virtual std::vector<std::string> take_keys() = 0;
  /// The page's URL, or empty if it is not a web page.
  virtual std::string url() const { return {}; }
};

/// Opens a window. It must be opened and destroyed on the main thread.
Result<std::unique_ptr<PictureSink>> open_window(Size size);

/// Serves a page with true alpha, for a browser source in OBS. Port 0 picks a free one.
Result<std::unique_ptr<PictureSink>> open_web(const Address& address, Size size);

}  // namespace baolero
