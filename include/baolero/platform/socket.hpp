#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "baolero/core/result.hpp"
#include "baolero/platform/descriptor.hpp"

namespace baolero {

/// The largest datagram accepted. VMC senders put a whole frame, of about 10 kB, in one.
inline constexpr std::size_t max_datagram_bytes = 32768;

struct Address {
  std::string host = "127.0.0.1";  ///< A name, or an IPv4 or IPv6 address.
  int port = 0;

  /// "HOST:PORT", with brackets round an IPv6 address.
  std::string text() const;
};

struct Datagram {
  std::string_view bytes;  ///< Valid until the next `receive`.
  bool oversized = false;  ///< It was cut to `max_datagram_bytes`.
  double age_s = 0;        ///< The time since the kernel received it.
};

/// A non-blocking UDP socket. The host name is resolved once, on opening, with IPv4 preferred.
class UdpSocket {
 public:
  /// Opens a socket for receiving. Port 0 picks a free one. The host "::" accepts IPv4 too.
  static Result<UdpSocket> listen(const Address& address);
  /// Opens a socket for sending. It succeeds even if nobody is listening yet.
  static Result<UdpSocket> connect(const Address& address);

  /// The port that it listens on, or sends to.
  int port() const { return port_; }
  /// The file descriptor, for `poll`.
  int descriptor() const { return descriptor_; }

  /// Returns the oldest waiting datagram, or nothing if there is none.
  std::optional<Datagram> receive();
  /// Sends a datagram. Returns false if it was dropped; later sends may still succeed.
  bool send(std::string_view bytes);

 private:
  explicit UdpSocket(int descriptor) : descriptor_(descriptor) {}
  static Result<UdpSocket> open(const Address& address, bool listening);

  Descriptor descriptor_;
  int port_ = 0;
  std::vector<char> peer_;  ///< A `sockaddr`.
  std::vector<char> buffer_;
};

}  // namespace baolero
