#include "baolero/core/workers.hpp"

#include <algorithm>

namespace baolero {

Workers::Workers(unsigned count) : meeting_(std::max(count, 1U)) {
  for (unsigned i = 1; i < count; ++i)
    threads_.emplace_back([this] {
      for (meeting_.arrive_and_wait(); call_; meeting_.arrive_and_wait()) share_work();
    });
}

Workers::~Workers() {
  call_ = nullptr;
  meeting_.arrive_and_wait();
}

void Workers::run(std::size_t count, const void* work, Call call) {
  if (count == 1) {  // Waking the others would take longer than most work.
    call(work, 0);
    return;
  }
  next_ = 0;
  count_ = count;
  work_ = work;
  call_ = call;
  meeting_.arrive_and_wait();
  share_work();
}

void Workers::share_work() noexcept {
  for (std::size_t i = next_++; i < count_; i = next_++) call_(work_, i);
  meeting_.arrive_and_wait();
}

}  // namespace baolero
