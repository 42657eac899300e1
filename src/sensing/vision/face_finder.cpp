#include "face_finder.hpp"

#include <algorithm>
#include <utility>

#include "baolero/core/filter.hpp"

namespace baolero {
namespace {

// The figures and indices are those of MediaPipe's face_landmark_cpu and iris_landmark_cpu graphs.
constexpr TensorLayout mesh_layout{.side = 192, .black = 0, .repeat_edges = true};
constexpr TensorLayout iris_layout{.side = 64, .black = 0, .repeat_edges = true};
constexpr std::size_t mesh_points = 468;
constexpr std::size_t eye_points = 71;
constexpr std::size_t iris_points = 5;

float slope_of(Vec2 line) { return std::atan2(line.y, line.x); }

Region from_mesh(const std::vector<Vec3>& mesh) {
  return Region::around(std::vector<Vec2>(mesh.begin(), mesh.end()), slope_of(mesh[263] - mesh[33]),
                        1.5f);
}

}  // namespace

Result<FaceFinder> FaceFinder::load(const std::filesystem::path& folder, float least_px) {
  auto mesh = Network::load(folder / "face_landmark.tflite", mesh_layout.values(),
                            {3 * mesh_points, 1}, 1, 2);
  if (!mesh) return std::unexpected(mesh.error());
  return Network::load(folder / "iris_landmark.tflite", iris_layout.values(),
                       {3 * eye_points, 3 * iris_points}, 2, 2)
      .transform(
          [&](Network&& iris) { return FaceFinder(std::move(*mesh), std::move(iris), least_px); });
}

std::vector<Vec3> FaceFinder::find_mesh(const Image& picture, const Region& region) {
  crop(picture, region, mesh_layout, mesh_.input(0));
  mesh_.start(0);
  mesh_.wait(0);
  const auto values = mesh_.output(0, 0);
  return tabulate(mesh_.output(0, 1)[0] > 0 ? mesh_points : 0, [&](std::size_t i) {
    const Vec3 place =
        Vec3(values[3 * i], values[3 * i + 1], values[3 * i + 2]) / Vec3(mesh_layout.side);
    return Vec3(region.to_pixel(place), place.z * region.side);
  });
}

void FaceFinder::refine_eyes(const Image& picture, FaceMarks& face) {
  // The model knows a right eye, so it sees the left one in a mirror.
  std::array<Region, 2> regions;
  for (const int side : {0, 1}) {
    const EyeMarks& eye = face.eyes[side];
    const Vec2 line = (eye.outer_corner - eye.inner_corner) * (side == 0 ? 1.f : -1.f);
    regions[side] = {(eye.outer_corner + eye.inner_corner) / 2.f, 2.3f * glm::length(line),
                     slope_of(line), side == 0};
    crop(picture, regions[side], iris_layout, iris_.input(side));
    iris_.start(side);
  }
  for (const int side : {0, 1}) {
    iris_.wait(side);
    const auto place = [&](Vec3& point, int output, std::size_t i) {
      const auto values = iris_.output(side, output);
      point = {
          regions[side].to_pixel(Vec2(values[3 * i], values[3 * i + 1]) / Vec2(iris_layout.side)),
          point.z};
    };
    EyeMarks& eye = face.eyes[side];
    place(eye.outer_corner, 0, 0);
    place(eye.lower_lid, 0, 4);
    place(eye.inner_corner, 0, 8);
    place(eye.upper_lid, 0, 12);
    place(eye.iris, 1, 0);
  }
}

std::optional<FaceMarks> FaceFinder::find(const Image& picture, const Landmarks& pose,
                                          std::optional<Region>& memory) {
  using enum Mark;
  const Vec2 eyes = middle_pixel(pose, left_eye);
  const Vec2 down = middle_pixel(pose, mouth_left) - eyes;
  const float width_px = std::max(glm::distance(pose[left_ear].pixel, pose[right_ear].pixel),
                                  2.2f * glm::length(down));
  const Region rough{eyes + 0.35f * down, 1.9f * width_px, std::atan2(-down.x, down.y)};
  const std::optional<Region> last = std::exchange(memory, std::nullopt);
  const bool faces_away =
      pose[nose].world.z < (pose[left_ear].world.z + pose[right_ear].world.z) / 2;
  if (width_px < least_px_ * (last ? 0.8f : 1) || faces_away) return std::nullopt;

  const bool followed = last && glm::distance(last->centre, rough.centre) < 0.25f * rough.side;
  std::vector<Vec3> mesh = find_mesh(picture, last && followed ? *last : rough);
  if (!followed && !mesh.empty()) mesh = find_mesh(picture, from_mesh(mesh));
  if (mesh.empty()) return std::nullopt;
  memory = from_mesh(mesh);
  FaceMarks face{.eyes = {{{mesh[263], mesh[362], mesh[386], mesh[374],
                            (mesh[386] + mesh[374]) / 2.f, mesh[296]},
                           {mesh[33], mesh[133], mesh[159], mesh[145],
                            (mesh[159] + mesh[145]) / 2.f, mesh[66]}}},
                 .mouth_corners = {mesh[291], mesh[61]},
                 .upper_lip = mesh[13],
                 .lower_lip = mesh[14],
                 .forehead = mesh[151],
                 .under_nose = mesh[2]};
  refine_eyes(picture, face);
  return face;
}

}  // namespace baolero
