#pragma once

#include <stdexcept>

#include "baolero/core/text.hpp"
#include "baolero/formats/load.hpp"
#include "baolero/platform/whole_file.hpp"
#include "baolero/rig/clip.hpp"

/// The readers of avatars. They throw `BadFile`, which `decode_avatar` turns into a `Result`.
namespace baolero::loading {

/// Its message continues "cannot load FILE: ".
struct BadFile : std::runtime_error {
  explicit BadFile(const std::string& cause,
                   const std::string& way_out = "Download or export it again.")
      : std::runtime_error(cause), hint(way_out) {}

  std::runtime_error hint;  ///< Copying this cannot throw, as copying a string can.
};

void check_limit(std::size_t count, std::size_t limit, const char* what);

/// A joint as one skin uses it.
struct Bind {
  int joint = 0;
  Mat4 to_joint{1};  ///< From the mesh's space.
  int skin = -1;     ///< The same for all the binds of one skin.
};

/// Runs a reader, and turns what it throws into an error that names the file.
template <class Read>
auto attempt(const std::filesystem::path& path, Read read) -> Result<decltype(read())> {
  const auto failure = [&](const std::string& cause, const std::string& hint) {
    return fail("cannot load " + path.string() + ": " + cause + (cause.ends_with('.') ? "" : "."),
                hint);
  };
  try {
    return read();
  } catch (const BadFile& fault) {
    return failure(fault.what(), fault.hint.what());
  } catch (const std::bad_alloc&) {
    return failure("it needs more memory than there is", "Check that it is whole, or simplify it.");
  }
}

/// The same for a reader that takes the bytes of the file.
template <class Read>
auto attempt_file(const std::filesystem::path& path, std::size_t max_bytes, Read read) {
  return read_whole_file(path, max_bytes).and_then([&](const std::string& bytes) {
    return attempt(path, [&] { return read(bytes); });
  });
}

/// An avatar or a model is read without its clips, and motion without its textures.
enum class Wanted : std::uint8_t { avatar, model, motion };

struct DraftClip {
  std::string name;
  std::vector<JointTrack> tracks;
  std::map<int, Keys<float>> morphs;
};

/// An avatar as its file has it, in any pose, units and axes. The skins of its vertices name binds,
/// not joints. Joint 0 is an added root, which `settle` turns and scales.
struct Draft {
  Wanted wanted = Wanted::avatar;
  Avatar avatar{.skeleton = {{{.name = "root"}}}};
  std::vector<Bind> binds;
  std::string format;
  bool is_vrm = false;
  std::vector<std::string> warnings;
  std::vector<DraftClip> clips;
  /// The joints whose motion stands for the face and the gaze, in a VRM animation.
  std::map<Face, int> face_joints;
  int gaze_joint = no_joint;
  /// Each joint's rotation when its angles are zero, which FBX calls its pre-rotation. May be
  /// empty.
  std::vector<Quat> joint_orients;

  /// Each checks the limits, and returns the new index.
  int add_joint(Joint joint);
  std::uint16_t add_bind(const Bind& bind);
  int add_morph(Morph morph);
  /// Decodes a PNG, JPEG or WebP file.
  int add_texture(std::string file, const std::string& name);

  /// Makes room for more of the mesh, within the limits.
  void expect(std::size_t vertices, std::size_t triangles, std::size_t deltas);
  void warn(const std::string& text);

 private:
  std::size_t vertices_ = 0, triangles_ = 0, deltas_ = 0, pixels_ = 0;
};

/// The bytes of a file that an avatar names, if it lies in the avatar's folder.
Result<std::string> read_beside(const std::filesystem::path& avatar,
                                const std::filesystem::path& name);

/// Goes by the content.
Draft read_draft(std::string_view bytes, const std::filesystem::path& path, Wanted wanted);
Draft read_gltf(std::string_view bytes, const std::filesystem::path& path, Wanted wanted);
Draft read_fbx(std::string_view bytes, const std::filesystem::path& path, Wanted wanted);

/// For each bind, whether any vertex has weight on it.
std::vector<bool> weighted_binds(const Draft& draft);

/// The names of some joints, for a message. A long list is cut short.
std::string list_joints(const Skeleton& skeleton, std::span<const int> joints);

/// A hint for a name that is no bone's.
std::string suggest_bone(std::string_view name);
/// The flag that gives a bone map for this kind of file.
std::string bone_map_flag(const Draft& draft);

/// Whether the file depends on its hierarchy, as a VRM does, so that no joint may change parents.
bool has_fixed_hierarchy(const Draft& draft);

/// Applies the user's map, and for a file with no humanoid, finds the rest from names and shape.
void map_humanoid(Draft& draft, const BoneMap& given);

/// Gives each channel of the face that has no expression the morphs whose names suggest it.
void guess_expressions(Draft& draft);

/// A plain rig may be saved in the middle of an animation. This puts it in the pose in which its
/// skins were bound, and returns whether that covered its limbs.
bool adopt_bind_pose(Draft& draft);

/// Gives joints the parents that the humanoid needs, without moving them. It mends rigs that relied
/// on their program's constraints, which an export leaves behind. Joints may change their indices.
void mend_hierarchy(Draft& draft);

/// Stands the skeleton on the floor in a T-pose, moves the mesh to it and measures the body.
void settle(Draft& draft);

/// For a thing with no body: only moves the mesh to where its nodes put it.
void settle_plain(Draft& draft);

}  // namespace baolero::loading
