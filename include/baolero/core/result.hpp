#pragma once

#include <expected>
#include <string>
#include <utility>

namespace baolero {

/// A failure that a user can act on. Broken preconditions assert instead.
struct Error {
  std::string message;  ///< Names the file and the cause.
  std::string hint;     ///< Tells the user what to do about it.
};

template <class T = void>
using Result = std::expected<T, Error>;

inline std::unexpected<Error> fail(std::string message, std::string hint = {}) {
  return std::unexpected(Error{std::move(message), std::move(hint)});
}

}  // namespace baolero
