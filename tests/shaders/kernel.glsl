// What one invocation does, in the part of GLSL that .ci/shaders can turn into HLSL. `job` is `Job` in main.cpp.

void deform(uint index) {
    uvec4 mesh = job[0], tween = job[1], firsts = job[2];
    uint vertex_count = mesh.x, groups = mesh.y;
    if (index >= vertex_count + mesh.w) {
        return;
    }
    SinewVertex v;
    uint at = min(index, vertex_count - 1u);
    v.position = vertices[3u * at].xyz;
    v.normal = vertices[3u * at + 1u].xyz;
    v.tangent = vertices[3u * at + 2u].xyz;
    if (index >= vertex_count) {
        v.position = v.normal = v.tangent = vec3(0.2, -0.1, 1.0);
        v = sinew_feather(v, mesh.w + index - vertex_count);
    } else {
        if (tween.w != 0u) {
            v = sinew_tween(v, index, vertex_count, tween.x, tween.y, uintBitsToFloat(tween.z));
        }
        if (firsts.y != 0u) {
            v = sinew_morph(v, index, firsts.y);
        }
        if (groups != 0u) {
            uint slot = 2u * groups * index;
            SinewVertex by_matrices = sinew_skin_linear(v, firsts.x, skin[slot], uintBitsToFloat(skin[slot + 1u]));
            SinewDualBlend blend = sinew_blend_dual(firsts.x, skin[slot], uintBitsToFloat(skin[slot + 1u]));
            for (uint more = slot + 2u; more < slot + 2u * groups; more += 2u) {
                vec4 shares = uintBitsToFloat(skin[more + 1u]);
                by_matrices = sinew_add(by_matrices, sinew_skin_linear(v, firsts.x, skin[more], shares), 1.0);
                blend = sinew_blend_dual_more(blend, firsts.x, skin[more], shares);
            }
            v = sinew_mix(by_matrices, sinew_skin_dual(v, blend), vertices[3u * at].w);
        }
        if (mesh.z != 0u) {
            v = sinew_shell(v, vertex_count + index, 0.75);
        }
    }
    results[3u * index] = vec4(v.position, 0.0);
    results[3u * index + 1u] = vec4(v.normal, 0.0);
    results[3u * index + 2u] = vec4(v.tangent, 0.0);
}
