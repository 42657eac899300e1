#include "pipelines.hpp"

#include <array>

#include "shader_data.hpp"

namespace baolero::gpu {
namespace {

using Code = std::initializer_list<std::uint32_t>;
using Stage = vk::ShaderStageFlagBits;
using Type = vk::DescriptorType;

constexpr Code skin_comp{
#include "skin.comp.inc"
};
constexpr Code toon_vert{
#include "toon.vert.inc"
};
constexpr Code toon_frag{
#include "toon.frag.inc"
};
constexpr Code painted_vert{
#include "painted.vert.inc"
};
constexpr Code painted_frag{
#include "painted.frag.inc"
};
constexpr Code surface_vert{
#include "surface.vert.inc"
};
constexpr Code surface_frag{
#include "surface.frag.inc"
};
constexpr Code outline_vert{
#include "outline.vert.inc"
};
constexpr Code outline_frag{
#include "outline.frag.inc"
};
constexpr Code shadow_vert{
#include "shadow.vert.inc"
};
constexpr Code shadow_frag{
#include "shadow.frag.inc"
};
constexpr Code screen_vert{
#include "screen.vert.inc"
};
constexpr Code blur_frag{
#include "blur.frag.inc"
};
constexpr Code floor_shadow_vert{
#include "floor_shadow.vert.inc"
};
constexpr Code floor_shadow_frag{
#include "floor_shadow.frag.inc"
};
constexpr Code blob_vert{
#include "blob.vert.inc"
};
constexpr Code blob_frag{
#include "blob.frag.inc"
};
constexpr Code backdrop_vert{
#include "backdrop.vert.inc"
};
constexpr Code backdrop_frag{
#include "backdrop.frag.inc"
};

constexpr std::array binding_types{Type::eUniformBuffer,        Type::eUniformBufferDynamic,
                                   Type::eStorageBuffer,        Type::eStorageBuffer,
                                   Type::eStorageBuffer,        Type::eStorageBuffer,
                                   Type::eCombinedImageSampler, Type::eCombinedImageSampler};

constexpr auto skinning_stages = Stage::eCompute | Stage::eVertex;

enum class Blend : std::uint8_t { replace, maximum, multiply, over };

struct PipelineSpec {
  Code vertex;
  Code fragment;
  vk::Format format = colour_format;
  Variant constants{};
  std::uint32_t attributes = 0;  ///< So many of position, normal, coordinates and colour.
  bool solid = false;            ///< Depth tested.
  vk::CullModeFlags cull = vk::CullModeFlagBits::eNone;
  Blend blend = Blend::replace;
  vk::VertexInputRate rate = vk::VertexInputRate::eVertex;
};

vk::raii::ShaderModule load(const vk::raii::Device& device, Code code) {
  return device.createShaderModule(
      {.codeSize = code.size() * sizeof(std::uint32_t), .pCode = code.begin()});
}

vk::raii::Pipeline make_pipeline(const vk::raii::Device& device, vk::PipelineLayout layout,
                                 const PipelineSpec& recipe) {
  const auto flag = [](bool on) { return on ? vk::True : vk::False; };
  const auto vertex = load(device, recipe.vertex);
  const auto fragment = load(device, recipe.fragment);
  const std::array<vk::SpecializationMapEntry, 4> entries{
      {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}, {3, 12, 4}}};
  const vk::SpecializationInfo constants{entries.size(), entries.data(), sizeof(Variant),
                                         &recipe.constants};
  const std::array<vk::PipelineShaderStageCreateInfo, 2> stages{
      {{.stage = Stage::eVertex,
        .module = vertex,
        .pName = "main",
        .pSpecializationInfo = &constants},
       {.stage = Stage::eFragment,
        .module = fragment,
        .pName = "main",
        .pSpecializationInfo = &constants}}};

  static_assert(offsetof(RestVertex, normal) == offsetof(PosedVertex, normal));
  const std::uint32_t stride =
      recipe.constants.is(Feature::instanced) ? sizeof(RestVertex) : sizeof(PosedVertex);
  const std::array<vk::VertexInputBindingDescription, 2> bindings{
      {{0, stride, recipe.rate}, {1, sizeof(PaintVertex)}}};
  const std::array<vk::VertexInputAttributeDescription, 4> attributes{
      {{0, 0, vk::Format::eR32G32B32Sfloat, offsetof(PosedVertex, position)},
       {1, 0, vk::Format::eR32G32B32Sfloat, offsetof(PosedVertex, normal)},
       {2, 1, vk::Format::eR32G32B32A32Sfloat, offsetof(PaintVertex, uvs)},
       {3, 1, vk::Format::eR32G32B32A32Sfloat, offsetof(PaintVertex, colour)}}};
  const vk::PipelineVertexInputStateCreateInfo input{
      .vertexBindingDescriptionCount = (recipe.attributes + 1) / 2,
      .pVertexBindingDescriptions = bindings.data(),
      .vertexAttributeDescriptionCount = recipe.attributes,
      .pVertexAttributeDescriptions = attributes.data()};
  const vk::PipelineInputAssemblyStateCreateInfo assembly{.topology =
                                                              vk::PrimitiveTopology::eTriangleList};
  const vk::PipelineViewportStateCreateInfo viewport{.viewportCount = 1, .scissorCount = 1};
  const vk::PipelineRasterizationStateCreateInfo raster{.cullMode = recipe.cull, .lineWidth = 1};
  const vk::PipelineMultisampleStateCreateInfo multisample{};
  const vk::PipelineDepthStencilStateCreateInfo depth{
      .depthTestEnable = flag(recipe.solid),
      .depthWriteEnable = flag(recipe.solid && recipe.constants.is(Feature::writes_depth)),
      .depthCompareOp = vk::CompareOp::eLessOrEqual};
  using Factor = vk::BlendFactor;
  const bool over = recipe.blend == Blend::over;
  const Factor kept = over ? Factor::eOneMinusSrcAlpha : Factor::eZero;
  const vk::PipelineColorBlendAttachmentState attachment{
      .blendEnable = flag(recipe.blend != Blend::replace),
      .srcColorBlendFactor = over ? Factor::eOne : Factor::eDstColor,
      .dstColorBlendFactor = kept,
      .colorBlendOp = recipe.blend == Blend::maximum ? vk::BlendOp::eMax : vk::BlendOp::eAdd,
      .srcAlphaBlendFactor = recipe.blend == Blend::multiply ? Factor::eDstAlpha : Factor::eOne,
      .dstAlphaBlendFactor = kept,
      .colorWriteMask = vk::FlagTraits<vk::ColorComponentFlagBits>::allFlags};
  const vk::PipelineColorBlendStateCreateInfo blend{.attachmentCount = 1,
                                                    .pAttachments = &attachment};
  const std::array changing{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
  const vk::PipelineDynamicStateCreateInfo dynamic{.dynamicStateCount = changing.size(),
                                                   .pDynamicStates = changing.data()};
  const vk::PipelineRenderingCreateInfo targets{
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &recipe.format,
      .depthAttachmentFormat = recipe.solid ? depth_format : vk::Format::eUndefined};
  return device.createGraphicsPipeline(nullptr, {.pNext = &targets,
                                                 .stageCount = stages.size(),
                                                 .pStages = stages.data(),
                                                 .pVertexInputState = &input,
                                                 .pInputAssemblyState = &assembly,
                                                 .pViewportState = &viewport,
                                                 .pRasterizationState = &raster,
                                                 .pMultisampleState = &multisample,
                                                 .pDepthStencilState = &depth,
                                                 .pColorBlendState = &blend,
                                                 .pDynamicState = &dynamic,
                                                 .layout = layout});
}

void make_layout(const vk::raii::Device& device, Pipelines& pipelines) {
  std::array<vk::DescriptorSetLayoutBinding, binding_types.size()> bindings;
  std::array<vk::DescriptorPoolSize, binding_types.size()> sizes;
  for (std::uint32_t i = 0; i < bindings.size(); ++i) {
    const bool skinning = binding_types[i] == Type::eStorageBuffer;
    bindings[i] = {i, binding_types[i], 1, skinning ? skinning_stages : material_stages};
    sizes[i] = {binding_types[i], 1};
  }
  pipelines.set_layout = device.createDescriptorSetLayout(
      {.bindingCount = bindings.size(), .pBindings = bindings.data()});
  pipelines.pool =
      device.createDescriptorPool({.flags = vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet,
                                   .maxSets = 1,
                                   .poolSizeCount = sizes.size(),
                                   .pPoolSizes = sizes.data()});
  auto sets = device.allocateDescriptorSets({.descriptorPool = pipelines.pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &*pipelines.set_layout});
  pipelines.set = std::move(sets.front());
  const std::array<vk::DescriptorSetLayoutBinding, 3> primitive{
      {{0, Type::eStorageBuffer, 1, skinning_stages},
       {1, Type::eStorageBuffer, 1, skinning_stages},
       {2, Type::eCombinedImageSampler, slot_count, material_stages}}};
  pipelines.primitive_layout = device.createDescriptorSetLayout(
      {.bindingCount = primitive.size(), .pBindings = primitive.data()});
  const std::array layouts{*pipelines.set_layout, *pipelines.primitive_layout};
  const vk::PushConstantRange skinned_instance{Stage::eCompute, 0, sizeof(std::uint32_t)};
  pipelines.layout = device.createPipelineLayout({.setLayoutCount = layouts.size(),
                                                  .pSetLayouts = layouts.data(),
                                                  .pushConstantRangeCount = 1,
                                                  .pPushConstantRanges = &skinned_instance});
}

}  // namespace

Pipelines::Pipelines(const vk::raii::Device& device)
    : sampler(device.createSampler({.magFilter = vk::Filter::eLinear,
                                    .minFilter = vk::Filter::eLinear,
                                    .addressModeU = vk::SamplerAddressMode::eClampToBorder,
                                    .addressModeV = vk::SamplerAddressMode::eClampToBorder})) {
  make_layout(device, *this);
  const auto skinning = load(device, skin_comp);
  skin = device.createComputePipeline(
      nullptr,
      {.stage = {.stage = Stage::eCompute, .module = skinning, .pName = "main"}, .layout = layout});

  const auto make = [&](const PipelineSpec& recipe) {
    return make_pipeline(device, layout, recipe);
  };
  shadow = make({.vertex = shadow_vert,
                 .fragment = shadow_frag,
                 .format = shadow_format,
                 .attributes = 1,
                 .blend = Blend::maximum});
  blur_across = make({.vertex = screen_vert, .fragment = blur_frag, .format = shadow_format});
  blur_down = make({.vertex = screen_vert,
                    .fragment = blur_frag,
                    .format = shadow_format,
                    .constants = {vk::True}});
  backdrop = make({.vertex = backdrop_vert, .fragment = backdrop_frag});
  for (const vk::Bool32 in_set : {vk::False, vk::True}) {
    PipelineSpec darken{.vertex = floor_shadow_vert,
                        .fragment = floor_shadow_frag,
                        .constants = {in_set},
                        .solid = in_set == vk::True,
                        .blend = Blend::multiply};
    floor_shadow.push_back(make(darken));
    darken.vertex = blob_vert;
    darken.fragment = blob_frag;
    darken.attributes = 2;
    darken.rate = vk::VertexInputRate::eInstance;
    blob.push_back(make(darken));
  }
}

vk::Pipeline Pipelines::for_variant(const vk::raii::Device& device, const Variant& variant) {
  if (const auto made = variants.find(variant); made != variants.end()) return made->second;
  using Cull = vk::CullModeFlagBits;
  const bool outline = variant.is(Feature::outline);
  PipelineSpec recipe{.vertex = surface_vert,
                      .fragment = surface_frag,
                      .constants = variant,
                      .attributes = 4,
                      .solid = true,
                      .cull = outline ? Cull::eFront : Cull::eBack,
                      .blend = variant.is(Feature::blended) ? Blend::over : Blend::replace};
  if (variant.is(Feature::two_sided)) recipe.cull = Cull::eNone;
  if (variant.is(Feature::per_vertex) && variant.is(Feature::unlit)) {
    recipe.vertex = painted_vert;
    recipe.fragment = painted_frag;
  } else if (variant.is(Feature::per_vertex)) {
    recipe.vertex = outline ? outline_vert : toon_vert;
    recipe.fragment = outline ? outline_frag : toon_frag;
    recipe.attributes = 2;
  }
  return variants.emplace(variant, make_pipeline(device, layout, recipe)).first->second;
}

void Pipelines::attach(const vk::raii::Device& device, std::span<const vk::Buffer, 6> buffers,
                       std::span<const vk::ImageView, 2> images) const {
  for (std::uint32_t i = 0; i < buffers.size() + images.size(); ++i) {
    vk::DescriptorBufferInfo buffer{.range = binding_types[i] == Type::eUniformBufferDynamic
                                                 ? sizeof(MaterialData)
                                                 : vk::WholeSize};
    vk::DescriptorImageInfo image{.sampler = sampler, .imageLayout = vk::ImageLayout::eGeneral};
    if (i < buffers.size())
      buffer.buffer = buffers[i];
    else
      image.imageView = images[i - buffers.size()];
    device.updateDescriptorSets(vk::WriteDescriptorSet{.dstSet = set,
                                                       .dstBinding = i,
                                                       .descriptorCount = 1,
                                                       .descriptorType = binding_types[i],
                                                       .pImageInfo = &image,
                                                       .pBufferInfo = &buffer},
                                {});
  }
}

}  // namespace baolero::gpu
