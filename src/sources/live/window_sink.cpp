#include <SDL3/SDL.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <string_view>

#include "baolero/core/text.hpp"
#include "baolero/live/picture_sink.hpp"

namespace baolero {
namespace {

struct SdlFree {
  void operator()(SDL_Window* window) const { SDL_DestroyWindow(window); }
  void operator()(SDL_Renderer* renderer) const { SDL_DestroyRenderer(renderer); }
  void operator()(SDL_Texture* texture) const { SDL_DestroyTexture(texture); }
};

/// Holds SDL's video, which counts its users.
struct SdlVideo {
  bool started = SDL_InitSubSystem(SDL_INIT_VIDEO);

  SdlVideo() = default;
  SdlVideo(const SdlVideo&) = delete;
  SdlVideo& operator=(const SdlVideo&) = delete;
  ~SdlVideo() {
    if (started) SDL_QuitSubSystem(SDL_INIT_VIDEO);
    if (SDL_WasInit(0) == 0) SDL_Quit();
  }
};

/// With no display, SDL falls back on a driver that shows nothing.
bool has_display() {
  const char* asked = SDL_GetHint(SDL_HINT_VIDEO_DRIVER);
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  return (asked && *asked != '\0') ||
         (driver != "offscreen" && driver != "dummy" && driver != "evdev");
}

/// The picture's size, or less if the screen is smaller.
Size first_window_size(Size size) {
  SDL_Rect screen{};
  if (!SDL_GetDisplayUsableBounds(SDL_GetPrimaryDisplay(), &screen)) return size;
  return fit_inside(size, {std::min(size.width, screen.w), std::min(size.height, screen.h)});
}

/// Empty for a modifier.
std::string window_key_name(const SDL_KeyboardEvent& event) {
  std::string name = lower_case(SDL_GetKeyName(event.key));
  constexpr std::string_view keypad = "keypad ";
  if (name.starts_with(keypad)) name.erase(0, keypad.size());
  if (name == "enter") return "return";
  return name.contains(' ') ? "" : name;
}

class WindowSink final : public PictureSink {
 public:
  Result<> open(Size size) {
    if (!video_.started || !has_display())
      return fail(
          "cannot open a window: there is no display.",
          "Run it on a desktop, with DISPLAY or WAYLAND_DISPLAY set, or use --to web:PORT.");
    const Size first = first_window_size(size);
    window_.reset(SDL_CreateWindow("Baolero", first.width, first.height,
                                   SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY));
    if (window_) renderer_.reset(SDL_CreateRenderer(window_.get(), nullptr));
    if (!renderer_)
      return fail(std::string("cannot open a window: ") + SDL_GetError() + ".",
                  "Use --to web:PORT, and open that in a browser.");
    // A tiling or maximised window ignores this, and gets bars beside the picture.
    SDL_SetWindowAspectRatio(window_.get(), size.aspect(), size.aspect());
    return {};
  }

  bool watched() const override { return visible_; }

  void show(std::shared_ptr<const Image> picture) override {
    const std::scoped_lock lock(mutex_);
    newest_.swap(picture);
  }

  std::vector<std::string> take_keys() override {
    std::vector<std::string> keys;
    for (SDL_Event event; SDL_PollEvent(&event);) {
      if (event.type == SDL_EVENT_WINDOW_CLOSE_REQUESTED) keys.emplace_back("quit");
      if (event.type == SDL_EVENT_WINDOW_EXPOSED ||
          event.type == SDL_EVENT_WINDOW_PIXEL_SIZE_CHANGED)
        stale_ = true;
      if (event.type != SDL_EVENT_KEY_DOWN || event.key.repeat) continue;
      // These belong to the desktop's shortcuts.
      if ((event.key.mod & (SDL_KMOD_CTRL | SDL_KMOD_LALT | SDL_KMOD_GUI)) != 0) continue;
      if (std::string name = window_key_name(event.key); !name.empty())
        keys.push_back(std::move(name));
    }
    // A covered window still counts, as OBS may be capturing it.
    visible_ = (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_MINIMIZED) == 0;
    if (const auto picture = take_newest()) upload(*picture);
    if (visible_ && std::exchange(stale_, false)) present();
    return keys;
  }

 private:
  std::shared_ptr<const Image> take_newest() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(newest_, nullptr);
  }

  void upload(const Image& picture) {
    const auto [width, height] = picture.size;
    if (!texture_ || picture.size != Size{texture_->w, texture_->h}) {
      texture_.reset(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGBA32,
                                       SDL_TEXTUREACCESS_STREAMING, width, height));
      SDL_SetTextureBlendMode(texture_.get(), SDL_BLENDMODE_BLEND);
      SDL_SetRenderLogicalPresentation(renderer_.get(), width, height,
                                       SDL_LOGICAL_PRESENTATION_LETTERBOX);
    }
    SDL_UpdateTexture(texture_.get(), nullptr, picture.pixels.data(),
                      width * static_cast<int>(sizeof(Pixel)));
    stale_ = true;
  }

  void present() {
    constexpr std::uint8_t backdrop = 96;
    SDL_SetRenderDrawColor(renderer_.get(), backdrop, backdrop, backdrop, 255);
    SDL_RenderClear(renderer_.get());
    if (texture_) SDL_RenderTexture(renderer_.get(), texture_.get(), nullptr, nullptr);
    SDL_RenderPresent(renderer_.get());
  }

  SdlVideo video_;
  std::unique_ptr<SDL_Window, SdlFree> window_;
  std::unique_ptr<SDL_Renderer, SdlFree> renderer_;
  std::unique_ptr<SDL_Texture, SdlFree> texture_;
  bool stale_ = true;
  std::atomic<bool> visible_ = true;
  std::mutex mutex_;
  std::shared_ptr<const Image> newest_;
};

}  // namespace

Result<std::unique_ptr<PictureSink>> open_window(Size size) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  // SDL would ask the desktop to stop compositing, as for a game, and OBS's capture needs it.
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  auto window = std::make_unique<WindowSink>();
  if (auto opened = window->open(size); !opened) return std::unexpected(opened.error());
  return window;
}

}  // namespace baolero
