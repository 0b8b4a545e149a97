// What is deformed: a random mesh that uses everything at once, and the meshes of files.

#pragma once

#include <array>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "../../samples/cpp/check.hpp"

using Float4 = std::array<float, 4>;

struct Subject {
    std::string name;
    SinewAsset skeleton{};
    SinewAsset mesh{};
    // Either may be null. Without a clip the pose is random.
    SinewAsset clip{};
    SinewAsset fur{};
};

inline float between(float low, float high) {
    static std::mt19937 generator(7);
    return low + (high - low) * static_cast<float>(generator() >> 8U) / (1U << 24U);
}

inline std::vector<SinewVec3> vectors(size_t count, float size, bool of_that_length = false) {
    std::vector<SinewVec3> all(count);
    for (SinewVec3 &v : all) {
        v = {between(-1, 1), between(-1, 1), between(-1, 1)};
        const float factor = of_that_length ? size / std::hypot(v.x, v.y, v.z) : size;
        v = {v.x * factor, v.y * factor, v.z * factor};
    }
    return all;
}

// Calls one of the functions that fill a buffer: first for the count, and then for the items.
template <typename Item, typename Fill> std::vector<Item> fetch(Fill fill) {
    uint32_t count = 0;
    check(fill(nullptr, 0, &count));
    std::vector<Item> items(count);
    check(fill(items.data(), count, &count));
    return items;
}

inline std::vector<SinewAsset> list(SinewAsset file, const char *kind) {
    return fetch<SinewAsset>([&](auto items, uint32_t room, uint32_t *count) {
        return sinew_assets_list(file, kind, items, room, 0, count);
    });
}

// Seven weights on each vertex, sparse morph targets, frames, and perhaps fur. Its joints have no parents, so that
// uneven scales make no shear.
inline Subject random_subject(uint32_t skinning, bool furry) {
    constexpr uint32_t vertices = 600, influences = 7;
    const std::array<const char *, 9> joints = {"a", "b", "c", "d", "e", "f", "g", "h", "i"};
    const std::vector<int32_t> parents(joints.size(), -1);
    const std::vector<SinewTransform> rest(joints.size(), {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}});
    Subject subject{"random mesh, skinning " + std::to_string(skinning) + (furry ? ", with fur" : "")};
    auto skeleton = sinew::defaults(sinew_skeleton_desc_init);
    skeleton.name = "cloud";
    skeleton.joint_names = sinew::all(joints);
    skeleton.parents = sinew::all(parents);
    skeleton.rest_pose = sinew::all(rest);
    check(sinew_skeleton_create(&skeleton, &subject.skeleton));

    std::vector<SinewMatrix> binds;
    for (const SinewVec3 &at : vectors(joints.size(), 0.5F)) {
        binds.push_back({{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, at.x, at.y, at.z, 1}});
    }
    std::vector<std::array<uint16_t, influences>> slots(vertices);
    std::vector<std::array<float, influences>> weights(vertices);
    std::vector<uint32_t> indices, thirds;
    std::vector<float> shares;
    std::vector<Float4> tangents;
    for (const SinewVec3 &tangent : vectors(vertices, 1, true)) {
        const auto vertex = static_cast<uint32_t>(indices.size());
        for (uint32_t slot = 0; slot < influences; ++slot) {
            slots[vertex][slot] = static_cast<uint16_t>((vertex + slot) % joints.size());
            weights[vertex][slot] = between(0.01F, 1);
        }
        indices.push_back(vertex);
        thirds.insert(thirds.end(), vertex % 3 == 0 ? 1 : 0, vertex);
        shares.push_back(between(0, 1));
        tangents.push_back({tangent.x, tangent.y, tangent.z, 1});
    }
    const std::array shapes = {vectors(vertices, 1), vectors(vertices, 1), vectors(vertices, 1)};
    const std::array normals = {vectors(vertices, 1, true), vectors(vertices, 1, true), vectors(vertices, 1, true)};
    const std::array changes = {vectors(thirds.size(), 0.2F), vectors(thirds.size(), 0.2F), vectors(vertices, 0.2F)};
    const std::array<SinewMorphTarget, 2> targets = {{
        {"sparse", sinew::all(thirds), sinew::all(changes[0]), sinew::all(changes[1]), 0, 0},
        {"dense", sinew::all(indices), sinew::all(changes[2]), {}, 0, 0},
    }};
    const std::array<SinewVertexFrame, 2> frames = {{
        {sinew::all(shapes[1]), sinew::all(normals[1])},
        {sinew::all(shapes[2]), sinew::all(normals[2])},
    }};
    auto mesh = sinew::defaults(sinew_mesh_desc_init);
    mesh.name = "cloud";
    mesh.positions = sinew::all(shapes[0]);
    mesh.normals = sinew::all(normals[0]);
    mesh.tangents = sinew::all(tangents);
    mesh.indices = sinew::all(indices);
    mesh.influences = influences;
    mesh.skinning = skinning;
    mesh.skin_joints = sinew::all(joints);
    mesh.inverse_binds = sinew::all(binds);
    mesh.skin_indices = sinew::all(slots);
    mesh.skin_weights = sinew::all(weights);
    mesh.skin_shares = skinning == SINEW_SKINNING_BLENDED ? SinewArray(sinew::all(shares)) : SinewArray{};
    mesh.morph_targets = sinew::all(targets);
    mesh.frames = sinew::all(frames);
    check(sinew_mesh_create(&mesh, &subject.mesh));
    if (furry) {
        const std::string json =
            R"({"kind": "fur", "version": 1, "mesh": "cloud", "skeleton": "cloud", "feathers": {}, "shells": {}})";
        auto load = sinew::defaults(sinew_load_desc_init);
        load.name = "fur";
        load.bytes = json.data();
        load.size = static_cast<uint32_t>(json.size());
        SinewAsset file{};
        check(sinew_file_load(&load, &file));
        subject.fur = list(file, "fur").at(0);
    }
    return subject;
}

// Each mesh of a file, under its first clip.
inline void add_subjects(const char *path, bool dual_quaternions, std::vector<Subject> &subjects) {
    auto load = sinew::defaults(sinew_load_desc_init);
    load.path = path;
    load.dual_quaternions = dual_quaternions ? 1 : 0;
    SinewAsset file{};
    check(sinew_file_load(&load, &file));
    for (const SinewAsset mesh : list(file, "mesh")) {
        subjects.push_back({path, list(file, "skeleton").at(0), mesh, list(file, "clip").at(0)});
    }
}
