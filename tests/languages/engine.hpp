// Each engine's conventions, written out from what the engine does and not from Sinew's conversions.

#pragma once

#include <cmath>

#include <sinew.hpp>

struct Vector {
    double x, y, z;

    Vector(double x, double y, double z) : x(x), y(y), z(z) {}
    Vector(SinewVec3 it) : Vector(it.x, it.y, it.z) {}
    Vector(SinewPosition it) : Vector(it.x, it.y, it.z) {}
    operator SinewVec3() const { return {float(x), float(y), float(z)}; }
    operator SinewPosition() const { return {x, y, z}; }
};

inline Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vector operator*(Vector a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
inline double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double length(Vector a) { return std::sqrt(dot(a, a)); }
inline Vector cross(Vector a, Vector b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// All three engines apply a quaternion by this formula.
inline Vector rotate(SinewQuat turn, Vector vector) {
    const Vector axis(turn.x, turn.y, turn.z);
    return vector + cross(axis, cross(axis, vector) + vector * turn.w) * 2;
}

struct Engine {
    const char *name;
    uint32_t axes;
    // A character's own directions.
    Vector right, up, forward;
    double units_per_metre;
    // Points out of the front of a triangle.
    Vector (*face_normal)(Vector a, Vector b, Vector c);

    // From glTF's axes, in which +X is to the left.
    Vector direction(Vector gltf) const { return right * -gltf.x + up * gltf.y + forward * gltf.z; }
    Vector point(Vector gltf) const { return direction(gltf) * units_per_metre; }

    // A turn that brings the forward direction toward the left.
    SinewQuat left_turn(float half_sine, float half_cosine) const {
        const SinewVec3 axis = cross(forward, right * -1) * half_sine;
        return {axis.x, axis.y, axis.z, half_cosine};
    }
};

inline Vector first_edge_by_second(Vector a, Vector b, Vector c) { return cross(b - a, c - a); }
inline Vector second_edge_by_first(Vector a, Vector b, Vector c) { return cross(c - a, b - a); }

// Right-handed, with counter-clockwise front faces.
inline const Engine gltf = {"glTF", SINEW_AXES_GLTF, {-1, 0, 0}, {0, 1, 0}, {0, 0, 1}, 1, first_edge_by_second};
// Left-handed, with clockwise ones.
inline const Engine unity = {"Unity", SINEW_AXES_UNITY, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, 1, first_edge_by_second};
// Left-handed, with counter-clockwise ones.
inline const Engine unreal = {"Unreal", SINEW_AXES_UNREAL, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}, 100, second_edge_by_first};
