// The scenario through sinew.hpp, in any engine's axes.

#pragma once

#include "../../samples/cpp/check.hpp"
#include "engine.hpp"

inline constexpr int frame_count = 120;

inline sinew::Asset load_package(const char *path) {
    auto desc = sinew::defaults(sinew_load_desc_init);
    desc.path = path;
    sinew::Asset file;
    check(sinew::load_file(desc, file));
    return file;
}

inline SinewAsset find(const char *kind, const char *name) {
    SinewAsset asset{};
    check(sinew::find_asset({}, kind, name, asset));
    return asset;
}

struct Scenario {
    const Engine &engine;
    sinew::World world;
    SinewObject hero{}, hair{}, cloak{};

    explicit Scenario(const Engine &engine) : engine(engine) {
        auto desc = sinew::defaults(sinew_world_desc_init);
        desc.axes = engine.axes;
        check(world.create(desc));
        add_ramp();
        hero = create("actor", find("graph", "matching"));
        check(world.add_component(hero, find("foot_placement", "feet")));
        hair = create("hair", find("chains", "hair"));
        check(world.attach_to_skeleton(hair, hero));
        cloak = create("cloak", find("cloth", "cloak"));
        check(world.attach_to_skeleton(cloak, hero));
    }

    void play(int frame) const {
        SinewGoal goal{};
        goal.object = hero;
        goal.kind = SINEW_GOAL_VELOCITY;
        goal.velocity = engine.point(frame < 60 ? Vector(1, 0, 2) : Vector(-2, 0, 1));
        check(world.set_goals(sinew::one(goal), {}));
        check(world.step(1.0F / 60));
    }

private:
    void add_ramp() const {
        const SinewVec3 corners[] = {engine.point({-8, -0.5, -8}), engine.point({-8, -0.5, 8}),
                                     engine.point({8, 0.5, 8}), engine.point({8, 0.5, -8})};
        const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
        auto desc = sinew::defaults(sinew_shape_desc_init);
        desc.axes = engine.axes;
        desc.name = "ramp";
        desc.kind = SINEW_SHAPE_TRIANGLES;
        desc.positions = {corners, 4, 0};
        desc.indices = {indices, 6, 0};
        sinew::Asset ramp;
        check(sinew::create_shape(desc, ramp));
        check(world.set_solid(1, ramp, sinew::origin, UINT32_MAX));
    }

    SinewObject create(const char *skeleton, SinewAsset component) const {
        const SinewWorldTransform start = {engine.point({1, 0, -2}), engine.left_turn(0.28F, 0.96F), 1};
        SinewObject object{};
        check(world.create_object(find("skeleton", skeleton), start, object));
        check(world.add_component(object, component));
        return object;
    }
};
