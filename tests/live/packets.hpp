#pragma once

#include <bit>
#include <random>
#include <string>
#include <vector>

#include "baolero/animate/liven.hpp"
#include "baolero/dance/routine.hpp"
#include "sources/live/mark_packet.hpp"

/// Inputs for the tests of packets.
namespace baolero::test {

inline std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2)
    bytes += static_cast<char>(std::stoi(std::string(hex.substr(i, 2)), nullptr, 16));
  return bytes;
}

/// OSC is written out here again, so that the reader is not tested only against its own writer.
inline std::string osc_word(std::uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

inline std::string osc_text(const std::string& text) {
  return text + std::string(4 - text.size() % 4, '\0');
}

inline std::string vmc_message(const std::string& address, const std::string& name,
                               const std::vector<float>& numbers) {
  std::string bytes = osc_text("/VMC/Ext/" + address) +
                      osc_text(",s" + std::string(numbers.size(), 'f')) + osc_text(name);
  for (const float number : numbers) bytes += osc_word(std::bit_cast<std::uint32_t>(number));
  return bytes;
}

inline std::string vmc_apply() { return osc_text("/VMC/Ext/Blend/Apply") + osc_text(","); }

inline std::string osc_bundle(const std::vector<std::string>& elements) {
  std::string bytes = osc_text("#bundle") + osc_word(0) + osc_word(1);
  for (const std::string& element : elements) bytes += osc_word(element.size()) + element;
  return bytes;
}

/// No two landmarks are alike.
inline MarkPacket numbered_marks() {
  Landmarks marks;
  for (int i = 0; Landmark& mark : marks.values) {
    mark = {Vec2(100 + 10 * i, 20 * i), Vec3(i - 23.5f, 47 - 2 * i, 23.5f - i) / 64.f, i / 32.f};
    ++i;
  }
  return {marks, {1280, 720}};
}

/// The demo's dance with every finger and the face busy, and with a tracker's jitter on the body.
inline Performance busy_dance(float jitter_degrees = 0.5f) {
  Performance dance = demo_routine(30);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto jitter = [&] { return (random() % 1001 / 500.f - 1) * jitter_degrees * degree; };
  for (int t = 0; PerformanceFrame& frame : dance.frames) {
    const auto wave = [&](float rate) { return 0.5f + 0.5f * std::sin(rate * t / 30); };
    for (const Side side : both_sides)
      for (int i = 0; i < 5; ++i)
        bend_finger(frame.pose, side, i,
                    {0.1f * wave(2), wave(2 + 0.3f * i), 1.5f * wave(1 + 0.4f * i)});
    for (const Bone bone : all_bones)
      if (bone < Bone::left_thumb_metacarpal && parent_bone(bone) != Bone::head)
        frame.pose.rotations[bone] *= from_rotation_vector({jitter(), jitter(), jitter()});
    for (const Face face : {Face::aa, Face::oh, Face::blink, Face::happy, Face::brow_down})
      frame.face[face] = wave(9 - 0.4f * static_cast<int>(face));
    frame.gaze = {wave(3) - 0.5f, wave(2) - 0.5f};
    frame.face_driven = 1;
    frame.accent = wave(6);
    frame.hands_meet = 0.5f + wave(1) / 2;
    frame.hand_gap = Vec3(0.1f, -0.05f, 0.02f) * wave(1);
    ++t;
  }
  return dance;
}

}  // namespace baolero::test
