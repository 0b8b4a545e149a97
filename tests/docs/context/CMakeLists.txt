cmake_minimum_required(VERSION 3.16)
project(game LANGUAGES C)
add_executable(game game.c)

# docs/integration.md cmake 1
