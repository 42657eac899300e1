#pragma once

#include "error_budget.hpp"

namespace baolero::fitting {

/// Leads a coder through every track over a run of frames, from the root down.
class WindowFit {
 public:
  /// Gets the wanted value of a track in each frame, and leaves what will be played. It says
  /// whether all of that `fits`. A track may come again, and then the last time counts.
  using Coder = std::function<bool(std::size_t mover, TransformPart part, std::span<Four> values)>;

  /// It keeps all three.
  WindowFit(const Skeleton& skeleton, const PoseFrames& frames, const Budget& budget)
      : skeleton_(&skeleton), frames_(&frames), budget_(&budget) {}

  /// Where a joint is left too little, it starts again with less for those above.
  void run(std::size_t first, std::size_t count, const Coder& coder);

  /// For the coder: whether its track may have this value in a frame of the window.
  bool fits(std::size_t t, Four value) const;

 private:
  struct Moment {
    simd::Columns parent{};  ///< As it will be played.
    simd::Columns truth{};
    Transform local;
    std::uint32_t planted = 0;
    float rounding_m = 0;
  };

  void load(std::size_t first, std::size_t count);
  bool fit_mover(std::size_t index, const Coder& coder);
  void set_probes(const Mover& mover, TransformPart part);
  void aim(std::size_t index, TransformPart part);

  const Skeleton* skeleton_;
  const PoseFrames* frames_;
  const Budget* budget_;
  /// For each mover, each frame.
  std::vector<Transform> locals_;
  std::vector<Mat4> true_parents_, played_;

  float strictness_ = 1;
  TransformPart part_ = TransformPart::translation;
  std::vector<Moment> moments_;
  std::vector<Probe> probes_;
  std::vector<Four> values_;
};

}  // namespace baolero::fitting
