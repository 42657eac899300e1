#include "baolero/rig/face.hpp"

namespace baolero {

std::string_view face_name(Face face) {
  static constexpr EnumArray<Face, std::string_view, face_count> names{
      {"happy",    "angry",    "sad",       "relaxed", "surprised", "aa",         "ih",
       "ou",       "ee",       "oh",        "blink",   "blinkLeft", "blinkRight", "lookUp",
       "lookDown", "lookLeft", "lookRight", "neutral", "browUp",    "browDown"}};
  return names[face];
}

FaceWeights blend(const FaceWeights& from, const FaceWeights& to, float share) {
  FaceWeights weights;
  for (const Face face : all_faces) weights[face] = from[face] + (to[face] - from[face]) * share;
  return weights;
}

std::optional<Face> find_face(std::string_view name) {
  for (const Face face : all_faces)
    if (face_name(face) == name) return face;
  return std::nullopt;
}

}  // namespace baolero
