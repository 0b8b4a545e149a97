// The sample stops at its first failure.

#pragma once

#include <cstdio>
#include <cstdlib>

#include <sinew.hpp>

inline void expect(bool holds, const char *complaint) {
    if (!holds) {
        std::fprintf(stderr, "error: %s\n", complaint);
        std::exit(EXIT_FAILURE);
    }
}

inline void check(sinew::Status status) { expect(static_cast<bool>(status), status.message()); }
