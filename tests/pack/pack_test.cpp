#include "baolero/pack/pack.hpp"

#include "baolero/avatar/actor.hpp"
#include "baolero/avatar/simplify.hpp"
#include "baolero/codecs/png.hpp"
#include "baolero/formats/gltf.hpp"
#include "baolero/formats/motion.hpp"
#include "support/animated.hpp"
#include "support/avatar_renderer.hpp"
#include "support/check.hpp"
#include "support/figure.hpp"
#include "support/glb.hpp"
#include "support/likeness.hpp"
#include "support/measures.hpp"
#include "support/swatches.hpp"

namespace baolero::test {
namespace {

Avatar unpacked(const std::string& bytes) { return *must(decode_avatar(bytes, "pack.glb")).avatar; }

Pack pack_for(const Avatar& avatar, const std::string& profile) {
  return must(pack_avatar(avatar, must(load_profile(profile))));
}

Image portrait_of(const Avatar& avatar) {
  const auto shared = std::make_shared<const Avatar>(avatar);
  PerformanceFrame frame;
  frame.face[Face::happy] = 1;
  return AvatarRenderer(shared, {192, 192})
      .draw(Actor(shared).update(frame, 0), {{0, 0.85f, 3}, {0, 0.85f, 0}, 26 * degree},
            {.visible = false});
}

/// The swatches' balls, each with a picture of its own, or with none a colour.
Avatar make_painted_balls(int side_px) {
  Avatar avatar = make_swatches();
  avatar.expressions = face_expressions();
  avatar.textures.clear();
  for (float shade = 0; Primitive& part : avatar.mesh.primitives) {
    shade += 1.f / 16;
    part.material = {.base_colour = side_px > 0 ? Vec3(1) : Vec3(shade, 1 - shade, 0.5f)};
    if (side_px == 0) continue;
    part.material.textures[Slot::base].texture = static_cast<int>(avatar.textures.size());
    avatar.textures.push_back({paint_texture(
        side_px, [&](Vec2 uv) { return Vec4(uv.x, shade, 0.5f + std::sin(9 * uv.y) / 2, 1); })});
  }
  return avatar;
}

TEST(Pack, EveryProfileKeepsWhatMakesAnAvatar) {
  Avatar avatar = make_swatches();
  avatar.mesh.primitives[1].viewers = Viewers::others;
  avatar.mesh.primitives[2].viewers = Viewers::wearer;
  const Image truth = portrait_of(avatar);
  for (const std::string name : {"web", "mobile", "desktop", "vr"}) {
    SCOPED_TRACE(name);
    const Pack pack = pack_for(avatar, name);
    const Avatar back = unpacked(pack.bytes);
    EXPECT_EQ(back.credits, avatar.credits);
    EXPECT_EQ(back.springs.colliders.size(), 3);
    ASSERT_EQ(back.springs.chains.size(), 1);
    EXPECT_EQ(back.skeleton.joints[back.springs.chains[0].joints[0].joint].name,
              avatar.skeleton.joints[avatar.springs.chains[0].joints[0].joint].name);
    EXPECT_EQ(back.constraints.size(), 3);
    const Expression& happy = back.expression(Face::happy);
    EXPECT_EQ(happy.morphs.size(), 1);
    ASSERT_EQ(happy.colours.size(), 1);
    const Primitive& tinted = back.mesh.primitives[happy.colours[0].material];
    EXPECT_EQ(tinted.material, avatar.mesh.primitives[1].material);
    EXPECT_EQ(tinted.viewers, Viewers::others);
    EXPECT_EQ(std::ranges::count(back.mesh.primitives, Viewers::wearer, &Primitive::viewers), 1);
    EXPECT_EQ(count_triangles(back.mesh), pack.report.after.triangles);
    ASSERT_EQ(count_levels(back.mesh), pack.report.levels.size() + 1);
    for (std::size_t level = 1; level < count_levels(back.mesh); ++level)
      EXPECT_EQ(count_triangles(back.mesh, level), pack.report.levels[level - 1].triangles);
    // A tight budget of draws costs these materials their differences.
    if (name != "vr") {
      EXPECT_GT(ssim(truth, portrait_of(back)), 0.98f);
    }
  }
}

TEST(Pack, MaterialsThatDifferInPicturesOrFlatColoursShareAnAtlas) {
  for (const int side_px : {0, 32}) {
    const Avatar avatar = make_painted_balls(side_px);
    const Pack pack = pack_for(avatar, "desktop");
    EXPECT_EQ(pack.report.after.file.draws, 2) << "one for the ball that morphs";
    EXPECT_GT(ssim(portrait_of(avatar), portrait_of(unpacked(pack.bytes))), 0.995f);
  }
}

TEST(Pack, ABudgetOfDrawsShrinksTexturesOntoOneAtlasOfAstc) {
  Avatar avatar = make_painted_balls(128);
  avatar.mesh.primitives[5].material.base_colour = {0.2f, 1, 0.4f};
  avatar.mesh.primitives[6].material.shading_shift = -0.8f;
  const Pack pack = must(pack_avatar(avatar, {.format = TextureFormat::astc,
                                              .atlas_side_px = 256,
                                              .fallback_side_px = 16,
                                              .max_draws = 1}));
  EXPECT_EQ(pack.report.after.file.draws, 1);
  EXPECT_THAT(pack.report.unmet, IsEmpty());
  EXPECT_LT(pack.report.after.texture_memory, pack.report.before.texture_memory / 8);
  Glb file(pack.bytes);
  EXPECT_FALSE(file.json.contains("extensionsRequired"));
  EXPECT_THAT(file.json["extensionsUsed"].dump(), HasSubstr("EXT_texture_astc"));
  const Avatar back = unpacked(pack.bytes);
  EXPECT_GT(ssim(portrait_of(avatar), portrait_of(back)), 0.97f);
  EXPECT_THAT(encode_glb(back), Not(HasSubstr("ktx2")));

  const auto image = std::ranges::find(file.json["images"], "image/ktx2",
                                       [](const Json& each) { return each["mimeType"]; });
  const std::string ktx2 = file.view((*image)["bufferView"]);
  EXPECT_TRUE(decode_texture(ktx2));
  for (const std::size_t length : {std::size_t{12}, std::size_t{104}, ktx2.size() - 1})
    EXPECT_FALSE(decode_texture(ktx2.substr(0, length)));
}

TEST(Pack, NoDrawHasMoreBonesThanItsLimitAndNoWeightChanges) {
  Avatar avatar = make_swatches();
  const auto joints = avatar.skeleton.joints.size();
  for (Vertex& vertex : avatar.mesh.vertices) {
    const auto band = static_cast<std::size_t>(120 * vertex.position.y);
    vertex.skin = {{static_cast<std::uint16_t>(band % joints),
                    static_cast<std::uint16_t>((band + 1) % joints)},
                   {0.75f, 0.25f, 0, 0}};
  }
  const Pack pack = must(pack_avatar(avatar, {.max_bones_per_draw = 12}));
  const Glb file(pack.bytes);
  for (const Json& skin : file.json["skins"]) EXPECT_LE(skin["joints"].size(), 12);
  EXPECT_GT(pack.report.after.file.draws, avatar.mesh.primitives.size());
  const Avatar back = unpacked(pack.bytes);
  EXPECT_EQ(back.mesh.primitives.size(), avatar.mesh.primitives.size());
  EXPECT_EQ(back.expression(Face::happy).colours.size(), 1);
  const auto moment = [](const Avatar& each) {
    std::map<std::string, float> weights;
    for (const Primitive& part : each.mesh.primitives)
      for (const std::uint32_t index : part.indices)
        for (int i = 0; i < 2; ++i) {
          const Skin& skin = each.mesh.vertices[index].skin;
          weights[each.skeleton.joints[skin.joints[i]].name] += skin.weights[i];
        }
    return weights;
  };
  EXPECT_EQ(moment(back), moment(avatar));
}

TEST(Pack, ABudgetThatCannotBeMetIsReportedWithTheNearestResult) {
  const Pack pack = must(
      pack_avatar(make_swatches(), {.max_triangles = 10, .max_error_m = 0.002f, .max_draws = 1}));
  const AvatarCost& cost = pack.report.after;
  EXPECT_LT(cost.triangles, pack.report.before.triangles);
  EXPECT_THAT(pack.report.unmet, ElementsAre(HasSubstr(std::to_string(cost.triangles)),
                                             HasSubstr(std::to_string(cost.file.draws))));
  EXPECT_THAT(describe_pack(pack.report, false), HasSubstr("over budget"));
}

TEST(Pack, TheTermsOfAnOldVrmAreKeptAndNeverWidened) {
  Glb old = figure_vrm0();
  old.json["extensions"]["VRM"]["meta"] = {{"title", "Old"},
                                           {"author", "Ann"},
                                           {"licenseName", "CC_BY_ND"},
                                           {"allowedUserName", "Everyone"},
                                           {"commercialUssageName", "Disallow"}};
  old.json["extensions"]["VRM"]["firstPerson"]["meshAnnotations"] = {
      {{"mesh", 0}, {"firstPersonFlag", "ThirdPersonOnly"}}};
  const Avatar avatar = unpacked(old.bytes());
  EXPECT_EQ(avatar.mesh.primitives[0].viewers, Viewers::others);
  const std::string bytes = pack_for(avatar, "web").bytes;
  EXPECT_EQ(unpacked(bytes).credits, avatar.credits);
  const Json meta = Glb(bytes).json["extensions"]["VRMC_vrm"]["meta"];
  EXPECT_EQ(meta["avatarPermission"], "everyone");
  EXPECT_FALSE(meta.contains("commercialUsage") || meta.contains("modification"));
  EXPECT_THAT(meta["thirdPartyLicenses"], HasSubstr("CC_BY_ND"));
  EXPECT_EQ(unpacked(encode_vrm(avatar)).mesh.primitives[0].viewers, Viewers::others);
}

TEST(Pack, MotionStaysWithinItsToleranceAndPlaysBack) {
  Performance wave = standing(2);
  for (float time_s = 0; PerformanceFrame& frame : wave.frames)
    frame.pose.rotations[Bone::left_lower_arm] =
        from_rotation_vector(-y_axis * (1 + std::sin(3 * (time_s += 1 / 30.f))));
  const Pack pack = must(pack_avatar(*make_figure(), must(load_profile("web")),
                                     std::array{NamedMotion{"wave", wave}}));
  ASSERT_EQ(pack.report.motions.size(), 1);
  EXPECT_LE(pack.report.motions[0].error_m, 0.001f);
  const LoadedMotion back = must(decode_motion(pack.bytes, "pack.glb"));
  EXPECT_THAT(back.clips, ElementsAre("wave"));
  EXPECT_LT(joint_error(wave, resample(back.performance, wave.fps)).worst_m, 0.01f);
}

AnimatedFile repacked(const AnimatedFile& file, const std::string& profile) {
  return {must(pack_avatar(file.avatar, must(load_profile(profile)), {}, {}, file.extras)).bytes,
          "pack.glb"};
}

TEST(Pack, TheBakedAnimationOfAGlbOrFbxInAnAPoseIsKept) {
  Avatar avatar = make_widening_figure();
  const Quat lowered = glm::angleAxis(-45 * degree, z_axis);
  const int arm = avatar.skeleton.humanoid[Bone::left_upper_arm];
  TakeFrame a_pose{rest_pose(avatar.skeleton)};
  a_pose.pose[arm].rotation = lowered;
  for (std::size_t i = 0; const Vec3 point : skin_in(avatar, a_pose))
    avatar.mesh.vertices[i++].position = point;
  avatar.skeleton.joints[arm].rest.rotation = lowered;
  const Take take = make_widening_take(avatar);
  for (const std::string& bytes : {encode_glb(avatar, take), encode_fbx(avatar, take)}) {
    const AnimatedFile back = repacked({bytes, "hero"}, "mobile");
    ASSERT_EQ(back.extras.animations.size(), 1);
    EXPECT_NEAR(back.extras.animations[0].clip.duration_s, 1, 1e-3f);
    EXPECT_EQ(back.avatar.mesh.morphs.size(), 1) << "the unused one goes";
    for (const int t : {0, 11, 30})
      EXPECT_LT(skin_gap_m(skin_in(avatar, take.frames[t]), back.skin_at(0, t / 30.f)), 0.003f)
          << t;
  }
}

TEST(Pack, AJointThatLoadingGaveAnotherParentStillGoesWhereItWasAnimated) {
  const Avatar avatar = make_widening_figure();
  const Take take = make_widening_take(avatar);
  const std::string bytes = encode_glb(avatar, take);
  AnimatedFile file(bytes, "hero.glb");
  Skeleton& skeleton = file.avatar.skeleton;
  const int shin = skeleton.humanoid[Bone::right_lower_leg];
  skeleton.joints[shin].rest = decompose(rest_matrices(skeleton)[shin]);
  skeleton.joints[shin].parent = 0;
  file.extras = must(decode_avatar_extras(bytes, "hero.glb", file.avatar));
  EXPECT_LT(skin_gap_m(skin_in(avatar, take.frames[15]), file.skin_at(0, 0.5f)), 0.001f);
}

/// Adds a channel of floats to the last animation.
void add_channel(Glb& glb, const Json& target, const char* interpolation,
                 const std::vector<float>& times_s, const char* type,
                 const std::vector<float>& values) {
  const auto add = [&](const std::vector<float>& numbers, const std::string& kind) {
    glb.json["accessors"].push_back(
        {{"bufferView", glb.add_view(std::as_bytes(std::span(numbers)))},
         {"componentType", 5126},
         {"type", kind},
         {"count", numbers.size() / (kind == "SCALAR" ? 1 : kind.back() - '0')}});
    return glb.json["accessors"].size() - 1;
  };
  const Json sampler{{"input", add(times_s, "SCALAR")},
                     {"output", add(values, type)},
                     {"interpolation", interpolation}};
  Json& animation = glb.json["animations"].back();
  animation["channels"].push_back({{"sampler", animation["samplers"].size()}, {"target", target}});
  animation["samplers"].push_back(sampler);
}

TEST(Pack, AnimationsKeepTheirStepsCurvesAndLengthsWhereJointsAndMorphsAreDropped) {
  Avatar avatar = make_widening_figure();
  const auto mesh = avatar.skeleton.joints.size() + 1;
  avatar.skeleton.joints.push_back({"socket", 0});
  const int arm = avatar.skeleton.humanoid[Bone::left_upper_arm];
  Glb glb(encode_vrm(avatar));
  // The socket becomes the first child of the hips, so dropping it renumbers the other joints.
  Json& children = glb.json["nodes"][0]["children"];
  std::swap(children.front(), children.back());
  const auto target = [](std::size_t node, const char* path) {
    return Json{{"node", node}, {"path", path}};
  };
  glb.json["animations"].push_back({{"name", "steps"}});
  add_channel(glb, target(arm, "rotation"), "STEP", {0, 0.5f}, "VEC4",
              {0, 0, 0, 1, 0, 0, 0.6f, 0.8f});
  add_channel(glb, target(mesh, "weights"), "STEP", {0, 0.7f}, "SCALAR", {0, 0, 0, 1});
  glb.json["animations"].push_back({{"name", "curves"}});
  add_channel(glb, target(0, "translation"), "CUBICSPLINE", {0, 1}, "VEC3",
              {0, 0, 0, 0, 1, 0, 0, 2, 0, 0, -2, 0, 1, 1, 0, 0, 0, 0});
  add_channel(glb, target(mesh, "weights"), "CUBICSPLINE", {0, 1}, "SCALAR",
              {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0});
  glb.json["animations"].push_back({{"name", "unseen"}});
  add_channel(glb, target(mesh - 1, "translation"), "LINEAR", {0, 2}, "VEC3", {0, 0, 0, 1, 0, 0});

  const AnimatedFile source(glb.bytes(), "hero.vrm");
  EXPECT_GT(skin_gap_m(source.skin_at(0, 0.69f), source.skin_at(0, 0.71f)), 0.02f);
  const AnimatedFile back = repacked(source, "web");
  EXPECT_FALSE(std::ranges::contains(back.avatar.skeleton.joints, "socket", &Joint::name));
  ASSERT_EQ(back.extras.animations.size(), 3);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(back.extras.animations[i].clip.name, source.extras.animations[i].clip.name);
    EXPECT_EQ(back.extras.animations[i].clip.duration_s,
              source.extras.animations[i].clip.duration_s);
    for (const float time_s : {0.3f, 0.69f, 0.71f})
      EXPECT_LT(skin_gap_m(source.skin_at(i, time_s), back.skin_at(i, time_s)), 0.002f)
          << i << ' ' << time_s;
  }
}

TEST(Pack, TheThumbnailOfEitherVersionOfVrmIsKept) {
  for (const bool old : {false, true}) {
    Glb glb = old ? figure_vrm0() : swatches_vrm();
    const Image picture({512, 512}, {200, 40, 90, 255});
    const std::string png = must(encode_png(picture));
    const std::size_t image = glb.json["images"].size();
    glb.json["images"].push_back({{"bufferView", glb.add_view(std::as_bytes(std::span(png)))}});
    glb.json["textures"].push_back({{"source", image}});
    if (old)
      glb.json["extensions"]["VRM"]["meta"]["texture"] = glb.json["textures"].size() - 1;
    else
      glb.json["extensions"]["VRMC_vrm"]["meta"]["thumbnailImage"] = image;
    const Texture kept = repacked({glb.bytes(), "a.vrm"}, old ? "web" : "desktop")
                             .extras.thumbnail.value_or(Texture{});
    ASSERT_EQ(kept.image.size.width, old ? 256 : 512);
    EXPECT_TRUE(near(rgb(kept.image.at(9, 9)), {200, 40, 90}, 4));
  }
}

TEST(Simplify, LevelsShrinkAndTheFaceGoesLast) {
  Mesh mesh = make_swatches().mesh;
  const std::size_t full = count_triangles(mesh);
  const std::vector<float> errors_m = add_levels(mesh, std::array{0.6f, 0.1f});
  ASSERT_EQ(errors_m.size(), 2);
  EXPECT_LT(errors_m[0], errors_m[1]);
  EXPECT_LE(count_triangles(mesh, 1), 0.6 * full);
  EXPECT_LE(count_triangles(mesh, 2), 0.1 * full);
  EXPECT_EQ(mesh.primitives[0].coarser[0].size(), mesh.primitives[0].indices.size());
  for (const Primitive& part : mesh.primitives) {
    const auto [first, last] = std::ranges::minmax(part.indices);
    EXPECT_THAT(part.coarser[1],
                testing::Each(testing::AllOf(testing::Ge(first), testing::Le(last))));
  }
}

TEST(Simplify, WhatHasNoSizeUntilAMorphOpensItIsKept) {
  Mesh mesh = make_swatches().mesh;
  for (MorphDelta& delta : mesh.morphs[0].deltas)
    delta.position = std::exchange(mesh.vertices[delta.vertex].position, Vec3(0));
  const std::size_t before = mesh.primitives[0].indices.size();
  const std::size_t budget = count_triangles(mesh) / 3;
  simplify(mesh, budget, 0.05f);
  EXPECT_LE(count_triangles(mesh), budget);
  EXPECT_EQ(mesh.primitives[0].indices.size(), before);
}

}  // namespace
}  // namespace baolero::test
