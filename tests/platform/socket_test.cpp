#include "baolero/platform/socket.hpp"

#include <poll.h>

#include <thread>

#include "support/check.hpp"

namespace baolero::test {
namespace {

Datagram await_datagram(UdpSocket& socket) {
  pollfd waiting{.fd = socket.descriptor(), .events = POLLIN};
  poll(&waiting, 1, 5000);
  return socket.receive().value_or(Datagram{.bytes = "nothing came"});
}

TEST(UdpSocket, CarriesDatagramsInOrderAndNeverWaits) {
  UdpSocket in = UdpSocket::listen({}).value();
  UdpSocket out = UdpSocket::connect({"localhost", in.port()}).value();
  EXPECT_FALSE(in.receive());
  for (const char* text : {"one", "", "three"}) EXPECT_TRUE(out.send(text));
  for (const char* text : {"one", "", "three"}) EXPECT_EQ(await_datagram(in).bytes, text);
  EXPECT_FALSE(in.receive());
}

TEST(UdpSocket, SpeaksIpv6) {
  auto in = UdpSocket::listen({"::1"});
  if (!in) GTEST_SKIP() << in.error().message;
  EXPECT_TRUE(UdpSocket::connect({"::1", in->port()}).value().send("six"));
  EXPECT_EQ(await_datagram(*in).bytes, "six");
}

TEST(UdpSocket, TellsOfADatagramThatIsTooLargeOrHasWaited) {
  UdpSocket in = UdpSocket::listen({}).value();
  UdpSocket out = UdpSocket::connect({.port = in.port()}).value();
  for (const bool over : {true, false}) {
    // The kernel takes a moment to start stamping.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    out.send(std::string(max_datagram_bytes + over, 'x'));
    EXPECT_EQ(await_datagram(in).oversized, over);
  }
  out.send("old");
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_GT(await_datagram(in).age_s, 0.01);
}

TEST(UdpSocket, TheFirstDatagramAfterAListenerReturnsReachesIt) {
  const Address address{.port = UdpSocket::listen({}).value().port()};
  UdpSocket out = UdpSocket::connect(address).value();
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(out.send("unheard"));
  UdpSocket in = UdpSocket::listen(address).value();
  EXPECT_TRUE(out.send("heard"));
  EXPECT_EQ(await_datagram(in).bytes, "heard");
}

TEST(UdpSocket, SaysWhatIsWrongWithAPort) {
  const UdpSocket first = UdpSocket::listen({}).value();
  const auto second = UdpSocket::listen({.port = first.port()});
  ASSERT_FALSE(second);
  EXPECT_THAT(second.error().message,
              HasSubstr("127.0.0.1:" + std::to_string(first.port()) + ": the port is taken"));
  EXPECT_FALSE(UdpSocket::listen({.port = 65536}));
  EXPECT_FALSE(UdpSocket::connect({.port = 0}));
}

}  // namespace
}  // namespace baolero::test
