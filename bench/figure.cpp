// Baolero's side of figures.py: a 2D figure drawn at rest, or timed with every layer moving.

#include <future>
#include <iostream>
#include <nlohmann/json.hpp>

#include "baolero/codecs/png.hpp"
#include "baolero/figure/drawing.hpp"
#include "baolero/formats/load.hpp"
#include "stopwatch.hpp"
#include "support/files.hpp"

namespace {

using namespace baolero;
using namespace baolero::test;

/// A painter, and the 1080p picture that it paints on.
struct Easel {
  std::shared_ptr<const Cutout> cutout;
  float scale;
  CutoutPainter painter = must(CutoutPainter::create(cutout));
  Image backdrop{{1920, 1080}, {90, 110, 140, 255}};
  Image picture{};

  /// figures.py moves the peers' layers in the same way.
  void paint(int number) {
    CutoutFrame frame;
    for (const CutoutLayer& layer : cutout->layers) {
      const float phase = 0.1f * number + frame.layers.size();
      LayerState& state = frame.layers.emplace_back(layer.rest);
      state.rotation = 0.1f * std::sin(phase);
      state.offset_px = 12.f * Vec2(std::cos(phase), std::sin(phase));
    }
    picture = backdrop;
    const Vec2 canvas(cutout->canvas.width, cutout->canvas.height);
    painter.paint(picture, frame, (Vec2(1920, 1080) - scale * canvas) / 2.f, Vec2(scale));
  }

  double frame_ms() {
    return time_us([this](int number) { paint(number); }, 20) / 1000;
  }
};

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() != 2 && arguments.size() != 3) {
    std::cerr << "usage: baolero_figure_bench FIGURE OUT.png [SCALE]\n";
    return 2;
  }
  const LoadedAvatar loaded = must(load_avatar(arguments[0]));
  const auto cutout = loaded.avatar->cutouts.at(0).cutout;
  nlohmann::json report{{"layers", cutout->layers.size()}, {"warnings", loaded.warnings}};
  Image picture(cutout->canvas);
  if (arguments.size() == 2) {
    must(CutoutPainter::create(cutout)).paint(picture, {}, Vec2(0), Vec2(1));
  } else {
    Easel one{cutout, std::stof(arguments[2])};
    Easel other{cutout, one.scale};
    one.paint(0);
    picture = one.picture;
    report["frame_ms"] = one.frame_ms();
    auto beside = std::async(std::launch::async, [&] { return other.frame_ms(); });
    const double fps = 1000 / one.frame_ms();
    report["fps_two_lanes"] = fps + 1000 / beside.get();
  }
  write_file(arguments[1], must(encode_png(picture)));
  std::cout << report.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
