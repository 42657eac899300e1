#include <algorithm>
#include <cmath>

#include "stream_packet.hpp"
#include "stream_values.hpp"

namespace baolero {
namespace {

constexpr std::size_t max_stream_frames = 128;
/// Another sender takes over once this one has been silent so long.
constexpr double stream_handover_s = 0.15;
/// Playing this much faster or slower does not show.
constexpr double max_stream_slew = 0.03;
constexpr double stream_coast_s = 0.06;
constexpr float stream_fade_s = 0.3f;

/// The cubic between the middle two of four values, at the slopes of parabolas through three. A
/// straight line would kink at each end of a lost frame. An outer value may repeat its neighbour.
template <class T>
T curve_through(const std::array<T, 4>& values, Vec3 spans_s, float share) {
  const T chord = values[2] - values[1];
  const auto slope = [&](T outer, float outer_s) {
    return outer_s > 0 ? (chord * outer_s + outer * (spans_s[1] * spans_s[1] / outer_s)) /
                             (outer_s + spans_s[1])
                       : chord;
  };
  return hermite(values[1], slope(values[1] - values[0], spans_s[0]), values[2],
                 slope(values[3] - values[2], spans_s[2]), share);
}

HumanPose curve_of_poses(const std::array<const HumanPose*, 4>& poses, Vec3 spans_s, float share) {
  HumanPose pose{curve_through<Vec3>(
      {poses[0]->travel, poses[1]->travel, poses[2]->travel, poses[3]->travel}, spans_s, share)};
  for (const Bone bone : all_bones) {
    std::array<Quat, 4> turns{poses[0]->rotations[bone]};
    for (std::size_t i = 1; i < turns.size(); ++i) {
      const Quat turn = poses[i]->rotations[bone];
      turns[i] = glm::dot(turn, turns[i - 1]) < 0 ? -turn : turn;
    }
    pose.rotations[bone] = glm::normalize(curve_through(turns, spans_s, share));
  }
  return pose;
}

}  // namespace

PacketStatus StreamReader::take(std::string_view packet, double now_s) {
  if (packet.size() > max_stream_packet_bytes) return PacketStatus::oversized;
  const auto read = stream::read(packet);
  if (!read) return PacketStatus::malformed;
  const bool other = read->session != session_;
  const bool fresh =
      frames_.empty() || now_s - taken_s_ > (other ? stream_handover_s : stream_silence_s);
  if (fresh ? !read->key : other) return PacketStatus::stale;

  double time_s = 0;
  StreamValues reference{};
  if (!fresh) {
    time_s = frames_.back().time_s +
             static_cast<std::int16_t>(read->ticks - frames_.back().ticks) / stream::ticks_per_s;
    const auto next = std::ranges::upper_bound(frames_, time_s + 1e-5, {}, &Timed::time_s);
    if (next == frames_.begin() || std::abs(now_s - time_s - lag_s_) > stream_silence_s)
      return PacketStatus::stale;
    const Received& before = *std::prev(next);
    const std::uint8_t since = read->seq - before.seq;
    if (before.ticks == read->ticks) return PacketStatus::stale;
    if (!read->key && (since == 0 || since > stream::reference_frames)) return PacketStatus::stale;
    if (!read->key) reference = before.values;
  }
  const auto values = stream::get_values(*read, reference);
  if (!values) return PacketStatus::malformed;

  if (fresh) start(read->session, now_s);
  frames_.insert(std::ranges::upper_bound(frames_, time_s, {}, &Timed::time_s),
                 {{time_s, stream::restore(*values)}, read->seq, read->ticks, *values});
  if (frames_.size() > max_stream_frames) frames_.pop_front();
  taken_s_ = now_s;
  const double late_s = now_s - time_s - lag_s_;
  lag_s_ += 0.03 * late_s;
  jitter_s_ += 0.03 * (std::abs(late_s) - jitter_s_);
  return PacketStatus::taken;
}

void StreamReader::start(std::uint8_t session, double now_s) {
  session_ = session;
  frames_.clear();
  lag_s_ = now_s;
  jitter_s_ = 0;
  behind_s_ = lag_s_ + delay_s_;
}

PerformanceFrame StreamReader::interpolate(double time_s) const {
  const auto next = std::ranges::upper_bound(frames_, time_s, {}, &Timed::time_s);
  if (next == frames_.begin()) return next->frame;
  if (next == frames_.end()) return frames_.back().frame;
  const auto from = std::prev(next);
  const auto before = from == frames_.begin() ? from : std::prev(from);
  const auto after = std::next(next) == frames_.end() ? next : std::next(next);
  const Vec3 spans_s(from->time_s - before->time_s, next->time_s - from->time_s,
                     after->time_s - next->time_s);
  const auto share = static_cast<float>(time_s - from->time_s) / spans_s[1];
  PerformanceFrame frame = blend(from->frame, next->frame, std::min(share, 1.f));
  frame.pose = curve_of_poses(
      {&before->frame.pose, &from->frame.pose, &next->frame.pose, &after->frame.pose}, spans_s,
      share);
  return frame;
}

std::optional<PerformanceFrame> StreamReader::at(double now_s) {
  if (frames_.empty() || now_s - taken_s_ > stream_silence_s) {
    shown_ = coasting_ = std::nullopt;
    return std::nullopt;
  }
  const double step_s = shown_ ? std::max(now_s - shown_->back().time_s, 0.) : 0;
  const double wanted_s = lag_s_ + delay_s_ + std::min(2 * jitter_s_, delay_s_);
  behind_s_ +=
      std::clamp(wanted_s - behind_s_, -max_stream_slew * step_s, max_stream_slew * step_s);
  if (starved_) behind_s_ = wanted_s;
  const double time_s = now_s - behind_s_;
  PerformanceFrame frame = interpolate(time_s);

  // With no frame to move on to, the body glides to a stop, and later fades back to the stream.
  const bool starved = time_s > frames_.back().time_s ||
                       (time_s < frames_.front().time_s && frames_.size() < max_stream_frames);
  if (starved && !starved_) coasting_ = shown_;
  if (starved) starved_s_ = now_s;
  starved_ = starved;
  if (now_s - starved_s_ > stream_fade_s) coasting_.reset();
  if (coasting_) {
    const auto& [earlier, last] = *coasting_;
    const double glide_s =
        -stream_coast_s * std::expm1(std::min(last.time_s - now_s, 0.) / stream_coast_s);
    PerformanceFrame coast = last.frame;
    coast.pose = blend(earlier.frame.pose, last.frame.pose,
                       1 + glide_s / std::max(last.time_s - earlier.time_s, 1e-3));
    frame = blend(coast, frame, ramp(0, stream_fade_s, now_s - starved_s_));
  }
  if (!shown_)
    shown_ = Trail{{{now_s, frame}, {now_s, frame}}};
  else if (step_s > 1e-3)
    shown_ = Trail{shown_->back(), {now_s, frame}};
  return frame;
}

}  // namespace baolero
