// An OpenGL context, and a compute shader over numbered buffers.

#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>

#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "../../samples/cpp/check.hpp"

inline void open_context() {
    expect(glfwInit() == GLFW_TRUE, "GLFW cannot start: run this under xvfb-run");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow *window = glfwCreateWindow(16, 16, "shaders", nullptr, nullptr);
    expect(window != nullptr, "there is no OpenGL 4.5");
    glfwMakeContextCurrent(window);
}

// Makes a compute shader current, from GLSL or, if the path ends in .spv, from SPIR-V.
inline void use_shader(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    const std::string source(std::istreambuf_iterator<char>(file), {});
    expect(!source.empty(), "the shader cannot be read");
    const GLuint shader = glCreateShader(GL_COMPUTE_SHADER);
    if (path.size() > 4 && path.substr(path.size() - 4) == ".spv") {
        expect(glfwExtensionSupported("GL_ARB_gl_spirv") == GLFW_TRUE, "this OpenGL takes no SPIR-V");
        glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, source.data(), static_cast<GLsizei>(source.size()));
        glSpecializeShader(shader, "main", 0, nullptr, nullptr);
    } else {
        const char *text = source.c_str();
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
    }
    const GLuint program = glCreateProgram();
    glAttachShader(program, shader);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    std::string log(4096, '\0');
    glGetShaderInfoLog(shader, static_cast<GLsizei>(log.size()), nullptr, log.data());
    expect(linked != 0, ("the shader does not link: " + log).c_str());
    glUseProgram(program);
}

// Fills the buffer at a binding, which stays the current one.
template <typename T> void upload(GLuint binding, std::vector<T> items) {
    // A buffer cannot be empty.
    items.emplace_back();
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, static_cast<GLsizeiptr>(items.size() * sizeof(T)), items.data(),
                 GL_STATIC_DRAW);
}

// Runs the shader for `count` results, which it writes to the buffer at `binding`.
template <typename T> std::vector<T> compute(GLuint binding, uint32_t count) {
    std::vector<T> results(count);
    upload(binding, results);
    glDispatchCompute(count / 64 + 1, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, static_cast<GLsizeiptr>(count * sizeof(T)), results.data());
    expect(glGetError() == GL_NO_ERROR, "OpenGL reports an error");
    return results;
}
