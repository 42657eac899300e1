#include "pose_book.hpp"

#include "lines.hpp"

namespace baolero::loading {
namespace {

constexpr const char* own_poses =
#include "poses.json.inc"
    ;

/// A list, or an object with x, y, z and w.
template <int N>
glm::vec<N, float> read_pose_vector(const Field& field) {
  constexpr auto axes = std::to_array<std::string_view>({"x", "y", "z", "w"});
  if (field.is_object()) field.allow_only({axes.begin(), axes.begin() + N});
  return field.vector(glm::vec<N, float>(0));
}

void read_side(const Field& pose, const std::string& word, Side side, KeyPose& key) {
  const auto part = [&](const char* name, const char* both) {
    return pose[word + name] ? pose[word + name] : pose[both];
  };
  const auto bounded = [](Vec4 value, float most) { return glm::clamp(value, -most, most); };
  if (const Field angles = part("Arm", "arms"))
    key.arms[side] = bounded(read_pose_vector<4>(angles), 360) * degree;
  if (const Field place = part("Hand", "hands"))
    key.arms[side] = arm_reaching(bounded(read_pose_vector<4>(place), 2));
  if (const Field angles = part("Wrist", "wrists"))
    key.wrists[side] = bounded(read_pose_vector<4>(angles), 180) * degree;
  if (const Field closed = part("Fingers", "fingers"))
    key.fingers[side] = bounded(read_pose_vector<4>(closed), 1);
  if (const Field place = part("Foot", "feet")) {
    const Vec4 given = read_pose_vector<4>(place);
    key.feet[side] = bounded(given * Vec4(1, 1, 1, degree), 5);
  }
}

/// Sets only what the pose names.
void read_pose_into(const Field& pose, bool mirrored, KeyPose& key) {
  pose.allow_only({"x",       "z",           "turn",         "through", "hips",      "pelvis",
                   "spine",   "head",        "face",         "arms",    "leftArm",   "rightArm",
                   "hands",   "leftHand",    "rightHand",    "wrists",  "leftWrist", "rightWrist",
                   "fingers", "leftFingers", "rightFingers", "feet",    "leftFoot",  "rightFoot"});
  const float sign = mirrored ? -1 : 1;
  if (pose["x"]) key.origin.x = sign * pose["x"].number_within(0, -5, 5);
  if (pose["z"]) key.origin.z = pose["z"].number_within(0, -5, 5);
  if (pose["turn"]) key.turn = sign * pose["turn"].number_within(0, -3600, 3600) * degree;
  key.through = pose["through"].flag(key.through);
  if (pose["hips"])
    key.hips = glm::clamp(read_pose_vector<3>(pose["hips"]), -5.f, 5.f) * Vec3(sign, 1, 1);
  for (const auto& [name, part] : {std::pair("pelvis", &KeyPose::pelvis),
                                   {"spine", &KeyPose::spine},
                                   {"head", &KeyPose::head}})
    if (pose[name])
      key.*part =
          glm::clamp(read_pose_vector<3>(pose[name]), -180.f, 180.f) * Vec3(1, sign, sign) * degree;
  for (const Side side : both_sides)
    read_side(pose, (side == Side::left) != mirrored ? "left" : "right", side, key);
  for (const auto& [name, weight] : pose["face"].members()) {
    auto face = find_face(name);
    if (!face) weight.refuse("is not an expression, such as happy");
    if (mirrored && (face == Face::blink_left || face == Face::blink_right))
      face = face == Face::blink_left ? Face::blink_right : Face::blink_left;
    key.face[*face] = weight.number_within(0, 0, 1);
  }
}

}  // namespace

PoseBook::PoseBook(Field poses) : file_(std::move(poses)), own_(parse_json(own_poses)) {}

KeyPose PoseBook::read(const Field& names, const Field& changes, bool mirrored) const {
  KeyPose key;
  const std::string words = "stand " + names.text();
  for (std::string_view rest = words; !rest.empty();) {
    std::string_view name = take_word(rest);
    const bool flipped = name.starts_with('~');
    name.remove_prefix(flipped ? 1 : 0);
    const Field pose = file_[name] ? file_[name] : Field(own_)["poses"][name];
    if (!name.empty() && !pose) {
      std::vector<std::string> known;
      for (const Field& book : {file_, Field(own_)["poses"]})
        for (const auto& [other, value] : book.members()) known.push_back(other);
      names.refuse("names " + quote_word(name) + ", which is not a pose", suggest(name, known));
    }
    read_pose_into(pose, mirrored != flipped, key);
  }
  read_pose_into(changes, mirrored, key);
  return key;
}

}  // namespace baolero::loading
