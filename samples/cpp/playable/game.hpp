// The yard and its rules. It knows nothing of windows or drawing.

#pragma once

#include "barrel.hpp"

struct Input {
    // The wanted velocity, in world space.
    SinewVec3 stick{};
    // Held to tackle as soon as one fits.
    bool tackle = false;
    bool toss = false;
};

class Game {
public:
    static constexpr float walk_speed = 1.5F;
    static constexpr float run_speed = 4;

    Game();
    void step(const Input &input);

private:
    // They come first, so that they are loaded before anything is made from them.
    sinew::Asset people_ = load(CONTENT_DIR "/people.sinew");
    sinew::Asset yard_ = load(CONTENT_DIR "/yard.sinew");

    SinewObject add(const char *model, const SinewWorldTransform &base, std::initializer_list<SinewAsset> components);
    void steer(SinewObject character, SinewVec3 velocity) const;
    void ask_to_tackle(SinewObject character, const char *role, bool willing) const;

public:
    sinew::World world;
    SinewObject player{};
    SinewObject cloak{};
    SinewObject rival{};
    SinewObject beast{};
    Barrel barrel;
    // Those of the latest frame.
    std::vector<SinewEvent> events;
};
