// Draws a world's meshes, cloth and feathers. It deforms on the CPU and needs only OpenGL 1.1, so it has no loader.

#pragma once

#include <array>

#include "../helpers.hpp"

class Renderer {
public:
    // Finds what the world's objects wear now.
    explicit Renderer(const sinew::World &world);
    // Looks along +Z at a place on the ground, from behind and above.
    void draw(SinewPosition focus, int width, int height);

private:
    using Color = std::array<float, 4>;

    // One mesh, cloth or fur of one object, as triangles in that object's base space.
    struct Part {
        SinewObject object{};
        SinewAsset source{};
        std::vector<uint32_t> indices;
        std::vector<Color> colors;
        std::vector<SinewVec3> positions;
        std::vector<SinewVec3> normals;
        // For a fur.
        std::vector<SinewFeatherInstance> feathers;
        float feather_width = 0;
    };

    static void read_mesh(SinewAsset mesh, Part &part);
    static void read_fur(Part &part);
    void deform(Part &part) const;
    void place_feathers(Part &part) const;
    void draw_parts() const;

    const sinew::World &world_;
    std::vector<Part> parts_;
};
