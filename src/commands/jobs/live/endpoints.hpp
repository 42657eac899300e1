#pragma once

#include <span>

#include "baolero/jobs/live.hpp"
#include "baolero/platform/socket.hpp"

namespace baolero {

/// A source or sink as the command line names it.
struct Endpoint {
  enum class Kind : std::uint8_t { file, camera, mic, udp, vmc, stream, window, web };

  Kind kind = Kind::file;
  std::string name;  ///< Of a file or a device.
  Address address;
};

struct Endpoints {
  std::vector<Endpoint> sources, sinks;
  std::vector<std::filesystem::path> recordings;
};

Result<Endpoints> parse_endpoints(const LiveJob& job);

}  // namespace baolero
