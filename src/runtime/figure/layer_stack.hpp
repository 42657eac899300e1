#pragma once

#include "paint_list.hpp"

namespace baolero::painting {

/// Turns a figure's layers into steps.
class LayerStack {
 public:
  /// The figure must outlive it.
  explicit LayerStack(const Cutout& cutout);

  void write(const CutoutFrame& frame, PaintList& list);

 private:
  struct Placed {
    LayerState state;
    float reach_px = 1;    ///< From the pivot to the far end, up or down.
    bool is_base = false;  ///< Some layer is clipped to it.
    glm::mat2 turn{1};
    /// These count its parents too.
    Vec3 colour{1};
    bool shown = true;
    bool bent = false;
    std::size_t pictures = 0;  ///< How many of those that show are painted as part of it.
  };
  /// Pictures that follow each other and are painted as one: a group's, or one alone.
  struct Run {
    int layer;
    std::span<const int> pictures;
  };

  void place(const CutoutFrame& frame);
  Vec2 move(int layer, Vec2 point) const;
  bool is_painted_apart(int layer) const;
  bool holds(int group, int layer) const;
  /// Of a layer and those of its parents that do not hold `other`, or are not it.
  float opacity_beside(int layer, int other) const;
  Run first_run(std::span<const int> pictures, int group) const;

  void write_runs(std::span<const int> pictures, int group);
  void write_run(const Run& run, PaintStyle style);
  void write_masks(int layer);
  void write_picture(int layer, PaintStyle style);

  const Cutout* cutout_;
  std::vector<Placed> placed_;
  std::vector<int> order_;  ///< The pictures that show, from the back.
  Vec3 tint_{1};
  PaintList* list_ = nullptr;
};

}  // namespace baolero::painting
