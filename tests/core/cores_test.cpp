#include "baolero/core/cores.hpp"

#include <thread>

#include "support/check.hpp"

namespace baolero::test {
namespace {

TEST(Cores, AreCountedFromTheAffinityMask) {
  cpu_set_t allowed;
  ASSERT_EQ(sched_getaffinity(0, sizeof allowed, &allowed), 0);
  EXPECT_EQ(usable_cores(), CPU_COUNT(&allowed));
  std::jthread([] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(usable_cores(), 1);
  }).join();
}

}  // namespace
}  // namespace baolero::test
