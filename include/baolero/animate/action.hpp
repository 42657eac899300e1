#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "baolero/animate/move.hpp"

namespace baolero {

/// What one or two characters do in a story, for bodies of any size. docs/reference/actions.md
/// describes it. Role 0 is the one who does it, and role 1 the partner.
template <class T>
using PerRole = std::array<T, 2>;

/// The points of interest on a body, and on the prop that it holds or picks up.
// clang-format off
enum class Spot : std::uint8_t {
  palm, shoulder, back, waist, cheek, eye, ear,  // One on each side.
  head_top, mouth, chest, belly,
  prop_grip, prop_tip,
};
// clang-format on
inline constexpr std::size_t body_spot_count = 11;

struct SpotOf {
  int role = 0;
  Spot spot = Spot::palm;
  Side side = Side::right;

  bool on_prop() const { return spot >= Spot::prop_grip; }
  bool operator==(const SpotOf&) const = default;
};

/// Brings two spots together, face to face.
struct Reach {
  /// `near` takes the nearest skin in place of a spot that is out of reach, and says so. `loose`
  /// does so silently. `towards` only leans.
  enum class Need : std::uint8_t { exact, near, loose, towards };

  SpotOf from, to;
  Need need = Need::exact;
  float gap = 0;  ///< Left between them, in heights of the taller.
};

/// What is walked to, turned to or looked at.
enum class Aim : std::uint8_t {
  none,
  partner,
  talk,
  prop,
  place,
  seat,
  ahead,
  back,
  audience,
  middle
};
enum class Stance : std::uint8_t { stand, seat, floor };
enum class Focus : std::uint8_t { none, both, contact, doer, partner };

/// The roles begin and end a step together. What it leaves out stays as it was.
struct ActionStep {
  int id = 0;  ///< Repeats of a step share it.
  float duration_s = 0.5f;
  PerRole<std::optional<KeyPose>> poses;
  std::optional<std::vector<Reach>> reaches;  ///< An empty list retracts.
  PerRole<Aim> walk_to{}, turn{};
  PerRole<std::optional<Aim>> look;
  PerRole<std::optional<Stance>> stances;
  PerRole<bool> grasp{}, release{};
  bool run = false;
  bool perform = false;  ///< The plan's motion.
  int shakes = 0;
  Focus focus = Focus::none;
};

struct Action {
  std::string name;
  std::vector<std::string> words;  ///< That call for it, if the lexicon does not know it.
  bool for_two = false;
  bool beside = false;   ///< They stand side by side, and not face to face.
  bool mirrors = false;  ///< It is written for a doer on the audience's left, and mirrored if not.
  bool seated = false;   ///< Nobody need stand up for it.
  bool loops = false;    ///< `interact` repeats for as long as there are words.
  float gap = 0.15f;     ///< Between them if nothing prevents it, in heights of the taller.
  std::string mood;      ///< Unless the plan has one.
  PerRole<std::string> props;  ///< The kind that each holds, unless the plan names one.
  std::vector<std::pair<std::string, std::string>> swaps;  ///< A kind, and the one used for it.
  std::vector<ActionStep> prepare, interact, finish;
  bool unwilling = false;  ///< The partner does not stoop or lean to be reached.
};

}  // namespace baolero
