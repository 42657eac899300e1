#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "baolero/avatar/avatar.hpp"
#include "baolero/rig/performance.hpp"
#include "baolero/rig/take.hpp"
#include "support/files.hpp"

/// An entry point for each parser, which the fuzzer and the tests both call.
namespace baolero::fuzz {

using Seeds = std::vector<std::string>;

struct Target {
  std::string_view name;
  /// Parses the bytes, uses the result as the product would, and returns whether they were
  /// accepted. It throws if a promise is broken.
  bool (*run)(std::string_view bytes);
  /// Small inputs that it accepts, for the fuzzer to start from.
  Seeds (*seeds)();
};

std::vector<Target> all_targets();

std::vector<Target> avatar_targets();
std::vector<Target> figure_targets();
std::vector<Target> motion_targets();
std::vector<Target> settings_targets();
std::vector<Target> story_targets();
std::vector<Target> packet_targets();
std::vector<Target> job_targets();

/// Throws unless the promise holds.
void require(bool holds, std::string_view promise);

/// The message of the last error that `accepted` saw.
std::string& last_refusal();

/// Whether it has a value. An error must say something.
template <class T>
bool accepted(const Result<T>& result) {
  if (result) return true;
  last_refusal() = result.error().message;
  require(!last_refusal().empty(), "an error has a message");
  return false;
}

void require_finite(std::span<const Transform> pose);
void require_finite(const PerformanceFrame& frame);
void require_finite(const Mesh& mesh);
/// Plays a few frames of a dance on an avatar, and requires a finite mesh and finite poses.
Take require_performs(const std::shared_ptr<const Avatar>& avatar);
/// Plays the start of a motion on the doll, and requires finite poses.
void require_playable(const Performance& motion);

/// A humanoid of a few triangles, with springs, constraints, a morph and expressions. Each variant
/// from 0 to 3 has four other materials.
Avatar make_doll(int variant = 0);
const std::shared_ptr<const Avatar>& doll();
/// A third of a second of dance.
const Performance& brief_dance();

/// A folder that lasts as long as the process. It holds `red.png`, `doll.glb`, and that file's
/// buffer as `doll body.bin`.
const test::Scratch& workspace();
/// Writes a file there, and returns its path.
std::filesystem::path write_input(const std::string& name, std::string_view bytes);

/// The bytes of a file in tests/released.
std::string released_file(const std::string& name);
/// The bytes of each file in a folder of the source tree, in order of name.
Seeds source_files(const std::string& folder);
/// For each item of a list in a JSON document, the document with that item alone in the list.
Seeds split_list(std::string_view document, const std::string& key);

}  // namespace baolero::fuzz
