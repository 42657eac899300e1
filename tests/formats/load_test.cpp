#include "baolero/formats/load.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "baolero/avatar/actor.hpp"
#include "baolero/formats/gltf.hpp"
#include "support/check.hpp"
#include "support/figure.hpp"
#include "support/glb.hpp"
#include "support/swatches.hpp"

namespace baolero::test {
namespace {

Avatar load(const Glb& glb) { return *must(decode_avatar(glb.bytes(), "a.glb")).avatar; }

/// Adds a mesh of one primitive on a node of its own, and returns its corners as they load.
std::vector<Vertex> load_extra(Glb glb, Json primitive) {
  Json& json = glb.json;
  json["meshes"].push_back({{"primitives", {std::move(primitive)}}});
  json["scenes"][0]["nodes"].push_back(json["nodes"].size());
  json["nodes"].push_back({{"mesh", json["meshes"].size() - 1}});
  const Avatar avatar = load(glb);
  std::vector<Vertex> corners;
  for (const std::uint32_t i : avatar.mesh.primitives.back().indices)
    corners.push_back(avatar.mesh.vertices[i]);
  return corners;
}

std::size_t add_accessor(Glb& glb, Json accessor) {
  glb.json["accessors"].push_back(std::move(accessor));
  return glb.json["accessors"].size() - 1;
}

TEST(Load, AVrmComesBackAsItWasWritten) {
  const Avatar written = make_swatches();
  const Avatar read = load(swatches_vrm());
  EXPECT_EQ(read.credits, written.credits);
  ASSERT_EQ(read.mesh.primitives.size(), written.mesh.primitives.size());
  for (std::size_t i = 0; i < read.mesh.primitives.size(); ++i) {
    Material wanted = written.mesh.primitives[i].material;
    const Material& found = read.mesh.primitives[i].material;
    for (const Slot slot : all_slots) {
      if (!wanted.textures[slot].used()) continue;
      EXPECT_EQ(read.textures.at(found.textures[slot].texture).image.pixels,
                written.textures[wanted.textures[slot].texture].image.pixels);
      wanted.textures[slot].texture = found.textures[slot].texture;
    }
    if (wanted.shading != Shading::mtoon) wanted.shade_colour = found.shade_colour;
    EXPECT_EQ(found, wanted) << wanted.name;
  }
  EXPECT_EQ(read.mesh.morphs.at(0).deltas.size(), written.mesh.morphs[0].deltas.size());
  const Expression& happy = read.expression(Face::happy);
  EXPECT_EQ(happy.morphs.at(0).weight, 0.5f);
  EXPECT_EQ(happy.colours.at(0).tint, Tint::shade);
  EXPECT_EQ(happy.uvs.at(0).scale, Vec2(2));
  EXPECT_EQ(happy.overrides[FaceGroup::blink], Override::block);
  EXPECT_TRUE(read.expressions.back().binary);
  EXPECT_EQ(read.springs.colliders.at(0).tail, y_axis / 4.f);
  EXPECT_TRUE(read.springs.colliders.at(1).inside);
  EXPECT_EQ(read.springs.colliders.at(2).normal, y_axis);
  EXPECT_EQ(read.springs.chains.at(0).centre, read.skeleton.humanoid[Bone::hips]);
  EXPECT_EQ(read.springs.chains[0].joints.at(0).gravity, -y_axis);
  EXPECT_EQ(read.constraints.at(1).axis, -z_axis);
}

TEST(Load, AnOldVrmIsTurnedRoundAndTranslated) {
  const Avatar avatar = load(figure_vrm0());
  EXPECT_TRUE(
      near(avatar.proportions.rest[Bone::left_toes], human_proportions().rest[Bone::left_toes]));
  EXPECT_TRUE(avatar.skeleton.has(Bone::left_thumb_metacarpal));
  EXPECT_EQ(credit_line(avatar), "Old by A (CC_BY)");
  EXPECT_EQ(avatar.expression(Face::happy).morphs.at(0).weight, 0.5f);
  EXPECT_NEAR(avatar.expression(Face::surprised).colours.at(0).colour.r, 0.214f, 1e-3f);
  EXPECT_FLOAT_EQ(avatar.look_at.up(pi / 8), 0.25f);

  const Material& material = avatar.mesh.primitives[0].material;
  EXPECT_NEAR(material.shade_colour.r, 0.214f, 1e-3f);
  EXPECT_FLOAT_EQ(material.shading_toony, 0.7f);
  EXPECT_FLOAT_EQ(material.shading_shift, -0.1f);
  EXPECT_FLOAT_EQ(material.outline_width, 0.003f);
  EXPECT_EQ(material.alpha_mode, AlphaMode::blend);
  EXPECT_TRUE(material.double_sided);
  EXPECT_EQ(material.uv_scroll_per_s.y, -2);
  EXPECT_EQ(material.textures[Slot::base].offset, Vec2(0, 0.25f));

  const auto rest = rest_matrices(avatar.skeleton);
  ASSERT_EQ(avatar.springs.chains.size(), 2);
  const auto& joints = avatar.springs.chains[0].joints;
  ASSERT_EQ(joints.size(), 3);
  EXPECT_TRUE(near(rest[joints[2].joint][3] - rest[joints[1].joint][3], -0.07f * y_axis));
  EXPECT_TRUE(near(joints[0].gravity, -x_axis));
  const Collider& collider = avatar.springs.colliders.at(0);
  EXPECT_TRUE(near(Mat3(rest[collider.joint]) * collider.offset, {-0.1f, 0, 0.2f}));
}

TEST(Load, AnOldMToonShadesWithItsMainTextureAndEmitsInLinearLight) {
  Glb glb = figure_vrm0();
  Json& vrm = glb.json["extensions"]["VRM"];
  Json& source = vrm["materialProperties"][0];
  source["vectorProperties"]["_EmissionColor"] = {0.5, 0, 2, 1};
  source["floatProperties"].update({{"_OutlineWidthMode", 3}, {"_BlendMode", 3}});
  vrm["blendShapeMaster"]["blendShapeGroups"][1]["materialValues"][0]["propertyName"] =
      "_EmissionColor";
  const Avatar avatar = load(glb);
  const Material& material = avatar.mesh.primitives[0].material;
  ASSERT_TRUE(material.textures[Slot::base].used());
  EXPECT_EQ(material.textures[Slot::shade], material.textures[Slot::base]);
  EXPECT_EQ(material.emissive_colour, Vec3(0.5f, 0, 2));
  EXPECT_EQ(avatar.expression(Face::surprised).colours.at(0).colour.r, 0.5f);
  EXPECT_EQ(material.outline_width, 0);
  EXPECT_TRUE(material.blend_writes_depth);

  glb.json["textures"].push_back({{"source", 1}});
  source["textureProperties"]["_ShadeTexture"] = glb.json["textures"].size() - 1;
  const auto textures = load(glb).mesh.primitives[0].material.textures;
  EXPECT_NE(textures[Slot::shade].texture, textures[Slot::base].texture);
}

TEST(Load, OldUnlitShadersAreReadAsUniVrmMigratesThem) {
  using enum AlphaMode;
  Glb glb = figure_vrm0();
  Json& attributes = glb.json["meshes"][0]["primitives"][0]["attributes"];
  attributes["COLOR_0"] = attributes["NORMAL"];
  Json& source = glb.json["extensions"]["VRM"]["materialProperties"][0];
  source["vectorProperties"]["_Color"] = {1, 0, 0, 1};
  for (const auto& [shader, alpha, green] : {std::tuple("Unlit/Color", opaque, 0.f),
                                             {"Unlit/Texture", opaque, 1.f},
                                             {"Unlit/Transparent", blend, 1.f},
                                             {"Unlit/Transparent Cutout", mask, 1.f},
                                             {"VRM/UnlitCutout", mask, 1.f},
                                             {"VRM/UnlitTransparentZWrite", blend, 0.f}}) {
    SCOPED_TRACE(shader);
    source["shader"] = shader;
    const Mesh mesh = load(glb).mesh;
    const Material& material = mesh.primitives[0].material;
    EXPECT_EQ(material.shading, Shading::unlit);
    EXPECT_EQ(material.alpha_mode, alpha);
    EXPECT_EQ(material.base_colour.g, green);
    EXPECT_EQ(mesh.vertices[mesh.primitives[0].indices[0]].colour, Vec4(1));
  }
}

TEST(Load, TheEmissionOfAPlainMaterialFromAnEarlyUniVrmIsSrgb) {
  Glb glb = figure_vrm0();
  Json& vrm = glb.json["extensions"]["VRM"];
  vrm["materialProperties"][0] = {{"shader", "VRM_USE_GLTFSHADER"}};
  glb.json["materials"][0] = {{"emissiveFactor", {0.5, 0, 0}}};
  for (const auto& [exporter, red] :
       {std::pair("UniVRM-0.99.4", 0.214f), {"UniVRM-0.107.0", 0.5f}, {"Blender", 0.5f}}) {
    vrm["exporterVersion"] = exporter;
    EXPECT_NEAR(load(glb).mesh.primitives[0].material.emissive_colour.r, red, 1e-3f) << exporter;
  }
}

/// How far from rest the springs turn a joint of an avatar that stands still.
float widest_swing_degrees(const Avatar& avatar) {
  const TakeFrame shown = Actor(std::make_shared<const Avatar>(avatar)).update({}, 0);
  float widest = 0;
  for (const SpringJoint& link : avatar.springs.chains.at(0).joints)
    widest = std::max(widest, degrees_between(shown.pose[link.joint].rotation,
                                              avatar.skeleton.joints[link.joint].rest.rotation));
  return widest;
}

TEST(Load, CollidersTakeTheScaleOfTheNodesAboveThem) {
  // The hair hangs 10 cm behind the head's joint, and its tip is level with that joint.
  const auto with_collider = [](float radius, bool as_vrm1) {
    Glb glb = figure_vrm0();
    Json& springs = glb.json["extensions"]["VRM"]["secondaryAnimation"];
    springs["boneGroups"][0].update({{"gravityPower", 0}, {"hitRadius", as_vrm1 ? 0 : 0.01}});
    springs["colliderGroups"][0] = {{"node", make_figure()->skeleton.humanoid[Bone::head]},
                                    {"colliders", {{{"radius", radius}}}}};
    return as_vrm1 ? Glb(encode_vrm(load(glb))) : glb;
  };
  for (const bool as_vrm1 : {false, true})
    for (const float radius : {0.085f, 0.12f}) {
      const Glb plain = with_collider(radius, as_vrm1);
      const float wanted = widest_swing_degrees(load(plain));
      EXPECT_EQ(wanted > 5, radius > 0.1f);
      for (const auto& [node, scale] : {std::pair("hips", 0.5f), {"hips", 4.f}, {"neck", 0.1f}}) {
        SCOPED_TRACE(testing::Message() << as_vrm1 << ' ' << radius << ' ' << node << ' ' << scale);
        Glb glb = plain;
        glb.node(node)["scale"] = {scale, scale, scale};
        const Avatar avatar = load(glb);
        EXPECT_NEAR(widest_swing_degrees(avatar), wanted, 3);
        const Avatar written = load(Glb(encode_vrm(avatar)));
        EXPECT_NEAR(written.springs.colliders.at(0).radius_m, radius * scale, 1e-5f);
      }
    }
}

TEST(Load, CreditsSurviveAnExportAsGlb) {
  const Avatar old = load(figure_vrm0());
  const Glb exported(encode_glb(old));
  EXPECT_EQ(exported.json["asset"]["copyright"], "Old by A (CC_BY)");
  EXPECT_EQ(load(exported).credits, old.credits);
}

TEST(Load, ReadsSparseQuantisedAndInterleavedAccessorsAndStrips) {
  Glb glb = figure_glb();
  // Positions as normalised shorts, each followed by two bytes of coordinates.
  const std::array<std::int16_t, 16> packed{0, 0,     0, 0x00ff, 32767, 0, 0, 0,
                                            0, 32767, 0, 0,      0,     0, 0, 0};
  const std::array<std::uint8_t, 1> place{3};
  const std::array<std::int16_t, 3> change{32767, 32767, 0};
  const std::size_t view = glb.add_view(std::as_bytes(std::span(packed)));
  glb.json["bufferViews"][view]["byteStride"] = 8;
  const Json sparse{
      {"count", 1},
      {"indices",
       {{"bufferView", glb.add_view(std::as_bytes(std::span(place)))}, {"componentType", 5121}}},
      {"values", {{"bufferView", glb.add_view(std::as_bytes(std::span(change)))}}}};
  const auto positions = add_accessor(glb, {{"bufferView", view},
                                            {"componentType", 5122},
                                            {"normalized", true},
                                            {"count", 4},
                                            {"type", "VEC3"},
                                            {"sparse", sparse}});
  const auto uvs = add_accessor(glb, {{"bufferView", view},
                                      {"byteOffset", 6},
                                      {"componentType", 5121},
                                      {"normalized", true},
                                      {"count", 4},
                                      {"type", "VEC2"}});
  const auto corners = load_extra(
      glb, {{"mode", 5}, {"attributes", {{"POSITION", positions}, {"TEXCOORD_1", uvs}}}});
  ASSERT_EQ(corners.size(), 6);
  EXPECT_EQ(corners[0].uvs[1], Vec2(1, 0));
  EXPECT_TRUE(near(corners[3].position, {1, 1, 0}, 1e-3f));
  for (const Vertex& corner : corners) EXPECT_TRUE(near(corner.normal, z_axis));
}

TEST(Load, ReadsMeshopt) {
  Glb glb = figure_glb();
  const std::array<Vec3, 3> points{{{0, 1, 0}, {0.5f, 1, 0}, {0, 1.25f, 0}}};
  std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, sizeof(Vec3)));
  packed.resize(
      meshopt_encodeVertexBuffer(packed.data(), packed.size(), points.data(), 3, sizeof(Vec3)));
  const std::size_t view = glb.add_view(std::as_bytes(std::span(packed)));
  Json extension = glb.json["bufferViews"][view];
  extension.update({{"mode", "ATTRIBUTES"}, {"count", 3}, {"byteStride", 12}});
  glb.json["bufferViews"][view] = {
      {"buffer", 1}, {"byteLength", 36}, {"extensions", {{"EXT_meshopt_compression", extension}}}};
  const auto positions = add_accessor(
      glb, {{"bufferView", view}, {"componentType", 5126}, {"count", 3}, {"type", "VEC3"}});
  EXPECT_TRUE(near(load_extra(glb, {{"attributes", {{"POSITION", positions}}}}).at(2).position,
                   points[2], 1e-3f));
}

TEST(Load, ReadsDraco) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const std::array<Vec3, 3> points{{{0, 1, 0}, {0.5f, 1, 0}, {0, 1.25f, 0}}};
  builder.SetAttributeValuesForFace(
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32),
      draco::FaceIndex(0), points.data(), &points[1], &points[2]);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
  Glb glb = figure_glb();
  const Json extension{
      {"bufferView", glb.add_view(std::as_bytes(std::span(packed.data(), packed.size())))},
      {"attributes", {{"POSITION", 0}}}};
  const auto positions =
      add_accessor(glb, {{"componentType", 5126}, {"count", 3}, {"type", "VEC3"}});
  Vec3 sum(0);
  for (const Vertex& corner :
       load_extra(glb, {{"attributes", {{"POSITION", positions}}},
                        {"extensions", {{"KHR_draco_mesh_compression", extension}}}}))
    sum += corner.position;
  EXPECT_TRUE(near(sum, {0.5f, 3.25f, 0}, 3e-3f));
}

TEST(Load, ReadsBuffersAndEveryKindOfImageFromBesideAGltf) {
  const Scratch folder;
  std::filesystem::create_directory(folder / "maps");
  Glb glb = swatches_vrm();
  write_file(folder / "my body.bin", glb.binary);
  glb.json["buffers"][0]["uri"] = "my%20body.bin";
  for (const std::string name : {"a.png", "a.jpg", "a.webp", "deep.png"}) {
    folder.ffmpeg("-f lavfi -i color=0x4080c0:s=16x8 -frames:v 1 " +
                  std::string(name == "deep.png" ? "-pix_fmt rgb48be " : "") + "maps/" + name);
    glb.json["images"][0] = {{"uri", "maps/" + name}};
    write_file(folder / "a.gltf", "\xef\xbb\xbf" + glb.json.dump(2));
    const Image image = must(load_avatar(folder / "a.gltf")).avatar->textures.at(0).image;
    EXPECT_EQ(image.size, (Size{16, 8}));
    EXPECT_TRUE(near(rgb(image.at(3, 3)), {0x40, 0x80, 0xc0}, 6)) << name;
  }
}

TEST(Load, ReadsADataUri) {
  Glb glb = figure_glb();
  glb.json["buffers"].push_back(
      {{"byteLength", 9}, {"uri", "data:application/octet-stream;base64,AAAAAQAAAAIA"}});
  glb.json["bufferViews"].push_back({{"buffer", 1}, {"byteLength", 9}});
  const auto positions = add_accessor(glb, {{"bufferView", glb.json["bufferViews"].size() - 1},
                                            {"componentType", 5121},
                                            {"count", 3},
                                            {"type", "VEC3"}});
  EXPECT_TRUE(near(load_extra(glb, {{"attributes", {{"POSITION", positions}}}}).at(2).position,
                   {0, 2, 0}, 1e-3f));
}

}  // namespace
}  // namespace baolero::test
