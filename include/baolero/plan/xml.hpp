#pragma once

#include "baolero/plan/plan.hpp"

namespace baolero {

/// Reads the XML that docs/reference/plan.md describes, and checks it as `check_plan` does. `file`
/// names it in errors. Names come out in lower case, ids as they were declared, and files as they
/// are.
Result<Plan> decode_plan(std::string_view text, const std::filesystem::path& file);
Result<Plan> load_plan(const std::filesystem::path& file);

/// Encodes a plan as XML. Control characters become spaces, and invalid UTF-8 becomes U+FFFD.
std::string encode_plan(const Plan& plan);

}  // namespace baolero
