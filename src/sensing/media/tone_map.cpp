// swscale has a tone mapper too, but it takes seconds to set up and shows white as light grey.
#include "tone_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "baolero/core/compositing.hpp"

extern "C" {
#include <libavutil/csp.h>
#include <libavutil/mastering_display_metadata.h>
}

namespace baolero::ffmpeg {
namespace {

constexpr int signal_levels = 1 << 12;
using SignalTable = std::array<float, signal_levels>;

constexpr float reference_white_nits = 203;
/// The peak of HLG's reference display, and the usual one of a PQ video that states none.
constexpr float usual_peak_nits = 1000;
/// The peak of an SDR master. A stated peak below it is taken for a mistake.
constexpr float least_peak_nits = 100;
/// The share of white above which light is compressed.
constexpr float highlight_knee = 0.7f;

template <class Function>
SignalTable tabulate_signal(Function function) {
  SignalTable table{};
  for (int level = 0; level < signal_levels; ++level)
    table[level] = static_cast<float>(function(level / (signal_levels - 1.)));
  return table;
}

float peak_nits_of(const AVFrame& frame) {
  if (frame.color_trc != AVCOL_TRC_SMPTE2084) return usual_peak_nits;
  if (const auto* side = av_frame_get_side_data(&frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL)) {
    const auto nits =
        static_cast<float>(reinterpret_cast<const AVContentLightMetadata*>(side->data)->MaxCLL);
    if (nits >= least_peak_nits) return nits;
  }
  if (const auto* side = av_frame_get_side_data(&frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA)) {
    const auto* display = reinterpret_cast<const AVMasteringDisplayMetadata*>(side->data);
    const auto nits = static_cast<float>(av_q2d(display->max_luminance));
    if (display->has_luminance && std::isfinite(nits) && nits >= least_peak_nits) return nits;
  }
  return usual_peak_nits;
}

/// The matrix from linear RGB with these primaries to CIE XYZ.
Mat3 to_xyz(AVColorPrimaries primaries) {
  const AVColorPrimariesDesc& gamut = *av_csp_primaries_desc_from_id(primaries);
  const auto xyz = [](AVCIExy colour) {
    return Vec3(av_q2d(colour.x), av_q2d(colour.y), 1 - av_q2d(colour.x) - av_q2d(colour.y));
  };
  const Mat3 corners(xyz(gamut.prim.r), xyz(gamut.prim.g), xyz(gamut.prim.b));
  const Vec3 weights = glm::inverse(corners) * xyz(gamut.wp) / xyz(gamut.wp).y;
  return {corners[0] * weights.r, corners[1] * weights.g, corners[2] * weights.b};
}

/// One row of linear light, a channel at a time so that the loops over it are vectorised.
struct LightRow {
  std::vector<float> red, green, blue;
};

const std::uint16_t* signal_row(const AVFrame& signal, int plane, std::ptrdiff_t y) {
  return reinterpret_cast<const std::uint16_t*>(signal.data[plane] + y * signal.linesize[plane]);
}

/// Reads a row as nits. PQ codes those directly. HLG codes the scene's light from 0 to 1, which its
/// reference display shows with a gamma of 1.2 on the luminance (ITU-R BT.2100, tables 4 and 5).
void read_nits(const AVFrame& signal, int y, bool hlg, LightRow& row) {
  static const SignalTable pq_nits =
      tabulate_signal(av_csp_trc_func_inv_from_id(AVCOL_TRC_SMPTE2084));
  static const SignalTable hlg_scene =
      tabulate_signal(av_csp_trc_func_inv_from_id(AVCOL_TRC_ARIB_STD_B67));
  static const SignalTable hlg_gain_nits =
      tabulate_signal([](double luminance) { return usual_peak_nits * std::pow(luminance, 0.2); });

  const SignalTable& linear = hlg ? hlg_scene : pq_nits;
  const std::uint16_t* greens = signal_row(signal, 0, y);
  const std::uint16_t* blues = signal_row(signal, 1, y);
  const std::uint16_t* reds = signal_row(signal, 2, y);
  for (int x = 0; x < signal.width; ++x) {
    const float red = linear[reds[x] % signal_levels];
    const float green = linear[greens[x] % signal_levels];
    const float blue = linear[blues[x] % signal_levels];
    const float luminance = 0.2627f * red + 0.678f * green + 0.0593f * blue;
    const float gain = hlg ? hlg_gain_nits[static_cast<int>(luminance * (signal_levels - 1))] : 1;
    row.red[x] = gain * red;
    row.green[x] = gain * green;
    row.blue[x] = gain * blue;
  }
}

/// Turns nits into linear sRGB from 0 to 1. Above the knee it follows Reinhard's curve, which
/// reaches 1 at `peak`, a multiple of white.
void fit_into_srgb(LightRow& row, Mat3 to_srgb, float peak) {
  constexpr float headroom = 1 - highlight_knee;
  const float most_over = (peak - highlight_knee) / headroom;
  const float lift = 1 / (most_over * most_over);
  for (std::size_t x = 0; x < row.red.size(); ++x) {
    const Vec3 light = to_srgb * Vec3(row.red[x], row.green[x], row.blue[x]);
    const float red_or_green = std::max(light.r, light.g);
    const float blue_or_knee = std::max(light.b, highlight_knee);
    const float brightest = std::max(red_or_green, blue_or_knee);
    const float over = std::min((brightest - highlight_knee) * (1 / headroom), most_over);
    const float compressed = highlight_knee + headroom * over * (1 + over * lift) / (1 + over);
    // All three channels are scaled alike, which keeps the hue.
    const float gain = compressed / brightest;
    row.red[x] = std::max(gain * light.r, 0.f);
    row.green[x] = std::max(gain * light.g, 0.f);
    row.blue[x] = std::max(gain * light.b, 0.f);
  }
}

}  // namespace

bool is_hdr(const AVFrame& frame) {
  return frame.color_trc == AVCOL_TRC_SMPTE2084 || frame.color_trc == AVCOL_TRC_ARIB_STD_B67;
}

Image tone_map(const AVFrame& signal, const AVFrame& source) {
  const float peak_nits = peak_nits_of(source);
  const float white_nits = std::min(reference_white_nits, peak_nits);
  const AVColorPrimaries primaries = av_csp_primaries_desc_from_id(source.color_primaries)
                                         ? source.color_primaries
                                         : AVCOL_PRI_BT2020;
  const Mat3 to_srgb = glm::inverse(to_xyz(AVCOL_PRI_BT709)) * to_xyz(primaries) / white_nits;
  const SrgbTable& srgb = srgb_table();

  Image image({signal.width, signal.height});
  const std::vector<float> blank(signal.width);
  LightRow row{blank, blank, blank};
  for (int y = 0; y < signal.height; ++y) {
    read_nits(signal, y, source.color_trc == AVCOL_TRC_ARIB_STD_B67, row);
    fit_into_srgb(row, to_srgb, peak_nits / white_nits);
    const std::uint16_t* alphas = signal_row(signal, 3, y);
    const std::span pixels(&image.at(0, y), signal.width);
    for (std::size_t x = 0; x < pixels.size(); ++x) {
      const auto step = [](float light) { return static_cast<int>(light * SrgbTable::white); };
      pixels[x] = srgb.encode({step(row.red[x]), step(row.green[x]), step(row.blue[x])},
                              static_cast<std::uint8_t>(alphas[x] >> 4));
    }
  }
  return image;
}

}  // namespace baolero::ffmpeg
