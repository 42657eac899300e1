#pragma once

#include <memory>

#include "routes.hpp"

namespace baolero {

/// Serves the routes on loopback, to whoever knows a token that is made here.
class StudioServer {
 public:
  static Result<StudioServer> start(Routes& routes, int port, int max_upload_mib);

  StudioServer(StudioServer&&) noexcept;
  StudioServer& operator=(StudioServer&&) = delete;
  /// Waits for the requests that are under way.
  ~StudioServer();

  const std::string& url() const;

 private:
  struct State;
  explicit StudioServer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace baolero
