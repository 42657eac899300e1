#include "group.hpp"

#include "baolero/avatar/actor.hpp"
#include "baolero/media/video_writer.hpp"
#include "baolero/render/renderer.hpp"
#include "files.hpp"

namespace baolero::test {

std::vector<Image> draw_group(std::span<const GroupMember> group, float seconds) {
  std::vector<SceneFrame> scenes(static_cast<std::size_t>(seconds * group_fps),
                                 {.camera = tripod(group_size)});
  for (const GroupMember& member : group) {
    const auto figure = make_figure(member.clothes);
    const Take take = perform(figure, member.motion, group_fps);
    for (std::size_t t = 0; t < scenes.size(); ++t)
      scenes[t].instances.push_back(
          {figure,
           take.frames[std::min(t, take.frames.size() - 1)],
           {.translation = member.place(static_cast<float>(t / group_fps)),
            .scale = Vec3(member.size)}});
  }
  Renderer renderer = must(Renderer::create(group_size, RendererKind::cpu));
  std::vector<Image> pictures;
  pictures.reserve(scenes.size());
  for (const SceneFrame& scene : scenes) pictures.push_back(must(renderer.draw(scene)));
  return pictures;
}

Vec2 group_pixel(Vec3 point) {
  const Vec4 clip = tripod(group_size).view_projection(group_size.aspect()) * Vec4(point, 1);
  return (Vec2(clip) / clip.w + 1.f) * Vec2(group_size.width, group_size.height) / 2.f;
}

void film_group(const std::filesystem::path& path, std::span<const GroupMember> group,
                float seconds) {
  auto file = must(StagedFile::create(path));
  auto writer = must(VideoWriter::open(file, {group_size, group_fps}, std::nullopt));
  for (const Image& picture : draw_group(group, seconds)) must(writer.write(picture));
  must(writer.finish());
  must(file.commit());
}

}  // namespace baolero::test
