// Plays the game in place of a person, through the same input, and checks what happens from the output poses.

#pragma once

#include <functional>

#include "game.hpp"

// Calls `show` with "run", "tackle" and "catch" at those moments. It stops the program if one does not come.
void play_script(Game &game, const std::function<void(const char *moment)> &show);
