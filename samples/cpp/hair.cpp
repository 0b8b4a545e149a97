// Hair alone: the engine keeps its own animation, and Sinew runs only its last phases on those poses.

#include <algorithm>
#include <array>

#include "helpers.hpp"

namespace {

constexpr std::array<const char *, 6> names = {"body", "head", "hair_0", "hair_1", "hair_2", "hair_3"};
constexpr std::array<int32_t, names.size()> parents = {-1, 0, 1, 2, 3, 4};
constexpr uint32_t head = 1;
constexpr uint32_t first_hair = 2;
constexpr float body_radius = 0.15F;

using Pose = std::array<SinewTransform, names.size()>;

constexpr const char *ponytail_json = R"({
  "kind": "chains", "version": 1,
  "sets": [{ "name": "ponytail", "roots": ["hair_0"], "tip": 0.1, "bones": { "stiffness": 0.5, "radius": 0.02 } }]
})";

constexpr const char *body_json = R"({
  "kind": "colliders", "version": 1,
  "shapes": [{ "joint": "body", "capsule": { "from": [0, 0, 0], "to": [0, 0.45, 0], "radius": 0.15 } }]
})";

// Stands in for the engine's animation. Its ponytail is stiff, and passes through the body when the head tips back.
Pose animate(float tilt) {
    const auto at = [](SinewVec3 offset) { return SinewTransform{offset, {0, 0, 0, 1}, {1, 1, 1}}; };
    const SinewTransform down = at({0, -0.12F, 0});
    Pose pose = {at({0, 1, 0}), at({0, 0.6F, 0}), at({0, 0.12F, -0.18F}), down, down, down};
    pose[head].rotation = turn({1, 0, 0}, -tilt);
    return pose;
}

sinew::Asset make_skeleton() {
    const Pose rest = animate(0);
    auto desc = sinew::defaults(sinew_skeleton_desc_init);
    desc.name = "bust";
    desc.joint_names = sinew::all(names);
    desc.parents = sinew::all(parents);
    desc.rest_pose = sinew::all(rest);
    desc.root = 0;
    sinew::Asset skeleton;
    check(sinew::create_skeleton(desc, skeleton));
    return skeleton;
}

// How far the last joint is from the body's axis, worked out from local transforms as the engine would.
float clearance(const Pose &pose) {
    SinewVec3 point{};
    for (auto joint = pose.rbegin(); joint != pose.rend(); ++joint) {
        point = joint->translation + rotate(joint->rotation, point);
    }
    return std::hypot(point.x, point.z);
}

} // namespace

int main() {
    check(sinew::check_version());
    const sinew::Asset skeleton = make_skeleton();
    const sinew::Asset files[] = {load_json("ponytail.json", ponytail_json), load_json("body.json", body_json)};
    sinew::World world;
    check(world.create());
    // It has no graph and no layers, so nothing overwrites the pose that it is given.
    const SinewObject bust =
        spawn(world, "bust", sinew::origin, {asset("chains", "ponytail"), asset("colliders", "body")});

    float least_animated = INFINITY;
    float least_simulated = INFINITY;
    for (int frame = 0; frame < 90; ++frame) {
        const float time = static_cast<float>(frame) * frame_time;
        const Pose animated = animate(0.3F * (1 - std::cos(4 * time)));
        const SinewWorldTransform base = standing(0, time);
        check(world.set_bases(sinew::one(bust), sinew::one(base)));
        check(world.set_pose(bust, 0, animated));

        check(world.begin_frame(frame_time));
        check(world.run_phase(SINEW_PHASE_SECONDARY));
        check(world.run_phase(SINEW_PHASE_OUTPUT));

        // The engine copies these back to its own joints, or only those of the hair.
        Pose simulated{};
        check(world.get_poses(sinew::one(bust), simulated));
        for (uint32_t joint = 0; joint < first_hair; ++joint) {
            const SinewVec3 up = {0, 1, 0};
            const SinewVec3 moved = rotate(simulated[joint].rotation, up) - rotate(animated[joint].rotation, up);
            expect(length(moved) < 1e-5F, "a joint that is not hair has turned");
        }
        least_animated = std::min(least_animated, clearance(animated));
        least_simulated = std::min(least_simulated, clearance(simulated));
    }
    std::printf("the hair comes within %.3f m of the spine as animated, and %.3f m as simulated\n", least_animated,
                least_simulated);
    expect(least_animated < body_radius && least_simulated > body_radius, "the hair was not kept out of the body");
}
