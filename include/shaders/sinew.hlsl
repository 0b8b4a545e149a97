// Sinew's deformation on the GPU: sinew.glsl for GLSL 3.30 and ES 3.00 on, sinew.hlsl for Shader Model 4 on.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// It declares no resources. Before it, define a macro for each buffer that you use, which gives item `i` from
// wherever you keep it. Functions whose buffers are not defined are left out.
//
//   SINEW_FRAMES(i)         fixed    float4: SINEW_ARRAY_GPU_FRAMES
//   SINEW_MORPHS(i)         fixed    uint4: SINEW_ARRAY_GPU_MORPHS
//   SINEW_MORPH_WEIGHTS(i)  a frame  float: sinew_objects_get_morph_weights
//   SINEW_PALETTES(i)       a frame  float4: sinew_objects_get_palettes, four columns a joint
//   SINEW_DUALS(i)          a frame  float4: sinew_objects_get_dual_quaternions, with a stride of 48
//   SINEW_FEATHERS(i)       a frame  float4: sinew_objects_get_feathers, two a feather
//   SINEW_SHELLS(i)         a frame  float4: sinew_objects_get_shell_offsets
//
// Tween, then morph, then skin, and normalise last. Results are in base space, in the world's axes. Where a buffer
// holds a batch of objects, `first` counts the joints or weights of those before this one.

#ifndef SINEW_SHADERS
#define SINEW_SHADERS

struct SinewVertex {
    float3 position;
    float3 normal;
    float3 tangent;
};

// Gives a + b * weight.
SinewVertex sinew_add(SinewVertex a, SinewVertex b, float weight) {
    a.position += b.position * weight;
    a.normal += b.normal * weight;
    a.tangent += b.tangent * weight;
    return a;
}

// For a blended skin: mixes the linear result with the dual one by the vertex's share.
SinewVertex sinew_mix(SinewVertex a, SinewVertex b, float share) { return sinew_add(a, sinew_add(b, a, -1.0), share); }

float3 sinew_rotate(float4 rotation, float3 v) {
    float3 turn = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * turn + cross(rotation.xyz, turn);
}

#ifdef SINEW_FRAMES
// Replaces the position and the normal. `from`, `to` and `weight` are a SinewVertexTween.
SinewVertex sinew_tween(SinewVertex v, uint index, uint vertex_count, uint from, uint to, float weight) {
    uint a = 2u * (from * vertex_count + index);
    uint b = 2u * (to * vertex_count + index);
    v.position = lerp(SINEW_FRAMES(a).xyz, SINEW_FRAMES(b).xyz, weight);
    v.normal = lerp(SINEW_FRAMES(a + 1u).xyz, SINEW_FRAMES(b + 1u).xyz, weight);
    return v;
}
#endif

#ifdef SINEW_MORPHS
// Adds the targets that move vertex number `index`. The others cost it nothing.
SinewVertex sinew_morph(SinewVertex v, uint index, uint first) {
    uint4 changes = SINEW_MORPHS(index);
    for (uint at = changes.x; at < changes.x + 2u * changes.y; at += 2u) {
        uint4 change = SINEW_MORPHS(at);
        float weight = SINEW_MORPH_WEIGHTS(first + change.w);
        if (weight != 0.0) {
            v.position += weight * asfloat(change.xyz);
            v.normal += weight * asfloat(SINEW_MORPHS(at + 1u).xyz);
        }
    }
    return v;
}
#endif

#ifdef SINEW_PALETTES
// Linear skinning with four weights. For more, `sinew_add` the results of each four. A rigid mesh has joint 0.
SinewVertex sinew_skin_linear(SinewVertex v, uint first, uint4 joints, float4 weights) {
    uint4 at = 4u * (joints + first);
    float3 columns[4];
    for (uint c = 0u; c < 4u; c++) {
        columns[c] = SINEW_PALETTES(at.x + c).xyz * weights.x + SINEW_PALETTES(at.y + c).xyz * weights.y +
                     SINEW_PALETTES(at.z + c).xyz * weights.z + SINEW_PALETTES(at.w + c).xyz * weights.w;
    }
    v.position = columns[0] * v.position.x + columns[1] * v.position.y + columns[2] * v.position.z + columns[3];
    v.normal = columns[0] * v.normal.x + columns[1] * v.normal.y + columns[2] * v.normal.z;
    v.tangent = columns[0] * v.tangent.x + columns[1] * v.tangent.y + columns[2] * v.tangent.z;
    return v;
}
#endif

#ifdef SINEW_DUALS
// A sum over a vertex's joints. Each joint's scale has its own sum, so that scaled joints skin as on the CPU.
struct SinewDualBlend {
    float4 heaviest;
    float4 real;
    float4 dual;
    float4 real_x;
    float4 real_y;
    float4 real_z;
};

// Adds four more joints to a blend.
SinewDualBlend sinew_blend_dual_more(SinewDualBlend blend, uint first, uint4 joints, float4 weights) {
    for (int slot = 0; slot < 4; slot++) {
        uint at = 3u * (joints[slot] + first);
        float4 real = SINEW_DUALS(at);
        float3 scale = SINEW_DUALS(at + 2u).xyz;
        float weight = dot(real, blend.heaviest) < 0.0 ? -weights[slot] : weights[slot];
        blend.real += real * weight;
        blend.dual += SINEW_DUALS(at + 1u) * weight;
        blend.real_x += real * (weight * scale.x);
        blend.real_y += real * (weight * scale.y);
        blend.real_z += real * (weight * scale.z);
    }
    return blend;
}

// Blends a vertex's first four joints, of which the heaviest comes first.
SinewDualBlend sinew_blend_dual(uint first, uint4 joints, float4 weights) {
    SinewDualBlend blend;
    blend.heaviest = SINEW_DUALS(3u * (joints.x + first));
    blend.real = blend.dual = blend.real_x = blend.real_y = blend.real_z = float4(0.0, 0.0, 0.0, 0.0);
    return sinew_blend_dual_more(blend, first, joints, weights);
}

// Moves a point (w = 1) or a direction (w = 0).
float3 sinew_dual_transform(SinewDualBlend blend, float3 v, float w) {
    float4 x = blend.real_x * v.x, y = blend.real_y * v.y, z = blend.real_z * v.z;
    float4 moved = float4(x.w - y.z + z.y, x.z + y.w - z.x, y.x - x.y + z.w, -x.x - y.y - z.z) + 2.0 * w * blend.dual;
    float4 q = blend.real;
    return (moved.xyz * q.w - q.xyz * moved.w + cross(q.xyz, moved.xyz)) / dot(q, q);
}

// Dual-quaternion skinning.
SinewVertex sinew_skin_dual(SinewVertex v, SinewDualBlend blend) {
    v.position = sinew_dual_transform(blend, v.position, 1.0);
    v.normal = sinew_dual_transform(blend, v.normal, 0.0);
    v.tangent = sinew_dual_transform(blend, v.tangent, 0.0);
    return v;
}
#endif

#ifdef SINEW_FEATHERS
// Places a vertex of the card, which has its hinge at the origin and a length of 1 along the forward axis.
SinewVertex sinew_feather(SinewVertex v, uint instance) {
    float4 hinge = SINEW_FEATHERS(2u * instance);
    float4 rotation = SINEW_FEATHERS(2u * instance + 1u);
    v.position = hinge.xyz + sinew_rotate(rotation, v.position * hinge.w);
    v.normal = sinew_rotate(rotation, v.normal);
    v.tangent = sinew_rotate(rotation, v.tangent);
    return v;
}
#endif

#ifdef SINEW_SHELLS
// Lifts a skinned vertex into the shell at `height`, from 0 at the skin to 1 at the tips. The hair leaves the skin
// along its normal, and bends toward its tip. The tangent becomes the way that the hair runs there.
SinewVertex sinew_shell(SinewVertex v, uint index, float height) {
    float4 hair = SINEW_SHELLS(index);
    float3 upright = normalize(v.normal) * hair.w;
    v.position += lerp(upright, hair.xyz, height) * height;
    v.tangent = hair.w > 0.0 ? lerp(upright, hair.xyz, 2.0 * height) : v.normal;
    return v;
}
#endif

#endif
