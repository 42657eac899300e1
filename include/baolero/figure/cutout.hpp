#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "baolero/core/easing.hpp"
#include "baolero/core/image.hpp"
#include "baolero/core/result.hpp"
#include "baolero/rig/clip.hpp"
#include "baolero/rig/take.hpp"

/// A 2D figure. Its space is its canvas: pixels from the top left, with y down.
namespace baolero {

/// Blend modes, applied to sRGB values as in painting programs. `opaque` ignores the layer's alpha.
/// Those after it are Photoshop's modes of the same names, which are slower, and which a backend's
/// patches cannot use.
// clang-format off
enum class Blending : std::uint8_t {
  alpha, additive, multiply, opaque,
  screen, overlay, darken, lighten, colour_dodge, colour_burn, hard_light, soft_light, difference,
  exclusion, linear_burn, vivid_light, linear_light, pin_light, hard_mix, subtract, divide,
  hue, saturation, colour, luminosity, darker_colour, lighter_colour,
};
// clang-format on

inline constexpr int no_layer = -1;

/// A layer, or a group if it has no image. It moves, hides and is tinted with its parent.
struct CutoutLayer {
  std::string name;
  std::shared_ptr<const Image> image;
  int parent = no_layer;  ///< Always an earlier layer.
  int clip = no_layer;    ///< A layer that masks this one, if any.
  Blending blending = Blending::alpha;
  /// In canvas coordinates, with every layer at rest.
  Vec2 corner_px{0}, size_px{0}, pivot_px{0};
  LayerState rest;
  /// The outfit layer that it belongs to, from `wearing_layers`. Empty means the body.
  std::string wear;
};

/// One number of a `LayerState`. Angles are in radians, and `visible` is true from 0.5 up.
// clang-format off
enum class Property : std::uint8_t {
  x, y, scale_x, scale_y, rotation, skew, bend, red, green, blue, opacity, z, visible,
};
// clang-format on
inline constexpr std::size_t property_count = 13;

/// A named value that drives layers. The range is only for sliders: nothing is clamped to it.
struct Parameter {
  std::string name;
  float initial = 0;
  float least = -1, most = 1;
};

/// Maps a parameter to a layer's property, piecewise linearly and extrapolating past the ends. The
/// result multiplies a scale, a colour or visibility, and is added to any other property.
struct Binding {
  int parameter = 0;
  int layer = 0;
  Property property = Property::x;
  std::vector<Vec2> points;  ///< x is the parameter, in increasing order, and y is the result.
};

/// A parameter that trails behind the figure's motion, as hair does.
struct Swing {
  int parameter = 0;
  int layer = no_layer;  ///< The layer that it hangs from. If unset, it hangs from the head.
  float frequency_hz = 1.6f;
  float damping_ratio = 0.3f;
  float gain = 1;
};

/// The parameter and layer values that show the avatar's expression of the same name.
struct CutoutExpression {
  enum class Mix : std::uint8_t { set, add, multiply };
  struct OfParameter {
    int parameter = 0;
    float value = 0;
    Mix mix = Mix::set;
  };
  struct OfLayer {
    int layer = 0;
    Property property = Property::visible;
    float value = 1;
  };
  std::string name;
  std::vector<OfParameter> parameters;
  std::vector<OfLayer> layers;
  float transition_s = 0.2f;
  Easing easing = Easing::in_out;
};

struct CutoutMotion {
  struct Curve {
    int parameter = 0;
    Keys<float> keys;
  };
  std::string name;
  float duration_s = 0;
  bool loop = false;
  float fade_in_s = 0.1f, fade_out_s = 0.1f;
  std::vector<Curve> curves;
};

class Backend;

struct Cutout {
  Size canvas;
  /// The point of the canvas that stands on the floor, and how long a pixel is on stage.
  Vec2 origin_px{0};
  float pixel_m = 0.001f;
  std::vector<CutoutLayer> layers;
  std::vector<Parameter> parameters;
  std::vector<Binding> bindings;
  std::vector<Swing> swings;
  std::vector<CutoutExpression> expressions;
  std::vector<CutoutMotion> motions;
  /// If set, this draws the figure from its parameters, and the layers are not drawn.
  std::shared_ptr<const Backend> backend;
};

/// A 2D figure within an avatar. The joint positions its origin and scales it.
struct CutoutPart {
  std::shared_ptr<const Cutout> cutout;
  int joint = 0;
};

}  // namespace baolero
