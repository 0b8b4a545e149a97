// Uses Sinew and another Rust static library in one program. Both were built with link-time optimisation.

#include <cstddef>

#include <sinew.hpp>

extern "C" size_t other_count_digits(int32_t number);

int main() {
    sinew::World world;
    SinewObject prop{};
    const bool sinew_works = world.create() && world.create_object({}, sinew::origin, prop) && world.step(0.1F);
    const bool refuses = world.step(-1).code() == SINEW_ERROR_INVALID_ARGUMENT;
    return sinew_works && refuses && other_count_digits(1234) == 4 && other_count_digits(-1) == 0 ? 0 : 1;
}
