// Stands in for the engine's maths library. Y is up, and a yaw of 0 faces +Z.

#pragma once

#include <cmath>

#include <sinew.h>

inline SinewVec3 operator+(SinewVec3 a, SinewVec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline SinewVec3 operator-(SinewVec3 a, SinewVec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline SinewVec3 operator*(SinewVec3 a, float factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
inline SinewPosition operator+(SinewPosition a, SinewVec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline SinewVec3 operator-(SinewPosition a, SinewPosition b) {
    return {static_cast<float>(a.x - b.x), static_cast<float>(a.y - b.y), static_cast<float>(a.z - b.z)};
}

inline float dot(SinewVec3 a, SinewVec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline float length(SinewVec3 a) { return std::sqrt(dot(a, a)); }
inline SinewVec3 cross(SinewVec3 a, SinewVec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// The unit vector, or zero for zero.
inline SinewVec3 direction(SinewVec3 a) { return dot(a, a) > 0 ? a * (1 / length(a)) : a; }

inline SinewQuat turn(SinewVec3 axis, float radians) {
    const SinewVec3 part = axis * std::sin(radians / 2);
    return {part.x, part.y, part.z, std::cos(radians / 2)};
}

inline SinewVec3 rotate(SinewQuat rotation, SinewVec3 a) {
    const SinewVec3 axis = {rotation.x, rotation.y, rotation.z};
    return a + cross(axis, cross(axis, a) + a * rotation.w) * 2;
}

inline SinewWorldTransform standing(double x, double z, float yaw = 0) { return {{x, 0, z}, turn({0, 1, 0}, yaw), 1}; }
