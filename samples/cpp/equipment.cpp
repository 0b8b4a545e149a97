// Equipment and cloth: a sword in the hand, a cloak, and trousers that are changed on the run.

#include <algorithm>

#include "helpers.hpp"

namespace {

// Clothes are objects that follow the wearer's joints by name.
SinewObject put_on(const sinew::World &world, SinewObject wearer, const char *model,
                   std::initializer_list<SinewAsset> components) {
    const SinewObject item = spawn(world, model, sinew::origin, components);
    check(world.attach_to_skeleton(item, wearer));
    return item;
}

// The cloak names only the parts to stay out of. Of all that is worn, the highest priority supplies each part's shapes.
SinewObject owner_of_legs(const sinew::World &world, SinewObject cloak) {
    std::vector<SinewCollider> shapes;
    check(world.get_colliders(cloak, sinew::grow(shapes)));
    const auto winner = std::find_if(shapes.begin(), shapes.end(), [](const SinewCollider &shape) {
        return shape.tag == sinew::name_hash("legs") && shape.overridden_by.bits == 0;
    });
    return winner == shapes.end() ? SinewObject{} : winner->owner;
}

void play(const sinew::World &world, int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        check(world.step(frame_time));
    }
}

} // namespace

int main() {
    check(sinew::check_version());
    const sinew::Asset people = load(CONTENT_DIR "/people.sinew");
    sinew::World world;
    check(world.create());
    const SinewObject hero =
        spawn(world, "athlete", sinew::origin, {asset("graph", "gaits"), asset("colliders", "body")});

    const SinewObject sword = spawn(world, "sword", sinew::origin);
    check(world.attach_to_joint(sword, hero, joint_of(world, hero, "grip_r"), sinew::origin));
    // Without a collider component, though it be empty, an object sees nobody's shapes.
    const SinewAsset cloth = asset("cloth", "cloak");
    const SinewObject cloak = put_on(world, hero, "cloak", {cloth, asset("colliders", "none")});

    play(world, 30);
    const float hanging = trail_of(world, cloak, cloth);
    expect(owner_of_legs(world, cloak).bits == hero.bits, "the cloak does not see the bare legs");

    set_float(world, hero, "speed", 5);
    const SinewObject trousers = put_on(world, hero, "bulky_trousers", {asset("colliders", "trousers")});
    play(world, 45);
    const float streaming = trail_of(world, cloak, cloth);
    expect(owner_of_legs(world, cloak).bits == trousers.bits, "the trousers have not replaced the legs");

    check(world.destroy_object(trousers));
    play(world, 1);
    expect(owner_of_legs(world, cloak).bits == hero.bits, "the legs have not come back");

    std::printf("the cloak trails by %.2f m at rest, and by %.2f m on the run\n", hanging, streaming);
    expect(streaming > hanging + 0.2F, "the cloak does not stream");
    expect(length(base_of(world, sword).position - locate(world, hero, "grip_r")) < 1e-4F, "the sword left the hand");
}
