#pragma once

#include <httplib.h>

#include <algorithm>
#include <array>
#include <limits>

#include "baolero/core/text.hpp"

/// Helpers shared by our HTTP servers. httplib's macros clash with ordinary names, so a file that
/// includes this must be left out of unity builds.
namespace baolero {

/// Rejects requests that another site makes through the user's browser: cross-origin ones, which
/// show in Origin, and DNS rebinding, which shows in Host.
inline bool comes_from_our_page(const httplib::Request& request, const std::string& own_host) {
  const std::string host = lower_case(request.get_header_value("Host"));
  if (request.has_header("Origin") &&
      lower_case(request.get_header_value("Origin")) != "http://" + host)
    return false;
  const std::string& local = request.local_addr;
  if (!local.starts_with("127.") && !local.starts_with("::ffff:127.") && local != "::1")
    return true;
  const std::string name =
      host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':'));
  return std::ranges::contains(
      std::array<std::string, 5>{"localhost", "127.0.0.1", "::1", local, own_host}, name);
}

/// Sets security headers, and gives each connection a thread so that a slow one blocks no other.
inline void set_server_rules(httplib::Server& server, std::size_t connections,
                             const std::string& content_policy) {
  server.set_default_headers({{"Cache-Control", "no-store"},
                              {"Content-Security-Policy", content_policy},
                              {"Cross-Origin-Resource-Policy", "same-origin"},
                              {"Referrer-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"}});
  // The library's default is SO_REUSEPORT, with which two programs would share the requests.
  server.set_socket_options([](socket_t socket) {
    const int on = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  });
  server.set_tcp_nodelay(true);
  server.set_keep_alive_max_count(std::numeric_limits<int>::max());
  server.set_keep_alive_timeout(2);
  server.new_task_queue = [=] {
    return new httplib::ThreadPool(connections, connections, connections);
  };
}

/// Binds to a port, or any free one for 0. Returns the port, or a negative number with `errno` set.
inline int bind_server(httplib::Server& server, const std::string& host, int port) {
  errno = 0;
  if (port == 0) return server.bind_to_any_port(host);
  return server.bind_to_port(host, port) ? port : -1;
}

}  // namespace baolero
