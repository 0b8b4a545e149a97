// The assets of one kind of character.

#pragma once

#include <vector>

#include <sinew.hpp>

struct Rig {
    SinewAsset skeleton{};
    std::vector<SinewAsset> clips;
    std::vector<SinewAsset> meshes;
    // What keeps those handles alive.
    std::vector<sinew::Asset> owners;
};

// Everything in a model file or a package.
Rig load_rig(const char *path);

// A swaying stalk, made from arrays as an engine would hand over its own assets.
Rig make_rig();
