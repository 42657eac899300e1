#pragma once

#include <random>
#include <string>

namespace baolero::fuzz {

/// Makes one change that keeps the input's syntax whole, so that it gets past the first checks: to
/// a value of JSON or of a GLB's JSON, to a number or a line of text, or to a float in binary data.
std::string mutate_structure(std::string bytes, std::minstd_rand& random);

/// One of libFuzzer's own changes.
std::string mutate_bytes(std::string bytes, std::size_t max_size);

}  // namespace baolero::fuzz
