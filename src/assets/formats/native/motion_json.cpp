#include <format>
#include <ranges>

#include "baolero/animate/body_shape.hpp"
#include "baolero/core/limits.hpp"
#include "motion_readers.hpp"
#include "typed_json.hpp"

/// Each channel is a flat list of numbers: one set for each frame, or one set for all. A channel
/// that is left out is at rest.
namespace baolero {
namespace {

constexpr PerSupport<std::string_view> support_names{{"leftHand", "rightHand", "leftElbow",
                                                      "rightElbow", "leftKnee", "rightKnee", "seat",
                                                      "back", "head"}};

/// Version 2 added `supported`. A motion with none is still written as version 1, which older
/// releases can open.
constexpr std::size_t newest_motion_version = 2;

/// Calls `visit(group, name, get)` for each channel, where `get` finds its value in a frame.
template <class Visit>
void for_each_channel(Visit visit) {
  visit("", "travel", [](auto& frame) -> auto& { return frame.pose.travel; });
  visit("", "gaze", [](auto& frame) -> auto& { return frame.gaze; });
  visit("", "faceDriven", [](auto& frame) -> auto& { return frame.face_driven; });
  visit("", "handsMeet", [](auto& frame) -> auto& { return frame.hands_meet; });
  visit("", "accent", [](auto& frame) -> auto& { return frame.accent; });
  visit("", "handGap", [](auto& frame) -> auto& { return frame.hand_gap; });
  for (const Side side : both_sides)
    visit("planted", side == Side::left ? "left" : "right",
          [side](auto& frame) -> auto& { return frame.planted[side]; });
  for (const Support part : all_supports)
    visit("supported", support_names[part],
          [part](auto& frame) -> auto& { return frame.supported[part]; });
  for (const Bone bone : all_bones)
    visit("rotations", bone_name(bone),
          [bone](auto& frame) -> auto& { return frame.pose.rotations[bone]; });
  for (const Face face : all_faces)
    visit("face", face_name(face), [face](auto& frame) -> auto& { return frame.face[face]; });
}

template <class T>
constexpr std::size_t width_of = 1;
template <class T>
  requires requires { T::length(); }
constexpr std::size_t width_of<T> = T::length();

template <class T>
void append_numbers(std::string& text, const T& value) {
  for (std::size_t i = 0; i < width_of<T>; ++i) {
    double number = 0;
    if constexpr (std::is_arithmetic_v<T>)
      number = value;
    else
      number = value[static_cast<int>(i)];
    std::format_to(std::back_inserter(text), "{}{}", text.ends_with('[') ? "" : ",",
                   std::round(number * 1e5) / 1e5 + 0.);
  }
}

void set_value(bool& value, const float* numbers) { value = *numbers > 0.5f; }
void set_value(float& value, const float* numbers) { value = std::clamp(*numbers, 0.f, 1.f); }
void set_value(Vec2& value, const float* numbers) { value = {numbers[0], numbers[1]}; }
void set_value(Vec3& value, const float* numbers) { value = {numbers[0], numbers[1], numbers[2]}; }
void set_value(Quat& value, const float* numbers) {
  value = glm::normalize(Quat(numbers[3], numbers[0], numbers[1], numbers[2]));
}

LoadedMotion read_motion_channels(const loading::Field& root) {
  using namespace loading;
  check_version(root["version"], newest_motion_version);
  std::map<std::string_view, std::vector<std::string_view>> known{
      {"",
       {"format", "version", "fps", "frames", "clean", "planted", "supported", "rotations",
        "face"}}};
  for_each_channel([&](std::string_view group, std::string_view name, auto /*get*/) {
    known[group].push_back(name);
  });
  for (const auto& [group, names] : known) (group.empty() ? root : root[group]).allow_only(names);

  LoadedMotion motion{.performance = {.fps = root["fps"].number(), .clean = root["clean"].flag()},
                      .format = std::format("Baolero motion {}", root["version"].count())};
  auto& frames = motion.performance.frames;
  check_timing(motion.performance.fps, root["frames"].count());
  if (motion.performance.fps > limits::max_fps)
    root["fps"].refuse(std::format("is over {}", limits::max_fps));
  frames.resize(root["frames"].count());

  for_each_channel([&](std::string_view group, std::string_view name, auto get) {
    const Field channel = (group.empty() ? root : root[group])[name];
    if (!channel) return;
    const std::size_t width = width_of<std::remove_cvref_t<decltype(get(frames[0]))>>;
    const std::vector<float> numbers = channel.numbers();
    if (numbers.size() != width && numbers.size() != width * frames.size())
      channel.refuse(std::format("has {} numbers, but {} frames need {}", numbers.size(),
                                 frames.size(), width * frames.size()));
    for (std::size_t t = 0; t < frames.size(); ++t)
      set_value(get(frames[t]), &numbers[t * width % numbers.size()]);
  });
  return motion;
}

}  // namespace

std::string encode_json(const Performance& performance, const Monitor& monitor) {
  const auto& frames = performance.frames;
  std::string text = std::format(
      "{{\n\"format\": \"baolero-motion\",\n\"version\": {},\n\"fps\": {},\n\"frames\": "
      "{},\n\"clean\": {}",
      std::ranges::any_of(frames, is_floor_work) ? newest_motion_version : 1, performance.fps,
      frames.size(), performance.clean);
  std::string_view open;
  for_each_channel([&](std::string_view group, std::string_view name, auto get) {
    monitor.throw_if_cancelled();
    const PerformanceFrame rest;
    const bool still =
        std::ranges::all_of(frames, [&](auto& frame) { return get(frame) == get(frames[0]); });
    if (still && get(frames[0]) == get(rest)) return;
    text += group != open && !open.empty() ? "\n},\n" : ",\n";
    if (std::exchange(open, group) != group) text += std::format("\"{}\": {{\n", group);
    text += std::format("{}\"{}\": [", group.empty() ? "" : "  ", name);
    for (const PerformanceFrame& frame : std::span(frames).first(still ? 1 : frames.size()))
      append_numbers(text, get(frame));
    text += ']';
  });
  return text + (open.empty() ? "\n}\n" : "\n}\n}\n");
}

std::string encode_json_piece(const Performance& performance) {
  return loading::record_separator + encode_json(performance);
}

LoadedMotion loading::read_motion_pieces(std::string_view text) {
  LoadedMotion whole{.format = "Baolero recording 1"};
  auto& frames = whole.performance.frames;
  for (const auto record : std::views::split(text.substr(1), record_separator)) {
    const std::string_view piece(record);
    if (record.end() == text.end() && !frames.empty() && !nlohmann::json::accept(piece)) {
      whole.warnings.emplace_back("its last moment is cut short, and is left out");
      break;
    }
    const nlohmann::json document = parse_json(piece, limits::max_motion_json_values);
    const Performance part = read_motion_channels(Field(document)).performance;
    if (frames.empty()) whole.performance.fps = part.fps;
    check_timing(whole.performance.fps, frames.size() + part.frames.size());
    frames.insert(frames.end(), part.frames.begin(), part.frames.end());
  }
  check_timing(whole.performance.fps, frames.size());
  return whole;
}

LoadedMotion loading::read_motion_json(std::string_view text) {
  return read_typed_json(text, "docs/reference/motion.md", read_motion_channels,
                         limits::max_motion_json_values);
}

}  // namespace baolero
