// Sinew for C++17: owners, array views and every call of sinew.h, which is the manual.
// It needs no exceptions and no RTTI, and allocates only in your containers.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// A call has its C name with the verb first: `sinew_skeleton_find_joint` is `sinew::find_skeleton_joint`. One on a
// world is a method, and leaves out "world" and "object": `sinew_objects_set_bases` is `world.set_bases`. A buffer's
// `needed` receives the count that it needs, and an empty buffer asks for that alone. In its place, `grow(vector)`
// takes all that there is. sinew/calls.hpp lists the calls.

#ifndef SINEW_HPP
#define SINEW_HPP

#include "sinew/calls.hpp"

namespace sinew {

// Checks that the library has all that this header declares. Call it once.
inline Status check_version() { return check_version(SINEW_VERSION); }

// The library's version, in the form of SINEW_VERSION.
inline uint32_t get_version() { return sinew_version_get(); }

// Takes all later memory from the host. See `sinew_memory_set_allocator`.
inline Status set_allocator(SinewAllocate allocate, SinewFree free, void *context) {
    return sinew_memory_set_allocator(allocate, free, context);
}

// `counts` holds whole rings of `sectors`. See `sinew_interactions_get_coverage`.
inline Status get_interactions_coverage(SinewAsset set, const char *name, const char *role, In<float> facing,
                                        uint32_t sectors, Packed<uint32_t> counts, float &radius) {
    const uint32_t rings = sectors != 0 ? counts.count / sectors : 0;
    return sinew_interactions_get_coverage(set, name, role, facing.pointer, rings, sectors, counts.data, &radius);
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

// Owns a world. It converts to its handle.
class World : public WorldCalls {
public:
    World() = default;
    explicit World(SinewWorld handle) : WorldCalls(handle) {}
    World(const World &) = delete;
    World(World &&other) noexcept : WorldCalls(other.release()) {}
    World &operator=(const World &) = delete;
    World &operator=(World &&other) noexcept {
        reset(other.release());
        return *this;
    }
    ~World() { reset(); }

    explicit operator bool() const { return handle_.bits != 0; }

    // If it fails, the world that was owned stays.
    Status create(const SinewWorldDesc &desc = defaults(sinew_world_desc_init)) {
        SinewWorld made{};
        const Status status = sinew_world_create(&desc, &made);
        if (status) {
            reset(made);
        }
        return status;
    }

    // Gives the handle up without destroying it.
    SinewWorld release() { return std::exchange(handle_, SinewWorld{}); }

    // Destroys the world, and owns another. No call on it may be under way.
    void reset(SinewWorld handle = {}) {
        const SinewWorld old = std::exchange(handle_, handle);
        if (old.bits != 0) {
            (void)sinew_world_destroy(old);
        }
    }

    // Runs a whole frame on this thread.
    Status step(float dt) const { return sinew_world_step(handle_, dt, nullptr, nullptr); }

    // Steps on your threads. `parallel_for(count, run)` has them call `run(begin, end)` on parts of 0 to `count`.
    template <typename ParallelFor> Status step(float dt, ParallelFor parallel_for) const {
        return sinew_world_step(handle_, dt, &call<ParallelFor>, &parallel_for);
    }

    // The same for one phase.
    Status run_phase(uint32_t phase) const { return sinew_phase_run(handle_, phase, nullptr, nullptr); }
    template <typename ParallelFor> Status run_phase(uint32_t phase, ParallelFor parallel_for) const {
        return sinew_phase_run(handle_, phase, &call<ParallelFor>, &parallel_for);
    }

    // `values` has one for each name, for object after object.
    Status set_curves(Span<const SinewObject> objects, Packed<const uint64_t> names, Packed<const float> values) const {
        if (values.count != uint64_t{objects.count} * names.count) {
            return uneven();
        }
        return sinew_objects_set_curves(handle_, objects.data, objects.count, objects.stride, names.data, names.count,
                                        values.data, 0);
    }
    Status get_curves(Span<const SinewObject> objects, Packed<const uint64_t> names, Packed<float> values) const {
        if (values.count != uint64_t{objects.count} * names.count) {
            return uneven();
        }
        return sinew_objects_get_curves(handle_, objects.data, objects.count, objects.stride, names.data, names.count,
                                        values.data, 0);
    }

private:
    static Status uneven() { return {SINEW_ERROR_INVALID_ARGUMENT, "values must have one for each object and name"}; }

    // noexcept, because nothing may be thrown through Sinew.
    template <typename ParallelFor> static void call(void *context, SinewWorld world, uint32_t count) noexcept {
        // A range that is refused is run by the step itself, and a fault fails the step.
        const auto run = [world](uint32_t begin, uint32_t end) { (void)sinew_phase_run_ranges(world, begin, end); };
        (*static_cast<ParallelFor *>(context))(count, run);
    }
};

} // namespace sinew

#endif // SINEW_HPP
