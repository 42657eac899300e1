#pragma once

#include <string_view>

#include "baolero/rig/face.hpp"

namespace baolero::vmc {

inline constexpr std::string_view ok_address = "/VMC/Ext/OK";
inline constexpr std::string_view time_address = "/VMC/Ext/T";
inline constexpr std::string_view root_address = "/VMC/Ext/Root/Pos";
inline constexpr std::string_view bone_address = "/VMC/Ext/Bone/Pos";
inline constexpr std::string_view value_address = "/VMC/Ext/Blend/Val";
inline constexpr std::string_view apply_address = "/VMC/Ext/Blend/Apply";

/// VRM 0.x has no preset for surprise or the brows. Those names are VSeeFace's.
inline constexpr EnumArray<Face, std::string_view, face_count> vrm0_names{
    {"Joy",      "Angry",    "Sorrow",    "Fun",     "Surprised", "A",         "I",
     "U",        "E",        "O",         "Blink",   "Blink_L",   "Blink_R",   "LookUp",
     "LookDown", "LookLeft", "LookRight", "Neutral", "Brows up",  "Brows down"}};

}  // namespace baolero::vmc
