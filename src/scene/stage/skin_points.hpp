#pragma once

#include "baolero/avatar/animated_model.hpp"
#include "baolero/core/filter.hpp"
#include "baolero/rig/take.hpp"

namespace baolero {

/// An even spread of points on a model's skin, which stand in for its shape.
class SkinPoints {
 public:
  /// The model must outlive it.
  SkinPoints(const AnimatedModel& body, std::size_t about)
      : body_(&body), skinner_(body.model->skeleton) {
    const std::vector<Vertex>& all = body.model->mesh.vertices;
    for (std::size_t i = 0; i < all.size(); i += std::max<std::size_t>(1, all.size() / about))
      points_.push_back(all[i]);
  }

  /// Calls `use(point, vertex)` with where each is in the world, unless the model is off stage or
  /// scaled to nothing.
  template <class Use>
  void visit(std::size_t frame, Use use) {
    const TakeFrame* shown = body_->take.at(frame);
    if (!shown || shown->pose[0].scale == Vec3(0)) return;
    const auto matrices = skinner_.matrices(shown->pose);
    const Mat4 place = body_->place.matrix();
    for (const Vertex& vertex : points_)
      use(transform_point(place, skin_point(vertex.position, vertex.skin, matrices)), vertex);
  }

 private:
  const AnimatedModel* body_;
  Skinner skinner_;
  std::vector<Vertex> points_;
};

}  // namespace baolero
