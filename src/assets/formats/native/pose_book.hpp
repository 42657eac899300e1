#pragma once

#include "baolero/animate/move.hpp"
#include "field.hpp"

namespace baolero::loading {

/// The named poses of a file of moves or actions, laid over those that every file may use.
class PoseBook {
 public:
  explicit PoseBook(Field poses);

  /// Standing, then each of the names in turn, then the changes.
  KeyPose read(const Field& names, const Field& changes, bool mirrored = false) const;

 private:
  Field file_;
  nlohmann::json own_;
};

}  // namespace baolero::loading
