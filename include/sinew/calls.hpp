// Sinew's calls for C++17. Include sinew.hpp. SPDX-License-Identifier: MIT OR Apache-2.0
// Generated from bindings/c/src by `cargo xtask bindings`. Do not edit.

#ifndef SINEW_CALLS_HPP
#define SINEW_CALLS_HPP

#include "support.hpp"

namespace sinew {

// Checks that the library has all that a header declares. Call it once, with SINEW_VERSION. Any thread.
inline Status check_version(uint32_t header_version) {
    return sinew_version_check(header_version);
}

// Says how much memory Sinew holds, whoever supplies it. `struct_size` is `sizeof(SinewMemoryInfo)`. Any thread.
inline Status get_memory_info(SinewMemoryInfo &info) {
    return sinew_memory_get_info(&info, sizeof info);
}

// Finds an asset by kind and name, in a loaded `file` or, if that is null, in the library, where the newest wins.
//
// The handle is not a new one. Any thread.
inline Status find_asset(SinewAsset file, const char *kind, const char *name, SinewAsset &asset) {
    return sinew_asset_find(file, kind, name, &asset);
}

// Lists the assets of a loaded `file` in the file's order or, if that is null, of the library from the oldest.
//
// With a null `kind`, it lists every kind. The handles are not new ones. Any thread.
inline Status list_assets(SinewAsset file, const char *kind, Span<SinewAsset> assets, uint32_t *needed = nullptr) {
    return sinew_assets_list(file, kind, assets.data, assets.count, assets.stride, needed);
}
template <typename Container>
Status list_assets(SinewAsset file, const char *kind, Growing<Container> assets) {
    return assets.fill([&](Container &room, uint32_t *needed) {
        return list_assets(file, kind, all(room), needed);
    });
}

// Lists the meshes of one model, by its name, among those of a loaded `file` or, if that is null, of the library.
//
// A model's skeleton has its name, and its meshes are called "model/part". The handles are not new ones. Any thread.
inline Status list_model_meshes(SinewAsset file, const char *model,
        Span<SinewAsset> meshes, uint32_t *needed = nullptr) {
    return sinew_model_list_meshes(file, model, meshes.data, meshes.count, meshes.stride, needed);
}
template <typename Container>
Status list_model_meshes(SinewAsset file, const char *model, Growing<Container> meshes) {
    return meshes.fill([&](Container &room, uint32_t *needed) {
        return list_model_meshes(file, model, all(room), needed);
    });
}

// Gives a hash that is equal for equal content, on every platform. Any thread.
inline Status get_asset_hash(SinewAsset asset, uint64_t &hash) {
    return sinew_asset_get_hash(asset, &hash);
}

// Loads a file, whose format is told by its content, and adds what it holds to the library.
//
// `out_file` is an asset of kind "file", which you release. Reach its contents with `sinew_asset_find` and
// `sinew_assets_list`. A model gives one skeleton, its meshes and its clips. Any thread.
inline Status load_file(In<SinewLoadDesc> desc, Asset &file) {
    return sinew_file_load(desc.pointer, Asset::Receiver(file));
}

// Says how a file was read. `struct_size` is `sizeof(SinewFileInfo)`. Any thread.
inline Status get_file_info(SinewAsset file, SinewFileInfo &info) {
    return sinew_file_get_info(file, &info, sizeof info);
}

// Makes a skeleton, which you release. Any thread.
inline Status create_skeleton(In<SinewSkeletonDesc> desc, Asset &skeleton) {
    return sinew_skeleton_create(desc.pointer, Asset::Receiver(skeleton));
}

// Describes a skeleton. `struct_size` is `sizeof(SinewSkeletonInfo)`. Any thread.
inline Status get_skeleton_info(SinewAsset skeleton, SinewSkeletonInfo &info) {
    return sinew_skeleton_get_info(skeleton, &info, sizeof info);
}

// Gives the index of the joint of this name. Any thread.
inline Status find_skeleton_joint(SinewAsset skeleton, const char *name, uint32_t &joint) {
    return sinew_skeleton_find_joint(skeleton, name, &joint);
}

// Makes a mask, which you release. Any thread.
inline Status create_mask(In<SinewMaskDesc> desc, Asset &mask) {
    return sinew_mask_create(desc.pointer, Asset::Receiver(mask));
}

// Encodes a clip, which you release. Any thread.
inline Status create_clip(In<SinewClipDesc> desc, Asset &clip) {
    return sinew_clip_create(desc.pointer, Asset::Receiver(clip));
}

// Describes a clip. `struct_size` is `sizeof(SinewClipInfo)`. Any thread.
inline Status get_clip_info(SinewAsset clip, SinewClipInfo &info) {
    return sinew_clip_get_info(clip, &info, sizeof info);
}

// Gives each joint's local transform at `time` seconds, in `axes`. This is for tools: it allocates. Any thread.
inline Status sample_clip_pose(SinewAsset clip, float time, uint32_t axes,
        Span<SinewTransform> locals, uint32_t *needed = nullptr) {
    return sinew_clip_sample_pose(clip, time, axes, locals.data, locals.count, locals.stride, needed);
}
template <typename Container>
Status sample_clip_pose(SinewAsset clip, float time, uint32_t axes, Growing<Container> locals) {
    return locals.fill([&](Container &room, uint32_t *needed) {
        return sample_clip_pose(clip, time, axes, all(room), needed);
    });
}

// Gives the value of one of a clip's curves at `time` seconds. Any thread.
inline Status sample_clip_curve(SinewAsset clip, float time, const char *name, float &value) {
    return sinew_clip_sample_curve(clip, time, name, &value);
}

// Makes a mesh, which you release. Any thread.
inline Status create_mesh(In<SinewMeshDesc> desc, Asset &mesh) {
    return sinew_mesh_create(desc.pointer, Asset::Receiver(mesh));
}

// Describes a mesh. `struct_size` is `sizeof(SinewMeshInfo)`. Any thread.
inline Status get_mesh_info(SinewAsset mesh, SinewMeshInfo &info) {
    return sinew_mesh_get_info(mesh, &info, sizeof info);
}

// Copies one of an asset's texts (SINEW_TEXT_*). `index` is ignored unless the constant mentions it.
//
// `capacity` and `out_size` count bytes, with the closing zero. Any thread.
inline Status get_asset_text(SinewAsset asset, uint32_t which, uint32_t index,
        Packed<char> text, uint32_t *needed = nullptr) {
    return sinew_asset_get_text(asset, which, index, text.data, text.count, needed);
}
template <typename Container>
Status get_asset_text(SinewAsset asset, uint32_t which, uint32_t index, Growing<Container> text) {
    return text.fill_text([&](Container &room, uint32_t *needed) {
        return get_asset_text(asset, which, index, room, needed);
    });
}

// Copies one of an asset's arrays (SINEW_ARRAY_*), in `axes`. One that the asset lacks has no items.
//
// `index` is ignored unless the constant mentions it. Any thread.
inline Status get_asset_array(SinewAsset asset, uint32_t which, uint32_t index, uint32_t axes,
        Items items, uint32_t *needed = nullptr) {
    return sinew_asset_get_array(asset, which, index, axes, items.data, items.count, items.stride, needed);
}
template <typename Container>
Status get_asset_array(SinewAsset asset, uint32_t which, uint32_t index, uint32_t axes, Growing<Container> items) {
    return items.fill([&](Container &room, uint32_t *needed) {
        return get_asset_array(asset, which, index, axes, all(room), needed);
    });
}

// Fills a layer that plays `clip` from its start at full weight, looping if it was made to. Any thread.
inline Status init_layer(SinewLayer &layer, SinewAsset clip) {
    return sinew_layer_init(&layer, clip);
}

// Gives the text of a name that a graph uses, such as an event's. It is empty for any other hash. Any thread.
inline Status get_graph_name(SinewAsset graph, uint64_t name, Packed<char> text, uint32_t *needed = nullptr) {
    return sinew_graph_get_name(graph, name, text.data, text.count, needed);
}
template <typename Container>
Status get_graph_name(SinewAsset graph, uint64_t name, Growing<Container> text) {
    return text.fill_text([&](Container &room, uint32_t *needed) {
        return get_graph_name(graph, name, room, needed);
    });
}

// Finds the frame of least cost. If none passes the filters, that is no error: it is SINEW_NO_FRAME. Any thread.
inline Status search_motion_database(SinewAsset database, In<SinewMotionQueryDesc> desc, SinewMotionFrame &frame) {
    return sinew_motion_database_search(database, desc.pointer, &frame);
}

// Gives the index of the frame nearest to `time` seconds of a clip, or of its mirrored copy. Any thread.
inline Status find_motion_database_frame(SinewAsset database, const char *clip, float time, bool mirrored,
        uint32_t &frame) {
    return sinew_motion_database_find_frame(database, clip, time, mirrored ? 1 : 0, &frame);
}

// Gives a frame's features, in Sinew's own axes and metres. Any thread.
inline Status get_motion_database_features(SinewAsset database, uint32_t frame,
        Span<float> features, uint32_t *needed = nullptr) {
    return sinew_motion_database_get_features(database, frame,
            features.data, features.count, features.stride, needed);
}
template <typename Container>
Status get_motion_database_features(SinewAsset database, uint32_t frame, Growing<Container> features) {
    return features.fill([&](Container &room, uint32_t *needed) {
        return get_motion_database_features(database, frame, all(room), needed);
    });
}

// Gives a tag's bit. Any thread.
inline Status get_motion_database_tag(SinewAsset database, const char *name, uint64_t &mask) {
    return sinew_motion_database_get_tag(database, name, &mask);
}

// Writes, as UTF-8, which speeds, turns and directions the frames with all of some tags have and lack. Any thread.
inline Status get_motion_database_coverage(SinewAsset database, uint64_t required_tags,
        Packed<char> text, uint32_t *needed = nullptr) {
    return sinew_motion_database_get_coverage(database, required_tags, text.data, text.count, needed);
}
template <typename Container>
Status get_motion_database_coverage(SinewAsset database, uint64_t required_tags, Growing<Container> text) {
    return text.fill_text([&](Container &room, uint32_t *needed) {
        return get_motion_database_coverage(database, required_tags, room, needed);
    });
}

// Describes a retargeter. `struct_size` is `sizeof(SinewRetargeterInfo)`. Any thread.
inline Status get_retargeter_info(SinewAsset retargeter, SinewRetargeterInfo &info) {
    return sinew_retargeter_get_info(retargeter, &info, sizeof info);
}

// Gives, for each target joint, the source joint that it mostly follows, or -1. Any thread.
inline Status get_retargeter_map(SinewAsset retargeter, Span<int32_t> source_joints, uint32_t *needed = nullptr) {
    return sinew_retargeter_get_map(retargeter,
            source_joints.data, source_joints.count, source_joints.stride, needed);
}
template <typename Container>
Status get_retargeter_map(SinewAsset retargeter, Growing<Container> source_joints) {
    return source_joints.fill([&](Container &room, uint32_t *needed) {
        return get_retargeter_map(retargeter, all(room), needed);
    });
}

// Makes a clip of the same name for the retargeter's target, which you own and release.
//
// `max_error` and `shell_distance` are in metres, as in SinewClipDesc: 0.0001 and 0.03 suit most rigs. Any thread.
inline Status retarget_clip(SinewAsset clip, SinewAsset retargeter, float max_error, float shell_distance,
        Asset &new_clip) {
    return sinew_clip_retarget(clip, retargeter, max_error, shell_distance, Asset::Receiver(new_clip));
}

// Describes a space of walkers. `struct_size` is `sizeof(SinewGaitSpaceInfo)`. Any thread.
inline Status get_gait_space_info(SinewAsset space, SinewGaitSpaceInfo &info) {
    return sinew_gait_space_get_info(space, &info, sizeof info);
}

// Gives each axis's scale. `sinew_asset_get_text` gives the names of the axes and the walkers. Any thread.
inline Status get_gait_space_axes(SinewAsset space, Span<SinewGaitAxis> axes, uint32_t *needed = nullptr) {
    return sinew_gait_space_get_axes(space, axes.data, axes.count, axes.stride, needed);
}
template <typename Container>
Status get_gait_space_axes(SinewAsset space, Growing<Container> axes) {
    return axes.fill([&](Container &room, uint32_t *needed) {
        return get_gait_space_axes(space, all(room), needed);
    });
}

// Makes a shape, which you release. A library that was built without `scenery` refuses. Any thread.
inline Status create_shape(In<SinewShapeDesc> desc, Asset &shape) {
    return sinew_shape_create(desc.pointer, Asset::Receiver(shape));
}

// Gives the mesh to draw a cloth with, which you release: its render mesh, or else the simulated one after any
// splitting. It always has normals. Any thread.
inline Status create_cloth_mesh(SinewAsset cloth, Asset &mesh) {
    return sinew_cloth_create_mesh(cloth, Asset::Receiver(mesh));
}

// Makes a copy of a cloth with limits from your arrays, which you release. Each array is empty, which keeps what the
// JSON says, or has lengths in the unit of `axes`, a SINEW_AXES_*: one for each vertex of the simulated
// mesh before any splitting. A maximum distance of 0 pins a vertex. Any thread.
inline Status create_cloth_painted(SinewAsset cloth, Span<const float> max_distances,
        Span<const float> backstops, uint32_t axes, Asset &new_cloth) {
    return sinew_cloth_create_painted(cloth, max_distances.data, max_distances.count, max_distances.stride,
            backstops.data, backstops.count, backstops.stride, axes, Asset::Receiver(new_cloth));
}

// Describes a fur. `struct_size` is `sizeof(SinewFurInfo)`. Any thread.
inline Status get_fur_info(SinewAsset fur, SinewFurInfo &info) {
    return sinew_fur_get_info(fur, &info, sizeof info);
}

// Gives the skin where each feather grows, in the order of the instances. Any thread.
inline Status get_fur_feather_roots(SinewAsset fur, Span<SinewFeatherRoot> roots, uint32_t *needed = nullptr) {
    return sinew_fur_get_feather_roots(fur, roots.data, roots.count, roots.stride, needed);
}
template <typename Container>
Status get_fur_feather_roots(SinewAsset fur, Growing<Container> roots) {
    return roots.fill([&](Container &room, uint32_t *needed) {
        return get_fur_feather_roots(fur, all(room), needed);
    });
}

// Bakes a navmesh, which you release. A library that was built without `navmesh` refuses, and loads only those in
// packages. Any thread.
inline Status bake_navmesh(In<SinewNavmeshDesc> desc, Asset &navmesh) {
    return sinew_navmesh_bake(desc.pointer, Asset::Receiver(navmesh));
}

// Writes a ragdoll's JSON with its generated bodies written out, to edit. `out_size` counts the closing zero. Any thread.
inline Status get_ragdoll_json(SinewAsset ragdoll, Packed<char> text, uint32_t *needed = nullptr) {
    return sinew_ragdoll_get_json(ragdoll, text.data, text.count, needed);
}
template <typename Container>
Status get_ragdoll_json(SinewAsset ragdoll, Growing<Container> text) {
    return text.fill_text([&](Container &room, uint32_t *needed) {
        return get_ragdoll_json(ragdoll, room, needed);
    });
}

// Fits tapered capsules to meshes, and gives the JSON of a collider asset. `capacity` and `out_size` count bytes, with
// the closing zero. Any thread.
inline Status fit_colliders(In<SinewFitDesc> desc, Packed<char> json, uint32_t *needed = nullptr) {
    return sinew_colliders_fit(desc.pointer, json.data, json.count, needed);
}
template <typename Container>
Status fit_colliders(In<SinewFitDesc> desc, Growing<Container> json) {
    return json.fill_text([&](Container &room, uint32_t *needed) {
        return fit_colliders(desc, room, needed);
    });
}

// Finds the spine, legs, neck and tail of a skeleton by its shape, and gives the JSON of a creature rig. At rest it
// must stand on the ground and face forward. `capacity` and `out_size` count bytes, with the closing zero. Any thread.
inline Status propose_creature_rig(SinewAsset skeleton, Packed<char> json, uint32_t *needed = nullptr) {
    return sinew_creature_rig_propose(skeleton, json.data, json.count, needed);
}
template <typename Container>
Status propose_creature_rig(SinewAsset skeleton, Growing<Container> json) {
    return json.fill_text([&](Container &room, uint32_t *needed) {
        return propose_creature_rig(skeleton, room, needed);
    });
}

// Gives the velocity, in `axes`, at which a creature's feet slide least in a clip. Any thread.
inline Status get_creature_rig_clip_velocity(SinewAsset rig, SinewAsset clip, uint32_t axes, SinewVec3 &velocity) {
    return sinew_creature_rig_get_clip_velocity(rig, clip, axes, &velocity);
}

// Gives the velocity, in `axes`, at which the feet do not slide in one of a graph's `clips`, whether it travels or
// stays in place. Any thread.
inline Status get_graph_clip_velocity(SinewAsset graph, const char *name, uint32_t axes, SinewVec3 &velocity) {
    return sinew_graph_get_clip_velocity(graph, name, axes, &velocity);
}

// Cleans, retargets and encodes a clip, which you release. `out_info` may be null; `struct_size` is
// `sizeof(SinewCookInfo)`. Any thread.
inline Status cook_clip(In<SinewClipDesc> desc, In<SinewCookDesc> steps, Asset &clip, SinewCookInfo &info) {
    return sinew_clip_cook(desc.pointer, steps.pointer, Asset::Receiver(clip), &info, sizeof info);
}

// Gives a package's bytes, which are the same for the same content. `capacity` and `out_size` count bytes. Any thread.
inline Status write_package(In<SinewPackageDesc> desc, Packed<uint8_t> bytes, uint32_t *needed = nullptr) {
    return sinew_package_write(desc.pointer, bytes.data, bytes.count, needed);
}
template <typename Container>
Status write_package(In<SinewPackageDesc> desc, Growing<Container> bytes) {
    return bytes.fill([&](Container &room, uint32_t *needed) {
        return write_package(desc, room, needed);
    });
}

// Writes a package to a file. If that fails, the file that was there is left whole. Any thread.
inline Status save_package(In<SinewPackageDesc> desc, const char *path) {
    return sinew_package_save(desc.pointer, path);
}

// A world that something else owns. Its methods are the C calls on a world, with the verb first.
class WorldCalls {
public:
    WorldCalls() = default;
    explicit WorldCalls(SinewWorld world) : handle_(world) {}
    operator SinewWorld() const { return handle_; }

    // Describes a world. `struct_size` is `sizeof(SinewWorldInfo)`. Shared.
    Status get_info(SinewWorldInfo &info) const {
        return sinew_world_get_info(handle_, &info, sizeof info);
    }

    // Adds `offset` to every world position that the world takes and gives from now on, for a host that has moved
    // everything to stay near its origin. Nothing in the world notices. Exclusive.
    Status shift_origin(In<SinewPosition> offset) const {
        return sinew_world_shift_origin(handle_, offset.pointer);
    }

    // Lists a world's objects, in an order that is the same in every replay. Shared.
    Status get_objects(Span<SinewObject> objects, uint32_t *needed = nullptr) const {
        return sinew_world_get_objects(handle_, objects.data, objects.count, objects.stride, needed);
    }
    template <typename Container>
    Status get_objects(Growing<Container> objects) const {
        return objects.fill([&](Container &room, uint32_t *needed) {
            return get_objects(all(room), needed);
        });
    }

    // Starts a frame of `dt` seconds, and clears the last one's events, warnings and timings. Exclusive.
    Status begin_frame(float dt) const {
        return sinew_frame_begin(handle_, dt);
    }

    // Opens a SINEW_PHASE_*, and gives the number of its independent ranges, which is 0 if nothing uses it.
    //
    // Until it ends, calls on objects are busy. Exclusive.
    Status begin_phase(uint32_t phase, uint32_t &range_count) const {
        return sinew_phase_begin(handle_, phase, &range_count);
    }

    // Runs the ranges from `begin` up to but not including `end`, of the open phase or for a `SinewParallelFor`.
    //
    // Any threads may call it at once, each with ranges of its own.
    Status run_phase_ranges(uint32_t begin, uint32_t end) const {
        return sinew_phase_run_ranges(handle_, begin, end);
    }

    // Ends the open phase, and publishes its events. Ranges that nobody ran are run first, on this thread. Exclusive.
    Status end_phase() const {
        return sinew_phase_end(handle_);
    }

    // Makes an object in its rest pose, standing on `base`. It lasts until it or its world is destroyed.
    //
    // With a null `skeleton` it is a prop, with the single joint "root". Exclusive.
    Status create_object(SinewAsset skeleton, In<SinewWorldTransform> base, SinewObject &object) const {
        return sinew_object_create(handle_, skeleton, base.pointer, &object);
    }

    // Destroys an object. What was attached to it stays where it is, unattached. Exclusive.
    Status destroy_object(SinewObject object) const {
        return sinew_object_destroy(handle_, object);
    }

    // Describes an object. `struct_size` is `sizeof(SinewObjectInfo)`. Shared.
    Status get_info(SinewObject object, SinewObjectInfo &info) const {
        return sinew_object_get_info(handle_, object, &info, sizeof info);
    }

    // Moves, turns or scales objects, as part of their continuous motion. An attached object is refused. Shared.
    Status set_bases(Span<const SinewObject> objects, Span<const SinewWorldTransform> bases) const {
        if (bases.count != objects.count) {
            return {SINEW_ERROR_INVALID_ARGUMENT, "bases must be as long as objects"};
        }
        return sinew_objects_set_bases(handle_, objects.data, objects.count, objects.stride,
                bases.data, bases.stride);
    }

    // Gives each object's base. Shared.
    Status get_bases(Span<const SinewObject> objects, Span<SinewWorldTransform> bases) const {
        if (bases.count != objects.count) {
            return {SINEW_ERROR_INVALID_ARGUMENT, "bases must be as long as objects"};
        }
        return sinew_objects_get_bases(handle_, objects.data, objects.count, objects.stride,
                bases.data, bases.stride);
    }

    // Puts an object, and what it carries, somewhere else. Nothing treats the jump as motion. Shared.
    Status teleport(SinewObject object, In<SinewWorldTransform> base) const {
        return sinew_object_teleport(handle_, object, base.pointer);
    }

    // Stops (1) or restarts (0) an object's clock. It still follows its base, its parent and your edits. Shared.
    Status set_paused(SinewObject object, bool paused) const {
        return sinew_object_set_paused(handle_, object, paused ? 1 : 0);
    }

    // Sets how fast an object's clock runs; 1 is normal. Objects that follow its skeleton follow its clock. Shared.
    Status set_time_scale(SinewObject object, float time_scale) const {
        return sinew_object_set_time_scale(handle_, object, time_scale);
    }

    // Makes `child`'s base ride on a joint of `parent`, as a sword does in a hand, in place of any earlier parent.
    //
    // `offset` is its place in the joint's frame. The joint's own scale is ignored; the parent's counts. Exclusive.
    Status attach_to_joint(SinewObject child, SinewObject parent, uint32_t joint, In<SinewWorldTransform> offset) const {
        return sinew_object_attach_to_joint(handle_, child, parent, joint, offset.pointer);
    }

    // Makes `child`'s base ride on `parent`'s base at `offset`, as a passenger or a retargeted double does, in place of any
    // earlier parent. Exclusive.
    Status attach_to_base(SinewObject child, SinewObject parent, In<SinewWorldTransform> offset) const {
        return sinew_object_attach_to_base(handle_, child, parent, offset.pointer);
    }

    // Makes `child` share `parent`'s base and follow its joints by name, as clothes do, in place of any earlier parent.
    //
    // Its other joints keep their own pose, and curves that it lacks are the parent's. Exclusive.
    Status attach_to_skeleton(SinewObject child, SinewObject parent) const {
        return sinew_object_attach_to_skeleton(handle_, child, parent);
    }

    // Frees an object from its parent, if it has one. It stays where it is. Exclusive.
    Status detach(SinewObject child) const {
        return sinew_object_detach(handle_, child);
    }

    // Gives an object a component, such as a mesh. The object keeps the asset alive. Shared.
    Status add_component(SinewObject object, SinewAsset asset) const {
        return sinew_object_add_component(handle_, object, asset);
    }

    // Takes a component away. Shared.
    Status remove_component(SinewObject object, SinewAsset asset) const {
        return sinew_object_remove_component(handle_, object, asset);
    }

    // Lists an object's components, meshes first and in the order added. A released one is null. It allocates. Shared.
    Status get_components(SinewObject object, Span<SinewAsset> assets, uint32_t *needed = nullptr) const {
        return sinew_object_get_components(handle_, object, assets.data, assets.count, assets.stride, needed);
    }
    template <typename Container>
    Status get_components(SinewObject object, Growing<Container> assets) const {
        return assets.fill([&](Container &room, uint32_t *needed) {
            return get_components(object, all(room), needed);
        });
    }

    // Replaces an object's layers, from the bottom up. With none, its pose stays as it was last written. Shared.
    Status set_layers(SinewObject object, Span<const SinewLayer> layers) const {
        return sinew_object_set_layers(handle_, object, layers.data, layers.count, layers.stride);
    }

    // Gives an object's layers as they are now. An asset that was released is null. Shared.
    Status get_layers(SinewObject object, Span<SinewLayer> layers, uint32_t *needed = nullptr) const {
        return sinew_object_get_layers(handle_, object, layers.data, layers.count, layers.stride, needed);
    }
    template <typename Container>
    Status get_layers(SinewObject object, Growing<Container> layers) const {
        return layers.fill([&](Container &room, uint32_t *needed) {
            return get_layers(object, all(room), needed);
        });
    }

    // Sets the times and weights of any objects' layers. Shared.
    Status update_layers(Span<const SinewLayerUpdate> updates) const {
        return sinew_objects_update_layers(handle_, updates.data, updates.count, updates.stride);
    }

    // Gives each joint's transform relative to its parent: the first object's joints, then the next one's. Shared.
    Status get_poses(Span<const SinewObject> objects, Span<SinewTransform> locals, uint32_t *needed = nullptr) const {
        return sinew_objects_get_poses(handle_, objects.data, objects.count, objects.stride,
                locals.data, locals.count, locals.stride, needed);
    }
    template <typename Container>
    Status get_poses(Span<const SinewObject> objects, Growing<Container> locals) const {
        return locals.fill([&](Container &room, uint32_t *needed) {
            return get_poses(objects, all(room), needed);
        });
    }

    // Sets the transforms, relative to their parents, of the joints from `first_joint` on.
    //
    // Later phases work on them. The next pose phase overwrites them, unless nothing animates the object. Shared.
    Status set_pose(SinewObject object, uint32_t first_joint, Span<const SinewTransform> locals) const {
        return sinew_object_set_pose(handle_, object, first_joint, locals.data, locals.count, locals.stride);
    }

    // Gives where one joint of each object is in the world. Its scale is the base's. Shared.
    Status locate_joint(Span<const SinewObject> objects, uint32_t joint, Span<SinewWorldTransform> places) const {
        if (places.count != objects.count) {
            return {SINEW_ERROR_INVALID_ARGUMENT, "places must be as long as objects"};
        }
        return sinew_objects_locate_joint(handle_, objects.data, objects.count, objects.stride, joint,
                places.data, places.stride);
    }

    // Hands a curve back to the clips. `name` is from `sinew_name_hash`. Shared.
    Status clear_curve(SinewObject object, uint64_t name) const {
        return sinew_object_clear_curve(handle_, object, name);
    }

    // Gives each object's joint matrices, in the skeleton's order. Shared.
    Status get_model_matrices(Span<const SinewObject> objects,
            Span<SinewMatrix> matrices, uint32_t *needed = nullptr) const {
        return sinew_objects_get_model_matrices(handle_, objects.data, objects.count, objects.stride,
                matrices.data, matrices.count, matrices.stride, needed);
    }
    template <typename Container>
    Status get_model_matrices(Span<const SinewObject> objects, Growing<Container> matrices) const {
        return matrices.fill([&](Container &room, uint32_t *needed) {
            return get_model_matrices(objects, all(room), needed);
        });
    }

    // Gives the skinning matrices of a mesh that each object has, from the mesh's space to base space.
    //
    // Each object gives `SinewMeshInfo.palette_count`, in the order of the mesh's `skin_joints`. Shared.
    Status get_palettes(Span<const SinewObject> objects, SinewAsset mesh,
            Span<SinewMatrix> matrices, uint32_t *needed = nullptr) const {
        return sinew_objects_get_palettes(handle_, objects.data, objects.count, objects.stride, mesh,
                matrices.data, matrices.count, matrices.stride, needed);
    }
    template <typename Container>
    Status get_palettes(Span<const SinewObject> objects, SinewAsset mesh, Growing<Container> matrices) const {
        return matrices.fill([&](Container &room, uint32_t *needed) {
            return get_palettes(objects, mesh, all(room), needed);
        });
    }

    // Gives the same palettes as dual quaternions, for a shader that skins with them. Those in `shaders/` take a stride
    // of 48. Shared.
    Status get_dual_quaternions(Span<const SinewObject> objects, SinewAsset mesh,
            Span<SinewDualQuaternion> entries, uint32_t *needed = nullptr) const {
        return sinew_objects_get_dual_quaternions(handle_, objects.data, objects.count, objects.stride, mesh,
                entries.data, entries.count, entries.stride, needed);
    }
    template <typename Container>
    Status get_dual_quaternions(Span<const SinewObject> objects, SinewAsset mesh, Growing<Container> entries) const {
        return entries.fill([&](Container &room, uint32_t *needed) {
            return get_dual_quaternions(objects, mesh, all(room), needed);
        });
    }

    // Gives the weights of the morph targets of a mesh that each object has, in the mesh's order. Shared.
    Status get_morph_weights(Span<const SinewObject> objects, SinewAsset mesh,
            Span<float> weights, uint32_t *needed = nullptr) const {
        return sinew_objects_get_morph_weights(handle_, objects.data, objects.count, objects.stride, mesh,
                weights.data, weights.count, weights.stride, needed);
    }
    template <typename Container>
    Status get_morph_weights(Span<const SinewObject> objects, SinewAsset mesh, Growing<Container> weights) const {
        return weights.fill([&](Container &room, uint32_t *needed) {
            return get_morph_weights(objects, mesh, all(room), needed);
        });
    }

    // Gives a box around each object's deformed meshes, or around its joints if it has none. Shared.
    Status get_bounds(Span<const SinewObject> objects, Span<SinewBounds> bounds) const {
        if (bounds.count != objects.count) {
            return {SINEW_ERROR_INVALID_ARGUMENT, "bounds must be as long as objects"};
        }
        return sinew_objects_get_bounds(handle_, objects.data, objects.count, objects.stride,
                bounds.data, bounds.stride);
    }

    // Gives the frames that each object shows of a vertex-animated mesh. Shared.
    Status get_vertex_tweens(Span<const SinewObject> objects, SinewAsset mesh, Span<SinewVertexTween> tweens) const {
        if (tweens.count != objects.count) {
            return {SINEW_ERROR_INVALID_ARGUMENT, "tweens must be as long as objects"};
        }
        return sinew_objects_get_vertex_tweens(handle_, objects.data, objects.count, objects.stride, mesh,
                tweens.data, tweens.stride);
    }

    // Chooses any two frames of a vertex-animated mesh. A null `tween` hands the choice back to its frame curve. Shared.
    Status set_vertex_tween(SinewObject object, SinewAsset mesh, In<SinewVertexTween> tween) const {
        return sinew_object_set_vertex_tween(handle_, object, mesh, tween.pointer);
    }

    // Tweens, morphs and skins one of an object's meshes on the CPU. Given a cloth as `mesh`, it gives the simulated
    // vertices of that cloth's mesh. Shared.
    Status deform(SinewObject object, SinewAsset mesh, In<SinewDeformDesc> desc) const {
        return sinew_object_deform(handle_, object, mesh, desc.pointer);
    }

    // Gives the events of this frame's ended phases: by phase, then by object, then as they happened. Shared.
    Status get_events(Span<SinewEvent> events, uint32_t *needed = nullptr) const {
        return sinew_world_get_events(handle_, events.data, events.count, events.stride, needed);
    }
    template <typename Container>
    Status get_events(Growing<Container> events) const {
        return events.fill([&](Container &room, uint32_t *needed) {
            return get_events(all(room), needed);
        });
    }

    // Gives the warnings of this frame's ended phases. Shared.
    Status get_warnings(Span<SinewWarning> warnings, uint32_t *needed = nullptr) const {
        return sinew_world_get_warnings(handle_, warnings.data, warnings.count, warnings.stride, needed);
    }
    template <typename Container>
    Status get_warnings(Growing<Container> warnings) const {
        return warnings.fill([&](Container &room, uint32_t *needed) {
            return get_warnings(all(room), needed);
        });
    }

    // Gives the seconds that each SINEW_PHASE_* took in this frame, summed over threads.
    //
    // They are 0 without `SinewWorldDesc.time_phases`. Shared.
    Status get_timings(Span<double> seconds, uint32_t *needed = nullptr) const {
        return sinew_world_get_timings(handle_, seconds.data, seconds.count, seconds.stride, needed);
    }
    template <typename Container>
    Status get_timings(Growing<Container> seconds) const {
        return seconds.fill([&](Container &room, uint32_t *needed) {
            return get_timings(all(room), needed);
        });
    }

    // Gives these objects' debug lines, of the SINEW_OVERLAY_* bits in `overlays`. They are made when asked for. Shared.
    Status get_debug_lines(Span<const SinewObject> objects, uint32_t overlays,
            Span<SinewDebugLine> lines, uint32_t *needed = nullptr) const {
        return sinew_objects_get_debug_lines(handle_, objects.data, objects.count, objects.stride, overlays,
                lines.data, lines.count, lines.stride, needed);
    }
    template <typename Container>
    Status get_debug_lines(Span<const SinewObject> objects, uint32_t overlays, Growing<Container> lines) const {
        return lines.fill([&](Container &room, uint32_t *needed) {
            return get_debug_lines(objects, overlays, all(room), needed);
        });
    }

    // Says what an object is doing, and why. This is for tools: it allocates. Shared.
    Status get_decisions(SinewObject object, Span<SinewDecision> decisions, uint32_t *needed = nullptr) const {
        return sinew_object_get_decisions(handle_, object,
                decisions.data, decisions.count, decisions.stride, needed);
    }
    template <typename Container>
    Status get_decisions(SinewObject object, Growing<Container> decisions) const {
        return decisions.fill([&](Container &room, uint32_t *needed) {
            return get_decisions(object, all(room), needed);
        });
    }

    // Copies all of a world's state. `capacity` and `out_size` count bytes.
    //
    // Asking for the size costs as much as the snapshot, so keep a buffer and grow it when it is too small. Shared.
    Status snapshot(Packed<uint8_t> bytes, uint32_t *needed = nullptr) const {
        return sinew_world_snapshot(handle_, bytes.data, bytes.count, needed);
    }
    template <typename Container>
    Status snapshot(Growing<Container> bytes) const {
        return bytes.fill([&](Container &room, uint32_t *needed) {
            return snapshot(room, needed);
        });
    }

    // Copies the state of some objects, and of all that they carry or are carried by, as `sinew_world_snapshot` does.
    // Shared.
    Status snapshot(Span<const SinewObject> objects, Packed<uint8_t> bytes, uint32_t *needed = nullptr) const {
        return sinew_objects_snapshot(handle_, objects.data, objects.count, objects.stride,
                bytes.data, bytes.count, needed);
    }
    template <typename Container>
    Status snapshot(Span<const SinewObject> objects, Growing<Container> bytes) const {
        return bytes.fill([&](Container &room, uint32_t *needed) {
            return snapshot(objects, room, needed);
        });
    }

    // Returns a world, the same one or a fresh one, to a snapshot, whose assets must have handles or be in use there.
    //
    // The world adopts the snapshot's object handles, and you must drop those that were issued later. A snapshot of some
    // objects leaves the others and the frame count alone. Exclusive.
    Status restore(Packed<const uint8_t> bytes) const {
        return sinew_world_restore(handle_, bytes.data, bytes.count);
    }

    // Gives a hash of all state. Equal calls give equal hashes on any platform, but not across releases. Shared.
    Status get_state_hash(uint64_t &hash) const {
        return sinew_world_get_state_hash(handle_, &hash);
    }

    // Makes every object that uses one of `old_assets` use the new asset of the same index, and keeps it running.
    //
    // A pair of files stands for each pair of their assets that have the same kind and name. Graphs and moves that use a
    // replaced asset are built again, and keep their handles.
    //
    // Assets that must change together, such as a skeleton with other joints and its clips, go in one call. If any object
    // cannot take the change, nothing changes. The old handles are still yours to release. Exclusive.
    Status replace_assets(Span<const SinewAsset> old_assets, Span<const SinewAsset> new_assets) const {
        if (new_assets.count != old_assets.count) {
            return {SINEW_ERROR_INVALID_ARGUMENT, "new_assets must be as long as old_assets"};
        }
        return sinew_world_replace_assets(handle_, old_assets.data, old_assets.count, old_assets.stride,
                new_assets.data, new_assets.stride);
    }

    // Sets parameters of any objects. Shared.
    Status set_parameters(Span<const SinewParameterUpdate> updates) const {
        return sinew_objects_set_parameters(handle_, updates.data, updates.count, updates.stride);
    }

    // Gives a parameter as the object sees it now, after any smoothing. Shared.
    Status get_parameter(SinewObject object, uint64_t name, SinewValue &value) const {
        return sinew_object_get_parameter(handle_, object, name, &value);
    }

    // Plays a clip from the next frame on: in a slot of the object's graph or, if it has none, as its whole animation.
    // Shared.
    Status play(SinewObject object, In<SinewPlayDesc> desc) const {
        return sinew_object_play(handle_, object, desc.pointer);
    }

    // Empties a slot, or with 0 the first. A null transition is the clip's own. With no graph, the last pose stays. Shared.
    Status stop(SinewObject object, uint64_t slot, In<SinewTransition> transition) const {
        return sinew_object_stop(handle_, object, slot, transition.pointer);
    }

    // Sets the time of what is playing in a slot, at the start of the next frame. With `sweep` 1 the time between is
    // played, with its events and root motion; with 0 it is skipped. Shared.
    Status seek(SinewObject object, uint64_t slot, float time, bool sweep) const {
        return sinew_object_seek(handle_, object, slot, time, sweep ? 1 : 0);
    }

    // Gives the name and time of what is playing in a slot, as of the last frame. Both are 0 if nothing is. Shared.
    Status get_playing(SinewObject object, uint64_t slot, uint64_t &name, float &time) const {
        return sinew_object_get_playing(handle_, object, slot, &name, &time);
    }

    // Gives a state's share of its layer, from 0 to 1. Shared.
    Status get_state_weight(SinewObject object, uint64_t state, float &weight) const {
        return sinew_object_get_state_weight(handle_, object, state, &weight);
    }

    // Gives how firmly the clips have the foot that a joint belongs to on the ground, from 0 to 1. Shared.
    Status get_foot_contact(SinewObject object, uint32_t joint, float &contact) const {
        return sinew_object_get_foot_contact(handle_, object, joint, &contact);
    }

    // Gives the movement that the last animate phase offered to each object. The pose phase applies it, unless you
    // correct it first. Shared.
    Status get_root_motions(Span<const SinewObject> objects, Span<SinewRootMotion> motions) const {
        if (motions.count != objects.count) {
            return {SINEW_ERROR_INVALID_ARGUMENT, "motions must be as long as objects"};
        }
        return sinew_objects_get_root_motions(handle_, objects.data, objects.count, objects.stride,
                motions.data, motions.stride);
    }

    // Answers the offers, between the animate and the pose phase: each base moves by this instead. Shared.
    Status correct_root_motions(Span<const SinewObject> objects, Span<const SinewRootMotion> motions) const {
        if (motions.count != objects.count) {
            return {SINEW_ERROR_INVALID_ARGUMENT, "motions must be as long as objects"};
        }
        return sinew_objects_correct_root_motions(handle_, objects.data, objects.count, objects.stride,
                motions.data, motions.stride);
    }

    // With 1, the default, root motion that you do not correct moves the base. With 0 it is only offered. Shared.
    Status set_root_motion_applied(SinewObject object, bool applied) const {
        return sinew_object_set_root_motion_applied(handle_, object, applied ? 1 : 0);
    }

    // Gives objects new goals, which hold until the next. Goals and waypoints are copied. Shared.
    Status set_goals(Span<const SinewGoal> goals, Span<const SinewWaypoint> waypoints) const {
        return sinew_objects_set_goals(handle_, goals.data, goals.count, goals.stride,
                waypoints.data, waypoints.count, waypoints.stride);
    }

    // Gives the frame that an object's `match` node is playing. It is SINEW_NO_FRAME if no such node is live, or no frame
    // passes its tags. This allocates. Shared.
    Status get_motion_frame(SinewObject object, SinewMotionFrame &frame) const {
        return sinew_object_get_motion_frame(handle_, object, &frame);
    }

    // Sets targets of any objects' rigs. Shared.
    Status set_ik_targets(Span<const SinewIkTarget> targets) const {
        return sinew_objects_set_ik_targets(handle_, targets.data, targets.count, targets.stride);
    }

    // Gives a target as it was last set. Shared.
    Status get_ik_target(SinewObject object, uint64_t name, SinewIkTarget &target) const {
        return sinew_object_get_ik_target(handle_, object, name, &target);
    }

    // Replaces the obstacles, at most 32, that an object's `ccd` and `jacobian` chains steer around. Shared.
    Status set_ik_obstacles(SinewObject object, Span<const SinewObstacle> obstacles) const {
        return sinew_object_set_ik_obstacles(handle_, object, obstacles.data, obstacles.count, obstacles.stride);
    }

    // Gives the queries that this frame has asked so far and you have not answered, by object and tag. Shared.
    Status get_scene_queries(Span<SinewSceneQuery> queries, uint32_t *needed = nullptr) const {
        return sinew_world_get_scene_queries(handle_, queries.data, queries.count, queries.stride, needed);
    }
    template <typename Container>
    Status get_scene_queries(Growing<Container> queries) const {
        return queries.fill([&](Container &room, uint32_t *needed) {
            return get_scene_queries(all(room), needed);
        });
    }

    // Hands in answers, in the frame that asked or up to four frames later. Those that events have overtaken, such as
    // answers for a destroyed object, are dropped. Shared.
    Status answer_scene_queries(Span<const SinewSceneAnswer> answers) const {
        return sinew_world_answer_scene_queries(handle_, answers.data, answers.count, answers.stride);
    }

    // Limits an object's queries to some layers, and names your body that they ignore (0 for none). Shared.
    Status set_query_filter(SinewObject object, uint32_t layers, uint64_t ignore) const {
        return sinew_object_set_query_filter(handle_, object, layers, ignore);
    }

    // Puts a shape in the built-in scene under an id of yours, other than 0, or replaces the solid with that id. The
    // world keeps the shape alive. Exclusive.
    Status set_solid(uint64_t id, SinewAsset shape, In<SinewWorldTransform> transform, uint32_t layers) const {
        return sinew_world_set_solid(handle_, id, shape, transform.pointer, layers);
    }

    // Moves a solid. Feet that stand on it go along. Exclusive.
    Status move_solid(uint64_t id, In<SinewWorldTransform> transform) const {
        return sinew_world_move_solid(handle_, id, transform.pointer);
    }

    // Takes a solid out of the built-in scene. Exclusive.
    Status remove_solid(uint64_t id) const {
        return sinew_world_remove_solid(handle_, id);
    }

    // Asks the built-in scene at once, and writes one answer for each query. Shared.
    Status cast(Span<const SinewSceneQuery> queries, Span<SinewSceneAnswer> answers) const {
        if (answers.count != queries.count) {
            return {SINEW_ERROR_INVALID_ARGUMENT, "answers must be as long as queries"};
        }
        return sinew_world_cast(handle_, queries.data, queries.count, queries.stride,
                answers.data, answers.stride);
    }

    // Replaces what an object is willing to do. Requests stand until they are replaced, beside its graph's. Shared.
    Status set_interaction_requests(SinewObject object, Span<const SinewInteractionRequest> requests) const {
        return sinew_object_set_interaction_requests(handle_, object,
                requests.data, requests.count, requests.stride);
    }

    // Replaces an object's tags, each of which its interaction set must declare. Shared.
    Status set_interaction_tags(SinewObject object, Span<const uint64_t> tags) const {
        return sinew_object_set_interaction_tags(handle_, object, tags.data, tags.count, tags.stride);
    }

    // Sets one of the values that an object's interaction set declares. Shared.
    Status set_interaction_value(SinewObject object, uint64_t name, float value) const {
        return sinew_object_set_interaction_value(handle_, object, name, value);
    }

    // Replaces the locators that carry one of your ids: one for a fixed thing, a row of timed ones along the arc of a
    // moving one, or none to remove it. Exclusive.
    Status set_locators(uint64_t id, Span<const SinewLocator> locators) const {
        return sinew_world_set_locators(handle_, id, locators.data, locators.count, locators.stride);
    }

    // Gives each object's part in what it is playing, or else in what it is offered or approaching. Shared.
    Status get_interaction_statuses(Span<const SinewObject> objects, Span<SinewInteractionStatus> interactions) const {
        if (interactions.count != objects.count) {
            return {SINEW_ERROR_INVALID_ARGUMENT, "interactions must be as long as objects"};
        }
        return sinew_objects_get_interaction_statuses(handle_, objects.data, objects.count, objects.stride,
                interactions.data, interactions.stride);
    }

    // Gives what fills each role of an object's interaction, in the order of the roles. Shared.
    Status get_interaction_members(SinewObject object, Span<SinewMember> members, uint32_t *needed = nullptr) const {
        return sinew_object_get_interaction_members(handle_, object,
                members.data, members.count, members.stride, needed);
    }
    template <typename Container>
    Status get_interaction_members(SinewObject object, Growing<Container> members) const {
        return members.fill([&](Container &room, uint32_t *needed) {
            return get_interaction_members(object, all(room), needed);
        });
    }

    // Aborts what an object is playing, if anything. All of its characters blend out. Exclusive.
    Status cancel_interaction(SinewObject object) const {
        return sinew_object_cancel_interaction(handle_, object);
    }

    // Drops what an object has chosen or started, and keeps its characters from leading that interaction for some
    // seconds. Between the match and the animate phase, a start that is vetoed never shows. Exclusive.
    Status veto_interaction(SinewObject object, float seconds) const {
        return sinew_object_veto_interaction(handle_, object, seconds);
    }

    // Starts an interaction by its id, entry frame and members, whatever its rules say. With a null `origin`, its place
    // follows from where the members stand. Exclusive.
    Status force_interaction(uint64_t id, uint32_t frame, Span<const SinewMember> members,
            In<SinewWorldTransform> origin) const {
        return sinew_world_force_interaction(handle_, id, frame, members.data, members.count, members.stride,
                origin.pointer);
    }

    // Says why each interaction that an object asks for would not start now. It allocates: it is for debugging. Shared.
    Status get_interaction_rejections(SinewObject object,
            Span<SinewRejection> rejections, uint32_t *needed = nullptr) const {
        return sinew_object_get_interaction_rejections(handle_, object,
                rejections.data, rejections.count, rejections.stride, needed);
    }
    template <typename Container>
    Status get_interaction_rejections(SinewObject object, Growing<Container> rejections) const {
        return rejections.fill([&](Container &room, uint32_t *needed) {
            return get_interaction_rejections(object, all(room), needed);
        });
    }

    // Gives an object's collider component a priority in place of its asset's, until the component is replaced. Shared.
    Status set_collider_priority(SinewObject object, int32_t priority) const {
        return sinew_object_set_collider_priority(handle_, object, priority);
    }

    // Lets an object's group use the shapes of `lender`, such as a terrain or a ship, without being attached to it. Both
    // need a collider component. A null `lender` ends the loan. Shared.
    Status borrow_colliders(SinewObject object, SinewObject lender) const {
        return sinew_object_borrow_colliders(handle_, object, lender);
    }

    // Lists the shapes that an object sees, overridden ones included: its group's, then those that are lent to it. Shared.
    Status get_colliders(SinewObject object, Span<SinewCollider> colliders, uint32_t *needed = nullptr) const {
        return sinew_object_get_colliders(handle_, object,
                colliders.data, colliders.count, colliders.stride, needed);
    }
    template <typename Container>
    Status get_colliders(SinewObject object, Growing<Container> colliders) const {
        return colliders.fill([&](Container &room, uint32_t *needed) {
            return get_colliders(object, all(room), needed);
        });
    }

    // Gives the feathers of a fur that each object has. Shared.
    Status get_feathers(Span<const SinewObject> objects, SinewAsset fur,
            Span<SinewFeatherInstance> feathers, uint32_t *needed = nullptr) const {
        return sinew_objects_get_feathers(handle_, objects.data, objects.count, objects.stride, fur,
                feathers.data, feathers.count, feathers.stride, needed);
    }
    template <typename Container>
    Status get_feathers(Span<const SinewObject> objects, SinewAsset fur, Growing<Container> feathers) const {
        return feathers.fill([&](Container &room, uint32_t *needed) {
            return get_feathers(objects, fur, all(room), needed);
        });
    }

    // Gives the hair at each vertex of a fur that each object has. Shared.
    Status get_shell_offsets(Span<const SinewObject> objects, SinewAsset fur,
            Span<SinewShellOffset> offsets, uint32_t *needed = nullptr) const {
        return sinew_objects_get_shell_offsets(handle_, objects.data, objects.count, objects.stride, fur,
                offsets.data, offsets.count, offsets.stride, needed);
    }
    template <typename Container>
    Status get_shell_offsets(Span<const SinewObject> objects, SinewAsset fur, Growing<Container> offsets) const {
        return offsets.fill([&](Container &room, uint32_t *needed) {
            return get_shell_offsets(objects, fur, all(room), needed);
        });
    }

    // Sets the wind that blows everywhere. Its velocity and gusts may change in every frame. Exclusive.
    Status set_wind(In<SinewWindDesc> desc) const {
        return sinew_world_set_wind(handle_, desc.pointer);
    }

    // Adds a source under an id of yours, or changes the one with that id. A change keeps its waves running, and restarts
    // its `seconds` only if they differ. A world takes 64. Exclusive.
    Status set_wind_source(uint64_t id, In<SinewWindSourceDesc> desc) const {
        return sinew_world_set_wind_source(handle_, id, desc.pointer);
    }

    // Ends a source at once. Exclusive.
    Status remove_wind_source(uint64_t id) const {
        return sinew_world_remove_wind_source(handle_, id);
    }

    // Writes the air's velocity at each position, so that your grass and particles can move with the fur. Shared.
    Status sample_wind(Span<const SinewPosition> positions, Span<SinewVec3> velocities) const {
        if (velocities.count != positions.count) {
            return {SINEW_ERROR_INVALID_ARGUMENT, "velocities must be as long as positions"};
        }
        return sinew_world_sample_wind(handle_, positions.data, positions.count, positions.stride,
                velocities.data, velocities.stride);
    }

    // Makes an object something that minds notice and walk around, or with a null `desc` ends that. Shared.
    Status set_lure(SinewObject object, In<SinewLureDesc> desc) const {
        return sinew_object_set_lure(handle_, object, desc.pointer);
    }

    // Overrules one step of an object's mind, from the next decide phase on. Shared.
    Status order(SinewObject object, In<SinewOrderDesc> desc) const {
        return sinew_object_order(handle_, object, desc.pointer);
    }

    // Gives an object's mind the navmesh to walk on, with the place of its level, which must be upright and of scale 1.
    // Giving the same one again moves the mind's plans with it. Shared.
    Status set_navmesh(SinewObject object, SinewAsset navmesh, In<SinewWorldTransform> place) const {
        return sinew_object_set_navmesh(handle_, object, navmesh, place.pointer);
    }

    // Gives what each object's mind is doing, and why. Shared.
    Status get_mind_statuses(Span<const SinewObject> objects, Span<SinewMindStatus> statuses) const {
        if (statuses.count != objects.count) {
            return {SINEW_ERROR_INVALID_ARGUMENT, "statuses must be as long as objects"};
        }
        return sinew_objects_get_mind_statuses(handle_, objects.data, objects.count, objects.stride,
                statuses.data, statuses.stride);
    }

    // Gives the interest of an object's mind in each thing that it has noticed. Shared.
    Status get_interest_levels(SinewObject object, Span<SinewInterestLevel> levels, uint32_t *needed = nullptr) const {
        return sinew_object_get_interest_levels(handle_, object,
                levels.data, levels.count, levels.stride, needed);
    }
    template <typename Container>
    Status get_interest_levels(SinewObject object, Growing<Container> levels) const {
        return levels.fill([&](Container &room, uint32_t *needed) {
            return get_interest_levels(object, all(room), needed);
        });
    }

    // Gives the candidate actions at the last target that an object's mind reached, best first. Shared.
    Status get_action_choices(SinewObject object, Span<SinewActionChoice> choices, uint32_t *needed = nullptr) const {
        return sinew_object_get_action_choices(handle_, object,
                choices.data, choices.count, choices.stride, needed);
    }
    template <typename Container>
    Status get_action_choices(SinewObject object, Growing<Container> choices) const {
        return choices.fill([&](Container &room, uint32_t *needed) {
            return get_action_choices(object, all(room), needed);
        });
    }

    // Gives four control points for each Bezier curve that an object's mind has planned and not yet walked. Shared.
    Status get_planned_curves(SinewObject object, Span<SinewPosition> points, uint32_t *needed = nullptr) const {
        return sinew_object_get_planned_curves(handle_, object, points.data, points.count, points.stride, needed);
    }
    template <typename Container>
    Status get_planned_curves(SinewObject object, Growing<Container> points) const {
        return points.fill([&](Container &room, uint32_t *needed) {
            return get_planned_curves(object, all(room), needed);
        });
    }

    // Sets what any creatures look at. Shared.
    Status set_look_targets(Span<const SinewLookTarget> targets) const {
        return sinew_objects_set_look_targets(handle_, targets.data, targets.count, targets.stride);
    }

    // Sets what any creatures should catch. Call it in every frame of a flight. Shared.
    Status set_catch_targets(Span<const SinewCatchTarget> targets) const {
        return sinew_objects_set_catch_targets(handle_, targets.data, targets.count, targets.stride);
    }

    // Describes a creature's catching. `struct_size` is `sizeof(SinewCatchInfo)`. Shared.
    Status get_catch_info(SinewObject object, SinewCatchInfo &info) const {
        return sinew_object_get_catch_info(handle_, object, &info, sizeof info);
    }

    // Makes a creature let go of what it holds, if anything. Its next frame sends SINEW_EVENT_CATCH_RELEASED. Shared.
    Status release_catch(SinewObject object) const {
        return sinew_object_release_catch(handle_, object);
    }

    // Sets what an object's ragdoll does, as a `SINEW_RAGDOLL_BEHAVIOR_*`, until this call or its graph next changes that. An
    // animated ragdoll watches the animation for one frame before it starts, to take over its velocities. Shared.
    Status set_ragdoll_behavior(SinewObject object, uint32_t behavior) const {
        return sinew_object_set_ragdoll_behavior(handle_, object, behavior);
    }

    // Sets the bodies at and below a joint. Shared.
    Status set_ragdoll_part(SinewObject object, uint32_t joint, In<SinewRagdollPartDesc> desc) const {
        return sinew_object_set_ragdoll_part(handle_, object, joint, desc.pointer);
    }

    // Gives the body that carries a joint an impulse. It acts at a `point` in the world or, with null, at its centre. If
    // the ragdoll is animated, that part reacts to the hit and recovers. Shared.
    Status push_ragdoll(SinewObject object, uint32_t joint, In<SinewVec3> impulse, In<SinewPosition> point) const {
        return sinew_object_push_ragdoll(handle_, object, joint, impulse.pointer, point.pointer);
    }

    // Gives what each object's ragdoll is doing, and what it senses. Shared.
    Status get_ragdoll_states(Span<const SinewObject> objects, Span<SinewRagdollState> states) const {
        if (states.count != objects.count) {
            return {SINEW_ERROR_INVALID_ARGUMENT, "states must be as long as objects"};
        }
        return sinew_objects_get_ragdoll_states(handle_, objects.data, objects.count, objects.stride,
                states.data, states.stride);
    }

    // Chooses the `SINEW_PHYSICS_*` that moves an object's ragdoll. A build without the `physics` feature answers
    // `SINEW_ERROR_UNSUPPORTED` for the built-in one. Shared.
    Status set_ragdoll_physics(SinewObject object, uint32_t physics) const {
        return sinew_object_set_ragdoll_physics(handle_, object, physics);
    }

    // Gives an object's ragdoll at the object's scale, each body after its parent. Shared.
    Status get_ragdoll_description(SinewObject object, Span<SinewBody> bodies, uint32_t *needed = nullptr) const {
        return sinew_object_get_ragdoll_description(handle_, object,
                bodies.data, bodies.count, bodies.stride, needed);
    }
    template <typename Container>
    Status get_ragdoll_description(SinewObject object, Growing<Container> bodies) const {
        return bodies.fill([&](Container &room, uint32_t *needed) {
            return get_ragdoll_description(object, all(room), needed);
        });
    }

    // Runs the ragdoll's behaviour for your next physics step, which lasts `seconds` (at most 0.1), and gives a drive for
    // each body. Call it after the adjust phase, once before each step. With too small a buffer it runs nothing. Shared.
    Status drive_ragdoll(SinewObject object, float seconds,
            Span<SinewBodyDrive> drives, uint32_t *needed = nullptr) const {
        return sinew_object_drive_ragdoll(handle_, object, seconds,
                drives.data, drives.count, drives.stride, needed);
    }
    template <typename Container>
    Status drive_ragdoll(SinewObject object, float seconds, Growing<Container> drives) const {
        return drives.fill([&](Container &room, uint32_t *needed) {
            return drive_ragdoll(object, seconds, all(room), needed);
        });
    }

    // Hands back every body after a step of your physics. They are ignored while the ragdoll is off. Shared.
    Status set_ragdoll_bodies(SinewObject object, Span<const SinewBodyState> bodies) const {
        return sinew_object_set_ragdoll_bodies(handle_, object, bodies.data, bodies.count, bodies.stride);
    }

    // Gives the bodies of an object's ragdoll, or none if it is not simulated. Shared.
    Status get_ragdoll_bodies(SinewObject object, Span<SinewBodyState> bodies, uint32_t *needed = nullptr) const {
        return sinew_object_get_ragdoll_bodies(handle_, object, bodies.data, bodies.count, bodies.stride, needed);
    }
    template <typename Container>
    Status get_ragdoll_bodies(SinewObject object, Growing<Container> bodies) const {
        return bodies.fill([&](Container &room, uint32_t *needed) {
            return get_ragdoll_bodies(object, all(room), needed);
        });
    }

    // Sets importances, which hold until they are set again. Shared.
    Status set_importances(Span<const SinewImportance> importances) const {
        return sinew_objects_set_importances(handle_, importances.data, importances.count, importances.stride);
    }

    // Coarsens the least important objects until the work of all levels is within a budget, in which a character at full
    // detail counts 1. It gives that work, which is over budget only if all are at their last level. The choice holds until
    // the next call. Exclusive.
    Status fit_detail(float budget, float &work) const {
        return sinew_world_fit_detail(handle_, budget, &work);
    }

    // Gives an object's level as of the last frame, from 0. It has a fraction while it changes. Shared.
    Status get_detail_level(SinewObject object, float &level) const {
        return sinew_object_get_detail_level(handle_, object, &level);
    }

    // Adds agents to a flock, each in the place of any with its id. Shared.
    Status set_flock_agents(SinewObject flock, Span<const SinewAgent> agents) const {
        return sinew_flock_set_agents(handle_, flock, agents.data, agents.count, agents.stride);
    }

    // Takes agents out of a flock by their ids. Their characters stay. Shared.
    Status remove_flock_agents(SinewObject flock, Span<const uint64_t> ids) const {
        return sinew_flock_remove_agents(handle_, flock, ids.data, ids.count, ids.stride);
    }

    // Gives a flock's agents, in the order of their ids. Shared.
    Status get_flock_agents(SinewObject flock, Span<SinewAgent> agents, uint32_t *needed = nullptr) const {
        return sinew_flock_get_agents(handle_, flock, agents.data, agents.count, agents.stride, needed);
    }
    template <typename Container>
    Status get_flock_agents(SinewObject flock, Growing<Container> agents) const {
        return agents.fill([&](Container &room, uint32_t *needed) {
            return get_flock_agents(flock, all(room), needed);
        });
    }

    // Sets a flock's general direction. `kind` is a `SINEW_FLOCK_GOAL_` constant, and `target` the direction or the place,
    // or null for no goal. Shared.
    Status set_flock_goal(SinewObject flock, uint32_t kind, In<SinewPosition> target) const {
        return sinew_flock_set_goal(handle_, flock, kind, target.pointer);
    }

    // Replaces the obstacles, at most 4,096, that a flock's agents steer around and never enter. Shared.
    Status set_flock_obstacles(SinewObject flock, Span<const SinewObstacle> obstacles) const {
        return sinew_flock_set_obstacles(handle_, flock, obstacles.data, obstacles.count, obstacles.stride);
    }

    // Replaces what a flock's agents flee, at most 4,096 things. Each is feared as far as its radius. Shared.
    Status set_flock_threats(SinewObject flock, Span<const SinewObstacle> threats) const {
        return sinew_flock_set_threats(handle_, flock, threats.data, threats.count, threats.stride);
    }

    // Begins a recording. It is refused while one is under way. Shared.
    Status begin_recording(In<SinewRecordingDesc> desc) const {
        return sinew_recording_begin(handle_, desc.pointer);
    }

    // Records an object from now on under a name, with whatever it carries. With `followed` 1 the camera follows it. Shared.
    Status add_recording_object(SinewObject object, const char *name, bool followed) const {
        return sinew_recording_add_object(handle_, object, name, followed ? 1 : 0);
    }

    // Adds a mesh that never moves, such as a piece of a level that only your own physics knows. Shared.
    Status add_recording_scenery(SinewAsset mesh, In<SinewWorldTransform> place) const {
        return sinew_recording_add_scenery(handle_, mesh, place.pointer);
    }

    // Marks the timeline with a text of yours, about a recorded object or, with the null handle, about none. Shared.
    Status add_recording_note(SinewObject object, const char *note) const {
        return sinew_recording_add_note(handle_, object, note);
    }

    // Looks at the world. Call it after each frame, with the seconds since the last call. Shared.
    Status capture_recording(float dt) const {
        return sinew_recording_capture(handle_, dt);
    }

    // Gives the bytes of a file of what is kept so far, and goes on recording. `capacity` and `out_size` count bytes.
    // Asking for the size costs as much as the bytes. Shared.
    Status write_recording(Packed<uint8_t> bytes, uint32_t *needed = nullptr) const {
        return sinew_recording_write(handle_, bytes.data, bytes.count, needed);
    }
    template <typename Container>
    Status write_recording(Growing<Container> bytes) const {
        return bytes.fill([&](Container &room, uint32_t *needed) {
            return write_recording(room, needed);
        });
    }

    // Writes that file, and goes on recording. If it fails, the file that was there is left whole. Shared.
    Status save_recording(const char *path) const {
        return sinew_recording_save(handle_, path);
    }

    // Ends the recording, if there is one, and frees what it kept. Destroying the world does so too. Shared.
    Status end_recording() const {
        return sinew_recording_end(handle_);
    }

protected:
    SinewWorld handle_{};
};

} // namespace sinew

#endif // SINEW_CALLS_HPP
