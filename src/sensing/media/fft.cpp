#include "baolero/media/fft.hpp"

extern "C" {
#include <libavutil/mem.h>
#include <libavutil/tx.h>
}

#include <cassert>
#include <new>

namespace baolero {

struct RealFft::State {
  struct Release {
    void operator()(AVTXContext* plan) const { av_tx_uninit(&plan); }
    void operator()(float* values) const { av_free(values); }
  };

  std::size_t size = 0;
  std::unique_ptr<AVTXContext, Release> context;
  av_tx_fn function = nullptr;
  /// From FFmpeg's allocator, which aligns them as its SIMD needs.
  std::unique_ptr<float, Release> samples;
  std::unique_ptr<float, Release> bins;
};

RealFft::RealFft(int size) : state_(std::make_unique<State>()) {
  assert(size > 0 && size % 2 == 0);
  State& state = *state_;
  state.size = size;
  state.samples.reset(static_cast<float*>(av_calloc(state.size + 2, sizeof(float))));
  state.bins.reset(static_cast<float*>(av_calloc(state.size + 2, sizeof(float))));
  const float scale = 1;
  const int code = av_tx_init(std::out_ptr(state.context), &state.function, AV_TX_FLOAT_RDFT, 0,
                              size, &scale, 0);
  if (code < 0 || !state.samples || !state.bins) throw std::bad_alloc();
}

std::span<float> RealFft::samples() { return {state_->samples.get(), state_->size}; }

std::span<const float> RealFft::transform() {
  state_->function(state_->context.get(), state_->bins.get(), state_->samples.get(), sizeof(float));
  return {state_->bins.get(), state_->size + 2};
}

}  // namespace baolero
