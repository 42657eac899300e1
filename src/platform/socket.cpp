#include "baolero/platform/socket.hpp"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/time.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <memory>
#include <system_error>
#include <utility>

#include "baolero/core/text.hpp"

namespace baolero {
namespace {

void set_socket_option(int descriptor, int level, int name, int value) {
  setsockopt(descriptor, level, name, &value, sizeof value);
}

/// Most senders speak only IPv4, so "localhost" must not become ::1.
const addrinfo* prefer_ipv4(const addrinfo* first) {
  for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next)
    if (entry->ai_family == AF_INET) return entry;
  return first;
}

int bound_udp_port(int descriptor) {
  sockaddr_in6 own{};  // The port is at the same place for IPv4.
  socklen_t size = sizeof own;
  getsockname(descriptor, reinterpret_cast<sockaddr*>(&own), &size);
  return ntohs(own.sin6_port);
}

std::unexpected<Error> udp_failure(const std::string& what, int code) {
  if (code == EADDRINUSE)
    return fail(what + ": the port is taken.", "Close the program that has it, or choose another.");
  return fail(what + ": " + std::generic_category().message(code) + ".",
              code == EACCES ? "Choose a port from 1024 up."
                             : "Give an address that this machine has, such as 127.0.0.1.");
}

double datagram_age_s(msghdr& message) {
  const cmsghdr* note = CMSG_FIRSTHDR(&message);
  if (note == nullptr || note->cmsg_level != SOL_SOCKET || note->cmsg_type != SCM_TIMESTAMP)
    return 0;
  timeval stamp{};
  std::memcpy(&stamp, CMSG_DATA(note), sizeof stamp);
  const std::chrono::duration<double> age = std::chrono::system_clock::now().time_since_epoch() -
                                            std::chrono::seconds(stamp.tv_sec) -
                                            std::chrono::microseconds(stamp.tv_usec);
  return std::max(age.count(), 0.);
}

}  // namespace

std::string Address::text() const {
  return (host.contains(':') ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

Result<UdpSocket> UdpSocket::listen(const Address& address) { return open(address, true); }
Result<UdpSocket> UdpSocket::connect(const Address& address) { return open(address, false); }

Result<UdpSocket> UdpSocket::open(const Address& address, bool listening) {
  const std::string what = (listening ? "cannot listen on UDP " : "cannot send to UDP ") +
                           printable(address.text(), '?');
  if (address.port < (listening ? 0 : 1) || address.port > 65535)
    return fail(what + ": there is no such port.", "Choose one from 1024 to 65535.");
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
  addrinfo* list = nullptr;
  if (const int code =
          getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &wanted, &list))
    return fail(what + ": " + gai_strerror(code) + ".",
                "Check the host's name, or give its address, such as 127.0.0.1.");
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(list, freeaddrinfo);
  const addrinfo& found = *prefer_ipv4(list);

  UdpSocket made(socket(found.ai_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (made.descriptor_ < 0) return udp_failure(what, errno);
  if (found.ai_family == AF_INET6)
    set_socket_option(made.descriptor_, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  set_socket_option(made.descriptor_, SOL_SOCKET, SO_TIMESTAMP, 1);
  if (listening) {
    // A sender with no bundles sends a hundred datagrams a frame, and each is charged about 1 kB.
    set_socket_option(made.descriptor_, SOL_SOCKET, SO_RCVBUF, 1 << 20);
    if (bind(made.descriptor_, found.ai_addr, found.ai_addrlen) != 0)
      return udp_failure(what, errno);
    made.port_ = bound_udp_port(made.descriptor_);
  } else {
    // The kernel is not told of the peer, or it would fail the send after each that nobody heard.
    const auto* bytes = reinterpret_cast<const char*>(found.ai_addr);
    made.peer_.assign(bytes, bytes + found.ai_addrlen);
    made.port_ = address.port;
  }
  return made;
}

std::optional<Datagram> UdpSocket::receive() {
  buffer_.resize(max_datagram_bytes);
  iovec space{buffer_.data(), buffer_.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timeval))> notes{};
  msghdr message{.msg_iov = &space,
                 .msg_iovlen = 1,
                 .msg_control = notes.data(),
                 .msg_controllen = notes.size()};
  const ssize_t size = recvmsg(descriptor_, &message, 0);
  if (size < 0) return std::nullopt;
  return Datagram{.bytes = {buffer_.data(), static_cast<std::size_t>(size)},
                  .oversized = (message.msg_flags & MSG_TRUNC) != 0,
                  .age_s = datagram_age_s(message)};
}

bool UdpSocket::send(std::string_view bytes) {
  return sendto(descriptor_, bytes.data(), bytes.size(), 0,
                reinterpret_cast<const sockaddr*>(peer_.data()), peer_.size()) == std::ssize(bytes);
}

}  // namespace baolero
