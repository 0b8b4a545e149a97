#include "renderer.hpp"

#include <algorithm>

#include <GLFW/glfw3.h>

namespace {

constexpr float degrees = 57.29578F;
constexpr std::array<float, 4> sun = {0.4F, 1, -0.5F, 0};
constexpr uint32_t card_corners = 4;

template <typename Item> std::vector<Item> array_of(SinewAsset mesh, uint32_t which) {
    std::vector<Item> items;
    check(sinew::get_asset_array(mesh, which, 0, SINEW_AXES_GLTF, sinew::grow(items)));
    return items;
}

// Sinew's colours are linear, and the window's are not.
std::array<float, 4> shown(const float *linear, float brightness = 1) {
    const auto encode = [&](int channel) { return std::pow(linear[channel] * brightness, 1 / 2.2F); };
    return {encode(0), encode(1), encode(2), 1};
}

void look_at(SinewPosition focus, int width, int height) {
    const double half_height = 0.04;
    const double half_width = half_height * width / std::max(height, 1);
    glViewport(0, 0, width, height);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glFrustum(-half_width, half_width, -half_height, half_height, 0.1, 100);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    glTranslatef(0, 0, -8);
    glRotatef(20, 1, 0, 0);
    glRotatef(180, 0, 1, 0);
    glTranslated(-focus.x, -1.2, -focus.z);
}

void draw_ground(SinewPosition focus) {
    constexpr int tile = 2;
    constexpr int reach = 24;
    const int middle_x = static_cast<int>(focus.x) / tile;
    const int middle_z = static_cast<int>(focus.z) / tile;
    glBegin(GL_QUADS);
    for (int x = middle_x - reach; x < middle_x + reach; ++x) {
        for (int z = middle_z - reach; z < middle_z + reach; ++z) {
            const float shade = (x + z) % 2 == 0 ? 1 : 0.93F;
            glColor3f(0.5F * shade, 0.64F * shade, 0.42F * shade);
            glVertex3i(x * tile, 0, z * tile);
            glVertex3i(x * tile, 0, (z + 1) * tile);
            glVertex3i((x + 1) * tile, 0, (z + 1) * tile);
            glVertex3i((x + 1) * tile, 0, z * tile);
        }
    }
    glEnd();
}

void apply(const SinewWorldTransform &base) {
    const SinewQuat &rotation = base.rotation;
    const float sine = length(SinewVec3{rotation.x, rotation.y, rotation.z});
    glTranslated(base.position.x, base.position.y, base.position.z);
    if (sine > 0) {
        glRotatef(2 * std::atan2(sine, rotation.w) * degrees, rotation.x / sine, rotation.y / sine, rotation.z / sine);
    }
    glScalef(base.scale, base.scale, base.scale);
}

} // namespace

Renderer::Renderer(const sinew::World &world) : world_(world) {
    std::vector<SinewObject> objects;
    std::vector<SinewAsset> components;
    check(world.get_objects(sinew::grow(objects)));
    for (const SinewObject object : objects) {
        check(world.get_components(object, sinew::grow(components)));
        for (const SinewAsset component : components) {
            Part part;
            part.object = object;
            part.source = component;
            const std::string kind = text_of(component, SINEW_TEXT_KIND);
            if (kind == "mesh") {
                read_mesh(component, part);
            } else if (kind == "cloth") {
                sinew::Asset mesh;
                check(sinew::create_cloth_mesh(component, mesh));
                read_mesh(mesh, part);
            } else if (kind == "fur") {
                read_fur(part);
            } else {
                continue;
            }
            part.positions.resize(part.colors.size());
            part.normals.resize(part.colors.size());
            parts_.push_back(std::move(part));
        }
    }
}

void Renderer::read_mesh(SinewAsset mesh, Part &part) {
    SinewMeshInfo info{};
    check(sinew::get_mesh_info(mesh, info));
    part.indices = array_of<uint32_t>(mesh, SINEW_ARRAY_INDICES);
    part.colors = array_of<Color>(mesh, SINEW_ARRAY_COLORS);
    part.colors.resize(info.vertex_count, {1, 1, 1, 1});
    for (Color &color : part.colors) {
        std::transform(color.begin(), color.end(), info.color, color.begin(), [](float a, float b) { return a * b; });
        color = shown(color.data());
    }
}

void Renderer::read_fur(Part &part) {
    SinewFurInfo info{};
    check(sinew::get_fur_info(part.source, info));
    std::vector<SinewFeatherRoot> roots(info.feather_count);
    check(sinew::get_fur_feather_roots(part.source, roots));
    part.feathers.resize(info.feather_count);
    part.feather_width = info.feather_width;
    for (const SinewFeatherRoot &root : roots) {
        const auto first = static_cast<uint32_t>(part.colors.size());
        part.indices.insert(part.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
        part.colors.insert(part.colors.end(), card_corners, shown(root.color, 0.6F + 0.7F * root.random));
    }
}

void Renderer::deform(Part &part) const {
    auto desc = sinew::defaults(sinew_deform_desc_init);
    desc.vertex_count = static_cast<uint32_t>(part.positions.size());
    desc.positions = part.positions.data();
    desc.normals = part.normals.data();
    check(world_.deform(part.object, part.source, desc));
}

void Renderer::place_feathers(Part &part) const {
    check(world_.get_feathers(sinew::one(part.object), part.source, part.feathers));
    const float side = part.feather_width / 2;
    const std::array<SinewVec3, card_corners> card = {{{0, 0, 0}, {-side, 0, 0.6F}, {0, 0, 1}, {side, 0, 0.6F}}};
    size_t vertex = 0;
    for (const SinewFeatherInstance &feather : part.feathers) {
        for (const SinewVec3 corner : card) {
            part.positions[vertex] = feather.position + rotate(feather.rotation, corner * feather.length);
            part.normals[vertex++] = rotate(feather.rotation, {0, 1, 0});
        }
    }
}

void Renderer::draw_parts() const {
    for (const Part &part : parts_) {
        glPushMatrix();
        apply(base_of(world_, part.object));
        glVertexPointer(3, GL_FLOAT, 0, part.positions.data());
        glNormalPointer(GL_FLOAT, 0, part.normals.data());
        glColorPointer(4, GL_FLOAT, 0, part.colors.data());
        glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(part.indices.size()), GL_UNSIGNED_INT, part.indices.data());
        glPopMatrix();
    }
}

void Renderer::draw(SinewPosition focus, int width, int height) {
    for (Part &part : parts_) {
        part.feathers.empty() ? deform(part) : place_feathers(part);
    }
    glClearColor(0.72F, 0.82F, 0.92F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    look_at(focus, width, height);

    glDisable(GL_DEPTH_TEST);
    glDisable(GL_LIGHTING);
    glDisableClientState(GL_COLOR_ARRAY);
    draw_ground(focus);

    // Shadows are the same triangles, pressed onto the ground along the sun's rays.
    const std::array<float, 16> flatten = {1, 0, 0, 0, -sun[0], 0, -sun[2], 0, 0, 0, 1, 0, 0, 0, 0, 1};
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    glColor3f(0.33F, 0.44F, 0.31F);
    glPushMatrix();
    glMultMatrixf(flatten.data());
    draw_parts();
    glPopMatrix();

    const std::array<float, 4> ambient = {0.5F, 0.5F, 0.53F, 1};
    const std::array<float, 4> direct = {0.6F, 0.58F, 0.53F, 1};
    for (const GLenum feature : {GL_DEPTH_TEST, GL_LIGHTING, GL_LIGHT0, GL_COLOR_MATERIAL, GL_NORMALIZE}) {
        glEnable(feature);
    }
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, ambient.data());
    glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, GL_TRUE);
    glLightfv(GL_LIGHT0, GL_DIFFUSE, direct.data());
    glLightfv(GL_LIGHT0, GL_POSITION, sun.data());
    glEnableClientState(GL_COLOR_ARRAY);
    draw_parts();
}
