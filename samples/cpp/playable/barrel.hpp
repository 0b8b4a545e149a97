// A barrel that the game's physics moves, except while a creature has it in its jaws.

#pragma once

#include "../helpers.hpp"

class Barrel {
public:
    static constexpr float radius = 0.17F;

    Barrel() = default;
    Barrel(SinewObject body, SinewObject catcher) : object(body), catcher_(catcher) {}

    bool is_lying() const { return state_ == State::lying; }
    // Throws it through the middle of the region in which the catcher can catch.
    void toss(const sinew::World &world, SinewPosition from);
    // Before a frame.
    void fly(const sinew::World &world);
    // After a frame.
    void hear(const sinew::World &world, const SinewEvent &event);

    SinewObject object{};

private:
    enum class State { lying, thrown, held, dropped };

    SinewObject catcher_{};
    State state_ = State::lying;
    SinewVec3 velocity_{};
};
