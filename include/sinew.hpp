// Sinew for C++17: owners and array views over sinew.h, which is the manual.
// It needs no exceptions and no RTTI, and never allocates. SPDX-License-Identifier: MIT OR Apache-2.0

#ifndef SINEW_HPP
#define SINEW_HPP

#include <cstdint>
#include <iterator>
#include <type_traits>
#include <utility>

#include "sinew.h"

namespace sinew {

// The outcome of a call. It is true on success.
class [[nodiscard]] Status {
public:
    Status(SinewStatus code) : code_(code), message_(code == SINEW_OK ? "" : sinew_error_get_message()) {}
    Status(SinewStatus code, const char *message) : code_(code), message_(message) {}

    explicit operator bool() const { return code_ == SINEW_OK; }
    SinewStatus code() const { return code_; }
    // It lasts until this thread's next failed call.
    const char *message() const { return message_; }

private:
    SinewStatus code_;
    const char *message_;
};

// Checks that the library has all that this header declares. Call it once.
inline Status check_version() { return sinew_version_check(SINEW_VERSION); }

// A borrowed array: a pointer, a count and a stride in bytes. Any contiguous container converts to one.
template <typename T> struct Span {
    T *data = nullptr;
    uint32_t count = 0;
    uint32_t stride = 0;

    Span() = default;
    Span(T *first, uint32_t size, uint32_t bytes_apart = 0) : data(first), count(size), stride(bytes_apart) {}

    template <typename Container,
              typename Item = std::remove_pointer_t<decltype(std::data(std::declval<Container &>()))>,
              typename = std::enable_if_t<std::is_same_v<const Item, const T> && std::is_convertible_v<Item *, T *>>>
    Span(Container &&items) : Span(std::data(items), static_cast<uint32_t>(std::size(items))) {}

    template <typename Item, typename = std::enable_if_t<std::is_same_v<const Item, T>>>
    Span(Span<Item> items) : Span(items.data, items.count, items.stride) {}

    // As a descriptor's field.
    operator SinewArray() const { return {data, count, stride}; }
};

// All of a container.
template <typename Container> auto all(Container &items) {
    return Span<std::remove_pointer_t<decltype(std::data(items))>>(items);
}

// A single item.
template <typename T> Span<T> one(T &item) { return {&item, 1}; }

// One member of each item, in place: `members(actors, &Actor::base)`.
template <typename Container, typename Item, typename Member> auto members(Container &items, Member Item::*member) {
    auto *first = std::empty(items) ? nullptr : &(std::data(items)->*member);
    return Span<std::remove_pointer_t<decltype(first)>>(first, all(items).count, sizeof(*std::data(items)));
}

// A descriptor with its defaults: `defaults(sinew_world_desc_init)`.
template <typename Desc> Desc defaults(SinewStatus (*init)(Desc *, uint32_t)) {
    Desc desc{};
    // It fails only with a library that is too old, and the call that is given the descriptor then fails too.
    (void)init(&desc, sizeof desc);
    return desc;
}

// Stands at the origin, unturned and unscaled.
inline constexpr SinewWorldTransform origin = {{0, 0, 0}, {0, 0, 0, 1}, 1};

// The same as `sinew_name_hash`, at compile time.
constexpr uint64_t name_hash(const char *name) {
    uint64_t hash = 0xcbf29ce484222325;
    for (; *name != 0; ++name) {
        hash = (hash ^ static_cast<unsigned char>(*name)) * 0x100000001b3;
    }
    return hash;
}

// Owns a handle, and converts to it, so that it can be passed to any C call.
template <typename Handle, SinewStatus (*End)(Handle)> class Owner {
public:
    Owner() = default;
    explicit Owner(Handle handle) : handle_(handle) {}
    Owner(const Owner &) = delete;
    Owner(Owner &&other) noexcept : handle_(other.release()) {}
    Owner &operator=(const Owner &) = delete;
    Owner &operator=(Owner &&other) noexcept {
        reset(other.release());
        return *this;
    }
    ~Owner() { reset(); }

    operator Handle() const { return handle_; }
    explicit operator bool() const { return handle_.bits != 0; }

    // Gives the handle up without ending it.
    Handle release() { return std::exchange(handle_, Handle{}); }

    // Ends the handle, and owns another. No call on a world may be under way when it ends.
    void reset(Handle handle = {}) {
        const Handle old = std::exchange(handle_, handle);
        if (old.bits != 0) {
            (void)End(old);
        }
    }

    // Owns what a C call makes: `make(sinew_clip_create, &desc)`. If that fails, it keeps what it had.
    template <typename Create, typename... Arguments> Status make(Create create, Arguments &&...arguments) {
        Handle made{};
        const Status status = create(std::forward<Arguments>(arguments)..., &made);
        if (status) {
            reset(made);
        }
        return status;
    }

private:
    Handle handle_{};
};

// Owns an asset, or a file with all that it holds.
class Asset : public Owner<SinewAsset, sinew_asset_release> {
public:
    using Owner::Owner;

    Status create(const SinewSkeletonDesc &desc) { return make(sinew_skeleton_create, &desc); }
    Status create(const SinewClipDesc &desc) { return make(sinew_clip_create, &desc); }
    Status create(const SinewMaskDesc &desc) { return make(sinew_mask_create, &desc); }
    Status create(const SinewMeshDesc &desc) { return make(sinew_mesh_create, &desc); }
    Status load(const SinewLoadDesc &desc) { return make(sinew_file_load, &desc); }

    // These look in a loaded file. The handles stay the file's.
    Status find(const char *kind, const char *name, SinewAsset &asset) const {
        return sinew_asset_find(*this, kind, name, &asset);
    }
    Status list(const char *kind, Span<SinewAsset> assets, uint32_t *count = nullptr) const {
        return sinew_asset_list(*this, kind, assets.data, assets.count, assets.stride, count);
    }
};

// Owns a world. Each method is the C call of the like name, and follows its threading rule.
class World : public Owner<SinewWorld, sinew_world_destroy> {
public:
    using Owner::Owner;
    using Objects = Span<const SinewObject>;

    Status create(const SinewWorldDesc &desc = defaults(sinew_world_desc_init)) {
        return make(sinew_world_create, &desc);
    }

    Status step(float dt) { return sinew_world_step(*this, dt, nullptr, nullptr); }

    // Steps on your threads. `parallel_for(count, run)` has them call `run(begin, end)` on parts of 0 to `count`.
    template <typename ParallelFor> Status step(float dt, ParallelFor parallel_for) {
        return sinew_world_step(*this, dt, &call<ParallelFor>, &parallel_for);
    }

    Status begin_frame(float dt) { return sinew_frame_begin(*this, dt); }
    Status run_phase(uint32_t phase) { return sinew_phase_run(*this, phase, nullptr, nullptr); }
    template <typename ParallelFor> Status run_phase(uint32_t phase, ParallelFor parallel_for) {
        return sinew_phase_run(*this, phase, &call<ParallelFor>, &parallel_for);
    }
    Status begin_phase(uint32_t phase, uint32_t &range_count) { return sinew_phase_begin(*this, phase, &range_count); }
    Status run_ranges(uint32_t begin, uint32_t end) { return sinew_phase_run_ranges(*this, begin, end); }
    Status end_phase() { return sinew_phase_end(*this); }

    Status create_object(SinewAsset skeleton, const SinewWorldTransform &base, SinewObject &object) {
        return sinew_object_create(*this, skeleton, &base, &object);
    }
    Status destroy_object(SinewObject object) { return sinew_object_destroy(*this, object); }
    Status get_info(SinewObject object, SinewObjectInfo &info) const {
        return sinew_object_get_info(*this, object, &info, sizeof info);
    }
    Status add_component(SinewObject object, SinewAsset asset) {
        return sinew_object_add_component(*this, object, asset);
    }
    Status remove_component(SinewObject object, SinewAsset asset) {
        return sinew_object_remove_component(*this, object, asset);
    }
    Status attach_to_joint(SinewObject child, SinewObject parent, uint32_t joint,
                           const SinewWorldTransform &offset = origin) {
        return sinew_object_attach_to_joint(*this, child, parent, joint, &offset);
    }
    Status attach_to_skeleton(SinewObject child, SinewObject parent) {
        return sinew_object_attach_to_skeleton(*this, child, parent);
    }
    Status detach(SinewObject child) { return sinew_object_detach(*this, child); }
    Status teleport(SinewObject object, const SinewWorldTransform &base) {
        return sinew_object_teleport(*this, object, &base);
    }
    Status set_paused(SinewObject object, bool paused) {
        return sinew_object_set_paused(*this, object, paused ? 1 : 0);
    }
    Status set_time_scale(SinewObject object, float scale) { return sinew_object_set_time_scale(*this, object, scale); }

    Status set_bases(Objects objects, Span<const SinewWorldTransform> bases) {
        return bases.count != objects.count ? uneven()
                                            : sinew_objects_set_bases(*this, objects.data, objects.count,
                                                                      objects.stride, bases.data, bases.stride);
    }
    Status get_bases(Objects objects, Span<SinewWorldTransform> bases) const {
        return bases.count != objects.count ? uneven()
                                            : sinew_objects_get_bases(*this, objects.data, objects.count,
                                                                      objects.stride, bases.data, bases.stride);
    }

    Status set_layers(SinewObject object, Span<const SinewLayer> layers) {
        return sinew_object_set_layers(*this, object, layers.data, layers.count, layers.stride);
    }
    Status set_parameters(Span<const SinewParameterUpdate> updates) {
        return sinew_objects_set_parameters(*this, updates.data, updates.count, updates.stride);
    }
    Status play(SinewObject object, const SinewPlayDesc &desc) { return sinew_object_play(*this, object, &desc); }
    Status update_layers(Span<const SinewLayerUpdate> updates) {
        return sinew_objects_update_layers(*this, updates.data, updates.count, updates.stride);
    }
    Status set_curve(Objects objects, uint64_t name, Span<const float> values) {
        return values.count != objects.count
                   ? uneven()
                   : sinew_objects_set_curves(*this, objects.data, objects.count, objects.stride, &name, 1, values.data,
                                              values.stride);
    }
    Status set_pose(SinewObject object, uint32_t first_joint, Span<const SinewTransform> locals) {
        return sinew_object_set_pose(*this, object, first_joint, locals.data, locals.count, locals.stride);
    }

    // Where a call takes `count`, it receives the number of items needed. An empty span asks for that alone.
    Status get_poses(Objects objects, Span<SinewTransform> locals, uint32_t *count = nullptr) const {
        return sinew_objects_get_poses(*this, objects.data, objects.count, objects.stride, locals.data, locals.count,
                                       locals.stride, count);
    }
    Status locate_joint(Objects objects, uint32_t joint, Span<SinewWorldTransform> places) const {
        return places.count != objects.count
                   ? uneven()
                   : sinew_objects_locate_joint(*this, objects.data, objects.count, objects.stride, joint, places.data,
                                                places.stride);
    }
    Status get_model_matrices(Objects objects, Span<SinewMatrix> matrices, uint32_t *count = nullptr) const {
        return sinew_objects_get_model_matrices(*this, objects.data, objects.count, objects.stride, matrices.data,
                                                matrices.count, matrices.stride, count);
    }
    Status get_palettes(Objects objects, SinewAsset mesh, Span<SinewMatrix> matrices, uint32_t *count = nullptr) const {
        return sinew_objects_get_palettes(*this, objects.data, objects.count, objects.stride, mesh, matrices.data,
                                          matrices.count, matrices.stride, count);
    }
    Status get_morph_weights(Objects objects, SinewAsset mesh, Span<float> weights, uint32_t *count = nullptr) const {
        return sinew_objects_get_morph_weights(*this, objects.data, objects.count, objects.stride, mesh, weights.data,
                                               weights.count, weights.stride, count);
    }
    Status get_bounds(Objects objects, Span<SinewBounds> bounds) const {
        return bounds.count != objects.count ? uneven()
                                             : sinew_objects_get_bounds(*this, objects.data, objects.count,
                                                                        objects.stride, bounds.data, bounds.stride);
    }
    Status deform(SinewObject object, SinewAsset mesh, const SinewDeformDesc &desc) const {
        return sinew_object_deform(*this, object, mesh, &desc);
    }
    Status get_events(Span<SinewEvent> events, uint32_t *count) const {
        return sinew_world_get_events(*this, events.data, events.count, events.stride, count);
    }

    Status snapshot(void *bytes, uint32_t capacity, uint32_t &size) const {
        return sinew_world_snapshot(*this, bytes, capacity, &size);
    }
    Status restore(const void *bytes, uint32_t size) { return sinew_world_restore(*this, bytes, size); }
    Status get_state_hash(uint64_t &hash) const { return sinew_world_get_state_hash(*this, &hash); }
    Status replace_assets(Span<const SinewAsset> olds, Span<const SinewAsset> news) {
        return olds.count != news.count
                   ? uneven()
                   : sinew_world_replace_assets(*this, olds.data, olds.count, olds.stride, news.data, news.stride);
    }

private:
    static Status uneven() { return {SINEW_ERROR_INVALID_ARGUMENT, "two arrays that go together differ in length"}; }

    // noexcept, because nothing may be thrown through Sinew.
    template <typename ParallelFor> static void call(void *context, SinewWorld world, uint32_t count) noexcept {
        // A range that is refused is run by the step itself, and a fault fails the step.
        const auto run = [world](uint32_t begin, uint32_t end) { (void)sinew_phase_run_ranges(world, begin, end); };
        (*static_cast<ParallelFor *>(context))(count, run);
    }
};

} // namespace sinew

#endif // SINEW_HPP
