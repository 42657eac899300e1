#pragma once

#include "baolero/figure/segments.hpp"
#include "baolero/rig/face.hpp"

/// What a performance tells a 2D figure, and the standard parameters that hear it.
namespace baolero::figure {

/// Each is 0 at rest. docs/reference/figures.md gives their units.
// clang-format off
enum class Signal : std::uint8_t {
  head_turn, head_nod, head_tilt, body_turn, body_lean, body_rise, facing, breath,
  blink_left, blink_right, gaze_x, gaze_y, brow, smile,
  mouth_open, mouth_form, viseme, aa, ih, ou, ee, oh,
};
// clang-format on
using Signals = EnumArray<Signal, float, 22>;

struct SignalBinding {
  int parameter = 0;
  Signal signal = Signal::head_turn;
  float gain = 1;
  bool shuts = false;  ///< The signal takes a share of the value away, and adds nothing.
};

std::vector<SignalBinding> find_listeners(const Cutout& cutout);

/// Its index, or -1.
int find_parameter(const Cutout& cutout, std::string_view name);
/// Its index, once it is added if need be.
int need_parameter(Cutout& cutout, const Parameter& parameter);
int need_parameter(Cutout& cutout, Signal signal);
/// Whether the figure has a parameter of this name that drives anything.
bool is_rigged(const Cutout& cutout, std::string_view name);
/// The points of a binding that gives `below` up to a value and `above` beyond it.
std::vector<Vec2> step_at(float value, float below, float above);
/// Live2D's standard parameters for hair swing, unless the figure has its own swings.
void add_standard_swings(Cutout& cutout);

/// `weights` starts with those of a face.
void read_face(std::span<const float> weights, Vec2 gaze, Signals& signals);

/// A body as it is seen from the front.
struct FrontPose {
  struct Link {
    float turn = 0;  ///< Clockwise on the stage, from how it is drawn.
    float stretch = 1;
    float depth = 0;  ///< From -1 behind the body to 1 in front of the face.
  };
  PerSegment<Link> links;
  Vec3 origin{0};  ///< In the model's space.
  float heading = 0;
};

/// `led` is how far each limb follows the body: the arms and then the legs, the left one first.
FrontPose read_body(const BodyLayout& build, const Proportions& proportions, const HumanPose& pose,
                    Quat place, std::span<const float, 4> led, Signals& signals);

/// An arm that points at the camera would spin on the screen, so the shorter a link is seen, the
/// slower it may turn from where it last was.
void steady_arms(FrontPose& stance, std::span<float, 4> last_turns, float step_s);

}  // namespace baolero::figure
