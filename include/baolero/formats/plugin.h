/* What a plug-in gives Baolero to add a kind of 2D figure. It is plain C, and links to nothing.
 *
 * Text is UTF-8. The canvas is in pixels from the top left, with y down. Colours are sRGB from 0
 * to 1, and alpha is never multiplied in. A list is a pointer and a count, and may be null if it
 * is empty. No function may throw. docs/reference/live2d.md has an example. */
#ifndef BAOLERO_FORMATS_PLUGIN_H
#define BAOLERO_FORMATS_PLUGIN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BAOLERO_PLUGIN_VERSION 1

enum { BAOLERO_MIX_SET, BAOLERO_MIX_ADD, BAOLERO_MIX_MULTIPLY };
enum { BAOLERO_BLEND_ALPHA, BAOLERO_BLEND_ADDITIVE, BAOLERO_BLEND_MULTIPLY, BAOLERO_BLEND_OPAQUE };
enum {
  BAOLERO_PATCH_HIDDEN = 1,   /* It can still be a mask. */
  BAOLERO_PATCH_OUTSIDE = 2,  /* It shows only where none of its masks would. */
  BAOLERO_PATCH_ONE_SIDED = 4 /* Triangles that run clockwise are left out. */
};

typedef struct BaoleroParameter {
  const char* name;
  float initial, least, most;
} BaoleroParameter;

typedef struct BaoleroSetting {
  uint32_t parameter;
  float value;
  uint32_t mix;
} BaoleroSetting;

typedef struct BaoleroExpression {
  const char* name;
  float transition_s;
  const BaoleroSetting* settings;
  uint32_t setting_count;
} BaoleroExpression;

/* Straight lines between keys, whose times rise. */
typedef struct BaoleroCurve {
  uint32_t parameter;
  const float* times_s;
  const float* values;
  uint32_t key_count;
} BaoleroCurve;

typedef struct BaoleroMotion {
  const char* name;
  float duration_s, fade_in_s, fade_out_s;
  uint32_t loop;
  const BaoleroCurve* curves;
  uint32_t curve_count;
} BaoleroMotion;

/* A parameter that trails behind the head's motion, as hair does. */
typedef struct BaoleroSwing {
  uint32_t parameter;
  float frequency_hz, damping_ratio, gain;
} BaoleroSwing;

typedef struct BaoleroTexture {
  uint32_t width, height;
  const uint8_t* rgba; /* Rows run from the top, with no padding. */
} BaoleroTexture;

/* Baolero copies all of this as soon as it is loaded. */
typedef struct BaoleroFigure {
  void* data; /* The plug-in's own. */
  uint32_t width, height;
  /* The point that stands on the floor, and a pixel's length. With a length of 0 both are found. */
  float origin_x, origin_y, pixel_m;
  const BaoleroTexture* textures;
  uint32_t texture_count;
  const BaoleroParameter* parameters;
  uint32_t parameter_count;
  const BaoleroExpression* expressions;
  uint32_t expression_count;
  const BaoleroMotion* motions;
  uint32_t motion_count;
  const BaoleroSwing* swings;
  uint32_t swing_count;
} BaoleroFigure;

/* Textured triangles. A patch with an index out of range is not drawn. */
typedef struct BaoleroPatch {
  uint32_t texture;
  const float* positions; /* x and y for each vertex. */
  const float* uvs;       /* From 0 at the top left to 1. */
  uint32_t vertex_count;
  const uint16_t* indices;
  uint32_t index_count;
  uint32_t blending;
  uint32_t flags;
  float colour[4];       /* Multiplies the texture. */
  float screen[3];       /* Then lightens it. */
  const uint32_t* masks; /* It shows only where one of these patches would. */
  uint32_t mask_count;
} BaoleroPatch;

typedef struct BaoleroPlugin {
  uint32_t version; /* BAOLERO_PLUGIN_VERSION */
  const char* format;
  const char* const* endings; /* Of the names of its files, such as ".puppet". */
  uint32_t ending_count;

  /* On failure it returns null, and writes the cause. */
  const BaoleroFigure* (*load)(const char* path, char* cause, uint32_t cause_bytes);
  /* Called after all the figure's drawers are freed. */
  void (*unload)(const BaoleroFigure* figure);

  /* A figure may have several drawers, each on a thread of its own. Null is a failure. */
  void* (*make_drawer)(const BaoleroFigure* figure);
  void (*free_drawer)(void* drawer);
  /* Takes a value for each parameter, and returns the patches from the back to the front. They
   * must last until the drawer's next call, and depend on these values alone. */
  const BaoleroPatch* (*draw)(void* drawer, const float* parameters, uint32_t* patch_count);
} BaoleroPlugin;

/* The one function that a plug-in exports. It is told the newest version that the host knows. */
__attribute__((visibility("default"))) const BaoleroPlugin* baolero_plugin(uint32_t host_version);

#ifdef __cplusplus
}
#endif

#endif
