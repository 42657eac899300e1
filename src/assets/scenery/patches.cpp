#include "patches.hpp"

#include <algorithm>
#include <format>

#include "baolero/core/limits.hpp"
#include "forms.hpp"
#include "triangles.hpp"

namespace baolero::scenery {
namespace {

SceneryPatch place_patch(const SceneryPart& part, Vec3 colour, Shape shape) {
  SceneryPatch patch{&part, colour};
  Bounds own;
  for (const Vec3 position : shape.positions) own.add(position);
  const Mat3 for_normals = glm::transpose(glm::inverse(Mat3(part.placing)));
  for (std::size_t i = 0; i < shape.positions.size(); ++i) {
    Vec3& position = shape.positions[i];
    const float height = (position.y - own.low.y) / std::max(own.size().y, 1e-6f);
    const float opacity = part.form == PartForm::haze ? haze_share(part, position) : 1;
    // Mixed as roots, a fade looks even.
    const Vec3 root = glm::mix(glm::sqrt(part.fade.value_or(colour)), glm::sqrt(colour), height);
    patch.colours.emplace_back(root * root, part.opacity * opacity);
    position = transform_point(part.placing, position);
    shape.normals[i] = direction_or(for_normals * shape.normals[i], y_axis);
    patch.bounds.add(position);
  }
  if (glm::determinant(Mat3(part.placing)) < 0) std::ranges::reverse(shape.indices);
  patch.shape = std::move(shape);
  return patch;
}

}  // namespace

SceneryPatch make_patch(const SceneryPart& part) {
  return place_patch(part, part.colour, make_form(part, false));
}

Result<std::vector<SceneryPatch>> make_patches(const SceneryFile& file,
                                               const std::filesystem::path& path, bool fine) {
  const auto refuse = [&](const std::string& cause, const char* hint) {
    return fail("cannot load " + path.string() + ": " + cause + ".", hint);
  };
  const auto is_near = [](Vec3 point) { return glm::length(point) <= limits::max_scenery_m; };
  std::vector<SceneryPatch> patches;
  std::size_t triangles = 0;
  for (const SceneryPart& part : file.parts) {
    const Shape form = make_form(part, fine);
    // The holes in a panel cost as much to make as the rest.
    triangles += std::max(form.indices.size() / 3, form.positions.size());
    if (triangles > limits::max_scenery_triangles)
      return refuse(
          std::format("it is over the limit of {} triangles", limits::max_scenery_triangles),
          "Use fewer copies, tiles or sides.");
    for (const bool striped : {false, true}) {
      Shape shape = keep_triangles(form, [&](const Triangle& t) {
                      return striped == (part.stripes && is_in_stripe(part, middle_of(t)));
                    }).first;
      if (shape.indices.empty()) continue;
      patches.push_back(place_patch(
          part, striped ? part.stripes.value_or(part.colour) : part.colour, std::move(shape)));
      if (!std::ranges::all_of(patches.back().shape.positions, is_near) ||
          !std::isnormal(glm::determinant(Mat3(part.placing))))
        return refuse(
            std::format("a part is over {} m away, or has no size", limits::max_scenery_m),
            "Check its scales, which multiply, and its points.");
    }
  }
  if (patches.empty()) return refuse("it has no shape to show", "Add one to its parts.");
  return patches;
}

}  // namespace baolero::scenery
