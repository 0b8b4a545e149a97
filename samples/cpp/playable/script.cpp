#include "script.hpp"

#include <algorithm>

namespace {

void hold(Game &game, const Input &input, float seconds) {
    for (long frame = std::lround(seconds / frame_time); frame > 0; --frame) {
        game.step(input);
    }
}

// Plays until the object has an event of this kind, for at most 30 s.
void play_until(Game &game, SinewObject object, uint32_t kind, const char *complaint,
                const std::function<Input()> &input) {
    const auto wanted = [&](const SinewEvent &event) { return event.object.bits == object.bits && event.kind == kind; };
    int frames_left = 1800;
    do {
        expect(frames_left-- > 0, complaint);
        game.step(input());
    } while (std::none_of(game.events.begin(), game.events.end(), wanted));
}

SinewVec3 between(const Game &game, SinewObject from, SinewObject to) {
    return base_of(game.world, to).position - base_of(game.world, from).position;
}

void run(Game &game) {
    const SinewAsset cloth = asset("cloth", "cloak");
    hold(game, {}, 0.5F);
    const float hanging = trail_of(game.world, game.cloak, cloth);
    const Input input = {{Game::run_speed, 0, 0}};
    hold(game, input, 1.5F);
    const SinewPosition start = locate(game.world, game.player, "hips");
    hold(game, input, 0.5F);
    const SinewVec3 velocity = (locate(game.world, game.player, "hips") - start) * 2;
    const float streaming = trail_of(game.world, game.cloak, cloth);
    SinewMotionFrame matched{};
    check(game.world.get_motion_frame(game.player, matched));

    std::printf("ran at %.2f m/s; the cloak trails by %.2f m, and by %.2f m at rest\n", length(velocity), streaming,
                hanging);
    expect(matched.frame != SINEW_NO_FRAME, "motion matching has no frame");
    expect(length(velocity - input.stick) < 0.7F, "the player does not follow the stick");
    expect(streaming > hanging + 0.1F, "the cloak does not stream");
}

void tackle(Game &game) {
    play_until(game, game.player, SINEW_EVENT_INTERACTION_CONTACT, "the rival was never tackled", [&] {
        return Input{direction(between(game, game.player, game.rival)) * Game::run_speed, true};
    });
    hold(game, {}, 0.1F);
    const float grip = length(locate(game.world, game.player, "hand_l") - locate(game.world, game.rival, "spine"));
    std::printf("tackled, with a hand %.2f m from the rival's spine\n", grip);
    expect(grip < 0.35F, "the tackle does not touch the rival");
}

void finish_tackle(Game &game) {
    double lowest = INFINITY;
    play_until(game, game.player, SINEW_EVENT_INTERACTION_ENDED, "the tackle never ended", [&] {
        lowest = std::min(lowest, locate(game.world, game.rival, "hips").y);
        return Input{};
    });
    expect(lowest < 0.4, "the rival did not go down");
}

void feed(Game &game) {
    play_until(game, game.beast, SINEW_EVENT_ARRIVED, "the beast never came", [] { return Input{}; });
    hold(game, {direction(between(game, game.player, game.beast)) * 0.8F}, 1);
    hold(game, {}, 0.5F);
    game.step({{}, false, true});
    play_until(game, game.beast, SINEW_EVENT_CATCH_SECURED, "the beast did not catch", [] { return Input{}; });
    const float gap =
        length(base_of(game.world, game.barrel.object).position - locate(game.world, game.beast, "mouth"));
    std::printf("the barrel was caught, and is %.2f m from the middle of the mouth\n", gap);
    expect(gap < 2 * Barrel::radius, "the barrel is not in the mouth");
}

} // namespace

void play_script(Game &game, const std::function<void(const char *moment)> &show) {
    run(game);
    show("run");
    tackle(game);
    show("tackle");
    finish_tackle(game);
    feed(game);
    show("catch");
    hold(game, {}, 4);
    expect(game.barrel.is_lying(), "the beast has not dropped the barrel");
}
