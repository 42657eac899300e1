#include <zlib.h>

#include <algorithm>

#include "psd_file.hpp"

namespace baolero::loading::psd {
namespace {

using Samples = std::vector<std::uint8_t>;

enum class ChannelCoding : std::uint8_t { raw, runs, zip, zip_of_differences };

/// Apple's PackBits. A row that comes out short or long is let pass, as Photoshop does.
void unpack_runs(Reader packed, std::span<std::uint8_t> row) {
  while (!row.empty() && !packed.rest().empty()) {
    const auto code = static_cast<std::int8_t>(packed.number(1));
    if (code == -128) continue;
    const std::size_t count = std::min<std::size_t>(1 + std::abs(code), row.size());
    if (code >= 0)
      std::ranges::copy(packed.take(count), row.begin());
    else
      std::fill_n(row.begin(), count, packed.number(1));
    row = row.subspan(count);
  }
}

void add_up(std::span<std::uint8_t> row, int sample_bytes) {
  for (std::size_t i = sample_bytes; i < row.size(); i += sample_bytes) {
    unsigned carry = 0;
    for (std::size_t byte = i + sample_bytes; byte-- > i; carry >>= 8U)
      row[byte] = carry += row[byte] + row[byte - sample_bytes];
  }
}

}  // namespace

Samples unpack(const File& file, std::string_view channel, Size size) {
  const std::size_t row_bytes = static_cast<std::size_t>(size.width) * file.sample_bytes;
  const std::size_t bytes = row_bytes * size.height;
  if (bytes == 0) return {};
  Reader reader(channel);
  const auto code = reader.number(2);
  const auto compression = static_cast<ChannelCoding>(code);
  const std::size_t best_ratio = compression >= ChannelCoding::zip ? 1040 : 1 + 63 * code;
  if (code > 3 || bytes / best_ratio > reader.rest().size())
    throw BadFile("its pixels are damaged or cut short");
  Samples samples(bytes);
  const auto row = [&](int y) { return std::span(samples).subspan(y * row_bytes, row_bytes); };
  if (compression == ChannelCoding::raw) {
    std::ranges::copy(reader.take(bytes), samples.begin());
  } else if (compression == ChannelCoding::runs) {
    const int length_bytes = file.large ? 4 : 2;
    Reader lengths(reader.take(static_cast<std::size_t>(length_bytes) * size.height));
    for (int y = 0; y < size.height; ++y)
      unpack_runs(Reader(reader.take(lengths.number(length_bytes))), row(y));
  } else {
    uLongf written = bytes;
    if (uncompress(samples.data(), &written, reinterpret_cast<const Bytef*>(reader.rest().data()),
                   reader.rest().size()) != Z_OK ||
        written != bytes)
      throw BadFile("its compressed pixels are damaged");
    if (compression == ChannelCoding::zip_of_differences)
      for (int y = 0; y < size.height; ++y) add_up(row(y), file.sample_bytes);
  }
  if (file.sample_bytes == 2) {
    for (std::size_t i = 0; i < bytes / 2; ++i)
      samples[i] = (samples[2 * i] * 256 + samples[2 * i + 1] + 128) / 257;
    samples.resize(bytes / 2);
  }
  return samples;
}

}  // namespace baolero::loading::psd
