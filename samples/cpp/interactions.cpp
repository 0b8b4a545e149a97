// An interaction: two players say what they are willing to do, and Sinew finds the tackle that fits.

#include <algorithm>

#include "helpers.hpp"

namespace {

SinewObject add_player(const sinew::World &world, const SinewWorldTransform &base, float speed, const char *role) {
    const SinewObject player =
        spawn(world, "athlete", base, {asset("graph", "gaits"), asset("interactions", "tackles")});
    set_float(world, player, "speed", speed);
    const SinewInteractionRequest request = {
        sinew::name_hash("tackle"), sinew::name_hash(role), {}, SINEW_REQUEST_ONCE, 0};
    check(world.set_interaction_requests(player, sinew::one(request)));
    return player;
}

// When nothing starts, ask why.
bool lacks_tag(const sinew::World &world, SinewObject player) {
    std::vector<SinewRejection> rejections;
    check(world.get_interaction_rejections(player, sinew::grow(rejections)));
    return std::any_of(rejections.begin(), rejections.end(), [](const SinewRejection &rejection) {
        return rejection.reason == SINEW_REJECTION_REASON_MISSING_TAG;
    });
}

} // namespace

int main() {
    check(sinew::check_version());
    // Its content/tackles.json has three tackles, each a pair of clips.
    const sinew::Asset people = load(CONTENT_DIR "/people.sinew");
    sinew::World world;
    check(world.create());
    const SinewObject runner = add_player(world, standing(0, 0), 4, "runner");
    const SinewObject tackler = add_player(world, standing(4.1, -2.6, -0.37F), 5.6F, "tackler");

    // Only somebody who has the ball may be tackled.
    check(world.step(frame_time));
    expect(lacks_tag(world, runner), "a runner without the ball was not refused");
    const uint64_t ball = sinew::name_hash("ball");
    check(world.set_interaction_tags(runner, sinew::one(ball)));

    std::vector<SinewEvent> events;
    uint64_t chosen = 0;
    float grip = INFINITY;
    bool ended = false;
    for (int frame = 0; frame < 400 && !ended; ++frame) {
        check(world.step(frame_time));
        read_events(world, events);
        for (const SinewEvent &event : events) {
            if (event.object.bits != tackler.bits) {
                continue;
            }
            if (event.kind == SINEW_EVENT_INTERACTION_STARTED) {
                chosen = event.name;
            } else if (event.kind == SINEW_EVENT_INTERACTION_CONTACT) {
                // Here the game would play a sound, or knock the ball loose.
                grip = length(locate(world, tackler, "hand_l") - locate(world, event.other, "spine"));
            } else if (event.kind == SINEW_EVENT_INTERACTION_ENDED) {
                ended = true;
            }
        }
    }
    std::printf("at the contact, the tackler's hand is %.2f m from the runner's spine\n", grip);
    expect(chosen == sinew::name_hash("tackle_left"), "the tackle from the left was not chosen");
    expect(grip < 0.35F, "the hand did not reach the runner");
    expect(ended, "the tackle did not play to its end");
}
