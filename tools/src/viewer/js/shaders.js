// GLSL. Positions are relative to the camera's target, which keeps them precise far from the origin.

/** Texels in a row of a data texture. */
export const DATA_WIDTH = 2048;

const PRELUDE = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DShadow;
uniform mat4 viewProjection;
uniform mat4 lightProjection;
uniform vec3 eye;
uniform vec3 sun;
uniform float shellHeight;
vec4 fetch(sampler2D data, int index) {
  return texelFetch(data, ivec2(index & ${DATA_WIDTH - 1}, index >> ${Math.log2(DATA_WIDTH)}), 0);
}
`;

const LIGHTING = `
uniform sampler2DShadow shadowMap;
uniform float shadowTexel;
uniform float shadowBlur;
uniform float hazeDistance;
uniform float gridCell;
uniform vec2 gridOrigin;
out vec4 pixel;
const vec3 HORIZON = vec3(0.82, 0.87, 0.93);
const vec3 SUNLIGHT = vec3(1.0, 0.92, 0.8) * 1.3;

float sunlit(vec3 position, vec3 normal) {
  vec3 place = (lightProjection * vec4(position + normal * 1.5 * shadowTexel, 1.0)).xyz;
  float edge = smoothstep(0.85, 1.0, max(abs(place.x), abs(place.y)));
  if (edge >= 1.0 || place.z > 1.0) return 1.0;
  place = place * 0.5 + 0.5;
  float sum = 0.0;
  for (int tap = 0; tap < 9; tap++) {
    vec2 offset = vec2(tap % 3 - 1, tap / 3 - 1) * shadowBlur;
    sum += textureLod(shadowMap, vec3(place.xy + offset, place.z), 0.0);
  }
  return mix(sum / 9.0, 1.0, edge);
}

vec3 light(vec3 normal, float sunShare) {
  vec3 ambient = mix(vec3(0.34, 0.29, 0.24), vec3(0.42, 0.48, 0.58), normal.y * 0.5 + 0.5);
  return ambient + SUNLIGHT * max(dot(normal, sun), 0.0) * sunShare;
}

float gridLines(vec2 cells) {
  vec2 width = fwidth(cells) + 1e-6;
  vec2 line = 1.0 - min(abs(fract(cells - 0.5) - 0.5) / width, 1.0);
  return max(line.x, line.y) * (1.0 - smoothstep(0.05, 0.35, max(width.x, width.y)));
}

float grid(vec3 position) {
  vec2 cells = (position.xz + gridOrigin) / gridCell;
  return 1.0 - max(0.42 * gridLines(cells), 0.16 * gridLines(cells * 4.0));
}

vec3 develop(vec3 color, float range) {
  color = color * (1.0 + color / 2.6) / (1.0 + color * 0.62);
  float haze = range / hazeDistance;
  return mix(HORIZON, pow(min(color, 1.0), vec3(1.0 / 2.2)), 1.0 / (1.0 + haze * haze));
}
`;

const SURFACE = `
uniform sampler2D image;
uniform float alphaCutoff;
uniform bool textured;
in vec2 uv;
in vec4 color;
vec4 surface() {
  vec4 result = color;
  if (textured) result *= texture(image, uv);
  if (result.a < alphaCutoff) discard;
  return result;
}
`;

/** Each copy's block in `copies` is a texel of colour and three for each matrix, then perhaps one of a look. */
const MESH_VERTEX = `${PRELUDE}
layout(location = 0) in vec3 restPosition;
layout(location = 1) in vec3 restNormal;
layout(location = 2) in vec2 vertexUv;
layout(location = 3) in vec4 vertexColor;
layout(location = 4) in vec3 hairTip;
layout(location = 5) in float dualShare;
uniform bool hasLooks;
uniform float hairCell;
out vec4 hair;
uniform sampler2D copies;
uniform sampler2D weights;
uniform int firstTexel;
uniform int texelsPerCopy;
uniform int influences;
out vec3 position;
out vec3 normal;
out vec2 uv;
out vec4 color;
mat3x4 rows(int texel) {
  return mat3x4(fetch(copies, texel), fetch(copies, texel + 1), fetch(copies, texel + 2));
}
mat3 turnOf(mat3x4 matrix) {
  mat3 axes = transpose(mat3(matrix));
  for (int axis = 0; axis < 3; axis++) axes[axis] /= max(length(axes[axis]), 1e-20);
  return axes;
}
// From the linearly skinned place to where dual quaternions put the vertex. Turns are relative to the heaviest joint's.
vec3 dualOffset(int block, vec3 linear) {
  vec4 real = vec4(0.0), dual = vec4(0.0);
  mat3 undo;
  for (int index = 0; index < influences; index++) {
    vec2 pair = fetch(weights, gl_VertexID * influences + index).xy;
    if (pair.y <= 0.0) break;
    mat3x4 joint = rows(block + 1 + 3 * int(pair.x + 0.5));
    if (index == 0) undo = transpose(turnOf(joint));
    mat3 m = turnOf(joint) * undo;
    float trace = m[0][0] + m[1][1] + m[2][2];
    vec4 turn = normalize(vec4(m[1][2] - m[2][1], m[2][0] - m[0][2], m[0][1] - m[1][0], max(1.0 + trace, 1e-6)));
    vec3 offset = vec4(restPosition, 1.0) * joint - linear;
    real += pair.y * turn;
    dual += pair.y * vec4(turn.w * offset + cross(offset, turn.xyz), -dot(offset, turn.xyz));
  }
  return (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz)) / dot(real, real);
}
void main() {
  int block = firstTexel + gl_InstanceID * texelsPerCopy;
  mat3x4 matrix = mat3x4(0.0);
  float total = 0.0;
  for (int index = 0; index < influences; index++) {
    vec2 pair = fetch(weights, gl_VertexID * influences + index).xy;
    if (pair.y <= 0.0) break;
    matrix += rows(block + 1 + 3 * int(pair.x + 0.5)) * pair.y;
    total += pair.y;
  }
  if (total > 0.0) matrix /= total;
  else matrix = rows(block + 1);
  position = vec4(restPosition, 1.0) * matrix;
  if (dualShare > 0.0 && total > 0.0) position += dualShare * dualOffset(block, position);
  vec3 x = matrix[0].xyz, y = matrix[1].xyz, z = matrix[2].xyz;
  vec3 turned = restNormal * mat3(cross(y, z), cross(z, x), cross(x, y)) * sign(dot(x, cross(y, z)));
  normal = turned / max(length(turned), 1e-30);
  uv = hasLooks ? fetch(copies, block + 4).xy : vertexUv;
  hair = vec4(restPosition / hairCell, length(hairTip));
  position += mix(normal * hair.w, hairTip, shellHeight) * shellHeight;
  color = vertexColor * fetch(copies, block);
  gl_Position = viewProjection * vec4(position, 1.0);
}`;

const MESH_FRAGMENT = `${PRELUDE}${LIGHTING}${SURFACE}
uniform bool faceted;
uniform bool scenery;
uniform bool ruled;
in vec3 position;
in vec3 normal;
in vec4 hair;
void main() {
  // Each cell of the rest shape holds one hair, of its own length.
  float hairLength = fract(sin(dot(floor(hair.xyz), vec3(12.9898, 78.233, 37.719))) * 43758.5453);
  if (shellHeight > 0.0 && (hair.w < 1e-4 || 1.1 * hairLength < shellHeight)) discard;
  vec3 toEye = normalize(eye - position);
  vec3 n = gl_FrontFacing ? normal : -normal;
  if (faceted) n = cross(normalize(dFdx(position)), normalize(dFdy(position)));
  n /= max(length(n), 1e-20);
  // Scenery is dimmed so that characters stand out from it.
  float shade = scenery ? 0.78 : 1.0;
  if (ruled) shade *= mix(1.0, grid(position), smoothstep(0.5, 0.8, n.y));
  if (shellHeight > 0.0) shade = 0.6 + 0.7 * shellHeight;
  vec3 albedo = surface().rgb * shade;
  float sunShare = dot(n, sun) > 0.0 ? sunlit(position, n) : 0.0;
  float facing = clamp(dot(n, toEye), 0.0, 1.0);
  vec3 lit = albedo * light(n, sunShare);
  if (!scenery) {
    float gloss = pow(max(dot(n, normalize(sun + toEye)), 0.0), 42.0) * 0.14 * sunShare;
    // A weak lamp above and beside the camera keeps the shaded side from looking flat.
    float fill = max(dot(n, normalize(toEye + vec3(toEye.z, 1.0, -toEye.x) * 0.7)), 0.0);
    lit += albedo * (0.5 * fill * fill - 0.08) + SUNLIGHT * gloss + vec3(0.08, 0.1, 0.13) * pow(1.0 - facing, 4.0);
  }
  pixel = vec4(develop(lit, distance(eye, position)), 1.0);
}`;

const BACKDROP_VERTEX = `${PRELUDE}
uniform vec3 forward;
uniform vec3 right;
uniform vec3 up;
out vec3 ray;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  ray = forward + right * corner.x + up * corner.y;
  gl_Position = vec4(corner, 1.0, 1.0);
}`;

const BACKDROP_FRAGMENT = `${PRELUDE}${LIGHTING}
uniform float ground;
uniform bool solidGround;
in vec3 ray;
void main() {
  vec3 direction = normalize(ray);
  float range = (eye.y - ground) / max(-direction.y, 1e-4);
  vec3 position = eye + direction * range;
  float lines = grid(position);
  gl_FragDepth = 1.0;
  if (direction.y < 0.0 && eye.y > ground) {
    vec3 upward = vec3(0.0, 1.0, 0.0);
    pixel = vec4(develop(vec3(0.165, 0.2, 0.255) * lines * light(upward, sunlit(position, upward)), range), 1.0);
    // A little further away than it is, so that lines and soles that lie on it are not cut.
    vec4 clip = viewProjection * vec4(eye + direction * range * 1.003, 1.0);
    if (solidGround) gl_FragDepth = min(clip.z / clip.w * 0.5 + 0.5, 1.0);
  } else {
    vec3 sky = mix(HORIZON, vec3(0.42, 0.62, 0.88), 1.0 - exp(-3.2 * max(direction.y, 0.0)));
    pixel = vec4(sky + vec3(0.3, 0.22, 0.1) * pow(max(dot(direction, sun), 0.0), 12.0), 1.0);
  }
}`;

/** Each line is three texels: start, end and colour. It becomes a quad, since WebGL's own lines are one pixel wide. */
const LINE_VERTEX = `${PRELUDE}
uniform sampler2D lines;
uniform vec2 halfWidth;
uniform float near;
out vec3 color;
void main() {
  int line = gl_VertexID / 6, corner = gl_VertexID % 6;
  bool atEnd = corner == 1 || corner == 2 || corner == 4;
  float side = corner == 2 || corner > 3 ? 1.0 : -1.0;
  vec4 a = viewProjection * vec4(fetch(lines, line * 3).xyz, 1.0);
  vec4 b = viewProjection * vec4(fetch(lines, line * 3 + 1).xyz, 1.0);
  color = fetch(lines, line * 3 + 2).rgb;
  gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
  if (a.w < near && b.w < near) return;
  if (a.w < near) a = mix(a, b, (near - a.w) / (b.w - a.w));
  if (b.w < near) b = mix(b, a, (near - b.w) / (a.w - b.w));
  vec2 along = normalize((b.xy / b.w - a.xy / a.w) / halfWidth + vec2(1e-4, 0.0));
  gl_Position = atEnd ? b : a;
  gl_Position.xy += (vec2(-along.y, along.x) * side + (atEnd ? along : -along)) * halfWidth * gl_Position.w;
  gl_Position.z -= near * 0.008;
}`;

const LINE_FRAGMENT = `${PRELUDE}
uniform float opacity;
in vec3 color;
out vec4 pixel;
void main() {
  pixel = vec4(color, opacity);
}`;

/** The vertex and fragment source of each program. */
export const SHADERS = {
  mesh: [MESH_VERTEX, MESH_FRAGMENT],
  shadow: [MESH_VERTEX, `${PRELUDE}${SURFACE}void main() { if (alphaCutoff > 0.0) surface(); }`],
  backdrop: [BACKDROP_VERTEX, BACKDROP_FRAGMENT],
  line: [LINE_VERTEX, LINE_FRAGMENT],
};
