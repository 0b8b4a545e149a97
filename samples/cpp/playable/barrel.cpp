#include "barrel.hpp"

#include <algorithm>

namespace {

constexpr SinewVec3 gravity = {0, -9.81F, 0};
constexpr float half_height = 0.22F;

} // namespace

void Barrel::toss(const sinew::World &world, SinewPosition from) {
    SinewCatchInfo reach{};
    check(world.get_catch_info(catcher_, reach));
    const float pitch = (reach.region_low + reach.region_high) / 2;
    const SinewVec3 way = rotate(reach.region_rotation, {0, std::sin(pitch), std::cos(pitch)});
    const SinewVec3 span = reach.region_origin + way * ((reach.region_near + reach.region_far) / 2) - from;
    const float seconds = std::max(1.0F, length(span) / 8);
    velocity_ = span * (1 / seconds) - gravity * (seconds / 2);
    check(world.teleport(object, SinewWorldTransform{from, {0, 0, 0, 1}, 1}));
    state_ = State::thrown;
}

void Barrel::fly(const sinew::World &world) {
    if (state_ != State::thrown && state_ != State::dropped) {
        return;
    }
    SinewWorldTransform base = base_of(world, object);
    base.position = base.position + (velocity_ + gravity * (frame_time / 2)) * frame_time;
    velocity_ = velocity_ + gravity * frame_time;
    if (velocity_.y < 0 && base.position.y <= half_height) {
        base = {{base.position.x, half_height, base.position.z}, {0, 0, 0, 1}, 1};
        state_ = State::lying;
    }
    check(world.set_bases(sinew::one(object), sinew::one(base)));
    const SinewCatchTarget target = {catcher_, object, base.position, velocity_, radius, state_ == State::thrown, 0};
    check(world.set_catch_targets(sinew::one(target)));
}

void Barrel::hear(const sinew::World &world, const SinewEvent &event) {
    if (event.kind == SINEW_EVENT_CATCH_GRIPPED) {
        state_ = State::held;
    } else if (event.kind == SINEW_EVENT_CATCH_RELEASED) {
        SinewCatchInfo info{};
        check(world.get_catch_info(catcher_, info));
        velocity_ = info.velocity;
        state_ = State::dropped;
    }
}
