#pragma once

#include "baolero/core/pimpl.hpp"
#include "baolero/figure/cutout.hpp"

/// The draw list of a 2D figure, and a painter that rasterises it on the CPU.
namespace baolero {

/// Textured triangles on the canvas.
struct Patch {
  const Image* texture = nullptr;
  std::vector<Vec2> positions;
  std::vector<Vec2> uvs;  ///< From 0 at the top left to 1.
  std::vector<std::uint16_t> indices;
  Blending blending = Blending::alpha;
  Vec4 colour{1};  ///< sRGB and opacity, which multiply the texture.
  Vec3 screen{0};  ///< A colour that is then applied with the screen blend mode.
  /// Indices of the patches that mask this one. `outside` inverts the mask.
  std::vector<int> masks;
  bool outside = false;
  bool visible = true;     ///< An invisible patch can still be a mask.
  bool one_sided = false;  ///< Triangles that run clockwise on the canvas are left out.
};

/// A figure's patches, from back to front.
using Drawing = std::vector<Patch>;

/// Turns one figure's state into patches. One thread may use it at a time.
class Drawer {
 public:
  virtual ~Drawer() = default;
  /// The result is valid until the next call.
  virtual const Drawing& draw(const CutoutFrame& frame) = 0;
};

/// A 2D model that another library deforms. It is immutable, and its drawers may outlive it.
class Backend {
 public:
  virtual ~Backend() = default;
  virtual Result<std::unique_ptr<Drawer>> make_drawer() const = 0;
};

/// Paints one figure, with caches kept between frames. One thread may use it at a time.
class CutoutPainter {
 public:
  static Result<CutoutPainter> create(std::shared_ptr<const Cutout> cutout);

  /// Composites the figure over a picture, which may have alpha. A canvas point lands at `corner_px
  /// + scale * point`, so a negative scale mirrors it; `frame.flip` is ignored. `hidden`, unless
  /// empty, gives each pixel's occlusion from 0 to 255.
  void paint(Image& picture, const CutoutFrame& frame, Vec2 corner_px, Vec2 scale,
             std::span<const std::uint8_t> hidden = {});

 private:
  struct State;
  explicit CutoutPainter(Pimpl<State> state) : state_(std::move(state)) {}
  Pimpl<State> state_;
};

}  // namespace baolero
