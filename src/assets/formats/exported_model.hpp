#pragma once

#include "baolero/avatar/animated_model.hpp"
#include "baolero/core/result.hpp"

namespace baolero {

/// One model of a scene, as the GLB and FBX writers need it.
class ExportedModel {
 public:
  /// Which parts of a joint's transform ever differ from `standing`.
  struct Moves {
    bool translation = false, rotation = false, scale = false;
  };

  /// Reads the whole take of one of a scene's models, once. The scene must outlive this.
  ExportedModel(std::span<const AnimatedModel> scene, std::size_t index);

  const Avatar& avatar() const { return *model_->model; }
  /// A frame with its root joints in the world. A model that is off stage is shrunk to a speck,
  /// since neither format can hide one.
  const TakeFrame& at(std::size_t frame);

  /// Goes before the names of its joints, so that no two models share one.
  std::string prefix;
  /// The pose that a program shows while no animation plays. It is at rest, but among others a
  /// model is where it is in the first frame, and all but the first are at their size in it.
  Pose standing;
  std::vector<Moves> moves;

 private:
  const AnimatedModel* model_;
  TakeFrame frame_;
};

/// Fails if the models have more joints than can be read back.
Result<> check_joint_count(std::span<const AnimatedModel> models);

}  // namespace baolero
