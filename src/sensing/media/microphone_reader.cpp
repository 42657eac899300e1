#include "device.hpp"
#include "sound_converter.hpp"

namespace baolero {

using namespace ffmpeg;

namespace {

Result<Device> open_microphone(const std::string& name) {
  const auto [format, present] = find_microphones();
  const auto microphone = pick_device("microphone", name, present);
  if (!microphone) return std::unexpected(microphone.error());
  const auto open = [&, input = DeviceInput{format, microphone->name}](const char* options) {
    return Device::open("the microphone " + input.url, input, AVMEDIA_TYPE_AUDIO, options);
  };
  // Both start from 16-bit stereo at 48 kHz, of which 1920 bytes are 10 ms.
  if (format == "pulse") return open("name=Baolero,fragment_size=1920");
  if (auto device = open("")) return device;
  return open("ch_layout=mono");
}

}  // namespace

struct MicrophoneReader::State {
  Device device;
  SoundConverter mono;
  double delay_s = 0;

  static Result<MicrophoneReader> reader_of(Result<Device> device, int sample_rate) {
    if (!device) return std::unexpected(device.error());
    return MicrophoneReader(
        std::make_unique<State>(std::move(*device), SoundConverter(sample_rate, Channels::mono)));
  }
};

Result<MicrophoneReader> MicrophoneReader::open(const std::string& name, int sample_rate) {
  return State::reader_of(open_microphone(name), sample_rate);
}

Result<MicrophoneReader> MicrophoneReader::open(const DeviceInput& input, int sample_rate) {
  return State::reader_of(Device::open("the microphone " + input.url, input, AVMEDIA_TYPE_AUDIO),
                          sample_rate);
}

Result<std::vector<float>> MicrophoneReader::next(double wait_s) {
  // ALSA's packets can be under a millisecond long. PulseAudio's are 10 ms, give or take.
  constexpr double min_block_s = 0.008;
  const auto deadline = seconds_ahead(wait_s);
  std::vector<float> samples;
  std::vector<float> block;
  DeviceClock::time_point last_time;
  do {
    const auto captures = state_->device.take(deadline);
    if (!captures && samples.empty()) return std::unexpected(captures.error());
    if (!captures) break;
    for (const auto& [frame, time] : *captures) {
      if (!state_->mono.convert(*frame, block)) continue;
      samples.insert(samples.end(), block.begin(), block.end());
      last_time = time;
    }
  } while (static_cast<double>(samples.size()) < min_block_s * state_->mono.rate_hz() &&
           DeviceClock::now() < deadline);
  if (!samples.empty()) state_->delay_s = seconds_since(last_time);
  return samples;
}

double MicrophoneReader::delay_s() const { return state_->delay_s; }

}  // namespace baolero
