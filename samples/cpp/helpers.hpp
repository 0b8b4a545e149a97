// Small steps that most samples take. Each stops the program if it fails.

#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "check.hpp"
#include "vectors.hpp"

// The length of the samples' frames, in seconds.
inline constexpr float frame_time = 1.0F / 60;

// A model, a package or a JSON file. Its contents keep their handles for as long as the result lives.
inline sinew::Asset load(const char *path) {
    auto desc = sinew::defaults(sinew_load_desc_init);
    desc.path = path;
    sinew::Asset file;
    check(sinew::load_file(desc, file));
    return file;
}

// The same for JSON in memory.
inline sinew::Asset load_json(const char *name, const char *text) {
    auto desc = sinew::defaults(sinew_load_desc_init);
    desc.name = name;
    desc.bytes = text;
    desc.size = static_cast<uint32_t>(std::strlen(text));
    sinew::Asset file;
    check(sinew::load_file(desc, file));
    return file;
}

// The newest of all loaded assets of this kind and name.
inline SinewAsset asset(const char *kind, const char *name) {
    SinewAsset found{};
    check(sinew::find_asset({}, kind, name, found));
    return found;
}

// An asset's SINEW_TEXT_NAME or SINEW_TEXT_KIND.
inline std::string text_of(SinewAsset asset, uint32_t which) {
    std::string text;
    check(sinew::get_asset_text(asset, which, 0, sinew::grow(text)));
    return text;
}

inline SinewObject spawn(const sinew::World &world, const char *skeleton, const SinewWorldTransform &base,
                         std::initializer_list<SinewAsset> components = {}) {
    SinewObject object{};
    check(world.create_object(asset("skeleton", skeleton), base, object));
    for (const SinewAsset component : components) {
        check(world.add_component(object, component));
    }
    return object;
}

inline SinewWorldTransform base_of(const sinew::World &world, SinewObject object) {
    SinewWorldTransform base{};
    check(world.get_bases(sinew::one(object), sinew::one(base)));
    return base;
}

// A game would look each index up once.
inline uint32_t joint_of(const sinew::World &world, SinewObject object, const char *name) {
    SinewObjectInfo info{};
    uint32_t joint = 0;
    check(world.get_info(object, info));
    check(sinew::find_skeleton_joint(info.skeleton, name, joint));
    return joint;
}

inline SinewPosition locate(const sinew::World &world, SinewObject object, const char *joint) {
    SinewWorldTransform place{};
    check(world.locate_joint(sinew::one(object), joint_of(world, object, joint), sinew::one(place)));
    return place.position;
}

// How far behind its object a cloth reaches. A renderer draws the cloth's mesh with these vertices, in base space.
inline float trail_of(const sinew::World &world, SinewObject object, SinewAsset cloth) {
    sinew::Asset mesh;
    SinewMeshInfo info{};
    check(sinew::create_cloth_mesh(cloth, mesh));
    check(sinew::get_mesh_info(mesh, info));
    std::vector<SinewVec3> positions(info.vertex_count);
    auto desc = sinew::defaults(sinew_deform_desc_init);
    desc.vertex_count = info.vertex_count;
    desc.positions = positions.data();
    check(world.deform(object, cloth, desc));
    return -std::min_element(positions.begin(), positions.end(), [](auto a, auto b) { return a.z < b.z; })->z;
}

inline void set_float(const sinew::World &world, SinewObject object, const char *name, float number) {
    const SinewParameterUpdate update = {object, sinew::name_hash(name), {SINEW_VALUE_FLOAT, number, 0, 0, 0}};
    check(world.set_parameters(sinew::one(update)));
}

inline void read_events(const sinew::World &world, std::vector<SinewEvent> &events) {
    check(world.get_events(sinew::grow(events)));
}

inline void save(const sinew::World &world, std::vector<uint8_t> &snapshot) {
    check(world.snapshot(sinew::grow(snapshot)));
}

inline uint64_t state_hash(const sinew::World &world) {
    uint64_t hash = 0;
    check(world.get_state_hash(hash));
    return hash;
}
