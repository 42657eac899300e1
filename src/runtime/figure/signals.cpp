#include "baolero/figure/signals.hpp"

#include <algorithm>

#include "baolero/core/text.hpp"

namespace baolero::figure {
namespace {

struct Standard {
  std::string_view name;
  Signal signal;
  float least = -1, most = 1;
  float initial = 0;
};

constexpr auto standards = std::to_array<Standard>({{"head_turn", Signal::head_turn, -30, 30},
                                                    {"head_nod", Signal::head_nod, -30, 30},
                                                    {"body_turn", Signal::body_turn, -30, 30},
                                                    {"facing", Signal::facing, -1, 1, 1},
                                                    {"breath", Signal::breath, 0},
                                                    {"blink_left", Signal::blink_left, 0},
                                                    {"blink_right", Signal::blink_right, 0},
                                                    {"gaze_x", Signal::gaze_x},
                                                    {"gaze_y", Signal::gaze_y},
                                                    {"brow", Signal::brow},
                                                    {"mouth_open", Signal::mouth_open, 0},
                                                    {"mouth_form", Signal::mouth_form},
                                                    {"viseme", Signal::viseme, 0, 5}});

struct CubismId {
  std::string_view id;
  Signal signal;
  float gain = 1;
  bool shuts = false;
};

/// From Live2D's list of standard parameters, as `plain_id` gives them.
constexpr auto cubism_ids =
    std::to_array<CubismId>({{"paramanglex", Signal::head_turn},
                             {"paramangley", Signal::head_nod},
                             {"paramanglez", Signal::head_tilt},
                             {"parambodyanglex", Signal::body_turn, 1 / 3.f},
                             {"parambodyangley", Signal::body_rise, 10},
                             {"parambodyanglez", Signal::body_lean, 0.5f},
                             {"parambreath", Signal::breath},
                             {"parameyelopen", Signal::blink_left, 1, true},
                             {"parameyeropen", Signal::blink_right, 1, true},
                             {"parameyelsmile", Signal::smile},
                             {"parameyersmile", Signal::smile},
                             {"paramcheek", Signal::smile, 0.6f},
                             {"parameyeballx", Signal::gaze_x},
                             {"parameyebally", Signal::gaze_y},
                             {"parambrowly", Signal::brow},
                             {"parambrowry", Signal::brow},
                             {"parammouthopeny", Signal::mouth_open},
                             {"parammouthform", Signal::mouth_form},
                             {"parama", Signal::aa},
                             {"parami", Signal::ih},
                             {"paramu", Signal::ou},
                             {"parame", Signal::ee},
                             {"paramo", Signal::oh}});

/// Older models spell ParamAngleX as PARAM_ANGLE_X.
std::string plain_id(std::string name) {
  std::erase(name, '_');
  return lower_case(std::move(name));
}

}  // namespace

std::vector<SignalBinding> find_listeners(const Cutout& cutout) {
  std::vector<SignalBinding> listeners;
  for (int i = 0; i < std::ssize(cutout.parameters); ++i) {
    const std::string& name = cutout.parameters[i].name;
    const auto* ours = std::ranges::find(standards, name, &Standard::name);
    const auto* theirs = std::ranges::find(cubism_ids, plain_id(name), &CubismId::id);
    if (ours != standards.end()) listeners.push_back({i, ours->signal});
    if (theirs != cubism_ids.end())
      listeners.push_back({i, theirs->signal, theirs->gain, theirs->shuts});
  }
  return listeners;
}

int find_parameter(const Cutout& cutout, std::string_view name) {
  const auto found = std::ranges::find(cutout.parameters, name, &Parameter::name);
  return found == cutout.parameters.end() ? -1
                                          : static_cast<int>(found - cutout.parameters.begin());
}

int need_parameter(Cutout& cutout, const Parameter& parameter) {
  if (find_parameter(cutout, parameter.name) < 0) cutout.parameters.push_back(parameter);
  return find_parameter(cutout, parameter.name);
}

int need_parameter(Cutout& cutout, Signal signal) {
  const Standard& one = *std::ranges::find(standards, signal, &Standard::signal);
  return need_parameter(cutout, {std::string(one.name), one.initial, one.least, one.most});
}

bool is_rigged(const Cutout& cutout, std::string_view name) {
  return std::ranges::contains(cutout.bindings, find_parameter(cutout, name), &Binding::parameter);
}

std::vector<Vec2> step_at(float value, float below, float above) {
  return {{value - 1, below}, {value, below}, {value + 1e-4f, above}, {value + 1, above}};
}

void add_standard_swings(Cutout& cutout) {
  if (!cutout.swings.empty()) return;
  for (int i = 0; i < std::ssize(cutout.parameters); ++i)
    for (const auto& [id, frequency_hz] :
         {std::pair("paramhairfront", 2.2f), {"paramhairside", 1.7f}, {"paramhairback", 1.2f}})
      if (plain_id(cutout.parameters[i].name) == id)
        cutout.swings.push_back({.parameter = i, .frequency_hz = frequency_hz});
}

void read_face(std::span<const float> weights, Vec2 gaze, Signals& signals) {
  using enum Face;
  constexpr float widest_gaze = 25 * degree;
  constexpr float least_open = 0.12f;
  FaceWeights face;
  std::ranges::copy(weights.first(std::min(weights.size(), face_count)), face.values.begin());
  signals[Signal::blink_left] = std::min(face[blink] + face[blink_left], 1.f);
  signals[Signal::blink_right] = std::min(face[blink] + face[blink_right], 1.f);
  const Vec2 look = glm::clamp(gaze / widest_gaze + Vec2(face[look_left] - face[look_right],
                                                         face[look_up] - face[look_down]),
                               -1.f, 1.f);
  signals[Signal::gaze_x] = look.x;
  signals[Signal::gaze_y] = look.y;
  signals[Signal::brow] =
      std::clamp(face[brow_up] + face[surprised] - face[brow_down] - 0.6f * face[angry], -1.f, 1.f);
  signals[Signal::smile] = std::max(face[happy], 0.5f * face[relaxed]);

  const auto vowels = std::span(face.values).subspan(static_cast<std::size_t>(aa), 5);
  std::ranges::copy(vowels, &signals[Signal::aa]);
  const float open = face[aa] + 0.5f * (face[ih] + face[ou]) + 0.65f * face[ee] + 0.85f * face[oh];
  signals[Signal::mouth_open] = std::min(open, 1.f);
  signals[Signal::viseme] =
      open < least_open ? 0 : 1.f + (std::ranges::max_element(vowels) - vowels.begin());
  signals[Signal::mouth_form] =
      std::clamp(signals[Signal::smile] - face[sad] - face[angry] + 0.5f * (face[ih] + face[ee]) -
                     face[ou] - 0.7f * face[oh],
                 -1.f, 1.f);
}

}  // namespace baolero::figure
