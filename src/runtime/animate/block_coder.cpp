#include "block_coder.hpp"

#include <algorithm>

#include "track_plan.hpp"

namespace baolero::coding {
namespace {

class BlockCoder {
 public:
  BlockCoder(const ClipData& data, const PackedTrack& track, std::span<const Four> values,
             const Fits& fits)
      : track_(&track),
        table_(wave_table(data.groups)),
        level_(data.level()),
        groups_(data.groups),
        count_(values.size()),
        fits_(&fits) {
    std::vector<Four> points(values.begin(), values.end());
    to_curves(track, points);
    // The last block may be short. It goes on as it ends, and slows down.
    for (Four pace = count_ > 1 ? points.back() - points[count_ - 2] : Four{};
         points.size() < table_.size(); pace *= 0.8f)
      points.push_back(points.back() + pace);
    for (std::size_t i = 0; i < track.curves; ++i) {
      double sum = 0;
      for (const Four point : points) sum += point[i];
      const auto mean = static_cast<float>(sum / points.size());
      levels_[i] = mean / level_;
      for (std::size_t t = 0; t < points.size(); ++t)
        for (unsigned group = 0; group < groups_; ++group)
          waves_[i][group] += table_[t][group] * (points[t][i] - mean);
    }
  }

  bool write(BitWriter& out, std::span<Four> values) {
    bool met = track_->kind != TrackKind::spin && fits(Trial{});
    out.put(met ? 0 : 1, 1);
    if (!met) {
      const Trial best = search();
      met = best.fits;
      out.put(best.step, step_width);
      for (std::size_t i = 0; i < track_->curves; ++i) best.curves[i].write(out);
    }
    for (std::size_t t = 0; t < count_; ++t) {
      BitReader in = out.reader();
      values[t] = read_track(*track_, in, table_[t], level_);
    }
    return met;
  }

 private:
  struct Trial {
    unsigned step = 0;
    std::array<Curve, 4> curves;
    std::size_t bits = 0;
    bool fits = false;
  };

  Trial round(int step) const {
    Trial trial{static_cast<unsigned>(step)};
    const float scale = 1 / step_of(step);
    for (std::size_t i = 0; i < track_->curves; ++i) {
      WaveRow waves = waves_[i];
      for (Four& group : waves) group *= scale;
      trial.curves[i] = round_curve(levels_[i] * scale, std::span(waves).first(groups_));
      trial.bits += trial.curves[i].bits();
    }
    return trial;
  }

  /// It starts at the frame that failed last, which is the likeliest to fail again.
  bool fits(const Trial& trial) {
    for (std::size_t done = 0; done < count_; ++done, hardest_ = (hardest_ + 1) % count_) {
      std::array<Four, 4> parts{};
      for (std::size_t i = 0; i < track_->curves; ++i) {
        const Curve& curve = trial.curves[i];
        for (unsigned group = 0; group < curve.groups; ++group)
          parts[i] += curve.waves[group] * table_[hardest_][group];
        parts[i] += Four{curve.level * level_, 0, 0, 0};
      }
      if (!(*fits_)(hardest_, track_->value(add_up(parts) * step_of(trial.step)))) return false;
    }
    return true;
  }

  /// Any finer, and the numbers would not fit their widths.
  int finest_step() const {
    float largest = 0;
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      largest = std::max(largest, std::abs(levels_[i]));
      for (const Four group : waves_[i])
        largest = std::max(largest, std::sqrt(simd::dot(group, group)[0]));
    }
    int step = 0;
    while (step + 1 < step_count && largest / step_of(step) > 1U << (max_width - 2)) ++step;
    return step;
  }

  Trial search() {
    Trial best;
    int good = finest_step() - 1;
    for (int bad = step_count; bad > good + 1;) {
      Trial trial = round((good + bad) / 2);
      trial.fits = fits(trial);
      (trial.fits ? good : bad) = static_cast<int>(trial.step);
      if (trial.fits || !best.fits) best = trial;
    }
    // The error does not grow evenly with the step, so a larger one may be lucky.
    for (int step = good + 2; step < std::min(good + 7, step_count); ++step)
      if (const Trial trial = round(step); best.fits && trial.bits < best.bits && fits(trial)) {
        best = trial;
        best.fits = true;
      }
    return best;
  }

  const PackedTrack* track_;
  std::span<const WaveRow> table_;
  float level_;
  unsigned groups_;
  std::size_t count_;
  const Fits* fits_;
  std::size_t hardest_ = 0;
  std::array<float, 4> levels_{};
  std::array<WaveRow, 4> waves_{};
};

}  // namespace

bool code_block(const ClipData& data, const PackedTrack& track, std::span<Four> values,
                const Fits& fits, BitWriter& out) {
  out = {};
  return BlockCoder(data, track, values, fits).write(out, values);
}

}  // namespace baolero::coding
