#include <algorithm>
#include <format>

#include "lines.hpp"
#include "motion_readers.hpp"

namespace baolero::loading {
namespace {

struct BvhChannel {
  enum class Kind : std::uint8_t { position, rotation, scale };
  int joint;
  int axis;
  Kind kind;
};

class BvhReader {
 public:
  explicit BvhReader(std::string_view text) : lines_(text) {
    draft_.format = "BVH";
    draft_.wanted = Wanted::motion;
  }

  LoadedMotion read(const BoneMap& bones) {
    expect("hierarchy");
    read_hierarchy();
    const auto [declared, step_s] = read_timing();
    read_frames(declared);
    map_humanoid(draft_, bones);
    const bool adds = positions_add();
    return retarget_draft(draft_, {.fps = 1 / step_s,
                                   .frames = values_.size() / channels_.size(),
                                   .pose = [&](std::size_t t, std::span<Transform> pose) {
                                     pose_at(t, adds, pose);
                                   }});
  }

 private:
  /// In lower case. Braces and colons end a word, as some writers leave no space. Colons are
  /// skipped.
  std::string next_word() {
    while ((line_ = trimmed(line_)).empty() || line_.starts_with(':')) {
      const auto next = line_.empty() ? lines_.next() : line_.substr(1);
      if (!next) lines_.refuse("is the last, and the file is cut short");
      line_ = *next;
    }
    const std::string_view found =
        line_.substr(0, std::max<std::size_t>(line_.find_first_of(" \t{}:"), 1));
    line_.remove_prefix(found.size());
    return lower_case(std::string(found));
  }

  void expect(std::string_view wanted) {
    if (const std::string found = next_word(); found != wanted)
      lines_.refuse(std::format("has {} where \"{}\" should be", quote_word(found), wanted));
  }

  float number() { return lines_.to_number(next_word()); }

  /// A name is the rest of its line, and may hold spaces.
  std::string name() {
    const std::string_view found = line_.substr(0, line_.find('{'));
    line_.remove_prefix(found.size());
    return std::string(trimmed(found).substr(0, 200));
  }

  void read_channels(int joint) {
    const float count = number();
    if (count < 0 || count > 9) lines_.refuse("has a number of channels that is not from 0 to 9");
    for (int i = 0; i < count; ++i) {
      const std::string found = next_word();
      constexpr std::array<std::string_view, 3> kinds{"position", "rotation", "scale"};
      const auto* kind = std::ranges::find(kinds, std::string_view(found).substr(1));
      if (found[0] < 'x' || found[0] > 'z' || kind == kinds.end())
        lines_.refuse("has " + quote_word(found) + " where a channel such as Xrotation should be");
      channels_.push_back(
          {joint, found[0] - 'x', static_cast<BvhChannel::Kind>(kind - kinds.begin())});
    }
  }

  void read_hierarchy() {
    auto& joints = draft_.avatar.skeleton.joints;
    int open = 0;
    for (std::string found = next_word(); open != 0 || found != "motion"; found = next_word()) {
      if (found == "root" || found == "joint" || found == "end") {
        const std::string own = name();
        expect("{");
        open = draft_.add_joint({found == "end" ? "" : own, open});
      } else if (open != 0 && found == "offset") {
        for (int axis = 0; axis < 3; ++axis) joints[open].rest.translation[axis] = number();
      } else if (open != 0 && found == "channels") {
        read_channels(open);
      } else if (open != 0 && found == "}") {
        open = joints[open].parent;
      } else {
        lines_.refuse(found == "motion"
                          ? "starts the motion before every { is closed"
                          : "has " + quote_word(found) + ", which has no place there");
      }
    }
    if (channels_.empty()) lines_.refuse("starts the motion, but no joint has a channel");
  }

  std::pair<float, float> read_timing() {
    expect("frames");
    const float declared = number();
    expect("frame");
    expect("time");
    const float step_s = number();
    if (!(step_s > 0)) lines_.refuse("has a frame time that is not above 0");
    return {declared, step_s};
  }

  /// A frame is a line, unless the lines are wrapped and the count of frames bears that out.
  void read_frames(float declared) {
    const std::size_t width = channels_.size();
    std::optional<std::pair<Lines, std::size_t>> odd;
    std::size_t last_line = 0;
    bool straddles = false;  // A line holds the end of one frame and the start of the next.
    while (auto line = lines_.next()) {
      const std::size_t before = values_.size();
      for (line = trimmed(*line); !line->empty();)
        values_.push_back(lines_.to_number(take_word(*line)));
      if (!odd && values_.size() - before != width) odd.emplace(lines_, values_.size() - before);
      last_line = lines_.number();
      straddles |= before % width != 0 && (values_.size() - 1) / width != before / width;
    }
    const std::size_t frames = values_.size() / width;
    if (odd && (straddles || values_.size() % width != 0 || frames != declared)) {
      if (odd->first.number() != last_line || odd->second > width || frames == 0)
        odd->first.refuse(
            std::format("has {} numbers, but the joints have {} channels", odd->second, width));
      draft_.warn(std::format("line {} is cut short, and is left out", last_line));
    } else if (frames != declared) {
      draft_.warn(std::format("it says that it has {} frames, but has {}", declared, frames));
    }
    if (frames == 0) lines_.refuse("is the last, and no frame follows");
  }

  /// Most writers' positions take the offset's place. Some add to it, and leave a bone's at 0.
  bool positions_add() const {
    const Skeleton& skeleton = draft_.avatar.skeleton;
    float offsets = 0;
    float positions = 0;
    for (std::size_t i = 0; i < channels_.size(); ++i) {
      const auto [joint, axis, kind] = channels_[i];
      if (kind != BvhChannel::Kind::position || joint <= skeleton.humanoid[Bone::hips]) continue;
      offsets += std::abs(skeleton.joints[joint].rest.translation[axis]);
      positions += std::abs(values_[i]);
    }
    return positions < offsets / 4;
  }

  void pose_at(std::size_t t, bool adds, std::span<Transform> pose) const {
    std::ranges::transform(draft_.avatar.skeleton.joints, pose.begin(), &Joint::rest);
    for (const float* value = &values_[t * channels_.size()];
         const auto [joint, axis, kind] : channels_) {
      Transform& local = pose[joint];
      if (kind == BvhChannel::Kind::position)
        local.translation[axis] = *value + (adds ? local.translation[axis] : 0);
      if (kind == BvhChannel::Kind::rotation)
        local.rotation *= glm::angleAxis(*value * degree, Mat3(1)[axis]);
      ++value;
    }
  }

  Lines lines_;
  std::string_view line_;
  Draft draft_;
  std::vector<BvhChannel> channels_;
  std::vector<float> values_;
};

}  // namespace

LoadedMotion read_bvh(std::string_view text, const BoneMap& bones) {
  return BvhReader(text).read(bones);
}

}  // namespace baolero::loading
