#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "baolero/avatar/avatar.hpp"
#include "baolero/live/packet_status.hpp"
#include "baolero/rig/performance.hpp"
#include "baolero/rig/take.hpp"

/// The Virtual Motion Capture protocol. docs/reference/protocols.md lists the supported messages.
namespace baolero {

namespace osc {
struct Message;
}

inline constexpr std::size_t max_vmc_shapes = 256;
inline constexpr std::size_t max_vmc_name_bytes = 64;

struct VmcFrame {
  /// VMC says nothing of contacts, so no foot is planted.
  PerformanceFrame frame;
  bool has_body = false;  ///< Some bone other than the eyes and the jaw has been received.
  bool has_face = false;  ///< Blend shapes have been applied.
  /// The weights of custom (not preset) blend shapes, under the sender's names.
  std::vector<std::pair<std::string, float>> others;
  /// Which bones have been received. The others are in the T-pose; a sender may send only the head.
  PerBone<bool> sent;
};

/// The bones of a VRM as its file has them, which the protocol recommends to send: each is relative
/// to its parent node, rest rotation included. Normalised bones have no rotation in the T-pose.
class RawBones {
 public:
  /// The avatar must come from a VRM file. One of version 0.x faces the other way.
  RawBones(const Avatar& avatar, bool is_vrm0);

  /// A bone of a pose of the avatar, which must have that bone.
  Transform raw(Bone bone, std::span<const Transform> pose) const;
  /// Normalises the bones that a sender has sent, unless they are so already. The protocol does not
  /// say which kind they are, so they count as raw if they look like this avatar's.
  void normalise(PerBone<std::optional<Transform>>& sent) const;

 private:
  /// Between the axes of the file's nodes and those of the protocol, in either direction.
  Transform turned(const Transform& local) const;
  /// Where a bone is from its parent bone in the T-pose, given its place in its parent node.
  Vec3 normalised_offset(Bone bone, Vec3 translation) const;
  bool looks_raw(const PerBone<std::optional<Transform>>& sent) const;

  Skeleton skeleton_;
  RestPose rest_;
  Quat facing_;
};

/// Reads VMC packets. Values persist until they are sent again, so use a new reader per sender.
class VmcReader {
 public:
  /// Without `RawBones`, all incoming bones are treated as normalised.
  explicit VmcReader(std::shared_ptr<const RawBones> raw = {}) : raw_(std::move(raw)) {}

  PacketStatus take(std::string_view packet);
  /// The current frame, if it changed since the last call. Blend values take effect on Apply.
  std::optional<VmcFrame> newest();

 private:
  struct Shape {
    std::string name;
    float pending = 0;
    std::optional<float> applied;
  };

  void take_bone(const osc::Message& message);
  void take_shape(std::string_view name, float weight);
  void apply_shapes();
  Vec3 find_travel(const HumanPose& pose, const PerBone<std::optional<Transform>>& bones);

  std::shared_ptr<const RawBones> raw_;
  Transform root_;
  /// Indexed by `Bone`, followed by the two thumb bones that Unity calls "Intermediate".
  std::array<std::optional<Transform>, bone_count + 2> bones_;
  bool unity_thumbs_ = true;
  FaceWeights pending_face_, face_;
  std::vector<Shape> shapes_;
  bool pending_ = false;
  bool has_face_ = false;
  bool changed_ = false;
  float leg_m_ = 0;
  std::optional<float> ankle_m_;  ///< How high the sender's ankle is when it stands.
};

class VmcWriter {
 public:
  /// Presets go by their names in VRM 0.x, as the protocol asks, unless `vrm1_names`. With
  /// `raw` it sends the raw bones of the pose that is shown, and otherwise normalised ones.
  explicit VmcWriter(std::shared_ptr<const Avatar> avatar, bool vrm1_names = false,
                     std::shared_ptr<const RawBones> raw = {});

  /// One frame, as OSC bundles to be sent in order.
  std::vector<std::string> packets(const HumanPose& fitted, const TakeFrame& shown,
                                   double time_s) const;

 private:
  std::shared_ptr<const Avatar> avatar_;
  std::shared_ptr<const RawBones> raw_;
  PerBone<std::string> bone_names_;
  std::vector<std::string> shape_names_;
};

}  // namespace baolero
