#pragma once

#include <nlohmann/json.hpp>

#include "baolero/sinks/sink_table.hpp"
#include "work_folder.hpp"

namespace baolero {

/// What the page asks for, as a command. The page never sends arguments: each is made here from a
/// typed value, so no name or message can become a flag, or a path out of the work folder.
struct Order {
  std::vector<std::string> arguments;  ///< With no outputs. The command comes first.
  std::string title;
  std::vector<std::string> formats;  ///< Extensions, with their dots.
  /// Whether a type that holds one body gets a file for each performer.
  bool numbered = false;

  bool live() const { return arguments[0] == "live"; }
  /// The whole command.
  std::vector<std::string> writing(std::span<const std::filesystem::path> outputs) const;
};

/// A preview is small, and its plan is not kept for good.
enum class Purpose : std::uint8_t { preview, keep };

/// It throws what the JSON library throws for a value of the wrong type.
Result<Order> read_order(const nlohmann::json& order, const WorkFolder& folder, Purpose purpose);

/// Whether the page offers this type of output. Checksums are of no use to it.
inline bool is_offered(const SinkType& type) { return type.holds != SinkType::Holds::checksums; }

/// One of our cast as it is, or the path of an avatar that was dropped.
Result<std::string> find_avatar(const WorkFolder& folder, const std::string& name);

}  // namespace baolero
