// Steer a motion-matched character with a cloak, tackle the rival, and throw the beast a barrel.
//   playable                      play it
//   playable --script [FOLDER]    let it play and check itself, and save three pictures in the folder

#include <algorithm>
#include <set>

#include <GLFW/glfw3.h>

#include "renderer.hpp"
#include "script.hpp"

namespace {

GLFWwindow *open_window() {
    glfwSetErrorCallback([](int, const char *message) { std::fprintf(stderr, "GLFW: %s\n", message); });
    expect(glfwInit() == GLFW_TRUE, "GLFW cannot start; with no display, use xvfb-run");
    const char *title = "WASD: run. Shift: walk. Hold Space: tackle. E: throw the barrel";
    GLFWwindow *window = glfwCreateWindow(1120, 630, title, nullptr, nullptr);
    expect(window != nullptr, "there is no OpenGL");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);
    return window;
}

Input read_keys(GLFWwindow *window) {
    const auto down = [&](int key) { return glfwGetKey(window, key) == GLFW_PRESS; };
    const auto axis = [&](int plus, int minus) { return static_cast<float>(down(plus) - down(minus)); };
    // The camera looks along +Z, so +X is to its left.
    const SinewVec3 way = direction({axis(GLFW_KEY_A, GLFW_KEY_D), 0, axis(GLFW_KEY_W, GLFW_KEY_S)});
    const float speed = down(GLFW_KEY_LEFT_SHIFT) ? Game::walk_speed : Game::run_speed;
    return {way * speed, down(GLFW_KEY_SPACE), down(GLFW_KEY_E)};
}

struct Picture {
    int width = 0;
    int height = 0;
    // RGBA, from the bottom row up.
    std::vector<std::array<uint8_t, 4>> pixels;
};

Picture draw(GLFWwindow *window, const Game &game, Renderer &renderer) {
    Picture picture;
    glfwGetFramebufferSize(window, &picture.width, &picture.height);
    renderer.draw(base_of(game.world, game.player).position, picture.width, picture.height);
    return picture;
}

void save_ppm(const Picture &picture, const std::string &path) {
    std::FILE *file = std::fopen(path.c_str(), "wb");
    expect(file != nullptr, ("cannot write " + path).c_str());
    std::fprintf(file, "P6 %d %d 255\n", picture.width, picture.height);
    for (int row = picture.height - 1; row >= 0; --row) {
        for (int column = 0; column < picture.width; ++column) {
            std::fwrite(picture.pixels[row * picture.width + column].data(), 1, 3, file);
        }
    }
    const bool written = std::ferror(file) == 0;
    expect(std::fclose(file) == 0 && written, ("cannot write " + path).c_str());
}

void check_picture(Picture &picture) {
    picture.pixels.resize(static_cast<size_t>(picture.width) * picture.height);
    glReadPixels(0, 0, picture.width, picture.height, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels.data());
    expect(glGetError() == GL_NO_ERROR, "OpenGL reports an error");
    // The sky, the ground and the shadows have four colours in all. The rest are lit characters'.
    std::set<std::array<uint8_t, 4>> colors;
    for (size_t pixel = 0; pixel < picture.pixels.size(); pixel += 16) {
        colors.insert(picture.pixels[pixel]);
    }
    expect(colors.size() > 50, "no character is drawn");
}

void play(GLFWwindow *window, Game &game, Renderer &renderer) {
    double played = glfwGetTime();
    while (glfwWindowShouldClose(window) == GLFW_FALSE && glfwGetKey(window, GLFW_KEY_ESCAPE) != GLFW_PRESS) {
        // Frames have a fixed length. After a stall, the lost time is dropped.
        const double now = glfwGetTime();
        played = std::max(played, now - 0.1);
        while (played < now) {
            game.step(read_keys(window));
            played += frame_time;
        }
        draw(window, game, renderer);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
}

} // namespace

int main(int argc, char **argv) {
    const bool scripted = argc > 1;
    expect(!scripted || (argc <= 3 && std::strcmp(argv[1], "--script") == 0), "usage: playable [--script [FOLDER]]");
    check(sinew::check_version());
    GLFWwindow *window = open_window();
    Game game;
    Renderer renderer(game.world);
    if (scripted) {
        play_script(game, [&](const char *moment) {
            Picture picture = draw(window, game, renderer);
            check_picture(picture);
            if (argc == 3) {
                save_ppm(picture, std::string(argv[2]) + "/" + moment + ".ppm");
            }
            glfwSwapBuffers(window);
        });
    } else {
        play(window, game, renderer);
    }
    glfwTerminate();
}
