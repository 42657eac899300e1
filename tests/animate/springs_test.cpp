#include "baolero/animate/constraint.hpp"
#include "baolero/animate/spring_bones.hpp"
#include "support/arbitrary.hpp"
#include "support/check.hpp"

namespace baolero::test {
namespace {

/// A rope of three links that sticks out along +Z from a root at a height of 1.
struct Rope {
  Skeleton skeleton{{{"root", no_joint, {y_axis}},
                     {"a", 0},
                     {"b", 1, {z_axis / 10.f}},
                     {"c", 2, {z_axis / 10.f}},
                     {"tip", 3, {z_axis / 10.f}}}};
  SpringRig rig;

  explicit Rope(SpringJoint settings, const std::vector<Collider>& colliders = {})
      : rig{colliders, {{}}} {
    for (settings.joint = 1; settings.joint <= 4; ++settings.joint)
      rig.chains[0].joints.push_back(settings);
    if (!colliders.empty()) rig.chains[0].colliders = {0};
  }

  /// The tip's place from the root, after a frame in which the root has moved.
  Vec3 tip(SpringBones& springs, Vec3 root, double step_s, Vec3 wind = Vec3(0)) const {
    Pose pose = rest_pose(skeleton);
    pose[0].translation += root;
    springs.update(pose, step_s, wind);
    std::vector<Mat4> matrices(pose.size());
    to_model_space(skeleton, pose, matrices);
    return matrices[4][3] - matrices[0][3];
  }

  /// The tip at each sixth of a second, while the root sways.
  std::vector<Vec3> sway(int fps, Vec3 wind = Vec3(0), float size_m = 0.2f) const {
    SpringBones springs(skeleton, rig);
    std::vector<Vec3> tips;
    for (int t = 0; t <= 2 * fps; ++t) {
      const Vec3 place =
          tip(springs, x_axis * size_m * (1 - std::cos(5.f * t / fps)), 1. / fps, wind);
      if (t % (fps / 6) == 0) tips.push_back(place);
    }
    return tips;
  }

  Vec3 settled(Vec3 wind = Vec3(0)) const { return sway(30, wind, 0).back(); }
};

constexpr SpringJoint limp{.radius_m = 0.01f, .stiffness = 0, .gravity = -y_axis};

TEST(Springs, ACharactersHairLiesOnTheFloor) {
  Rope rope(limp);
  const auto tip_at_root_height = [&](float height_m) {
    SpringBones springs(rope.skeleton, rope.rig);
    return rope.tip(springs, y_axis * (height_m - 1), 0);
  };
  EXPECT_LT(tip_at_root_height(0.15f).y, -0.25f);  // A prop has no floor.
  rope.skeleton.humanoid[Bone::hips] = 0;
  EXPECT_NEAR(tip_at_root_height(0.15f).y, -0.15f, 0.005f);
}

TEST(Springs, EveryFrameRateGivesTheSameSwing) {
  const Rope rope({.stiffness = 0.6f, .drag = 0.3f, .gravity = -0.2f * y_axis});
  const auto wanted = rope.sway(60);
  EXPECT_GT(std::abs(wanted[3].x - wanted[7].x), 0.1f);
  for (const int fps : {24, 30, 144}) {
    const auto found = rope.sway(fps);
    for (std::size_t i = 0; i < wanted.size(); ++i)
      EXPECT_TRUE(near(found[i], wanted[i], 0.004f)) << fps;
  }
}

TEST(Springs, GravityAndWindPull) {
  EXPECT_TRUE(near(Rope(limp).settled(), {0, -0.3f, 0}, 0.005f));
  EXPECT_GT(Rope({.stiffness = 1}).settled(8.f * x_axis).x, 0.1f);
}

TEST(Springs, EveryKindOfColliderHoldsTheRopeUp) {
  const Vec3 under(0, -0.2f, 0.2f);
  EXPECT_NEAR(Rope(limp, {{.offset = -0.1f * y_axis, .normal = y_axis}}).settled().y, -0.09f,
              0.005f);
  EXPECT_GT(Rope(limp, {{.offset = under, .radius_m = 0.18f}}).settled().z, 0.15f);
  EXPECT_GT(Rope(limp, {{.offset = under - x_axis, .tail = under + x_axis, .radius_m = 0.18f}})
                .settled()
                .z,
            0.15f);
  EXPECT_LT(glm::distance(
                Rope(limp, {{.offset = z_axis / 5.f, .radius_m = 0.15f, .inside = true}}).settled(),
                z_axis / 5.f),
            0.155f);
}

TEST(Springs, MotionThatIsSharedWithTheCentreDoesNotSwingThem) {
  Rope rope({.stiffness = 0.5f});
  rope.rig.chains[0].centre = 0;
  for (const Vec3 tip : rope.sway(30)) EXPECT_TRUE(near(tip, 0.3f * z_axis, 1e-3f));
}

TEST(Springs, StartAgainAfterAJumpInPlaceOrTime) {
  const Rope rope({.stiffness = 0.5f, .drag = 0.1f});
  for (const auto& [place, step_s] : {std::pair(50.f, 0.03), {0.3f, 5.}, {0.3f, -1.}}) {
    SpringBones springs(rope.skeleton, rope.rig);
    rope.tip(springs, Vec3(0), 0.03);
    EXPECT_LT(rope.tip(springs, 0.1f * x_axis, 0.03).x, -0.03f);
    EXPECT_TRUE(near(rope.tip(springs, place * x_axis, step_s), 0.3f * z_axis, 1e-3f));
  }
}

TEST(Springs, NeverExplode) {
  EXPECT_TRUE(rc::check([] {
    const Rope rope({.radius_m = any_float(0, 0.3f),
                     .stiffness = any_float(0, 1000),
                     .drag = any_float(0, 1),
                     .gravity = any_vector(100)},
                    {{.offset = any_vector(0.2f),
                      .radius_m = any_float(0, 0.5f),
                      .inside = *rc::gen::arbitrary<bool>()}});
    SpringBones springs(rope.skeleton, rope.rig);
    for (int t = 0; t < 10; ++t)
      RC_ASSERT(glm::length(rope.tip(springs, any_vector(0.5f), any_float(0, 0.2f),
                                     any_vector(50))) < 0.3001f);
  }));
}

TEST(Constraints, RollAimAndRotationFollowTheirSource) {
  using enum Constraint::Kind;
  const Skeleton skeleton{
      {{"root"}, {"source", 0, {y_axis}}, {"copy", 0}, {"roll", 0}, {"aim", 0, {x_axis}}}};
  std::vector<Constraint> constraints{
      {roll, 3, 2, x_axis, 0.5f}, {rotation, 2, 1}, {aim, 4, 1, -z_axis}};
  ASSERT_TRUE(sort_constraints(skeleton, constraints));
  Pose pose = rest_pose(skeleton);
  pose[0].rotation = glm::angleAxis(1.f, z_axis);
  pose[1].rotation = glm::angleAxis(0.7f, y_axis) * glm::angleAxis(1.f, x_axis);
  apply_constraints(skeleton, constraints, pose);
  EXPECT_LT(degrees_between(pose[2].rotation, pose[1].rotation), 0.1f);
  EXPECT_LT(degrees_between(pose[3].rotation, glm::angleAxis(0.5f, x_axis)), 0.1f);
  EXPECT_TRUE(near(pose[4].rotation * -z_axis, glm::normalize(y_axis - x_axis)));
  constraints.push_back({rotation, 1, 3});
  EXPECT_FALSE(sort_constraints(skeleton, constraints));
}

}  // namespace
}  // namespace baolero::test
