#include "game.hpp"

namespace {

constexpr float lap_radius = 9;
constexpr float lap_speed = 2.6F;

} // namespace

Game::Game() {
    check(world.create());
    const SinewAsset matching = asset("graph", "matching");
    const SinewAsset feet = asset("foot_placement", "feet");
    const SinewAsset tackles = asset("interactions", "tackles");

    player = add("athlete", standing(0, -4), {matching, feet, tackles, asset("colliders", "body")});
    cloak = add("cloak", sinew::origin, {asset("cloth", "cloak"), asset("colliders", "none")});
    check(world.attach_to_skeleton(cloak, player));
    SinewObject ground{};
    check(world.create_object({}, sinew::origin, ground));
    check(world.add_component(ground, asset("colliders", "ground")));
    check(world.borrow_colliders(player, ground));

    rival = add("rival", standing(lap_radius, 0), {matching, feet, tackles});
    check(
        world.attach_to_joint(add("ball", sinew::origin, {}), rival, joint_of(world, rival, "grip_r"), sinew::origin));
    const uint64_t ball = sinew::name_hash("ball");
    check(world.set_interaction_tags(rival, sinew::one(ball)));
    ask_to_tackle(rival, "runner", true);

    // The beast's mind follows whatever has this lure.
    beast =
        add("beast", standing(-2, 5, 2.8F),
            {asset("graph", "beast"), asset("creature_rig", "beast"), asset("mind", "beast"), asset("fur", "beast")});
    auto lure = sinew::defaults(sinew_lure_desc_init);
    lure.kind = sinew::name_hash("friend");
    lure.joint = static_cast<int32_t>(joint_of(world, player, "head"));
    lure.radius = 0.4F;
    check(world.set_lure(player, lure));
    barrel = Barrel(add("barrel", {{1.5, 0.22, -3}, {0, 0, 0, 1}, 1}, {}), beast);

    // A frame of no length poses everybody.
    check(world.step(0));
}

void Game::step(const Input &input) {
    steer(player, input.stick);
    ask_to_tackle(player, "tackler", input.tackle);

    // The rival runs laps.
    const SinewVec3 place = base_of(world, rival).position - SinewPosition{};
    const SinewVec3 outward = direction(place);
    const SinewVec3 way = cross(outward, {0, 1, 0}) + outward * ((lap_radius - length(place)) / 3);
    steer(rival, direction(way) * lap_speed);

    if (input.toss && barrel.is_lying()) {
        barrel.toss(world, locate(world, player, "grip_r"));
    }
    barrel.fly(world);

    check(world.step(frame_time));
    read_events(world, events);
    for (const SinewEvent &event : events) {
        barrel.hear(world, event);
    }
}

SinewObject Game::add(const char *model, const SinewWorldTransform &base,
                      std::initializer_list<SinewAsset> components) {
    const SinewObject object = spawn(world, model, base, components);
    std::vector<SinewAsset> meshes;
    check(sinew::list_model_meshes({}, model, sinew::grow(meshes)));
    for (const SinewAsset mesh : meshes) {
        // A cloth takes the place of the sheet that it was made from.
        if (text_of(mesh, SINEW_TEXT_NAME) != "cloak/sheet") {
            check(world.add_component(object, mesh));
        }
    }
    return object;
}

void Game::steer(SinewObject character, SinewVec3 velocity) const {
    // While an interaction is approached, it steers in place of the goal.
    const SinewGoal goal = {character, SINEW_GOAL_VELOCITY, velocity, {}, 0, 0, 0};
    check(world.set_goals(sinew::one(goal), {}));
}

void Game::ask_to_tackle(SinewObject character, const char *role, bool willing) const {
    const SinewInteractionRequest request = {sinew::name_hash("tackle"), sinew::name_hash(role), {}, 0, 0};
    check(world.set_interaction_requests(character, {&request, willing ? 1U : 0U}));
}
