#include "rig.hpp"

#include <array>

#include "check.hpp"

namespace {

constexpr uint32_t joint_count = 8;
constexpr float bone_length = 0.25F;
constexpr std::array<const char *, joint_count> joint_names = {"root", "s1", "s2", "s3", "s4", "s5", "s6", "tip"};

template <typename Create, typename Desc> SinewAsset keep(Rig &rig, Create create, const Desc &desc) {
    check(create(desc, rig.owners.emplace_back()));
    return rig.owners.back();
}

SinewAsset make_skeleton(Rig &rig) {
    struct Bone {
        int32_t parent;
        SinewTransform rest;
    };
    std::array<Bone, joint_count> bones{};
    for (uint32_t joint = 0; joint < joint_count; ++joint) {
        const SinewVec3 offset = {0, joint == 0 ? 0 : bone_length, 0};
        bones[joint] = {static_cast<int32_t>(joint) - 1, {offset, {0, 0, 0, 1}, {1, 1, 1}}};
    }
    auto desc = sinew::defaults(sinew_skeleton_desc_init);
    desc.name = "stalk";
    desc.joint_names = sinew::all(joint_names);
    desc.parents = sinew::members(bones, &Bone::parent);
    desc.rest_pose = sinew::members(bones, &Bone::rest);
    return keep(rig, sinew::create_skeleton, desc);
}

// Every joint swings to these Euler angles, to their opposite, and back.
SinewAsset make_clip(Rig &rig, const char *name, SinewVec3 swing) {
    const std::array<float, 4> times = {0, 0.25F, 0.75F, 1};
    const std::array<SinewVec3, 4> angles = {{{0, 0, 0}, swing, {-swing.x, -swing.y, -swing.z}, {0, 0, 0}}};
    std::array<SinewTrack, joint_count> tracks{};
    for (uint32_t joint = 0; joint < joint_count; ++joint) {
        tracks[joint].kind = SINEW_TRACK_EULER_XYZ;
        tracks[joint].joint = joint;
        tracks[joint].times = sinew::all(times);
        tracks[joint].values = sinew::all(angles);
    }
    auto desc = sinew::defaults(sinew_clip_desc_init);
    desc.name = name;
    desc.skeleton = rig.skeleton;
    desc.tracks = sinew::all(tracks);
    desc.looping = 1;
    return keep(rig, sinew::create_clip, desc);
}

// A ribbon with two vertices at each joint, read from an interleaved vertex buffer.
SinewAsset make_mesh(Rig &rig) {
    struct Vertex {
        SinewVec3 position;
        std::array<uint16_t, 2> joints;
        std::array<float, 2> weights;
    };
    std::vector<Vertex> vertices;
    std::vector<SinewMatrix> inverse_binds;
    for (uint32_t joint = 0; joint < joint_count; ++joint) {
        const float height = bone_length * static_cast<float>(joint);
        const auto own = static_cast<uint16_t>(joint);
        const auto below = static_cast<uint16_t>(joint == 0 ? 0 : joint - 1);
        for (const float side : {-0.1F, 0.1F}) {
            vertices.push_back({{side, height, 0}, {own, below}, {0.5F, 0.5F}});
        }
        inverse_binds.push_back({{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0 - height, 0, 1}});
    }
    auto desc = sinew::defaults(sinew_mesh_desc_init);
    desc.name = "ribbon";
    desc.positions = sinew::members(vertices, &Vertex::position);
    desc.influences = 2;
    desc.skin_joints = sinew::all(joint_names);
    desc.inverse_binds = sinew::all(inverse_binds);
    desc.skin_indices = sinew::members(vertices, &Vertex::joints);
    desc.skin_weights = sinew::members(vertices, &Vertex::weights);
    return keep(rig, sinew::create_mesh, desc);
}

std::vector<SinewAsset> list(const sinew::Asset &file, const char *kind) {
    std::vector<SinewAsset> assets;
    check(sinew::list_assets(file, kind, sinew::grow(assets)));
    return assets;
}

} // namespace

Rig load_rig(const char *path) {
    auto desc = sinew::defaults(sinew_load_desc_init);
    desc.path = path;
    Rig rig;
    sinew::Asset &file = rig.owners.emplace_back();
    check(sinew::load_file(desc, file));
    rig.clips = list(file, "clip");
    rig.meshes = list(file, "mesh");
    expect(!rig.clips.empty(), "the file has no clip to play");
    SinewClipInfo clip{};
    check(sinew::get_clip_info(rig.clips[0], clip));
    rig.skeleton = clip.skeleton;
    return rig;
}

Rig make_rig() {
    Rig rig;
    rig.skeleton = make_skeleton(rig);
    rig.clips = {make_clip(rig, "sway", {0, 0, 0.2F}), make_clip(rig, "nod", {0.3F, 0.1F, 0})};
    rig.meshes = {make_mesh(rig)};
    return rig;
}
