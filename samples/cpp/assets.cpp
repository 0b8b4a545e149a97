// Your own assets from arrays, in your engine's axes: an arm in Unreal's, made, packed, loaded again and skinned.

#include <array>

#include "helpers.hpp"

namespace {

// Unreal has Z up, and counts in centimetres.
constexpr uint32_t axes = SINEW_AXES_UNREAL;
constexpr float bone_length = 30;
constexpr float full_bend = 1.5F;
constexpr float full_reach = 4;

// The engine's own layouts. Sinew reads their members in place.
struct Bone {
    const char *name;
    int32_t parent;
    SinewTransform rest;
};

struct Vertex {
    SinewVec3 position;
    uint8_t bone;
    float weight;
};

struct Key {
    float time;
    SinewQuat elbow;
    float reach;
};

constexpr std::array<Bone, 2> bones = {{
    {"shoulder", -1, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
    {"elbow", 0, {{bone_length, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
}};
constexpr std::array<Vertex, 3> vertices = {
    {{{0, 0, 0}, 0, 1}, {{bone_length, 0, 5}, 0, 1}, {{2 * bone_length, 0, 0}, 1, 1}}};
constexpr uint32_t fingertip = 2;

sinew::Asset make_skeleton() {
    auto desc = sinew::defaults(sinew_skeleton_desc_init);
    desc.axes = axes;
    desc.name = "arm";
    desc.joint_names = sinew::members(bones, &Bone::name);
    desc.parents = sinew::members(bones, &Bone::parent);
    desc.rest_pose = sinew::members(bones, &Bone::rest);
    desc.root = 0;
    sinew::Asset skeleton;
    check(sinew::create_skeleton(desc, skeleton));
    return skeleton;
}

// In one second the elbow bends, and a curve brings in the morph target of its name.
sinew::Asset make_clip(SinewAsset skeleton) {
    const std::array<Key, 2> keys = {{{0, {0, 0, 0, 1}, 0}, {1, turn({0, 0, 1}, full_bend), 1}}};
    std::array<SinewTrack, 2> tracks{};
    tracks[0].kind = SINEW_TRACK_QUATERNION;
    tracks[0].joint = 1;
    tracks[0].times = sinew::members(keys, &Key::time);
    tracks[0].values = sinew::members(keys, &Key::elbow);
    tracks[1].kind = SINEW_TRACK_CURVE;
    tracks[1].name = "reach";
    tracks[1].times = sinew::members(keys, &Key::time);
    tracks[1].values = sinew::members(keys, &Key::reach);

    auto desc = sinew::defaults(sinew_clip_desc_init);
    desc.axes = axes;
    desc.name = "bend";
    desc.skeleton = skeleton;
    desc.tracks = sinew::all(tracks);
    // The error bound should hold as far out as the fingertip. This one is in metres.
    desc.shell_distance = 0.35F;
    sinew::Asset clip;
    check(sinew::create_clip(desc, clip));
    return clip;
}

sinew::Asset make_mesh() {
    const std::array<SinewMatrix, 2> inverse_binds = {{
        {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}},
        {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -bone_length, 0, 0, 1}},
    }};
    const SinewVec3 change = {full_reach, 0, 0};
    const SinewMorphTarget reach = {"reach", sinew::one(fingertip), sinew::one(change), {}, 0, 0};

    auto desc = sinew::defaults(sinew_mesh_desc_init);
    desc.axes = axes;
    desc.name = "skin";
    desc.positions = sinew::members(vertices, &Vertex::position);
    desc.influences = 1;
    desc.skin_index_size = sizeof(Vertex::bone);
    desc.skin_indices = sinew::members(vertices, &Vertex::bone);
    desc.skin_weights = sinew::members(vertices, &Vertex::weight);
    desc.skin_joints = sinew::members(bones, &Bone::name);
    desc.inverse_binds = sinew::all(inverse_binds);
    desc.morph_targets = sinew::one(reach);
    sinew::Asset mesh;
    check(sinew::create_mesh(desc, mesh));
    return mesh;
}

// The pipeline's part. A game could also use the three assets as they are.
std::vector<uint8_t> cook() {
    const sinew::Asset skeleton = make_skeleton();
    const sinew::Asset clip = make_clip(skeleton);
    const sinew::Asset mesh = make_mesh();
    const std::array<SinewAsset, 3> contents = {skeleton, clip, mesh};
    auto desc = sinew::defaults(sinew_package_desc_init);
    desc.assets = sinew::all(contents);
    std::vector<uint8_t> bytes;
    check(sinew::write_package(desc, sinew::grow(bytes)));
    return bytes;
}

} // namespace

int main() {
    check(sinew::check_version());
    const std::vector<uint8_t> bytes = cook();
    auto source = sinew::defaults(sinew_load_desc_init);
    source.bytes = bytes.data();
    source.size = static_cast<uint32_t>(bytes.size());
    sinew::Asset package;
    check(sinew::load_file(source, package));

    auto settings = sinew::defaults(sinew_world_desc_init);
    settings.axes = axes;
    sinew::World world;
    check(world.create(settings));
    const SinewAsset skin = asset("mesh", "skin");
    const SinewObject arm = spawn(world, "arm", sinew::origin, {skin});
    SinewLayer layer{};
    check(sinew::init_layer(layer, asset("clip", "bend")));
    check(world.set_layers(arm, sinew::one(layer)));

    constexpr float time = 0.4F;
    check(world.step(time));
    std::array<SinewVec3, vertices.size()> skinned{};
    auto deform = sinew::defaults(sinew_deform_desc_init);
    deform.vertex_count = skinned.size();
    deform.positions = skinned.data();
    check(world.deform(arm, skin, deform));

    const SinewVec3 forearm = rotate(turn({0, 0, 1}, full_bend * time), {bone_length + full_reach * time, 0, 0});
    const float miss = length(skinned[fingertip] - (bones[1].rest.translation + forearm));
    std::printf("a package of %zu bytes; the fingertip is %.4f cm from where the keys put it\n", bytes.size(), miss);
    expect(miss < 0.02F, "the fingertip is in the wrong place");
}
