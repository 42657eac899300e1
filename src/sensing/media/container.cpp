#include "container.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "baolero/platform/whole_file.hpp"

namespace baolero::ffmpeg {
namespace {

/// How errors speak of a file, which depends on what is wanted from it.
struct Wording {
  const char* is_not;
  const char* want;
  const char* again;
};

Wording wording_for(AVMediaType type) {
  if (type == AVMEDIA_TYPE_AUDIO)
    return {" is not a sound file.", "Give a song such as an MP3, AAC, FLAC, Ogg or WAV file.",
            "Copy or export it again."};
  return {" is not a video.", "Give a video such as an MP4, MOV, WebM or MKV file.",
          "Copy or export the video again."};
}

/// FFmpeg also plays text as pictures, and follows playlists to other files and to the network.
bool is_text_or_playlist(const AVInputFormat& format) {
  constexpr auto names = std::to_array<std::string_view>(
      {"tty", "bin", "xbin", "adf", "idf", "concat", "hls", "dash", "imf", "sdp"});
  return std::ranges::contains(names, std::string_view(format.name));
}

std::string range_url(const std::filesystem::path& path, ByteRange bytes) {
  if (bytes.begin == 0 && bytes.end == 0) return file_url(path);
  return std::format("subfile,,start,{},end,{},,:{}", bytes.begin, bytes.end, file_url(path));
}

}  // namespace

Result<Container> Container::open(const std::filesystem::path& path, AVMediaType wanted,
                                  ByteRange bytes) {
  silence_log();
  if (auto plain = check_plain_file(path); !plain) return std::unexpected(plain.error());
  const Wording wording = wording_for(wanted);
  Container container;
  AVIOContext* file = nullptr;
  if (const int code = avio_open(&file, range_url(path, bytes).c_str(), AVIO_FLAG_READ); code < 0)
    return fail("cannot read " + path.string() + ": " + describe(code) + ".",
                "Check the file's permissions.");
  container.file_.reset(file);

  const AVInputFormat* kind = nullptr;
  if (av_probe_input_buffer(file, &kind, "", nullptr, 0, 0) < 0 || is_text_or_playlist(*kind))
    return fail(path.string() + wording.is_not, wording.want);

  AVFormatContext* format = avformat_alloc_context();
  format->pb = file;
  format->protocol_whitelist = av_strdup("file");
  int code = avformat_open_input(&format, file_url(path).c_str(), kind, nullptr);
  container.format_.reset(format);
  if (code >= 0) code = avformat_find_stream_info(format, nullptr);
  if (code < 0)
    return fail(path.string() + " is damaged or cut short, and has no index to read it by.",
                wording.again);
  return container;
}

AVStream* Container::main_stream(AVMediaType type) const {
  // A phone may add a cover picture, or spatial sound that nothing else decodes.
  const auto rank = [](const AVStream* stream) {
    return std::pair(avcodec_find_decoder(stream->codecpar->codec_id) != nullptr,
                     (stream->disposition & AV_DISPOSITION_DEFAULT) != 0);
  };
  AVStream* best = nullptr;
  for (AVStream* stream : streams()) {
    if (stream->codecpar->codec_type != type) continue;
    if ((stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0) continue;
    if (!best || rank(stream) > rank(best)) best = stream;
  }
  return best;
}

std::optional<double> Container::start_s(AVMediaType type) const {
  const AVStream* stream = main_stream(type);
  if (!stream || stream->start_time == AV_NOPTS_VALUE) return std::nullopt;
  return static_cast<double>(stream->start_time) * av_q2d(stream->time_base);
}

double Container::stated_duration_s() const {
  return std::max(0., static_cast<double>(format_->duration) / AV_TIME_BASE);
}

}  // namespace baolero::ffmpeg
