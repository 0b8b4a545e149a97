// Sinew: character animation. SPDX-License-Identifier: MIT OR Apache-2.0
// Generated from bindings/c/src by `cargo xtask bindings`. Do not edit.

#ifndef SINEW_H
#define SINEW_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// =====================================================================================================================
// Conventions, statuses and versions
//
// Failure. A call returns SINEW_OK or an error, and `sinew_error_get_message` then names the argument and the cause.
// A failed call changes no world and no asset. Null pointers, numbers that are not finite, and null, stale, foreign
// or wrong-kind handles are all refused. A pointer that is not null must be valid for what it is said to hold.
//
// Ownership. Inputs are copied, and no pointer is kept after a call returns. Outputs go to memory of yours, and must
// not share bytes with each other or with an input. Text is UTF-8 and ends in a zero.
//
// Arrays are a pointer, a count and a stride in bytes. A stride of 0 means packed. Items may be interleaved with other
// data, and need no alignment. An array that goes with another has that one's count.
//
// A parameter that starts with `out_` receives one value.
//
// Buffers are a pointer, a capacity, a stride and `out_count`, which receives the count needed and may be null. Pass a
// null buffer of capacity 0 to ask for the count alone. A buffer that is too small gives SINEW_ERROR_BUFFER_TOO_SMALL.
// A batch (`sinew_objects_*`) that fails may have filled the start of its buffer; other calls leave it untouched.
//
// Descriptors (`Sinew*Desc`) start with `struct_size`. Call their `_init` function, then set what you need.
// Infos (`Sinew*Info`) are filled up to the size that you pass. Both may grow at their end. Other structs keep their
// size and layout, but a later release may give a meaning to a `reserved` field, so zero what you hand in.
//
// Units. Lengths, positions and rotations are in the axes and unit of the world or descriptor (SINEW_AXES_*), unless
// a comment says metres. Times are seconds and angles radians. A yes or no is a uint32_t of 1 or 0.
//
// Threads. Sinew starts none. Each call states one of three rules:
// - Any thread: at any time, even while worlds step.
// - Shared: beside other shared calls on the same world, between phases.
// - Exclusive: with no other call on the same world under way.
//
// A call that breaks its rule returns SINEW_ERROR_BUSY and does nothing. Worlds are independent of each other.
// The thread's floating-point mode does not affect results, and is left as it was.
// =====================================================================================================================

// The call did its work.
#define SINEW_OK 0

// An argument is null, out of range, not finite, or at odds with another.
#define SINEW_ERROR_INVALID_ARGUMENT 1

// A handle is null, stale, of another kind or from another world.
#define SINEW_ERROR_INVALID_HANDLE 2

// A name matches nothing. The message suggests the nearest.
#define SINEW_ERROR_NOT_FOUND 3

// A file or snapshot is cut off, garbled or breaks its format's rules.
#define SINEW_ERROR_INVALID_DATA 4

// The input is valid, but needs something that this build cannot do.
#define SINEW_ERROR_UNSUPPORTED 5

// Two things that must fit together do not, such as a clip and a skeleton.
#define SINEW_ERROR_MISMATCH 6

// The input is past one of Sinew's limits. The message states it.
#define SINEW_ERROR_LIMIT_EXCEEDED 7

// The call is not allowed at this point of the frame.
#define SINEW_ERROR_WRONG_PHASE 8

// The call would race with an open phase or another call.
#define SINEW_ERROR_BUSY 9

// A file could not be read.
#define SINEW_ERROR_IO 10

// A buffer is too small. `out_count` has the count needed.
#define SINEW_ERROR_BUFFER_TOO_SMALL 11

// The header is newer than the library, or of another major version.
#define SINEW_ERROR_VERSION 12

// A bug in Sinew was caught. If the call was on a world, that world is now poisoned.
#define SINEW_ERROR_INTERNAL 13

// An earlier call on this world met a bug. It can only be destroyed.
#define SINEW_ERROR_POISONED 14

// This header's version: major * 1000000 + minor * 1000 + patch.
#define SINEW_VERSION 1000

// SINEW_OK, or one of the SINEW_ERROR_* codes. Later releases may add codes.
typedef int32_t SinewStatus;

// Returns the library's version, in the form of SINEW_VERSION. Any thread.
uint32_t sinew_version_get(void);

// Checks that the library has all that a header declares. Call it once, with SINEW_VERSION. Any thread.
SinewStatus sinew_version_check(uint32_t header_version);

// Returns the message of this thread's last failed call, or "". It is never null.
//
// Sinew owns the text, which lasts until this thread next fails or ends. Any thread.
const char *sinew_error_get_message(void);

// Hashes a name for the per-frame calls, which handle no strings. It is 64-bit FNV-1a, in every release. Any thread.
SinewStatus sinew_name_hash(const char *name, uint64_t *out_hash);

// =====================================================================================================================
// Memory
//
// All of Sinew's heap memory comes from one allocator for the whole process, which is the C library's until you set
// yours. Steady frames do not call it.
// =====================================================================================================================

// Returns `size` bytes at a multiple of `alignment`, which is a power of two and at least a pointer's size. Any thread
// that is inside Sinew may call it. It must not call Sinew, throw or jump out. Returning null ends the process.
typedef void *(*SinewAllocate)(void *context, uint64_t size, uint32_t alignment);

// Takes back a block, perhaps on another thread. `size` and `alignment` are those that it was asked for with.
typedef void (*SinewFree)(void *context, void *block, uint64_t size, uint32_t alignment);

// What Sinew holds, in all worlds and assets together. Bytes are those asked of the allocator.
typedef struct SinewMemoryInfo {
    // The bytes held now.
    uint64_t bytes;
    // The most that were ever held at once.
    uint64_t peak_bytes;
    // The blocks held now.
    uint64_t blocks;
    // How many blocks were ever asked for. Compare two readings to see whether the calls between them allocated.
    uint64_t allocations;
} SinewMemoryInfo;

// Takes all later blocks from your allocator or, if both functions are null, from the C library's.
//
// Call it first to have every block. You may call it again: each block goes back to the allocator that made it, so
// keep `free_block` and `context` valid until their last block is back. One block is asked for and returned at once,
// and an allocator that fails or misaligns it is refused. Any thread.
SinewStatus sinew_memory_set_allocator(SinewAllocate allocate_block, SinewFree free_block, void *context);

// Says how much memory Sinew holds, whoever supplies it. `struct_size` is `sizeof(SinewMemoryInfo)`. Any thread.
SinewStatus sinew_memory_get_info(SinewMemoryInfo *out_info, uint32_t struct_size);

// =====================================================================================================================
// Handles and plain values
//
// A handle is a 64-bit value that can be copied freely. All zero is the null handle.
// =====================================================================================================================

// glTF's, Godot's and Sinew's own axes: right-handed, Y up, +Z forward, metres. Front faces are counter-clockwise, so
// swap two corners of each triangle for Godot, whose own are clockwise.
#define SINEW_AXES_GLTF 0

// Unity's axes: left-handed, Y up, +Z forward, metres.
#define SINEW_AXES_UNITY 1

// Unreal's axes: left-handed, Z up, +X forward, centimetres.
#define SINEW_AXES_UNREAL 2

// A set of objects that step together.
typedef struct SinewWorld {
    // Opaque.
    uint64_t bits;
} SinewWorld;

// Immutable data that any world can use: a skeleton, a clip, a mesh and so on.
typedef struct SinewAsset {
    // Opaque.
    uint64_t bits;
} SinewAsset;

// A character, a piece of equipment or a prop in one world.
typedef struct SinewObject {
    // Opaque.
    uint64_t bits;
} SinewObject;

// An array in a descriptor. The field's comment gives the type of its items.
typedef struct SinewArray {
    // The first item. It may be null if `count` is 0.
    const void *data;
    // The number of items.
    uint32_t count;
    // Bytes from one item to the next, or 0 if they are packed.
    uint32_t stride;
} SinewArray;

// A point, offset, direction or scale.
typedef struct SinewVec3 {
    float x;
    float y;
    float z;
} SinewVec3;

// A position in the world, which stays exact far from the origin.
typedef struct SinewPosition {
    double x;
    double y;
    double z;
} SinewPosition;

// A rotation; {0, 0, 0, 1} is none. Inputs are normalised, and one of length 0 is refused.
typedef struct SinewQuat {
    float x;
    float y;
    float z;
    float w;
} SinewQuat;

// An affine matrix.
typedef struct SinewMatrix {
    // The X axis, Y axis, Z axis and translation, four floats each: the memory layout of OpenGL, Unity and Unreal.
    float m[16];
} SinewMatrix;

// A joint relative to its parent. It scales, then rotates, then translates.
typedef struct SinewTransform {
    // A length.
    SinewVec3 translation;
    // About the joint's origin.
    SinewQuat rotation;
    // Along each of the joint's axes; {1, 1, 1} is none.
    SinewVec3 scale;
} SinewTransform;

// A place in the world, such as an object's base.
typedef struct SinewWorldTransform {
    // In the world's unit.
    SinewPosition position;
    // About that position.
    SinewQuat rotation;
    // Uniform and above 0; 1 is none.
    float scale;
} SinewWorldTransform;

// =====================================================================================================================
// Assets
//
// Assets are immutable, and shared by all worlds. Each has a kind ("skeleton", "clip", "mesh", "mask", "file", ...), a
// name and one handle. A call that creates or loads one gives you that handle to release; other calls only repeat it.
// All assets that have handles form one library, against which names and snapshots resolve.
// =====================================================================================================================

// Ends an asset's handle, and takes the asset out of the library. For a file, it does the same to all that it held.
//
// Objects and assets that use it keep it alive and go on working. Calls that would give its handle give null.
// Any thread.
SinewStatus sinew_asset_release(SinewAsset asset);

// Finds an asset by kind and name, in a loaded `file` or, if that is null, in the library, where the newest wins.
//
// The handle is not a new one. Any thread.
SinewStatus sinew_asset_find(SinewAsset file, const char *kind, const char *name, SinewAsset *out_asset);

// Lists the assets of a loaded `file` in the file's order or, if that is null, of the library from the oldest.
//
// With a null `kind`, it lists every kind. The handles are not new ones. Any thread.
SinewStatus sinew_assets_list(SinewAsset file,
                              const char *kind,
                              SinewAsset *assets,
                              uint32_t capacity,
                              uint32_t stride,
                              uint32_t *out_count);

// Lists the meshes of one model, by its name, among those of a loaded `file` or, if that is null, of the library.
//
// A model's skeleton has its name, and its meshes are called "model/part". The handles are not new ones. Any thread.
SinewStatus sinew_model_list_meshes(SinewAsset file,
                                    const char *model,
                                    SinewAsset *meshes,
                                    uint32_t capacity,
                                    uint32_t stride,
                                    uint32_t *out_count);

// Gives a hash that is equal for equal content, on every platform. Any thread.
SinewStatus sinew_asset_get_hash(SinewAsset asset, uint64_t *out_hash);

// =====================================================================================================================
// Loading files
//
// One call loads every kind of file: models (glTF, GLB, VRM, BVH, FBX), cooked `.sinew` packages and authored JSON.
// Names in JSON resolve against the library, so load what a file refers to first.
// =====================================================================================================================

// Takes the up axis from the file, or guesses it.
#define SINEW_UP_AUTO 0

// The file has Y up.
#define SINEW_UP_Y 1

// The file has Z up.
#define SINEW_UP_Z 2

// What to load, and how. Set either `path` or `bytes`. Fields other than those, `size` and `name` are for models.
typedef struct SinewLoadDesc {
    // Set by `sinew_load_desc_init`.
    uint32_t struct_size;
    // SINEW_UP_*. The default is SINEW_UP_AUTO.
    uint32_t up;
    // A file to read. Files that it names are read only from its own folder, unless `allow_outside_files` is 1.
    const char *path;
    // A whole file in memory. Nothing else is read, so a glTF must carry its buffers inside it.
    const void *bytes;
    // The model's name, which its skeleton takes. With null it is the file's, without the extension, or "model".
    // For JSON in memory, it stands for the file's name.
    const char *name;
    // Put before every asset's name, so that two files can both have a "Walk". May be null.
    const char *prefix;
    // The number of `bytes`.
    uint32_t size;
    // Metres in one of the file's units, or 0 (the default) to take or guess it from the file.
    float unit;
    // The true frame rate of a file that states a wrong one, or 0 (the default).
    float source_fps;
    // The farthest that an imported clip may move a point of skin, in metres. The default is 0.0001.
    float max_error;
    // How far from each joint those points lie at least, in metres. The default is 0.03.
    float shell_distance;
    // 1 makes every imported clip a loop, as `SinewClipDesc.looping` does. The default is 0.
    uint32_t looping;
    // 1 skins every imported mesh with dual quaternions, which glTF has no way to ask for. The default is 0.
    uint32_t dual_quaternions;
    // The SINEW_ENCODING_* of imported clips. The default is SINEW_ENCODING_FAST.
    uint32_t encoding;
    // 1 lets the model at `path` name buffers and images outside its own folder. URLs and network paths are never
    // read. The default is 0, which is the one for a model that you do not trust.
    uint32_t allow_outside_files;
    // Leave it at 0.
    uint32_t reserved;
} SinewLoadDesc;

// How a file was read.
typedef struct SinewFileInfo {
    // Metres in one of the file's units.
    float unit;
    // 1 if neither the file nor the descriptor gave `unit`.
    uint32_t unit_guessed;
    // SINEW_UP_*: Y or Z.
    uint32_t up;
    // 1 if neither the file nor the descriptor gave `up`.
    uint32_t up_guessed;
    // Frames in a second, or 0 if the format does not count in frames.
    float frame_rate;
    // How many things were left out, mended or look wrong. Read them as SINEW_TEXT_WARNING.
    uint32_t warning_count;
} SinewFileInfo;

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewLoadDesc)`. Any thread.
SinewStatus sinew_load_desc_init(SinewLoadDesc *desc, uint32_t struct_size);

// Loads a file, whose format is told by its content, and adds what it holds to the library.
//
// `out_file` is an asset of kind "file", which you release. Reach its contents with `sinew_asset_find` and
// `sinew_assets_list`. A model gives one skeleton, its meshes and its clips. Any thread.
SinewStatus sinew_file_load(const SinewLoadDesc *desc, SinewAsset *out_file);

// Says how a file was read. `struct_size` is `sizeof(SinewFileInfo)`. Any thread.
SinewStatus sinew_file_get_info(SinewAsset file, SinewFileInfo *out_info, uint32_t struct_size);

// =====================================================================================================================
// Skeletons and masks from your own arrays
// =====================================================================================================================

// A joint hierarchy and its rest pose. Joints keep the index that they have here.
typedef struct SinewSkeletonDesc {
    // Set by `sinew_skeleton_desc_init`.
    uint32_t struct_size;
    // The SINEW_AXES_* of the arrays. The default is SINEW_AXES_GLTF.
    uint32_t axes;
    // The name by which it is found.
    const char *name;
    // const char *: each joint's name, unique in the skeleton.
    SinewArray joint_names;
    // int32_t: each joint's parent, or -1. A parent may come after its child, and several joints may have none.
    SinewArray parents;
    // SinewTransform: each joint at rest.
    SinewArray rest_pose;
    // SinewVec3, optional: where a last bone ends in its joint's frame, or zero.
    SinewArray tips;
    // float, optional: how far each joint's skin reaches, as a length. Clips hold their error bound that far out.
    SinewArray skin_radii;
    // The joint that carries the body (the hips), or -1 (the default) to guess it from names and structure.
    int32_t root;
    // Must be 0.
    uint32_t reserved;
} SinewSkeletonDesc;

// What a skeleton is like.
typedef struct SinewSkeletonInfo {
    // At least 1.
    uint32_t joint_count;
    // The joint that carries the body. It animates relative to an object's base.
    uint32_t root;
} SinewSkeletonInfo;

// How much of a layer reaches each joint.
typedef struct SinewMaskDesc {
    // Set by `sinew_mask_desc_init`.
    uint32_t struct_size;
    // The name by which it is found.
    const char *name;
    // The skeleton that it is for. It fits any skeleton with the same joint names and parents.
    SinewAsset skeleton;
    // const char *, optional: joints that each give their weight to all below them, down to the next that is named.
    // Other joints get 0.
    SinewArray branches;
    // float, from 0 to 1: one for each branch or, without branches, for each joint.
    SinewArray weights;
} SinewMaskDesc;

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewSkeletonDesc)`. Any thread.
SinewStatus sinew_skeleton_desc_init(SinewSkeletonDesc *desc, uint32_t struct_size);

// Makes a skeleton, which you release. Any thread.
SinewStatus sinew_skeleton_create(const SinewSkeletonDesc *desc, SinewAsset *out_skeleton);

// Describes a skeleton. `struct_size` is `sizeof(SinewSkeletonInfo)`. Any thread.
SinewStatus sinew_skeleton_get_info(SinewAsset skeleton, SinewSkeletonInfo *out_info, uint32_t struct_size);

// Gives the index of the joint of this name. Any thread.
SinewStatus sinew_skeleton_find_joint(SinewAsset skeleton, const char *name, uint32_t *out_joint);

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewMaskDesc)`. Any thread.
SinewStatus sinew_mask_desc_init(SinewMaskDesc *desc, uint32_t struct_size);

// Makes a mask, which you release. Any thread.
SinewStatus sinew_mask_create(const SinewMaskDesc *desc, SinewAsset *out_mask);

// =====================================================================================================================
// Clips from your own keys
// =====================================================================================================================

// SinewVec3 values: a joint's offset from its parent, as a length.
#define SINEW_TRACK_TRANSLATION 0

// SinewVec3 values: a joint's scale.
#define SINEW_TRACK_SCALE 1

// float values: a named curve. One that has the name of a morph target drives it.
#define SINEW_TRACK_CURVE 2

// SinewQuat values: a joint's rotation.
#define SINEW_TRACK_QUATERNION 3

// Values of four floats: a joint's rotation as an axis, then radians about it.
#define SINEW_TRACK_AXIS_ANGLE 4

// SinewVec3 values: radians about X, Y and Z, multiplied as Rx * Ry * Rz, so that Z turns a point first.
#define SINEW_TRACK_EULER_XYZ 5

// The same angles, as Rx * Rz * Ry.
#define SINEW_TRACK_EULER_XZY 6

// The same angles, as Ry * Rx * Rz.
#define SINEW_TRACK_EULER_YXZ 7

// The same angles, as Ry * Rz * Rx.
#define SINEW_TRACK_EULER_YZX 8

// The same angles, as Rz * Rx * Ry.
#define SINEW_TRACK_EULER_ZXY 9

// The same angles, as Rz * Ry * Rx.
#define SINEW_TRACK_EULER_ZYX 10

// Values change at a steady rate. Quaternions turn the short way round.
#define SINEW_INTERPOLATION_LINEAR 0

// Each value holds until the next key.
#define SINEW_INTERPOLATION_STEP 1

// A Hermite spline, with a slope on either side of each key.
#define SINEW_INTERPOLATION_CUBIC 2

// The quickest to sample.
#define SINEW_ENCODING_FAST 0

// A fraction of the size, and several times slower to sample.
#define SINEW_ENCODING_COMPACT 1

// An animation as authored.
typedef struct SinewClipDesc {
    // Set by `sinew_clip_desc_init`.
    uint32_t struct_size;
    // The SINEW_AXES_* of the keys. The default is SINEW_AXES_GLTF.
    uint32_t axes;
    // The name by which it is found.
    const char *name;
    // The skeleton that it is for. It plays on any skeleton with the same joint names and parents.
    SinewAsset skeleton;
    // SinewTrack, in any order.
    SinewArray tracks;
    // const char *, optional: words to file it under, such as "walk".
    SinewArray tags;
    // 1 if it is meant to repeat. A loop that ends in another pose than it starts in gains one closing interval.
    uint32_t looping;
    // 1 keeps `start` to `end`. With 0 (the default), the clip runs from its earliest key to its latest.
    uint32_t has_range;
    // The first second to keep.
    float start;
    // The last second to keep.
    float end;
    // 1 if `cut` is set. The default is 0.
    uint32_t has_cut;
    // The second, on the keys' clock, from which another clip may take over.
    float cut;
    // SINEW_ENCODING_*. The default is SINEW_ENCODING_FAST.
    uint32_t encoding;
    // Must be 0.
    uint32_t reserved;
    // The farthest that encoding may move a point of skin, in metres. The default is 0.0001.
    float max_error;
    // How far from each joint those points lie at least, in metres. The default is 0.03.
    float shell_distance;
} SinewClipDesc;

// What a clip is like.
typedef struct SinewClipInfo {
    // The skeleton that it was made for, or null if that was released.
    SinewAsset skeleton;
    // Seconds. The clip's own time runs from 0 to this.
    float duration;
    // What its time 0 is on the author's clock, in seconds.
    float source_start;
    // The worst error that encoding measured, in metres.
    float error;
    // 1 if it was made to repeat.
    uint32_t looping;
    // Read their names as SINEW_TEXT_CURVE.
    uint32_t curve_count;
    // Read them as SINEW_TEXT_TAG.
    uint32_t tag_count;
    // The second from which another clip may take over, or -1 if it states none.
    float cut_time;
    // SINEW_ENCODING_*.
    uint32_t encoding;
    // Kept for later releases.
    uint32_t reserved;
    // The memory that its keys take.
    uint32_t size_in_bytes;
} SinewClipInfo;

// The keys of one value. It holds its first and last keys outside their range.
typedef struct SinewTrack {
    // SINEW_TRACK_*. A joint has at most one translation, one scale and one rotation; the rest stays at rest.
    uint32_t kind;
    // SINEW_INTERPOLATION_*.
    uint32_t interpolation;
    // The joint's index. A curve ignores it.
    uint32_t joint;
    // Must be 0.
    uint32_t reserved;
    // A curve's name. Other kinds ignore it.
    const char *name;
    // float: seconds, never decreasing. Two keys at one time make a jump.
    SinewArray times;
    // One for each time, of the kind's type.
    SinewArray values;
    // For cubic keys: the slope, per second, at which the value arrives at each key.
    SinewArray incoming;
    // For cubic keys: the slope, per second, at which it leaves.
    SinewArray outgoing;
} SinewTrack;

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewClipDesc)`. Any thread.
SinewStatus sinew_clip_desc_init(SinewClipDesc *desc, uint32_t struct_size);

// Encodes a clip, which you release. Any thread.
SinewStatus sinew_clip_create(const SinewClipDesc *desc, SinewAsset *out_clip);

// Describes a clip. `struct_size` is `sizeof(SinewClipInfo)`. Any thread.
SinewStatus sinew_clip_get_info(SinewAsset clip, SinewClipInfo *out_info, uint32_t struct_size);

// Gives each joint's local transform at `time` seconds, in `axes`. This is for tools: it allocates. Any thread.
SinewStatus sinew_clip_sample_pose(SinewAsset clip,
                                   float time,
                                   uint32_t axes,
                                   SinewTransform *locals,
                                   uint32_t capacity,
                                   uint32_t stride,
                                   uint32_t *out_count);

// Gives the value of one of a clip's curves at `time` seconds. Any thread.
SinewStatus sinew_clip_sample_curve(SinewAsset clip, float time, const char *name, float *out_value);

// =====================================================================================================================
// Meshes from your own arrays
//
// A vertex is tweened between frames, then morphed, then moved by its skin or its rigid joint.
// =====================================================================================================================

// A skin averages its joints' matrices. It is the fastest, but twisted limbs lose volume.
#define SINEW_SKINNING_LINEAR 0

// A skin blends dual quaternions, so limbs keep their volume.
#define SINEW_SKINNING_DUAL_QUATERNION 1

// Each vertex lies between the two, by a share of its own.
#define SINEW_SKINNING_BLENDED 2

// A mesh. Only `name` and `positions` are needed; other vertex arrays are empty or as long.
typedef struct SinewMeshDesc {
    // Set by `sinew_mesh_desc_init`.
    uint32_t struct_size;
    // The SINEW_AXES_* of the arrays. The default is SINEW_AXES_GLTF.
    uint32_t axes;
    // The name by which it is found.
    const char *name;
    // SinewVec3: lengths.
    SinewArray positions;
    // SinewVec3: unit vectors.
    SinewArray normals;
    // Four floats: a unit vector, then the bitangent's sign.
    SinewArray tangents;
    // Two floats: texture coordinates, from the image's top left.
    SinewArray uvs;
    // Four floats: linear RGBA.
    SinewArray colors;
    // Unsigned integers of `index_size` bytes: three for each triangle. Deforming needs none.
    // Front faces are counter-clockwise, except in Unity's axes, where they are clockwise.
    SinewArray indices;
    // 1, 2 or 4 (the default).
    uint32_t index_size;
    // Skin weights on each vertex. The default is 4.
    uint32_t influences;
    // 1, 2 (the default) or 4.
    uint32_t skin_index_size;
    // SINEW_SKINNING_*. The default is SINEW_SKINNING_LINEAR.
    uint32_t skinning;
    // The joint that a rigid mesh moves with, in whose frame its vertices are. With neither this nor `skin_joints`,
    // they are in base space.
    const char *rigid_joint;
    // const char *: the joints of a skinned mesh, in any order and any subset of a skeleton. The palette has this order.
    SinewArray skin_joints;
    // SinewMatrix: for each of those, from the mesh's space to the joint's in the bind pose.
    SinewArray inverse_binds;
    // For each vertex, `influences` unsigned integers of `skin_index_size` bytes: indices into `skin_joints`.
    SinewArray skin_indices;
    // For each vertex, `influences` floats. They are scaled to sum to 1.
    SinewArray skin_weights;
    // float, only for SINEW_SKINNING_BLENDED: each vertex's share, from 0 (linear) to 1 (dual quaternion).
    SinewArray skin_shares;
    // SinewMorphTarget.
    SinewArray morph_targets;
    // SinewVertexFrame: shapes to tween between, which take the place of `positions` and `normals`.
    SinewArray frames;
    // The curve that picks the frame: 2.5 is halfway from frame 2 to 3, and the last frame leads back to the first.
    // With null it is "frame".
    const char *frame_curve;
} SinewMeshDesc;

// What a mesh is like. `sinew_asset_get_array` reads its arrays.
typedef struct SinewMeshInfo {
    // The number of vertices.
    uint32_t vertex_count;
    // Three for each triangle.
    uint32_t index_count;
    // Matrices in its palette: the skin's joints, 1 if it is rigid, and 0 if it is in base space.
    uint32_t palette_count;
    // Skin weights on each vertex, or 0 without a skin.
    uint32_t influences;
    // SINEW_SKINNING_*.
    uint32_t skinning;
    // The number of morph targets.
    uint32_t morph_target_count;
    // The number of shapes that it tweens between.
    uint32_t frame_count;
    // Its imported material's linear RGBA.
    float color[4];
    // 1 if its imported material shows back faces.
    uint32_t double_sided;
    // The alpha below which its imported material cuts a pixel out, or 0.
    float alpha_cutoff;
} SinewMeshInfo;

// A shape that is added to a mesh in proportion to the curve of the same name.
typedef struct SinewMorphTarget {
    // Unique in its mesh. Targets of one name in several meshes move together.
    const char *name;
    // uint32_t: the vertices that it moves. With none, it has a change for every vertex.
    SinewArray vertices;
    // SinewVec3: the change of each of those vertices' position, as a length.
    SinewArray positions;
    // SinewVec3, optional: the change of each one's normal.
    SinewArray normals;
    // Its weight while neither a clip nor the host gives one.
    float default_weight;
    // Must be 0.
    uint32_t reserved;
} SinewMorphTarget;

// One whole shape of a vertex-animated mesh.
typedef struct SinewVertexFrame {
    // SinewVec3: one for each vertex, as a length.
    SinewArray positions;
    // SinewVec3: one for each vertex, if the mesh has normals.
    SinewArray normals;
} SinewVertexFrame;

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewMeshDesc)`. Any thread.
SinewStatus sinew_mesh_desc_init(SinewMeshDesc *desc, uint32_t struct_size);

// Makes a mesh, which you release. Any thread.
SinewStatus sinew_mesh_create(const SinewMeshDesc *desc, SinewAsset *out_mesh);

// Describes a mesh. `struct_size` is `sizeof(SinewMeshInfo)`. Any thread.
SinewStatus sinew_mesh_get_info(SinewAsset mesh, SinewMeshInfo *out_info, uint32_t struct_size);

// =====================================================================================================================
// Reading assets back
// =====================================================================================================================

// Any asset's name.
#define SINEW_TEXT_NAME 0

// Any asset's kind, such as "clip".
#define SINEW_TEXT_KIND 1

// A file's warning number `index`.
#define SINEW_TEXT_WARNING 2

// The name of a skeleton's joint `index`.
#define SINEW_TEXT_JOINT 3

// The name of a clip's curve `index`.
#define SINEW_TEXT_CURVE 4

// The name of the joint behind a mesh's palette entry `index`.
#define SINEW_TEXT_PALETTE_JOINT 5

// The name of a mesh's morph target `index`.
#define SINEW_TEXT_MORPH_TARGET 6

// The name of the curve that picks a mesh's frame.
#define SINEW_TEXT_FRAME_CURVE 7

// The media type of a mesh's texture, such as "image/png", or "".
#define SINEW_TEXT_TEXTURE_TYPE 8

// A clip's tag number `index`.
#define SINEW_TEXT_TAG 9

// The name of a gait space's axis `index`.
#define SINEW_TEXT_GAIT_AXIS 10

// The name of a gait space's walker `index`.
#define SINEW_TEXT_WALKER 11

// int32_t: the parent of each of a skeleton's joints, or -1.
#define SINEW_ARRAY_PARENTS 0

// SinewTransform: each of a skeleton's joints at rest, relative to its parent.
#define SINEW_ARRAY_REST_POSE 1

// SinewMatrix: each of a skeleton's joints at rest, in base space.
#define SINEW_ARRAY_REST_MATRICES 2

// SinewVec3: where each of a skeleton's last bones ends in its joint's frame, or zero.
#define SINEW_ARRAY_TIPS 3

// float: how far the skin of each of a skeleton's joints reaches, as a length, or 0.
#define SINEW_ARRAY_SKIN_RADII 4

// float: a mask's weight for each joint.
#define SINEW_ARRAY_MASK_WEIGHTS 5

// SinewVec3: a mesh's positions.
#define SINEW_ARRAY_POSITIONS 6

// SinewVec3: a mesh's normals.
#define SINEW_ARRAY_NORMALS 7

// Four floats: a mesh's tangents, each with the bitangent's sign.
#define SINEW_ARRAY_TANGENTS 8

// Two floats: a mesh's texture coordinates, from the image's top left.
#define SINEW_ARRAY_UVS 9

// Four floats: a mesh's vertex colours, as linear RGBA.
#define SINEW_ARRAY_COLORS 10

// uint32_t: three for each of a mesh's triangles, wound as in `SinewMeshDesc`.
#define SINEW_ARRAY_INDICES 11

// SinewMatrix: the inverse bind matrices of a mesh's skin.
#define SINEW_ARRAY_INVERSE_BINDS 12

// uint16_t: the palette entry of each vertex's influence `index`.
#define SINEW_ARRAY_SKIN_INDICES 13

// float: the weight of each vertex's influence `index`.
#define SINEW_ARRAY_SKIN_WEIGHTS 14

// float: the default weight of each of a mesh's morph targets.
#define SINEW_ARRAY_MORPH_DEFAULTS 15

// uint32_t: the vertices that morph target `index` moves, ascending.
#define SINEW_ARRAY_MORPH_VERTICES 16

// SinewVec3: the change of each of those vertices' position.
#define SINEW_ARRAY_MORPH_POSITIONS 17

// SinewVec3: the change of each of those vertices' normal.
#define SINEW_ARRAY_MORPH_NORMALS 18

// SinewVec3: the positions of a mesh's frame `index`.
#define SINEW_ARRAY_FRAME_POSITIONS 19

// SinewVec3: the normals of a mesh's frame `index`.
#define SINEW_ARRAY_FRAME_NORMALS 20

// uint8_t: the image file of a mesh's texture, undecoded.
#define SINEW_ARRAY_TEXTURE 21

// float: each vertex's share of dual-quaternion skinning, if the mesh is SINEW_SKINNING_BLENDED.
#define SINEW_ARRAY_SKIN_SHARES 22

// Four uint32_t: all of a mesh's morph targets, as `sinew_morph` in `shaders/` reads them.
#define SINEW_ARRAY_GPU_MORPHS 23

// Four floats: all of a mesh's frames, as `sinew_tween` in `shaders/` reads them.
#define SINEW_ARRAY_GPU_FRAMES 24

// Copies one of an asset's texts (SINEW_TEXT_*). `index` is ignored unless the constant mentions it.
//
// `capacity` and `out_size` count bytes, with the closing zero. Any thread.
SinewStatus sinew_asset_get_text(SinewAsset asset,
                                 uint32_t which,
                                 uint32_t index,
                                 char *text,
                                 uint32_t capacity,
                                 uint32_t *out_size);

// Copies one of an asset's arrays (SINEW_ARRAY_*), in `axes`. One that the asset lacks has no items.
//
// `index` is ignored unless the constant mentions it. Any thread.
SinewStatus sinew_asset_get_array(SinewAsset asset,
                                  uint32_t which,
                                  uint32_t index,
                                  uint32_t axes,
                                  void *items,
                                  uint32_t capacity,
                                  uint32_t stride,
                                  uint32_t *out_count);

// =====================================================================================================================
// Worlds
// =====================================================================================================================

// The fastest instructions that the processor has.
#define SINEW_SIMD_BEST 0

// What every processor of the target has: SSE2 on x86-64, NEON on aarch64.
#define SINEW_SIMD_BASELINE 1

// What is fixed when a world is made.
typedef struct SinewWorldDesc {
    // Set by `sinew_world_desc_init`.
    uint32_t struct_size;
    // The SINEW_AXES_* of everything that calls on the world take and give. The default is SINEW_AXES_GLTF.
    uint32_t axes;
    // SINEW_SIMD_*. Results do not depend on it. The default is SINEW_SIMD_BEST.
    uint32_t simd;
    // 1 measures the phases for `sinew_world_get_timings`, which reads the clock for each range. The default is 0.
    uint32_t time_phases;
} SinewWorldDesc;

// Where a world is in time.
typedef struct SinewWorldInfo {
    // How many frames have begun.
    uint64_t frame;
    // Seconds from the world's start to the end of the latest frame.
    double time;
    // The latest frame's length in seconds.
    float dt;
    // The SINEW_AXES_* that it was made with.
    uint32_t axes;
} SinewWorldInfo;

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewWorldDesc)`. Any thread.
SinewStatus sinew_world_desc_init(SinewWorldDesc *desc, uint32_t struct_size);

// Makes an empty world, which you destroy. Up to 1024 can exist at once. Any thread.
SinewStatus sinew_world_create(const SinewWorldDesc *desc, SinewWorld *out_world);

// Destroys a world and its objects, even if it is poisoned or has a phase open. Exclusive.
SinewStatus sinew_world_destroy(SinewWorld world);

// Describes a world. `struct_size` is `sizeof(SinewWorldInfo)`. Shared.
SinewStatus sinew_world_get_info(SinewWorld world, SinewWorldInfo *out_info, uint32_t struct_size);

// Adds `offset` to every world position that the world takes and gives from now on, for a host that has moved
// everything to stay near its origin. Nothing in the world notices. Exclusive.
SinewStatus sinew_world_shift_origin(SinewWorld world, const SinewPosition *offset);

// Lists a world's objects, in an order that is the same in every replay. Shared.
SinewStatus sinew_world_get_objects(SinewWorld world,
                                    SinewObject *objects,
                                    uint32_t capacity,
                                    uint32_t stride,
                                    uint32_t *out_count);

// =====================================================================================================================
// Running a frame
//
// `sinew_world_step` runs a whole frame, and is the fastest way. To act between phases, call `sinew_frame_begin`, then
// run phases in order, each with `sinew_phase_run` or with `sinew_phase_begin`, `sinew_phase_run_ranges` and
// `sinew_phase_end`. Any phase may be left out. Results are the same bit for bit however the ranges are shared out.
// =====================================================================================================================

// Characters choose where to go and what to do.
#define SINEW_PHASE_DECIDE 0

// Requests to interact are matched.
#define SINEW_PHASE_MATCH 1

// Clocks advance, and events are emitted.
#define SINEW_PHASE_ANIMATE 2

// Clips are sampled and blended into each object's local pose.
#define SINEW_PHASE_POSE 3

// Procedural changes and IK.
#define SINEW_PHASE_ADJUST 4

// Ragdolls.
#define SINEW_PHASE_PHYSICS 5

// Hair, cloth and fur.
#define SINEW_PHASE_SECONDARY 6

// Attachments are placed, and model matrices and palettes are computed.
#define SINEW_PHASE_OUTPUT 7

// The number of phases, which later releases keep.
#define SINEW_PHASE_COUNT 8

// Your parallel-for. It has your threads call `sinew_phase_run_ranges` on parts of 0 to `range_count`, and returns when
// they are done. Ranges that it leaves out are run afterwards.
//
// It is called on the thread that steps, perhaps several times in a frame, and must not throw or jump out.
typedef void (*SinewParallelFor)(void *context, SinewWorld world, uint32_t range_count);

// Runs a whole frame of `dt` seconds, on your threads or, if `parallel_for` is null, on this one.
//
// `context` is passed on untouched. Exclusive.
SinewStatus sinew_world_step(SinewWorld world, float dt, SinewParallelFor parallel_for, void *context);

// Starts a frame of `dt` seconds, and clears the last one's events, warnings and timings. Exclusive.
SinewStatus sinew_frame_begin(SinewWorld world, float dt);

// Runs one SINEW_PHASE_*, on your threads or, if `parallel_for` is null, on this one. Exclusive.
SinewStatus sinew_phase_run(SinewWorld world, uint32_t phase, SinewParallelFor parallel_for, void *context);

// Opens a SINEW_PHASE_*, and gives the number of its independent ranges, which is 0 if nothing uses it.
//
// Until it ends, calls on objects are busy. Exclusive.
SinewStatus sinew_phase_begin(SinewWorld world, uint32_t phase, uint32_t *out_range_count);

// Runs the ranges from `begin` up to but not including `end`, of the open phase or for a `SinewParallelFor`.
//
// Any threads may call it at once, each with ranges of its own.
SinewStatus sinew_phase_run_ranges(SinewWorld world, uint32_t begin, uint32_t end);

// Ends the open phase, and publishes its events. Ranges that nobody ran are run first, on this thread. Exclusive.
SinewStatus sinew_phase_end(SinewWorld world);

// =====================================================================================================================
// Objects
//
// An object has a skeleton and a base: the ground-level frame that the game moves, and that its joints and vertices
// are relative to. A batch takes any objects in any order, and is fastest in the order of their creation.
// =====================================================================================================================

// The state of an object.
typedef struct SinewObjectInfo {
    // Null for a prop, or if the skeleton was released.
    SinewAsset skeleton;
    // The object that carries it, or null.
    SinewObject parent;
    // Its skeleton's.
    uint32_t joint_count;
    // 1 if its clock is stopped.
    uint32_t paused;
    // How fast its clock runs; 1 is normal.
    float time_scale;
    // Kept for later releases.
    uint32_t reserved;
} SinewObjectInfo;

// Makes an object in its rest pose, standing on `base`. It lasts until it or its world is destroyed.
//
// With a null `skeleton` it is a prop, with the single joint "root". Exclusive.
SinewStatus sinew_object_create(SinewWorld world,
                                SinewAsset skeleton,
                                const SinewWorldTransform *base,
                                SinewObject *out_object);

// Destroys an object. What was attached to it stays where it is, unattached. Exclusive.
SinewStatus sinew_object_destroy(SinewWorld world, SinewObject object);

// Describes an object. `struct_size` is `sizeof(SinewObjectInfo)`. Shared.
SinewStatus sinew_object_get_info(SinewWorld world,
                                  SinewObject object,
                                  SinewObjectInfo *out_info,
                                  uint32_t struct_size);

// Moves, turns or scales objects, as part of their continuous motion. An attached object is refused. Shared.
SinewStatus sinew_objects_set_bases(SinewWorld world,
                                    const SinewObject *objects,
                                    uint32_t count,
                                    uint32_t objects_stride,
                                    const SinewWorldTransform *bases,
                                    uint32_t bases_stride);

// Gives each object's base. Shared.
SinewStatus sinew_objects_get_bases(SinewWorld world,
                                    const SinewObject *objects,
                                    uint32_t count,
                                    uint32_t objects_stride,
                                    SinewWorldTransform *bases,
                                    uint32_t bases_stride);

// Puts an object, and what it carries, somewhere else. Nothing treats the jump as motion. Shared.
SinewStatus sinew_object_teleport(SinewWorld world, SinewObject object, const SinewWorldTransform *base);

// Stops (1) or restarts (0) an object's clock. It still follows its base, its parent and your edits. Shared.
SinewStatus sinew_object_set_paused(SinewWorld world, SinewObject object, uint32_t paused);

// Sets how fast an object's clock runs; 1 is normal. Objects that follow its skeleton follow its clock. Shared.
SinewStatus sinew_object_set_time_scale(SinewWorld world, SinewObject object, float time_scale);

// Makes `child`'s base ride on a joint of `parent`, as a sword does in a hand, in place of any earlier parent.
//
// `offset` is its place in the joint's frame. The joint's own scale is ignored; the parent's counts. Exclusive.
SinewStatus sinew_object_attach_to_joint(SinewWorld world,
                                         SinewObject child,
                                         SinewObject parent,
                                         uint32_t joint,
                                         const SinewWorldTransform *offset);

// Makes `child`'s base ride on `parent`'s base at `offset`, as a passenger or a retargeted double does, in place of any
// earlier parent. Exclusive.
SinewStatus sinew_object_attach_to_base(SinewWorld world,
                                        SinewObject child,
                                        SinewObject parent,
                                        const SinewWorldTransform *offset);

// Makes `child` share `parent`'s base and follow its joints by name, as clothes do, in place of any earlier parent.
//
// Its other joints keep their own pose, and curves that it lacks are the parent's. Exclusive.
SinewStatus sinew_object_attach_to_skeleton(SinewWorld world, SinewObject child, SinewObject parent);

// Frees an object from its parent, if it has one. It stays where it is. Exclusive.
SinewStatus sinew_object_detach(SinewWorld world, SinewObject child);

// Gives an object a component, such as a mesh. The object keeps the asset alive. Shared.
SinewStatus sinew_object_add_component(SinewWorld world, SinewObject object, SinewAsset asset);

// Takes a component away. Shared.
SinewStatus sinew_object_remove_component(SinewWorld world, SinewObject object, SinewAsset asset);

// Lists an object's components, meshes first and in the order added. A released one is null. It allocates. Shared.
SinewStatus sinew_object_get_components(SinewWorld world,
                                        SinewObject object,
                                        SinewAsset *assets,
                                        uint32_t capacity,
                                        uint32_t stride,
                                        uint32_t *out_count);

// =====================================================================================================================
// Layers
//
// Clips that you stack on an object directly. The lowest lies on the rest pose.
// =====================================================================================================================

// Applies `SinewLayerUpdate.time`.
#define SINEW_LAYER_FIELD_TIME 1

// Applies `SinewLayerUpdate.weight`.
#define SINEW_LAYER_FIELD_WEIGHT 2

// One clip in an object's stack. The object keeps its assets alive.
typedef struct SinewLayer {
    // It must have been made for a skeleton with the object's joint names and parents.
    SinewAsset clip;
    // Scales the weight joint by joint. May be null.
    SinewAsset mask;
    // Null blends towards the clip. Otherwise the layer is additive: it adds its difference from this clip's pose.
    SinewAsset reference;
    // Seconds into `reference`.
    float reference_time;
    // Seconds into the clip. Each frame advances it.
    float time;
    // 1 is normal, and negative plays backwards. With 0, you own the time.
    float speed;
    // From 0 to 1, or to 4 for an additive layer. A layer of weight 0 costs nothing.
    float weight;
    // 1 wraps at the clip's ends, and 0 holds there.
    uint32_t looping;
    // Must be 0.
    uint32_t reserved[3];
} SinewLayer;

// A new time or weight for one layer of one object.
typedef struct SinewLayerUpdate {
    // Whose layer.
    SinewObject object;
    // Which layer, from 0 at the bottom.
    uint32_t layer;
    // SINEW_LAYER_FIELD_* bits: which of the values below to apply.
    uint32_t fields;
    // Seconds into the clip.
    float time;
    // As `SinewLayer.weight`.
    float weight;
    // Must be 0.
    uint32_t reserved[2];
} SinewLayerUpdate;

// Fills a layer that plays `clip` from its start at full weight, looping if it was made to. Any thread.
SinewStatus sinew_layer_init(SinewLayer *out_layer, SinewAsset clip);

// Replaces an object's layers, from the bottom up. With none, its pose stays as it was last written. Shared.
SinewStatus sinew_object_set_layers(SinewWorld world,
                                    SinewObject object,
                                    const SinewLayer *layers,
                                    uint32_t count,
                                    uint32_t stride);

// Gives an object's layers as they are now. An asset that was released is null. Shared.
SinewStatus sinew_object_get_layers(SinewWorld world,
                                    SinewObject object,
                                    SinewLayer *layers,
                                    uint32_t capacity,
                                    uint32_t stride,
                                    uint32_t *out_count);

// Sets the times and weights of any objects' layers. Shared.
SinewStatus sinew_objects_update_layers(SinewWorld world,
                                        const SinewLayerUpdate *updates,
                                        uint32_t count,
                                        uint32_t stride);

// =====================================================================================================================
// Poses and curves
//
// These calls see and change the pose as it is now, so they can be used between any two phases.
// =====================================================================================================================

// Gives each joint's transform relative to its parent: the first object's joints, then the next one's. Shared.
SinewStatus sinew_objects_get_poses(SinewWorld world,
                                    const SinewObject *objects,
                                    uint32_t count,
                                    uint32_t objects_stride,
                                    SinewTransform *locals,
                                    uint32_t capacity,
                                    uint32_t stride,
                                    uint32_t *out_count);

// Sets the transforms, relative to their parents, of the joints from `first_joint` on.
//
// Later phases work on them. The next pose phase overwrites them, unless nothing animates the object. Shared.
SinewStatus sinew_object_set_pose(SinewWorld world,
                                  SinewObject object,
                                  uint32_t first_joint,
                                  const SinewTransform *locals,
                                  uint32_t count,
                                  uint32_t stride);

// Gives where one joint of each object is in the world. Its scale is the base's. Shared.
SinewStatus sinew_objects_locate_joint(SinewWorld world,
                                       const SinewObject *objects,
                                       uint32_t count,
                                       uint32_t objects_stride,
                                       uint32_t joint,
                                       SinewWorldTransform *places,
                                       uint32_t places_stride);

// Sets the same curves, such as morph weights, on each object. They win over the clips until they are cleared.
//
// `names` are packed results of `sinew_name_hash`. `values` has a row for each object, `values_stride` bytes apart, of
// `name_count` packed floats. Shared.
SinewStatus sinew_objects_set_curves(SinewWorld world,
                                     const SinewObject *objects,
                                     uint32_t count,
                                     uint32_t objects_stride,
                                     const uint64_t *names,
                                     uint32_t name_count,
                                     const float *values,
                                     uint32_t values_stride);

// Gives the same curves of each object, laid out as for `sinew_objects_set_curves`.
//
// A curve that neither you nor a clip gives is 0. Shared.
SinewStatus sinew_objects_get_curves(SinewWorld world,
                                     const SinewObject *objects,
                                     uint32_t count,
                                     uint32_t objects_stride,
                                     const uint64_t *names,
                                     uint32_t name_count,
                                     float *values,
                                     uint32_t values_stride);

// Hands a curve back to the clips. `name` is from `sinew_name_hash`. Shared.
SinewStatus sinew_object_clear_curve(SinewWorld world, SinewObject object, uint64_t name);

// =====================================================================================================================
// What a renderer needs
//
// Matrices, bounds and vertices are in base space, as of the last output phase. Apply the object's base to reach the
// world. Results for a batch are written one object after another.
// =====================================================================================================================

// A skinning matrix as a scale, followed by a rotation and translation in the form of a unit dual quaternion.
typedef struct SinewDualQuaternion {
    // The rotation.
    SinewQuat real;
    // Half the translation, as a length, multiplied by `real` from the right.
    SinewQuat dual;
    // Along the mesh's axes. Blend it linearly, and apply it to the vertex first.
    SinewVec3 scale;
} SinewDualQuaternion;

// An axis-aligned box.
typedef struct SinewBounds {
    // The corner with the lowest coordinates.
    SinewVec3 min;
    // The corner with the highest coordinates.
    SinewVec3 max;
} SinewBounds;

// A mix of two frames of a vertex-animated mesh.
typedef struct SinewVertexTween {
    // The frame that shows at weight 0.
    uint32_t from;
    // The frame that shows at weight 1.
    uint32_t to;
    // From 0 to 1.
    float weight;
} SinewVertexTween;

// Which vertices to deform, and where they go. Packed and aligned buffers are the fastest.
typedef struct SinewDeformDesc {
    // Set by `sinew_deform_desc_init`.
    uint32_t struct_size;
    // The mesh's vertex that goes first in the buffers, so that threads can share a mesh.
    uint32_t first_vertex;
    // How many vertices to write. Each buffer has room for this many.
    uint32_t vertex_count;
    // 1 leaves normals and tangents at whatever length blending gave them, for a shader that normalises anyway.
    uint32_t skip_normalizing;
    // SinewVec3: lengths.
    void *positions;
    // SinewVec3. May be null.
    void *normals;
    // Four floats: a direction, then the bitangent's sign. May be null.
    void *tangents;
    // Bytes from one position to the next, or 0 if they are packed.
    uint32_t positions_stride;
    // The same for normals.
    uint32_t normals_stride;
    // The same for tangents.
    uint32_t tangents_stride;
    // Must be 0.
    uint32_t reserved;
} SinewDeformDesc;

// Gives each object's joint matrices, in the skeleton's order. Shared.
SinewStatus sinew_objects_get_model_matrices(SinewWorld world,
                                             const SinewObject *objects,
                                             uint32_t count,
                                             uint32_t objects_stride,
                                             SinewMatrix *matrices,
                                             uint32_t capacity,
                                             uint32_t stride,
                                             uint32_t *out_count);

// Gives the skinning matrices of a mesh that each object has, from the mesh's space to base space.
//
// Each object gives `SinewMeshInfo.palette_count`, in the order of the mesh's `skin_joints`. Shared.
SinewStatus sinew_objects_get_palettes(SinewWorld world,
                                       const SinewObject *objects,
                                       uint32_t count,
                                       uint32_t objects_stride,
                                       SinewAsset mesh,
                                       SinewMatrix *matrices,
                                       uint32_t capacity,
                                       uint32_t stride,
                                       uint32_t *out_count);

// Gives the same palettes as dual quaternions, for a shader that skins with them. Those in `shaders/` take a stride
// of 48. Shared.
SinewStatus sinew_objects_get_dual_quaternions(SinewWorld world,
                                               const SinewObject *objects,
                                               uint32_t count,
                                               uint32_t objects_stride,
                                               SinewAsset mesh,
                                               SinewDualQuaternion *entries,
                                               uint32_t capacity,
                                               uint32_t stride,
                                               uint32_t *out_count);

// Gives the weights of the morph targets of a mesh that each object has, in the mesh's order. Shared.
SinewStatus sinew_objects_get_morph_weights(SinewWorld world,
                                            const SinewObject *objects,
                                            uint32_t count,
                                            uint32_t objects_stride,
                                            SinewAsset mesh,
                                            float *weights,
                                            uint32_t capacity,
                                            uint32_t stride,
                                            uint32_t *out_count);

// Gives a box around each object's deformed meshes, or around its joints if it has none. Shared.
SinewStatus sinew_objects_get_bounds(SinewWorld world,
                                     const SinewObject *objects,
                                     uint32_t count,
                                     uint32_t objects_stride,
                                     SinewBounds *bounds,
                                     uint32_t bounds_stride);

// Gives the frames that each object shows of a vertex-animated mesh. Shared.
SinewStatus sinew_objects_get_vertex_tweens(SinewWorld world,
                                            const SinewObject *objects,
                                            uint32_t count,
                                            uint32_t objects_stride,
                                            SinewAsset mesh,
                                            SinewVertexTween *tweens,
                                            uint32_t tweens_stride);

// Chooses any two frames of a vertex-animated mesh. A null `tween` hands the choice back to its frame curve. Shared.
SinewStatus sinew_object_set_vertex_tween(SinewWorld world,
                                          SinewObject object,
                                          SinewAsset mesh,
                                          const SinewVertexTween *tween);

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewDeformDesc)`. Any thread.
SinewStatus sinew_deform_desc_init(SinewDeformDesc *desc, uint32_t struct_size);

// Tweens, morphs and skins one of an object's meshes on the CPU. Given a cloth as `mesh`, it gives the simulated
// vertices of that cloth's mesh. Shared.
SinewStatus sinew_object_deform(SinewWorld world,
                                SinewObject object,
                                SinewAsset mesh,
                                const SinewDeformDesc *desc);

// =====================================================================================================================
// Events, warnings, timings and debugging
//
// Nothing calls back: you read these when you like. A frame's reports last until the next frame begins.
// =====================================================================================================================

// A looping layer wrapped. `name` is its clip's, `index` the layer and `value` the number of wraps.
#define SINEW_EVENT_LAYER_LOOPED 0

// A layer that does not loop reached an end of its clip. `name` is its clip's and `index` the layer.
#define SINEW_EVENT_LAYER_FINISHED 1

// A clip passed one of its point events. `name` and `value` are the event's.
#define SINEW_EVENT_POINT 2

// A clip's window opened. `name` and `value` are the window's. Exactly one end follows.
#define SINEW_EVENT_WINDOW_BEGAN 3

// A window closed. `index` is 1 if it was interrupted, and 0 if it played to its end.
#define SINEW_EVENT_WINDOW_ENDED 4

// A foot landed. `name` and `index` are the foot's, and `value` is the clip's weight.
#define SINEW_EVENT_FOOTSTEP 5

// A clip that does not loop reached its end, or left its slot at its cut. `name` is the clip's in the graph.
#define SINEW_EVENT_CLIP_FINISHED 6

// A state machine entered the state `name`.
#define SINEW_EVENT_STATE_ENTERED 7

// A state machine left the state `name`, which may still be fading out.
#define SINEW_EVENT_STATE_EXITED 8

// An interaction started. `name` is its id, `index` the object's role, `value` the clips' time and `other` a partner.
#define SINEW_EVENT_INTERACTION_STARTED 9

// A contact of the object's began. `name` is the contact's, and `other` is whom it touches, or null for a locator.
#define SINEW_EVENT_INTERACTION_CONTACT 10

// A running interaction jumped to another frame or interaction. The fields are those of a start.
#define SINEW_EVENT_INTERACTION_SWITCHED 11

// The object left an interaction at its exit. The fields are those of a start.
#define SINEW_EVENT_INTERACTION_ENDED 12

// An interaction was cancelled or vetoed, or lost a member. The fields are those of a start.
#define SINEW_EVENT_INTERACTION_ABORTED 13

// A mind took up a target or a place. `other` is the target, `name` its kind and `index` a SINEW_MIND_REASON_*.
#define SINEW_EVENT_TARGET_CHOSEN 14

// A mind got to its target or place. The fields are those of the choice.
#define SINEW_EVENT_ARRIVED 15

// A mind gave up its target or place. `other` is the target, `name` its kind and `index` the reason.
#define SINEW_EVENT_GAVE_UP 16

// A mind began the action `name` at the target `other`. Exactly one end follows.
#define SINEW_EVENT_ACTION_BEGAN 17

// The action ended. `index` is the reason, which is SINEW_MIND_REASON_DONE unless it was cut short.
#define SINEW_EVENT_ACTION_ENDED 18

// A creature began a catch. `other` is the object or null, and `value` the seconds until the jaws close.
#define SINEW_EVENT_CATCH_STARTED 19

// Its jaws closed on `other`. The host's physics should stop moving that now.
#define SINEW_EVENT_CATCH_GRIPPED 20

// It has drawn `other` to the back of its mouth.
#define SINEW_EVENT_CATCH_SECURED 21

// It let go of `other`, which the host's physics should take back.
#define SINEW_EVENT_CATCH_RELEASED 22

// A catch ended with nothing in the jaws. `other` is what it was after.
#define SINEW_EVENT_CATCH_MISSED 23

// Bones.
#define SINEW_OVERLAY_SKELETON 1

// The base's axes, and its link to the root joint.
#define SINEW_OVERLAY_BASE 2

// The bounding box.
#define SINEW_OVERLAY_BOUNDS 4

// Links from attached objects to what carries them.
#define SINEW_OVERLAY_ATTACHMENTS 8

// Paths, wanted and actual.
#define SINEW_OVERLAY_TRAJECTORIES 16

// Contacts, IK targets and probes.
#define SINEW_OVERLAY_CONTACTS 32

// Collision shapes.
#define SINEW_OVERLAY_COLLIDERS 64

// The air around an object, and the sources that reach it.
#define SINEW_OVERLAY_WIND 128

// The bones and links of chains.
#define SINEW_OVERLAY_CHAINS 256

// Every overlay, those of later releases too.
#define SINEW_OVERLAY_ALL 2147483647

// Something that happened to an object during a frame.
typedef struct SinewEvent {
    // To whom.
    SinewObject object;
    // Another object that took part, or null.
    SinewObject other;
    // The `sinew_name_hash` of what it concerns.
    uint64_t name;
    // SINEW_EVENT_*, which says what the other fields mean. Skip kinds that you do not know.
    uint32_t kind;
    // An index, such as a layer's.
    uint32_t index;
    // A number that goes with it.
    float value;
    // Kept for later releases.
    uint32_t reserved[3];
} SinewEvent;

// Something that a frame had to work around.
typedef struct SinewWarning {
    // The object concerned.
    SinewObject object;
    // What was wrong, and what was done instead.
    char message[248];
} SinewWarning;

// A line in world space.
typedef struct SinewDebugLine {
    // One end.
    SinewPosition from;
    // The other end.
    SinewPosition to;
    // sRGB as 0xRRGGBB.
    uint32_t color;
    // The SINEW_OVERLAY_* that it belongs to.
    uint32_t overlay;
} SinewDebugLine;

// One thing that an object is doing, and why. Text that does not fit is cut.
typedef struct SinewDecision {
    // Its share of the result, from 0 to 1.
    float weight;
    // Where it comes from, such as "layer 0".
    char source[124];
    // What was chosen, such as a clip or a state.
    char choice[128];
    // The reason or the detail, in words.
    char detail[256];
} SinewDecision;

// Gives the events of this frame's ended phases: by phase, then by object, then as they happened. Shared.
SinewStatus sinew_world_get_events(SinewWorld world,
                                   SinewEvent *events,
                                   uint32_t capacity,
                                   uint32_t stride,
                                   uint32_t *out_count);

// Gives the warnings of this frame's ended phases. Shared.
SinewStatus sinew_world_get_warnings(SinewWorld world,
                                     SinewWarning *warnings,
                                     uint32_t capacity,
                                     uint32_t stride,
                                     uint32_t *out_count);

// Gives the seconds that each SINEW_PHASE_* took in this frame, summed over threads.
//
// They are 0 without `SinewWorldDesc.time_phases`. Shared.
SinewStatus sinew_world_get_timings(SinewWorld world,
                                    double *seconds,
                                    uint32_t capacity,
                                    uint32_t stride,
                                    uint32_t *out_count);

// Gives these objects' debug lines, of the SINEW_OVERLAY_* bits in `overlays`. They are made when asked for. Shared.
SinewStatus sinew_objects_get_debug_lines(SinewWorld world,
                                          const SinewObject *objects,
                                          uint32_t count,
                                          uint32_t objects_stride,
                                          uint32_t overlays,
                                          SinewDebugLine *lines,
                                          uint32_t capacity,
                                          uint32_t stride,
                                          uint32_t *out_count);

// Says what an object is doing, and why. This is for tools: it allocates. Shared.
SinewStatus sinew_object_get_decisions(SinewWorld world,
                                       SinewObject object,
                                       SinewDecision *decisions,
                                       uint32_t capacity,
                                       uint32_t stride,
                                       uint32_t *out_count);

// =====================================================================================================================
// Snapshots and hot reload
//
// A snapshot is for rollback, not storage: only the same version of Sinew restores it. It refers to assets by their
// content. These calls allocate.
// =====================================================================================================================

// Copies all of a world's state. `capacity` and `out_size` count bytes.
//
// Asking for the size costs as much as the snapshot, so keep a buffer and grow it when it is too small. Shared.
SinewStatus sinew_world_snapshot(SinewWorld world, void *bytes, uint32_t capacity, uint32_t *out_size);

// Copies the state of some objects, and of all that they carry or are carried by, as `sinew_world_snapshot` does.
// Shared.
SinewStatus sinew_objects_snapshot(SinewWorld world,
                                   const SinewObject *objects,
                                   uint32_t count,
                                   uint32_t objects_stride,
                                   void *bytes,
                                   uint32_t capacity,
                                   uint32_t *out_size);

// Returns a world, the same one or a fresh one, to a snapshot, whose assets must have handles or be in use there.
//
// The world adopts the snapshot's object handles, and you must drop those that were issued later. A snapshot of some
// objects leaves the others and the frame count alone. Exclusive.
SinewStatus sinew_world_restore(SinewWorld world, const void *bytes, uint32_t size);

// Gives a hash of all state. Equal calls give equal hashes on any platform, but not across releases. Shared.
SinewStatus sinew_world_get_state_hash(SinewWorld world, uint64_t *out_hash);

// Makes every object that uses one of `old_assets` use the new asset of the same index, and keeps it running.
//
// A pair of files stands for each pair of their assets that have the same kind and name. Graphs and moves that use a
// replaced asset are built again, and keep their handles.
//
// Assets that must change together, such as a skeleton with other joints and its clips, go in one call. If any object
// cannot take the change, nothing changes. The old handles are still yours to release. Exclusive.
SinewStatus sinew_world_replace_assets(SinewWorld world,
                                       const SinewAsset *old_assets,
                                       uint32_t count,
                                       uint32_t old_stride,
                                       const SinewAsset *new_assets,
                                       uint32_t new_stride);

// =====================================================================================================================
// Graphs, parameters, playing clips and root motion
//
// Load a graph's JSON with `sinew_file_load`, and give it to objects with `sinew_object_add_component`. Names of
// parameters, slots, states and clips cross as their `sinew_name_hash`. Times are in seconds.
// =====================================================================================================================

// `SinewValue.number` holds a float.
#define SINEW_VALUE_FLOAT 0

// `SinewValue.integer` holds an int.
#define SINEW_VALUE_INT 1

// `SinewValue.integer` holds 0 or 1. A trigger reads as this, and 0 withdraws it.
#define SINEW_VALUE_BOOL 2

// Sets a trigger.
#define SINEW_VALUE_TRIGGER 3

// `SinewValue.name` holds one of a choice's names.
#define SINEW_VALUE_NAME 4

// The clip's own transition. The other fields are not read.
#define SINEW_TRANSITION_DEFAULT 0

// Both keep playing, and the weight passes from one to the other.
#define SINEW_TRANSITION_FADE 1

// The old stops at once. Its lead in place and speed over the new dies away.
#define SINEW_TRANSITION_INERTIALIZE 2

// Slow at both ends.
#define SINEW_EASE_SMOOTH 0

// Even.
#define SINEW_EASE_LINEAR 1

// Slow at the start.
#define SINEW_EASE_IN 2

// Slow at the end.
#define SINEW_EASE_OUT 3

// Repeats if the clip was made to.
#define SINEW_LOOPING_DEFAULT 0

// Plays once.
#define SINEW_LOOPING_OFF 1

// Repeats.
#define SINEW_LOOPING_ON 2

// A parameter's value. Numbers are not converted between axes or units.
typedef struct SinewValue {
    // SINEW_VALUE_*, which says which field is read.
    uint32_t kind;
    // A float.
    float number;
    // An int or a bool.
    int32_t integer;
    // Must be 0.
    uint32_t reserved;
    // A name's hash.
    uint64_t name;
} SinewValue;

// A new value for one parameter of one object.
typedef struct SinewParameterUpdate {
    // Whose parameter.
    SinewObject object;
    // The hash of its name.
    uint64_t name;
    // It must suit the parameter's type.
    SinewValue value;
} SinewParameterUpdate;

// A change from one pose to another. All zero is the clip's own.
typedef struct SinewTransition {
    // SINEW_TRANSITION_*.
    uint32_t mode;
    // Its length. With 0 it is a cut.
    float seconds;
    // SINEW_EASE_*, for a fade.
    uint32_t ease;
} SinewTransition;

// What to play, and how.
typedef struct SinewPlayDesc {
    // Set by `sinew_play_desc_init`.
    uint32_t struct_size;
    // SINEW_LOOPING_*.
    uint32_t looping;
    // A clip or a move, which the object keeps alive. Leave it null to play `name`.
    SinewAsset asset;
    // One of the `clips` of the object's graph.
    uint64_t name;
    // A slot of the object's graph. The default, 0, is its first, and the only one of an object with no graph.
    uint64_t slot;
    // The way in.
    SinewTransition transition;
    // How far into the clip to start, from its end if it plays backwards.
    float start;
    // Multiplies the clip's own speed. The default is 1, and negative plays backwards.
    float speed;
    // 1 keeps a clip that has ended in its slot, and 0 has it leave at its cut. With no graph it always stays.
    uint32_t hold;
} SinewPlayDesc;

// How far a base moves in one frame, in world space and the world's unit.
typedef struct SinewRootMotion {
    // Added to the base's position.
    SinewVec3 translation;
    // Multiplies the base's rotation from the left.
    SinewQuat rotation;
} SinewRootMotion;

// Sets parameters of any objects. Shared.
SinewStatus sinew_objects_set_parameters(SinewWorld world,
                                         const SinewParameterUpdate *updates,
                                         uint32_t count,
                                         uint32_t stride);

// Gives a parameter as the object sees it now, after any smoothing. Shared.
SinewStatus sinew_object_get_parameter(SinewWorld world,
                                       SinewObject object,
                                       uint64_t name,
                                       SinewValue *out_value);

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewPlayDesc)`. Any thread.
SinewStatus sinew_play_desc_init(SinewPlayDesc *desc, uint32_t struct_size);

// Plays a clip from the next frame on: in a slot of the object's graph or, if it has none, as its whole animation.
// Shared.
SinewStatus sinew_object_play(SinewWorld world, SinewObject object, const SinewPlayDesc *desc);

// Empties a slot, or with 0 the first. A null transition is the clip's own. With no graph, the last pose stays. Shared.
SinewStatus sinew_object_stop(SinewWorld world,
                              SinewObject object,
                              uint64_t slot,
                              const SinewTransition *transition);

// Sets the time of what is playing in a slot, at the start of the next frame. With `sweep` 1 the time between is
// played, with its events and root motion; with 0 it is skipped. Shared.
SinewStatus sinew_object_seek(SinewWorld world, SinewObject object, uint64_t slot, float time, uint32_t sweep);

// Gives the name and time of what is playing in a slot, as of the last frame. Both are 0 if nothing is. Shared.
SinewStatus sinew_object_get_playing(SinewWorld world,
                                     SinewObject object,
                                     uint64_t slot,
                                     uint64_t *out_name,
                                     float *out_time);

// Gives a state's share of its layer, from 0 to 1. Shared.
SinewStatus sinew_object_get_state_weight(SinewWorld world, SinewObject object, uint64_t state, float *out_weight);

// Gives how firmly the clips have the foot that a joint belongs to on the ground, from 0 to 1. Shared.
SinewStatus sinew_object_get_foot_contact(SinewWorld world, SinewObject object, uint32_t joint, float *out_contact);

// Gives the text of a name that a graph uses, such as an event's. It is empty for any other hash. Any thread.
SinewStatus sinew_graph_get_name(SinewAsset graph, uint64_t name, char *text, uint32_t capacity, uint32_t *out_size);

// Gives the movement that the last animate phase offered to each object. The pose phase applies it, unless you
// correct it first. Shared.
SinewStatus sinew_objects_get_root_motions(SinewWorld world,
                                           const SinewObject *objects,
                                           uint32_t count,
                                           uint32_t objects_stride,
                                           SinewRootMotion *motions,
                                           uint32_t motions_stride);

// Answers the offers, between the animate and the pose phase: each base moves by this instead. Shared.
SinewStatus sinew_objects_correct_root_motions(SinewWorld world,
                                               const SinewObject *objects,
                                               uint32_t count,
                                               uint32_t objects_stride,
                                               const SinewRootMotion *motions,
                                               uint32_t motions_stride);

// With 1, the default, root motion that you do not correct moves the base. With 0 it is only offered. Shared.
SinewStatus sinew_object_set_root_motion_applied(SinewWorld world, SinewObject object, uint32_t applied);

// =====================================================================================================================
// Goals
//
// A goal says where a character is heading. A graph's `match` node follows it, and interactions plan by one of
// SINEW_GOAL_VELOCITY. Its object must have such a node or an interaction set.
// =====================================================================================================================

// Eases to `velocity` and `facing`.
#define SINEW_GOAL_VELOCITY 0

// Passes each waypoint at its time, and stops at the last.
#define SINEW_GOAL_PATH 1

// Gets to its one waypoint at that time, and has `velocity` there.
#define SINEW_GOAL_ARRIVE 2

// Takes the waypoints as your own prediction. Times may be negative, and at 0 is where your game has the character.
#define SINEW_GOAL_TRAJECTORY 3

// No wish: motion matching comes to a stop, and interactions take the character to go on as it moves.
#define SINEW_GOAL_NONE 4

// Where one object should go.
typedef struct SinewGoal {
    // Whose goal.
    SinewObject object;
    // A SINEW_GOAL_* constant.
    uint32_t kind;
    // In world space, per second.
    SinewVec3 velocity;
    // For SINEW_GOAL_VELOCITY, the direction to face. Zero faces the way of travel.
    SinewVec3 facing;
    // Where its waypoints start among those of the call.
    uint32_t first_waypoint;
    // How many it has.
    uint32_t waypoint_count;
    // Must be 0.
    uint32_t reserved;
} SinewGoal;

// A place to be at a time.
typedef struct SinewWaypoint {
    // In world space. Its height is ignored.
    SinewPosition position;
    // The direction to face there. Zero faces the way of travel.
    SinewVec3 facing;
    // Seconds from now. They must rise.
    float time;
} SinewWaypoint;

// Gives objects new goals, which hold until the next. Goals and waypoints are copied. Shared.
SinewStatus sinew_objects_set_goals(SinewWorld world,
                                    const SinewGoal *goals,
                                    uint32_t count,
                                    uint32_t stride,
                                    const SinewWaypoint *waypoints,
                                    uint32_t waypoint_count,
                                    uint32_t waypoints_stride);

// =====================================================================================================================
// Motion matching
//
// A database is JSON of the kind "motion_database", which `sinew_file_load` builds from the loaded clips. An object
// whose graph has a `match` node follows its goal.
// =====================================================================================================================

// Stands for no frame of a database.
#define SINEW_NO_FRAME 4294967295

// A frame of a motion database.
typedef struct SinewMotionFrame {
    // Its clip, which is null if that was released.
    SinewAsset clip;
    // Its index, or SINEW_NO_FRAME for no match.
    uint32_t frame;
    // Seconds into the clip.
    float time;
    // 1 if it is of the mirrored copy.
    uint32_t mirrored;
    // What the search counted for it, or 0 outside a search.
    float cost;
} SinewMotionFrame;

// What to look for in a motion database.
typedef struct SinewMotionQueryDesc {
    // Set by `sinew_motion_query_desc_init`.
    uint32_t struct_size;
    // 1 tries only `frames`, even if there are none.
    uint32_t only_listed;
    // Floats: the wanted features, always in Sinew's own axes and metres.
    SinewArray features;
    // Floats: a factor on each channel's cooked weight, or none.
    SinewArray weights;
    // uint32_t: the frames to try.
    SinewArray frames;
    // Tags that a frame must all have, from `sinew_motion_database_get_tag`.
    uint64_t required_tags;
    // Tags that it must not have.
    uint64_t forbidden_tags;
} SinewMotionQueryDesc;

// Gives the frame that an object's `match` node is playing. It is SINEW_NO_FRAME if no such node is live, or no frame
// passes its tags. This allocates. Shared.
SinewStatus sinew_object_get_motion_frame(SinewWorld world, SinewObject object, SinewMotionFrame *out_frame);

// Fills a query that filters nothing. Any thread.
SinewStatus sinew_motion_query_desc_init(SinewMotionQueryDesc *desc, uint32_t struct_size);

// Finds the frame of least cost. If none passes the filters, that is no error: it is SINEW_NO_FRAME. Any thread.
SinewStatus sinew_motion_database_search(SinewAsset database,
                                         const SinewMotionQueryDesc *desc,
                                         SinewMotionFrame *out_frame);

// Gives the index of the frame nearest to `time` seconds of a clip, or of its mirrored copy. Any thread.
SinewStatus sinew_motion_database_find_frame(SinewAsset database,
                                             const char *clip,
                                             float time,
                                             uint32_t mirrored,
                                             uint32_t *out_frame);

// Gives a frame's features, in Sinew's own axes and metres. Any thread.
SinewStatus sinew_motion_database_get_features(SinewAsset database,
                                               uint32_t frame,
                                               float *features,
                                               uint32_t capacity,
                                               uint32_t stride,
                                               uint32_t *out_count);

// Gives a tag's bit. Any thread.
SinewStatus sinew_motion_database_get_tag(SinewAsset database, const char *name, uint64_t *out_mask);

// Writes, as UTF-8, which speeds, turns and directions the frames with all of some tags have and lack. Any thread.
SinewStatus sinew_motion_database_get_coverage(SinewAsset database,
                                               uint64_t required_tags,
                                               char *text,
                                               uint32_t capacity,
                                               uint32_t *out_size);

// =====================================================================================================================
// Retargeting: one rig's motion on another
//
// Load a retargeter with sinew_file_load, from JSON of the kind "retargeter". It then bakes clips, or as a component
// gives an object the pose of the parent that sinew_object_attach_to_base gave it.
// =====================================================================================================================

// What a retargeter maps.
typedef struct SinewRetargeterInfo {
    // The skeleton whose motion it takes, or null if you hold no handle to it.
    SinewAsset source;
    // The skeleton that it animates, or null if you hold no handle to it.
    SinewAsset target;
    // The target's size over the source's, by which travel is scaled.
    float scale;
    // 1 if both were mapped as humanoids, and 0 if they were mapped by joint names.
    uint32_t humanoid;
} SinewRetargeterInfo;

// Describes a retargeter. `struct_size` is `sizeof(SinewRetargeterInfo)`. Any thread.
SinewStatus sinew_retargeter_get_info(SinewAsset retargeter,
                                      SinewRetargeterInfo *out_info,
                                      uint32_t struct_size);

// Gives, for each target joint, the source joint that it mostly follows, or -1. Any thread.
SinewStatus sinew_retargeter_get_map(SinewAsset retargeter,
                                     int32_t *source_joints,
                                     uint32_t capacity,
                                     uint32_t stride,
                                     uint32_t *out_count);

// Makes a clip of the same name for the retargeter's target, which you own and release.
//
// `max_error` and `shell_distance` are in metres, as in SinewClipDesc: 0.0001 and 0.03 suit most rigs. Any thread.
SinewStatus sinew_clip_retarget(SinewAsset clip,
                                SinewAsset retargeter,
                                float max_error,
                                float shell_distance,
                                SinewAsset *out_clip);

// =====================================================================================================================
// Gait synthesis
//
// A space of walkers comes from a package, or from JSON of the kind "gait_space", which `sinew_file_load` fits to the
// loaded clips. A graph's `gait` node plays it. The node's formulas read parameters, so
// `sinew_objects_set_parameters` changes one character's walk, or a whole crowd's mood in one call.
// =====================================================================================================================

// What a space of walkers holds.
typedef struct SinewGaitSpaceInfo {
    // The walks that it was built from.
    uint32_t walker_count;
    // Its measured attributes, labels and groups.
    uint32_t axis_count;
    // The principal components that it keeps.
    uint32_t component_count;
    // The share of the differences between its walkers that those hold.
    float variance_kept;
} SinewGaitSpaceInfo;

// The scale of an axis, in its attribute's own units. Measured lengths are metres in a world of any axes.
typedef struct SinewGaitAxis {
    // The attribute's value for the mean walker.
    float mean;
    // How much of it one step along the axis adds: a standard deviation or, for a group, 1.
    float step;
} SinewGaitAxis;

// Describes a space of walkers. `struct_size` is `sizeof(SinewGaitSpaceInfo)`. Any thread.
SinewStatus sinew_gait_space_get_info(SinewAsset space, SinewGaitSpaceInfo *out_info, uint32_t struct_size);

// Gives each axis's scale. `sinew_asset_get_text` gives the names of the axes and the walkers. Any thread.
SinewStatus sinew_gait_space_get_axes(SinewAsset space,
                                      SinewGaitAxis *axes,
                                      uint32_t capacity,
                                      uint32_t stride,
                                      uint32_t *out_count);

// =====================================================================================================================
// IK and foot placement
//
// Both are components, loaded from JSON of the kinds `ik_rig` and `foot_placement`, that run in the adjust phase.
// Feet need nothing more: the curves `foot_ik`, `foot_lock`, `foot_contact_l` and `foot_contact_r` overrule them.
// =====================================================================================================================

// Where one target of an object's rig is, in the world. It holds until it is set again.
typedef struct SinewIkTarget {
    // Whose rig.
    SinewObject object;
    // The id of the target's name in the rig.
    uint64_t name;
    // Where to reach, or what to aim at.
    SinewPosition position;
    // The rotation that the joint should have. An aiming joint takes only its roll. Ignored at a rotation weight of 0.
    SinewQuat rotation;
    // The direction in which a knee or elbow should point, or zero for the rig's own.
    SinewVec3 pole;
    // From 0, which leaves the animation alone, to 1.
    float weight;
    // How much `rotation` counts, from 0 to 1.
    float rotation_weight;
    // Seconds in which the weight in effect would go all the way from 0 to 1. With 0 it is `weight` at once.
    float fade;
    // Must be 0.
    uint32_t reserved[2];
} SinewIkTarget;

// A capsule in the world. A sphere has both ends in one place.
typedef struct SinewObstacle {
    // The centre of one cap.
    SinewPosition from;
    // The centre of the other.
    SinewPosition to;
    // A length.
    float radius;
    // Must be 0.
    uint32_t reserved;
} SinewObstacle;

// Sets targets of any objects' rigs. Shared.
SinewStatus sinew_objects_set_ik_targets(SinewWorld world,
                                         const SinewIkTarget *targets,
                                         uint32_t count,
                                         uint32_t stride);

// Gives a target as it was last set. Shared.
SinewStatus sinew_object_get_ik_target(SinewWorld world,
                                       SinewObject object,
                                       uint64_t name,
                                       SinewIkTarget *out_target);

// Replaces the obstacles, at most 32, that an object's `ccd` and `jacobian` chains steer around. Shared.
SinewStatus sinew_object_set_ik_obstacles(SinewWorld world,
                                          SinewObject object,
                                          const SinewObstacle *obstacles,
                                          uint32_t count,
                                          uint32_t stride);

// =====================================================================================================================
// Scene queries
//
// Phases ask about your scene, and you answer with your own physics. The built-in scene answers what you leave open.
// =====================================================================================================================

// The first surface along a line.
#define SINEW_QUERY_RAY 0

// The first surface that a moving sphere or capsule meets.
#define SINEW_QUERY_SWEEP 1

// What a sphere or capsule is deepest in.
#define SINEW_QUERY_OVERLAP 2

// It is your own.
#define SINEW_QUERY_PURPOSE_HOST 0

// The ground under a placed foot.
#define SINEW_QUERY_PURPOSE_FEET 1

// The ground under a flock's agent.
#define SINEW_QUERY_PURPOSE_FLOCK_GROUND 2

// A wall ahead of a flock's agent.
#define SINEW_QUERY_PURPOSE_FLOCK_WALL 3

// The ground on which a mind walks.
#define SINEW_QUERY_PURPOSE_MIND_GROUND 4

// The space that a mind's action needs.
#define SINEW_QUERY_PURPOSE_MIND_SPACE 5

// Footholds, and the ground under a creature's body and tail.
#define SINEW_QUERY_PURPOSE_CREATURE_BODY 6

// Ceilings, and walls near a creature's head.
#define SINEW_QUERY_PURPOSE_CREATURE_HEAD 7

// A filled box around the origin.
#define SINEW_SHAPE_BOX 0

// Triangles, which are met from both sides.
#define SINEW_SHAPE_TRIANGLES 1

// A grid of heights, whose middle is over the origin.
#define SINEW_SHAPE_HEIGHT_FIELD 2

// A ray, sweep or overlap in the world.
typedef struct SinewSceneQuery {
    // Who asks.
    SinewObject object;
    // The index of the frame that asked.
    uint64_t frame;
    // Tells it from the object's other queries of that frame. It means nothing else to you.
    uint32_t tag;
    // A SINEW_QUERY_* kind.
    uint32_t kind;
    // Where the ray or the shape's centre starts.
    SinewPosition origin;
    // A unit vector, or zero for an overlap.
    SinewVec3 direction;
    // How far to look.
    float distance;
    // From a capsule's centre to the centre of one cap, or zero for a sphere or a ray.
    SinewVec3 half_axis;
    // The shape's radius, or 0 for a ray.
    float radius;
    // Your id of a body that does not count, or 0.
    uint64_t ignore;
    // Only what is on one of these layers counts.
    uint32_t layers;
    // A SINEW_QUERY_PURPOSE_*, by which you may choose what it can hit. `sinew_world_cast` ignores it.
    uint32_t purpose;
    // Must be 0.
    uint32_t reserved[2];
} SinewSceneQuery;

// The reply to one query. With `hit` at 0, the fields after it are not read.
typedef struct SinewSceneAnswer {
    // As in the query.
    SinewObject object;
    // As in the query.
    uint64_t frame;
    // As in the query.
    uint32_t tag;
    // 1 for a hit. 0 says that nothing is there, which is not the same as giving no answer.
    uint32_t hit;
    // The point on the surface.
    SinewPosition position;
    // The surface's normal, on the query's side.
    SinewVec3 normal;
    // How far the ray or the shape went, or how deep an overlap is.
    float distance;
    // Your id of the body. With 0 it is taken to stand still, and `transform` is not read.
    uint64_t id;
    // Where that body is. What stands on it follows the changes.
    SinewWorldTransform transform;
} SinewSceneAnswer;

// A shape for the built-in scene.
typedef struct SinewShapeDesc {
    // Set by `sinew_shape_desc_init`.
    uint32_t struct_size;
    // The SINEW_AXES_* of the numbers. The default is SINEW_AXES_GLTF.
    uint32_t axes;
    // The name by which it is found.
    const char *name;
    // A SINEW_SHAPE_* kind. Only that kind's fields are read.
    uint32_t kind;
    // Box: half its extent along each axis.
    SinewVec3 half_size;
    // Triangles, SinewVec3: the corners.
    SinewArray positions;
    // Triangles, uint32_t: three to a triangle.
    SinewArray indices;
    // Height field, float: row after row. A row runs along X, and rows follow each other along the other level axis.
    SinewArray heights;
    // Height field: heights in a row.
    uint32_t columns;
    // Height field: the distance between neighbours in a row.
    float column_spacing;
    // Height field: the distance between rows.
    float row_spacing;
    // Must be 0.
    uint32_t reserved;
} SinewShapeDesc;

// Gives the queries that this frame has asked so far and you have not answered, by object and tag. Shared.
SinewStatus sinew_world_get_scene_queries(SinewWorld world,
                                          SinewSceneQuery *queries,
                                          uint32_t capacity,
                                          uint32_t stride,
                                          uint32_t *out_count);

// Hands in answers, in the frame that asked or up to four frames later. Those that events have overtaken, such as
// answers for a destroyed object, are dropped. Shared.
SinewStatus sinew_world_answer_scene_queries(SinewWorld world,
                                             const SinewSceneAnswer *answers,
                                             uint32_t count,
                                             uint32_t stride);

// Limits an object's queries to some layers, and names your body that they ignore (0 for none). Shared.
SinewStatus sinew_object_set_query_filter(SinewWorld world, SinewObject object, uint32_t layers, uint64_t ignore);

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewShapeDesc)`. Any thread.
SinewStatus sinew_shape_desc_init(SinewShapeDesc *desc, uint32_t struct_size);

// Makes a shape, which you release. A library that was built without `scenery` refuses. Any thread.
SinewStatus sinew_shape_create(const SinewShapeDesc *desc, SinewAsset *out_shape);

// Puts a shape in the built-in scene under an id of yours, other than 0, or replaces the solid with that id. The
// world keeps the shape alive. Exclusive.
SinewStatus sinew_world_set_solid(SinewWorld world,
                                  uint64_t id,
                                  SinewAsset shape,
                                  const SinewWorldTransform *transform,
                                  uint32_t layers);

// Moves a solid. Feet that stand on it go along. Exclusive.
SinewStatus sinew_world_move_solid(SinewWorld world, uint64_t id, const SinewWorldTransform *transform);

// Takes a solid out of the built-in scene. Exclusive.
SinewStatus sinew_world_remove_solid(SinewWorld world, uint64_t id);

// Asks the built-in scene at once, and writes one answer for each query. Shared.
SinewStatus sinew_world_cast(SinewWorld world,
                             const SinewSceneQuery *queries,
                             uint32_t count,
                             uint32_t queries_stride,
                             SinewSceneAnswer *answers,
                             uint32_t answers_stride);

// =====================================================================================================================
// Interactions
//
// Load an asset of the kind "interactions", and add it to each character as a component. Names cross as their
// `sinew_name_hash`. Say where a player is heading with `sinew_objects_set_goals`.
// =====================================================================================================================

// The most roles in an interaction.
#define SINEW_MAX_ROLES 6

// The interaction is chosen but not started, as for a button prompt.
#define SINEW_REQUEST_PREVIEW 1

// The request is dropped once it has started something.
#define SINEW_REQUEST_ONCE 2

// No interaction is chosen.
#define SINEW_INTERACTION_STAGE_NONE 0

// It would start now, but somebody's request is only a preview.
#define SINEW_INTERACTION_STAGE_OFFERED 1

// It is chosen for a moment ahead.
#define SINEW_INTERACTION_STAGE_APPROACHING 2

// It is playing.
#define SINEW_INTERACTION_STAGE_PLAYING 3

// It has ended, and is blending out.
#define SINEW_INTERACTION_STAGE_LEAVING 4

// There is no such role.
#define SINEW_MEMBER_NONE 0

// A character, active or a ghost.
#define SINEW_MEMBER_CHARACTER 1

// One of the world's locators.
#define SINEW_MEMBER_LOCATOR 2

// Something that a character is willing to do.
typedef struct SinewInteractionRequest {
    // The type of interaction.
    uint64_t kind;
    // The role to take, or 0 for any.
    uint64_t role;
    // A character that must take part, or null for anybody.
    SinewObject partner;
    // SINEW_REQUEST_* bits.
    uint32_t flags;
    // Must be 0.
    uint32_t reserved;
} SinewInteractionRequest;

// A point or a line of the world that can fill a role.
typedef struct SinewLocator {
    // The point, or where the line starts.
    SinewPosition position;
    // From the start of the line to its end. It is zero for a point.
    SinewVec3 line;
    // The way that it faces. With zero, a point is met from any side and a line from both.
    SinewVec3 facing;
    // What it is. Unused places hold 0.
    uint64_t tags[4];
    // 1 if it is the place of a moving object at one moment.
    uint32_t timed;
    // The seconds from now to that moment.
    float due;
} SinewLocator;

// One character's part in an interaction.
typedef struct SinewInteractionStatus {
    // Its stable id, which is that of its name.
    uint64_t id;
    // SINEW_INTERACTION_STAGE_*.
    uint32_t stage;
    // The entry frame.
    uint32_t frame;
    // The index of this character's role.
    uint32_t role;
    // Seconds into the clips.
    float time;
    // Seconds until it is expected to start, while it is approached.
    float wait;
    // Its share of the pose, from 0 to 1.
    float weight;
    // Its share of the character's movement. If you move the base yourself, scale your own by the rest.
    float control;
    // Kept for later releases.
    uint32_t reserved[3];
    // Where it wants the base: now, or at the entry if it has not started.
    SinewWorldTransform place;
    // Where the origin of its takes lies.
    SinewWorldTransform origin;
} SinewInteractionStatus;

// What fills a role.
typedef struct SinewMember {
    // A character's handle.
    SinewObject object;
    // Your id of a locator.
    uint64_t locator;
    // SINEW_MEMBER_*: which of the two it is.
    uint32_t kind;
    // Must be 0.
    uint32_t reserved;
} SinewMember;

// Replaces what an object is willing to do. Requests stand until they are replaced, beside its graph's. Shared.
SinewStatus sinew_object_set_interaction_requests(SinewWorld world,
                                                  SinewObject object,
                                                  const SinewInteractionRequest *requests,
                                                  uint32_t count,
                                                  uint32_t stride);

// Replaces an object's tags, each of which its interaction set must declare. Shared.
SinewStatus sinew_object_set_interaction_tags(SinewWorld world,
                                              SinewObject object,
                                              const uint64_t *tags,
                                              uint32_t count,
                                              uint32_t stride);

// Sets one of the values that an object's interaction set declares. Shared.
SinewStatus sinew_object_set_interaction_value(SinewWorld world, SinewObject object, uint64_t name, float value);

// Replaces the locators that carry one of your ids: one for a fixed thing, a row of timed ones along the arc of a
// moving one, or none to remove it. Exclusive.
SinewStatus sinew_world_set_locators(SinewWorld world,
                                     uint64_t id,
                                     const SinewLocator *locators,
                                     uint32_t count,
                                     uint32_t stride);

// Gives each object's part in what it is playing, or else in what it is offered or approaching. Shared.
SinewStatus sinew_objects_get_interaction_statuses(SinewWorld world,
                                                   const SinewObject *objects,
                                                   uint32_t count,
                                                   uint32_t objects_stride,
                                                   SinewInteractionStatus *interactions,
                                                   uint32_t interactions_stride);

// Gives what fills each role of an object's interaction, in the order of the roles. Shared.
SinewStatus sinew_object_get_interaction_members(SinewWorld world,
                                                 SinewObject object,
                                                 SinewMember *members,
                                                 uint32_t capacity,
                                                 uint32_t stride,
                                                 uint32_t *out_count);

// Aborts what an object is playing, if anything. All of its characters blend out. Exclusive.
SinewStatus sinew_object_cancel_interaction(SinewWorld world, SinewObject object);

// Drops what an object has chosen or started, and keeps its characters from leading that interaction for some
// seconds. Between the match and the animate phase, a start that is vetoed never shows. Exclusive.
SinewStatus sinew_object_veto_interaction(SinewWorld world, SinewObject object, float seconds);

// Starts an interaction by its id, entry frame and members, whatever its rules say. With a null `origin`, its place
// follows from where the members stand. Exclusive.
SinewStatus sinew_world_force_interaction(SinewWorld world,
                                          uint64_t id,
                                          uint32_t frame,
                                          const SinewMember *members,
                                          uint32_t count,
                                          uint32_t stride,
                                          const SinewWorldTransform *origin);

// =====================================================================================================================
// Why an interaction does not start
//
// These calls are for debugging and tuning, and allocate.
// =====================================================================================================================

// Rejected: it is too near or too far.
#define SINEW_REJECTION_REASON_DISTANCE 0

// Rejected: it is not on the right side of the master.
#define SINEW_REJECTION_REASON_ANGLE 1

// Rejected: it is turned the wrong way.
#define SINEW_REJECTION_REASON_FACING 2

// Rejected: it is too slow or too fast.
#define SINEW_REJECTION_REASON_SPEED 3

// Rejected: the clip leads away from where its player is heading.
#define SINEW_REJECTION_REASON_PATH 4

// Rejected: it is too high or too low.
#define SINEW_REJECTION_REASON_HEIGHT 5

// Rejected: it is due too soon or too late.
#define SINEW_REJECTION_REASON_TIME 6

// Rejected: it lacks a tag.
#define SINEW_REJECTION_REASON_MISSING_TAG 7

// Rejected: it has a tag that it must not.
#define SINEW_REJECTION_REASON_FORBIDDEN_TAG 8

// Rejected: a value of it is out of range.
#define SINEW_REJECTION_REASON_VALUE 9

// Rejected: it has not asked for the role.
#define SINEW_REJECTION_REASON_UNWILLING 10

// Rejected: it is claimed, paused, or has only just ended an interaction.
#define SINEW_REJECTION_REASON_BUSY 11

// Rejected: it cannot play the role's clip.
#define SINEW_REJECTION_REASON_SKELETON 12

// Rejected: there is nothing of the role's sort.
#define SINEW_REJECTION_REASON_NOBODY 13

// Rejected: the host has vetoed the interaction.
#define SINEW_REJECTION_REASON_VETOED 14

// Rejected: the line ends before the point at which it would be met.
#define SINEW_REJECTION_REASON_PAST_THE_END 15

// Rejected: a request names a partner that has no part in it.
#define SINEW_REJECTION_REASON_PARTNER 16

// Rejected: every rule passes, but it is not what was chosen.
#define SINEW_REJECTION_REASON_OUTRANKED 17

// An interaction's nearest miss.
typedef struct SinewRejection {
    // The interaction's stable id.
    uint64_t interaction;
    // The character that was tried as its master.
    SinewObject master;
    // What came nearest to filling the role.
    SinewMember member;
    // The tag or the value concerned.
    uint64_t name;
    // The index of the role that could not be filled.
    uint32_t role;
    // SINEW_REJECTION_REASON_*.
    uint32_t reason;
    // What was measured, in metres, radians and seconds whatever the world's axes, with angles to the master's left.
    float value;
    // The least that would pass.
    float min;
    // The most that would pass.
    float max;
    // Kept for later releases.
    uint32_t reserved;
} SinewRejection;

// Says why each interaction that an object asks for would not start now. It allocates: it is for debugging. Shared.
SinewStatus sinew_object_get_interaction_rejections(SinewWorld world,
                                                    SinewObject object,
                                                    SinewRejection *rejections,
                                                    uint32_t capacity,
                                                    uint32_t stride,
                                                    uint32_t *out_count);

// Counts, for each cell of a polar map around the master, the interactions of a name or type that can start with a
// role there. `counts` takes `rings` rows of `sectors`, from the inside; sectors begin behind the master and pass its
// right first. `out_radius` is in metres. A null `role` is each interaction's first after the master. `facing`, if not
// null, is that role's turn to the master's left in radians. Any thread.
SinewStatus sinew_interactions_get_coverage(SinewAsset set,
                                            const char *name,
                                            const char *role,
                                            const float *facing,
                                            uint32_t rings,
                                            uint32_t sectors,
                                            uint32_t *counts,
                                            float *out_radius);

// =====================================================================================================================
// Shared colliders
//
// Collider assets and tag tables are JSON of the kinds `colliders` and `tag_table`. A collider asset is a component.
// Its shapes are shared through every attachment that has such a component too, and chains and cloth collide with them.
// =====================================================================================================================

// Spheres at `position` and `to`, and everything between them. With both in one place it is a sphere.
#define SINEW_COLLIDER_CAPSULE 0

// A box about `position`.
#define SINEW_COLLIDER_BOX 1

// Everything behind a plane through `position`.
#define SINEW_COLLIDER_PLANE 2

// One shape that an object sees, in that object's base space, as of the last output phase.
typedef struct SinewCollider {
    // The object whose component holds it.
    SinewObject owner;
    // An object whose shapes of this tag have a higher priority, or null. Nothing collides with an overridden shape.
    SinewObject overridden_by;
    // The id of its tag, or 0.
    uint64_t tag;
    // Its place in its asset's `shapes`.
    uint32_t index;
    // Its owner's priority.
    int32_t priority;
    // 1 if it comes from terrain or a mount, and not from the object's own group.
    uint32_t lent;
    // SINEW_COLLIDER_*.
    uint32_t kind;
    // A capsule's first end, a box's middle, or a point on a plane.
    SinewVec3 position;
    // A capsule's second end, half a box's size, or a plane's normal.
    SinewVec3 to;
    // A box's rotation.
    SinewQuat rotation;
    // A capsule's radius at `position`.
    float radius;
    // A capsule's radius at `to`.
    float to_radius;
} SinewCollider;

// Gives an object's collider component a priority in place of its asset's, until the component is replaced. Shared.
SinewStatus sinew_object_set_collider_priority(SinewWorld world, SinewObject object, int32_t priority);

// Lets an object's group use the shapes of `lender`, such as a terrain or a ship, without being attached to it. Both
// need a collider component. A null `lender` ends the loan. Shared.
SinewStatus sinew_object_borrow_colliders(SinewWorld world, SinewObject object, SinewObject lender);

// Lists the shapes that an object sees, overridden ones included: its group's, then those that are lent to it. Shared.
SinewStatus sinew_object_get_colliders(SinewWorld world,
                                       SinewObject object,
                                       SinewCollider *colliders,
                                       uint32_t capacity,
                                       uint32_t stride,
                                       uint32_t *out_count);

// =====================================================================================================================
// Cloth
//
// A cloth is loaded as JSON of the kind "cloth" and added as a component. Draw its mesh with the vertices that
// `sinew_object_deform` gives for the cloth itself. The curve "cloth_weight" blends them with the skinned ones.
// =====================================================================================================================

// Gives the mesh to draw a cloth with, which you release: its render mesh, or else the simulated one after any
// splitting. It always has normals. Any thread.
SinewStatus sinew_cloth_create_mesh(SinewAsset cloth, SinewAsset *out_mesh);

// Makes a copy of a cloth with limits from your arrays, which you release. Each array is empty, which keeps what the
// JSON says, or has lengths in the unit of `axes`, a SINEW_AXES_*: one for each vertex of the simulated
// mesh before any splitting. A maximum distance of 0 pins a vertex. Any thread.
SinewStatus sinew_cloth_create_painted(SinewAsset cloth,
                                       const float *max_distances,
                                       uint32_t max_distance_count,
                                       uint32_t max_distances_stride,
                                       const float *backstops,
                                       uint32_t backstop_count,
                                       uint32_t backstops_stride,
                                       uint32_t axes,
                                       SinewAsset *out_cloth);

// =====================================================================================================================
// Feathers and shell fur
//
// Load a `fur` asset and add it as a component. Its emotions and `fur_weight` are curves. Results are in base space, on
// the skin of the last output phase, and have the layouts of `shaders/sinew.glsl`.
// =====================================================================================================================

// What a renderer must know of a fur.
typedef struct SinewFurInfo {
    // The feathers that each object gives.
    uint32_t feather_count;
    // The width of a feather's card, as a share of its length.
    float feather_width;
    // How many copies of the mesh to stack, or 0 if it has no shells.
    uint32_t shell_count;
    // The offsets that each object gives: one for each vertex of the mesh, or none if it has no shells.
    uint32_t shell_offset_count;
} SinewFurInfo;

// The skin where a feather grows, which never changes.
typedef struct SinewFeatherRoot {
    // The mesh's vertex colour, or white.
    float color[4];
    // The mesh's texture coordinates, or zeros.
    float uv[2];
    // The shares of the second and third of `vertices`. The first has the rest.
    float shares[2];
    // The corners of its triangle, to mix any other attribute.
    uint32_t vertices[3];
    // From 0 to 1, to vary its look.
    float random;
} SinewFeatherRoot;

// Where one feather is. Its card has its hinge at the origin and a length of 1 along the forward axis, and its outer
// face looks up.
typedef struct SinewFeatherInstance {
    // The hinge.
    SinewVec3 position;
    // The card's scale.
    float length;
    // The card's rotation.
    SinewQuat rotation;
} SinewFeatherInstance;

// The hair at one vertex.
typedef struct SinewShellOffset {
    // From the vertex to the hair's tip.
    SinewVec3 tip;
    // That vector's length, which is 0 where the skin is bare.
    float length;
} SinewShellOffset;

// Describes a fur. `struct_size` is `sizeof(SinewFurInfo)`. Any thread.
SinewStatus sinew_fur_get_info(SinewAsset fur, SinewFurInfo *out_info, uint32_t struct_size);

// Gives the skin where each feather grows, in the order of the instances. Any thread.
SinewStatus sinew_fur_get_feather_roots(SinewAsset fur,
                                        SinewFeatherRoot *roots,
                                        uint32_t capacity,
                                        uint32_t stride,
                                        uint32_t *out_count);

// Gives the feathers of a fur that each object has. Shared.
SinewStatus sinew_objects_get_feathers(SinewWorld world,
                                       const SinewObject *objects,
                                       uint32_t count,
                                       uint32_t objects_stride,
                                       SinewAsset fur,
                                       SinewFeatherInstance *feathers,
                                       uint32_t capacity,
                                       uint32_t stride,
                                       uint32_t *out_count);

// Gives the hair at each vertex of a fur that each object has. Shared.
SinewStatus sinew_objects_get_shell_offsets(SinewWorld world,
                                            const SinewObject *objects,
                                            uint32_t count,
                                            uint32_t objects_stride,
                                            SinewAsset fur,
                                            SinewShellOffset *offsets,
                                            uint32_t capacity,
                                            uint32_t stride,
                                            uint32_t *out_count);

// =====================================================================================================================
// Wind
//
// A world has one field of wind, which chains, cloth and fur feel. Lengths and speeds are in the world's units.
// =====================================================================================================================

// The wind that blows everywhere.
typedef struct SinewWindDesc {
    // Set by `sinew_wind_desc_init`.
    uint32_t struct_size;
    // Where the air goes on average, and how fast.
    SinewVec3 velocity;
    // How far gusts stray from that, as a share of its speed, from 0 to 2.
    float gusts;
    // The distance from one gust to the next. 0 stands for 8 m.
    float gust_size;
} SinewWindDesc;

// A ball of moving air, such as a blast, a breath or a fan. It fades to nothing at its radius.
typedef struct SinewWindSourceDesc {
    // Set by `sinew_wind_source_desc_init`.
    uint32_t struct_size;
    // How far it reaches. It must be set.
    float radius;
    // Its centre.
    SinewPosition position;
    // How fast the air spreads from the centre. Below 0 it gathers there, and the waves travel inward too.
    float speed;
    // Air that moves one way throughout, as from a fan.
    SinewVec3 velocity;
    // The distance between its waves. With 0 it blows steadily.
    float wavelength;
    // The waves that pass a point in a second.
    float frequency;
    // It swells, dies away and is removed within this many seconds. With 0 it stays.
    float seconds;
    // Must be 0.
    uint32_t reserved;
} SinewWindSourceDesc;

// Fills a descriptor with its defaults, which are no wind. `struct_size` is `sizeof(SinewWindDesc)`. Any thread.
SinewStatus sinew_wind_desc_init(SinewWindDesc *desc, uint32_t struct_size);

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewWindSourceDesc)`. Any thread.
SinewStatus sinew_wind_source_desc_init(SinewWindSourceDesc *desc, uint32_t struct_size);

// Sets the wind that blows everywhere. Its velocity and gusts may change in every frame. Exclusive.
SinewStatus sinew_world_set_wind(SinewWorld world, const SinewWindDesc *desc);

// Adds a source under an id of yours, or changes the one with that id. A change keeps its waves running, and restarts
// its `seconds` only if they differ. A world takes 64. Exclusive.
SinewStatus sinew_world_set_wind_source(SinewWorld world, uint64_t id, const SinewWindSourceDesc *desc);

// Ends a source at once. Exclusive.
SinewStatus sinew_world_remove_wind_source(SinewWorld world, uint64_t id);

// Writes the air's velocity at each position, so that your grass and particles can move with the fur. Shared.
SinewStatus sinew_world_sample_wind(SinewWorld world,
                                    const SinewPosition *positions,
                                    uint32_t count,
                                    uint32_t positions_stride,
                                    SinewVec3 *velocities,
                                    uint32_t velocities_stride);

// =====================================================================================================================
// Minds
//
// A mind is a component, authored as JSON. It notices objects that have a lure, walks to them and acts there. Its
// steps are offered as root motion, so you keep the last word on where it stands.
// =====================================================================================================================

// Withdraws every order.
#define SINEW_ORDER_RELEASE 0

// Sets the `urge` for `target`, and ends any shunning of it.
#define SINEW_ORDER_URGE 1

// Makes `target` the target, until it has been acted on or given up.
#define SINEW_ORDER_ATTEND 2

// Sends it to `place`.
#define SINEW_ORDER_GO_TO 3

// Gives the `path` to its target or place. With neither, the path's end is the place.
#define SINEW_ORDER_FOLLOW 4

// Gives the `action` to do on arrival, with no space check. With nowhere to go, it is done at once.
#define SINEW_ORDER_ACT 5

// Makes it give up its target or place.
#define SINEW_ORDER_GIVE_UP 6

// Makes it stand until another order sends it off or releases it. It still looks and catches.
#define SINEW_ORDER_WAIT 7

// Makes an object something that minds notice, and walk around.
typedef struct SinewLureDesc {
    // Set by `sinew_lure_desc_init`.
    uint32_t struct_size;
    // The joint that is looked at. The default, -1, is the base.
    int32_t joint;
    // Its key in a mind's `interests`.
    uint64_t kind;
    // Your id of its body in scene queries, or 0. An action may touch that body.
    uint64_t body;
    // From the joint to the point that is looked at, in the base's frame.
    SinewVec3 offset;
    // Its size about that point. With 0 nobody walks around it.
    float radius;
    // Multiplies the interest in it. The default is 1.
    float weight;
    // Must be 0.
    uint32_t reserved;
} SinewLureDesc;

// Your word, in place of one step of a mind's own. Only the fields that its kind names are read.
typedef struct SinewOrderDesc {
    // Set by `sinew_order_desc_init`.
    uint32_t struct_size;
    // A SINEW_ORDER_* kind.
    uint32_t kind;
    // An object with a lure.
    SinewObject target;
    // One of the mind's actions.
    uint64_t action;
    // In the world.
    SinewPosition place;
    // SinewPosition: points in the world.
    SinewArray path;
    // 0 or more.
    float urge;
    // Must be 0.
    uint32_t reserved;
} SinewOrderDesc;

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewLureDesc)`. Any thread.
SinewStatus sinew_lure_desc_init(SinewLureDesc *desc, uint32_t struct_size);

// Makes an object something that minds notice and walk around, or with a null `desc` ends that. Shared.
SinewStatus sinew_object_set_lure(SinewWorld world, SinewObject object, const SinewLureDesc *desc);

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewOrderDesc)`. Any thread.
SinewStatus sinew_order_desc_init(SinewOrderDesc *desc, uint32_t struct_size);

// Overrules one step of an object's mind, from the next decide phase on. Shared.
SinewStatus sinew_object_order(SinewWorld world, SinewObject object, const SinewOrderDesc *desc);

// =====================================================================================================================
// Navmeshes
//
// A mind plans its paths on a navmesh, which you bake from a level or load from a package.
// =====================================================================================================================

// A level, and the body to bake a navmesh for. Lengths are in the unit of `axes`.
typedef struct SinewNavmeshDesc {
    // Set by `sinew_navmesh_desc_init`.
    uint32_t struct_size;
    // The SINEW_AXES_* of the numbers. The default is SINEW_AXES_GLTF.
    uint32_t axes;
    // The name by which it is found.
    const char *name;
    // SinewVec3: the corners.
    SinewArray positions;
    // uint32_t: three to a triangle, which counts from both sides.
    SinewArray indices;
    // The body's width.
    float width;
    // Its height when it crouches.
    float height;
    // The highest step that it takes, or 0 for a quarter of its height.
    float step;
    // The steepest ground that it walks on in radians, or 0 for 40 degrees.
    float slope;
    // The side of a voxel, or 0 for a sixth of its width.
    float cell;
    // Must be 0.
    uint32_t reserved;
} SinewNavmeshDesc;

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewNavmeshDesc)`. Any thread.
SinewStatus sinew_navmesh_desc_init(SinewNavmeshDesc *desc, uint32_t struct_size);

// Bakes a navmesh, which you release. A library that was built without `navmesh` refuses, and loads only those in
// packages. Any thread.
SinewStatus sinew_navmesh_bake(const SinewNavmeshDesc *desc, SinewAsset *out_navmesh);

// Gives an object's mind the navmesh to walk on, with the place of its level, which must be upright and of scale 1.
// Giving the same one again moves the mind's plans with it. Shared.
SinewStatus sinew_object_set_navmesh(SinewWorld world,
                                     SinewObject object,
                                     SinewAsset navmesh,
                                     const SinewWorldTransform *place);

// =====================================================================================================================
// What a mind is doing, and why
// =====================================================================================================================

// Nothing is worth going to, or it was told to wait.
#define SINEW_MIND_STAGE_IDLE 0

// It has somewhere to go, but has no path yet or finds its way blocked.
#define SINEW_MIND_STAGE_WAITING 1

// It is on its way.
#define SINEW_MIND_STAGE_MOVING 2

// It has arrived, and is checking the space for its actions.
#define SINEW_MIND_STAGE_CHOOSING 3

// It is doing an action.
#define SINEW_MIND_STAGE_ACTING 4

// It stands for something that flies at it, or that it has caught.
#define SINEW_MIND_STAGE_CATCHING 5

// Nothing has happened yet.
#define SINEW_MIND_REASON_NONE 0

// The target's level was the highest.
#define SINEW_MIND_REASON_HIGHEST 1

// Its level was well above the last target's for a while.
#define SINEW_MIND_REASON_OUTDONE 2

// Something was thrown.
#define SINEW_MIND_REASON_THROWN 3

// You said so.
#define SINEW_MIND_REASON_ORDERED 4

// It got there, and did what it came for.
#define SINEW_MIND_REASON_DONE 5

// No path leads there, or you gave none in time.
#define SINEW_MIND_REASON_NO_PATH 6

// A path leads there, but no curve along it fits the body.
#define SINEW_MIND_REASON_NO_ROOM 7

// Something stood in the way for too long.
#define SINEW_MIND_REASON_BLOCKED 8

// The pursuit took too long.
#define SINEW_MIND_REASON_TOOK_TOO_LONG 9

// The target was destroyed, lost its lure, or went out of range.
#define SINEW_MIND_REASON_LOST 10

// A wall is between it and the target.
#define SINEW_MIND_REASON_HIDDEN 11

// None of the target's actions can be done there.
#define SINEW_MIND_REASON_NO_ACTION 12

// The character is not on its navmesh.
#define SINEW_MIND_REASON_OFF_MESH 13

// Its navmesh was baked for a smaller body.
#define SINEW_MIND_REASON_TOO_LARGE 14

// The action has not been checked, or a better one was clear.
#define SINEW_VERDICT_UNTRIED 0

// It has room, and was chosen.
#define SINEW_VERDICT_CLEAR 1

// Its motion would touch the surroundings.
#define SINEW_VERDICT_TOUCHES 2

// Nobody answered its queries. It is done only if no other is clear.
#define SINEW_VERDICT_UNANSWERED 3

// The character has no layer or graph with its clip.
#define SINEW_VERDICT_NO_CLIP 4

// What a mind is doing, as of the last decide phase.
typedef struct SinewMindStatus {
    // What it attends to, or null.
    SinewObject target;
    // The action that it is doing, or 0.
    uint64_t action;
    // A SINEW_MIND_STAGE_*.
    uint32_t stage;
    // A SINEW_MIND_REASON_*: why it took up its target, or if it has none, why it left the last.
    uint32_t reason;
    // The length of the path that is left.
    float remaining;
    // How fast it is going.
    float speed;
    // Kept for later releases.
    uint32_t reserved[2];
} SinewMindStatus;

// A mind's interest in one thing.
typedef struct SinewInterestLevel {
    // The thing.
    SinewObject object;
    // Its lure's kind.
    uint64_t kind;
    // The urge, times the lure's weight, times how near it is. The highest wins.
    float level;
    // It rises with time, and is spent once acted on.
    float urge;
    // How far it is.
    float distance;
    // The seconds for which it is still ignored, after it was given up.
    float shunned;
    // A SINEW_MIND_REASON_*: how the last visit to it ended.
    uint32_t outcome;
    // Kept for later releases.
    uint32_t reserved;
} SinewInterestLevel;

// One candidate action at the last target that a mind reached.
typedef struct SinewActionChoice {
    // Its name.
    uint64_t action;
    // Its authored score, lessened if it was done lately.
    float score;
    // A SINEW_VERDICT_*.
    uint32_t verdict;
} SinewActionChoice;

// Gives what each object's mind is doing, and why. Shared.
SinewStatus sinew_objects_get_mind_statuses(SinewWorld world,
                                            const SinewObject *objects,
                                            uint32_t count,
                                            uint32_t objects_stride,
                                            SinewMindStatus *statuses,
                                            uint32_t statuses_stride);

// Gives the interest of an object's mind in each thing that it has noticed. Shared.
SinewStatus sinew_object_get_interest_levels(SinewWorld world,
                                             SinewObject object,
                                             SinewInterestLevel *levels,
                                             uint32_t capacity,
                                             uint32_t stride,
                                             uint32_t *out_count);

// Gives the candidate actions at the last target that an object's mind reached, best first. Shared.
SinewStatus sinew_object_get_action_choices(SinewWorld world,
                                            SinewObject object,
                                            SinewActionChoice *choices,
                                            uint32_t capacity,
                                            uint32_t stride,
                                            uint32_t *out_count);

// Gives four control points for each Bezier curve that an object's mind has planned and not yet walked. Shared.
SinewStatus sinew_object_get_planned_curves(SinewWorld world,
                                            SinewObject object,
                                            SinewPosition *points,
                                            uint32_t capacity,
                                            uint32_t stride,
                                            uint32_t *out_count);

// =====================================================================================================================
// Creatures: looking and catching
//
// These calls are for objects with a `creature_rig` that has a `head`. A mind, while it has a target, sets both targets
// itself. The SINEW_EVENT_CATCH_* events say when your physics should hand a body over, and take it back.
// =====================================================================================================================

// It will catch what comes within reach.
#define SINEW_CATCH_STAGE_READY 0

// Its mouth is on the way.
#define SINEW_CATCH_STAGE_REACHING 1

// It has something in its jaws.
#define SINEW_CATCH_STAGE_HOLDING 2

// It has missed or let go, and its head is coming back.
#define SINEW_CATCH_STAGE_RECOVERING 3

// What one creature looks at. It holds until it is set again.
typedef struct SinewLookTarget {
    // The creature.
    SinewObject object;
    // A point in the world.
    SinewPosition position;
    // 1 looks at it, and 0 at nothing.
    uint32_t active;
    // Must be 0.
    uint32_t reserved;
} SinewLookTarget;

// What one creature should catch if it comes within reach. One that is not renewed flies on under gravity.
typedef struct SinewCatchTarget {
    // The creature.
    SinewObject object;
    // The object that is thrown, which the creature then carries. With null you move your own.
    SinewObject thrown;
    // Its centre, as the coming frame will show it.
    SinewPosition position;
    // Its velocity there, in lengths a second.
    SinewVec3 velocity;
    // Half its thickness between the jaws.
    float radius;
    // 1 sets it, and 0 takes the creature's target away.
    uint32_t active;
    // Must be 0.
    uint32_t reserved;
} SinewCatchTarget;

// A creature's catching as of the last frame, and where it can catch: part of a shell about its neck's root.
typedef struct SinewCatchInfo {
    // What it reaches for, holds or has just let go of, or null.
    SinewObject object;
    // While it reaches, where the jaws will close. While it holds, and just after, the centre of its catch.
    SinewPosition position;
    // The shell's centre.
    SinewPosition region_origin;
    // The held object's rotation. If the catch is no object, how it has turned since it was gripped.
    SinewQuat rotation;
    // Turns the world's forward and up into the region's.
    SinewQuat region_rotation;
    // The velocity of its catch, for handing that back to physics.
    SinewVec3 velocity;
    // SINEW_CATCH_STAGE_*.
    uint32_t stage;
    // While it reaches, the seconds until the jaws close.
    float seconds;
    // The region's least distance from its origin.
    float region_near;
    // Its greatest.
    float region_far;
    // How far it goes to either side of forward, in radians.
    float region_yaw;
    // Its lowest angle above forward.
    float region_low;
    // Its highest.
    float region_high;
} SinewCatchInfo;

// Sets what any creatures look at. Shared.
SinewStatus sinew_objects_set_look_targets(SinewWorld world,
                                           const SinewLookTarget *targets,
                                           uint32_t count,
                                           uint32_t stride);

// Sets what any creatures should catch. Call it in every frame of a flight. Shared.
SinewStatus sinew_objects_set_catch_targets(SinewWorld world,
                                            const SinewCatchTarget *targets,
                                            uint32_t count,
                                            uint32_t stride);

// Describes a creature's catching. `struct_size` is `sizeof(SinewCatchInfo)`. Shared.
SinewStatus sinew_object_get_catch_info(SinewWorld world,
                                        SinewObject object,
                                        SinewCatchInfo *out_info,
                                        uint32_t struct_size);

// Makes a creature let go of what it holds, if anything. Its next frame sends SINEW_EVENT_CATCH_RELEASED. Shared.
SinewStatus sinew_object_release_catch(SinewWorld world, SinewObject object);

// =====================================================================================================================
// Ragdolls
//
// A ragdoll and its controllers are components, loaded from JSON of the kinds `ragdoll` and `ragdoll_controller`.
// With the built-in physics, they need only a behaviour.
// =====================================================================================================================

// The animation plays. Only parts that are let go, or that were just hit, are simulated.
#define SINEW_RAGDOLL_BEHAVIOR_ANIMATED 0

// The muscles are slack.
#define SINEW_RAGDOLL_BEHAVIOR_LIMP 1

// The muscles track the animation's joint angles.
#define SINEW_RAGDOLL_BEHAVIOR_POWERED 2

// It keeps its balance with its feet in place.
#define SINEW_RAGDOLL_BEHAVIOR_BALANCE 3

// It keeps its balance, and steps when it must.
#define SINEW_RAGDOLL_BEHAVIOR_STAGGER 4

// It breaks a fall with its arms and legs.
#define SINEW_RAGDOLL_BEHAVIOR_BRACE 5

// It curls up with its arms around its head.
#define SINEW_RAGDOLL_BEHAVIOR_PROTECT_HEAD 6

// It plays the get-up clip that suits how it lies, and then is animated.
#define SINEW_RAGDOLL_BEHAVIOR_GET_UP 7

// It changes the pose, or is about to.
#define SINEW_SENSED_ACTIVE 1

// Its bodies are in a physics world.
#define SINEW_SENSED_SIMULATED 2

// A foot is in the air for a step.
#define SINEW_SENSED_STEPPING 4

// It stands calmly on both feet, ready to be animated again.
#define SINEW_SENSED_STEADY 8

// It is past saving itself by a step, or has fallen.
#define SINEW_SENSED_FALLING 16

// Its trunk or head is on the ground.
#define SINEW_SENSED_DOWN 32

// Its chest faces up rather than down.
#define SINEW_SENSED_FACE_UP 64

// Settings for some of a ragdoll's bodies.
typedef struct SinewRagdollPartDesc {
    // Set by `sinew_ragdoll_part_desc_init`.
    uint32_t struct_size;
    // How much of physics shows while the rest is animated, from 0 (the default) to 1.
    float physics;
    // A factor on the muscles' strength, from 0, which is limp, to 100. The default is 1.
    float strength;
    // The same for their stiffness.
    float stiffness;
    // The same for their damping.
    float damping;
} SinewRagdollPartDesc;

// What a ragdoll is doing, and what it senses. All but `behavior`, `flags` and `hit` are 0 unless it is simulated.
typedef struct SinewRagdollState {
    // Its centre of mass, while it is simulated.
    SinewPosition center;
    // The velocity of that.
    SinewVec3 velocity;
    // A `SINEW_RAGDOLL_BEHAVIOR_*`. After getting up it is `SINEW_RAGDOLL_BEHAVIOR_ANIMATED`.
    uint32_t behavior;
    // `SINEW_SENSED_*` bits.
    uint32_t flags;
    // The speed that pushes have just given the whole body. It holds for two frames.
    float hit;
    // How far from its feet it would have to press the ground to stop. It is 0 while it is in balance.
    float imbalance;
    // The radians by which its chest leans from upright.
    float tilt;
    // The seconds for which no body has moved faster than 0.3 m/s.
    float still;
    // Kept for later releases.
    uint32_t reserved[3];
} SinewRagdollState;

// Writes a ragdoll's JSON with its generated bodies written out, to edit. `out_size` counts the closing zero. Any thread.
SinewStatus sinew_ragdoll_get_json(SinewAsset ragdoll,
                                   char *text,
                                   uint32_t capacity,
                                   uint32_t *out_size);

// Sets what an object's ragdoll does, as a `SINEW_RAGDOLL_BEHAVIOR_*`, until this call or its graph next changes that. An
// animated ragdoll watches the animation for one frame before it starts, to take over its velocities. Shared.
SinewStatus sinew_object_set_ragdoll_behavior(SinewWorld world,
                                              SinewObject object,
                                              uint32_t behavior);

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewRagdollPartDesc)`. Any thread.
SinewStatus sinew_ragdoll_part_desc_init(SinewRagdollPartDesc *desc, uint32_t struct_size);

// Sets the bodies at and below a joint. Shared.
SinewStatus sinew_object_set_ragdoll_part(SinewWorld world,
                                          SinewObject object,
                                          uint32_t joint,
                                          const SinewRagdollPartDesc *desc);

// Gives the body that carries a joint an impulse. It acts at a `point` in the world or, with null, at its centre. If
// the ragdoll is animated, that part reacts to the hit and recovers. Shared.
SinewStatus sinew_object_push_ragdoll(SinewWorld world,
                                      SinewObject object,
                                      uint32_t joint,
                                      const SinewVec3 *impulse,
                                      const SinewPosition *point);

// Gives what each object's ragdoll is doing, and what it senses. Shared.
SinewStatus sinew_objects_get_ragdoll_states(SinewWorld world,
                                             const SinewObject *objects,
                                             uint32_t count,
                                             uint32_t objects_stride,
                                             SinewRagdollState *states,
                                             uint32_t states_stride);

// =====================================================================================================================
// Ragdolls in your own physics
//
// Choose SINEW_PHYSICS_HOST, and build the bodies from `sinew_object_get_ragdoll_description`. Then, between the adjust
// and the physics phase, surround each of your steps with `sinew_object_drive_ragdoll` and
// `sinew_object_set_ragdoll_bodies`.
//
// A body's frame is its shape's, at its centre of mass. A joint twists or hinges about its frame's sideways axis, which
// is X, or Y in Unreal's axes. Masses are kilograms, and all other units follow from the world's unit of length.
// =====================================================================================================================

// Sinew's own rigid bodies, against the built-in scene. It is the default in a build that has them.
#define SINEW_PHYSICS_BUILT_IN 0

// The host's.
#define SINEW_PHYSICS_HOST 1

// The ragdoll is not simulated. Take the body out of the physics world.
#define SINEW_BODY_MODE_OFF 0

// The animation moves the body, whatever it meets.
#define SINEW_BODY_MODE_KINEMATIC 1

// Forces move the body.
#define SINEW_BODY_MODE_DYNAMIC 2

// One body of a ragdoll, and the joint that it hangs by.
typedef struct SinewBody {
    // A bit for each body of the same ragdoll that it must not collide with.
    uint64_t ignores;
    // The skeleton's joint that it moves.
    uint32_t joint;
    // The earlier body that it hangs from. The first has -1, and no joint.
    int32_t parent;
    // Kilograms.
    float mass;
    // Its moments of inertia about its own axes.
    SinewVec3 inertia;
    // The coefficient of friction of its contacts.
    float friction;
    // A capsule's radius, or 0 for a box.
    float radius;
    // Half the length of a capsule's segment, which lies along the body's up axis.
    float half_length;
    // Half a box's extent along each axis.
    SinewVec3 half_size;
    // Its frame, from the position and rotation of the skeleton's joint.
    SinewTransform in_joint;
    // The joint's frame in its own. At angles of 0 it meets `anchor_in_parent`.
    SinewTransform anchor;
    // The joint's frame in the parent's.
    SinewTransform anchor_in_parent;
    // The lowest radians about each of the joint's axes: the twist, and the parts of the swing's rotation vector.
    SinewVec3 lowest;
    // The highest.
    SinewVec3 highest;
    // 1 if the joint only twists.
    uint32_t hinge;
    // Kept for later releases.
    uint32_t reserved;
} SinewBody;

// Where a body is in the world, and how it moves.
typedef struct SinewBodyState {
    // Of its centre of mass.
    SinewPosition position;
    // Of its shape.
    SinewQuat rotation;
    // Of its centre of mass.
    SinewVec3 velocity;
    // Its angular velocity, in radians a second about the world's axes.
    SinewVec3 spin;
    // 1 if it presses on anything but its own ragdoll, and otherwise 0.
    uint32_t touching;
    // Must be 0.
    uint32_t reserved;
} SinewBodyState;

// The muscles and limits of a joint for one step, as three motors about `axes`. A hinge has only the sideways one.
//
// Each gives the body `stiffness * (error - angle) + damping * (spin - speed)`, up to `max_torque` either way, and
// its parent the opposite. The angle counts from the start of the step.
typedef struct SinewMotor {
    // The rotation in the world that the body is pulled to, for engines whose drives take a rotation.
    SinewQuat target;
    // The motors' axes in the world. They are fixed in the parent for the step.
    SinewQuat axes;
    // Radians to the target.
    SinewVec3 error;
    // The wanted angular velocity relative to the parent.
    SinewVec3 spin;
    // What the muscles can give at the present angle and speed.
    SinewVec3 max_torque;
    // Radians from the present angles to the lower limits. They are 0 or less while the limits hold.
    SinewVec3 to_lowest;
    // Radians to the upper limits.
    SinewVec3 to_highest;
    // Torque for each radian.
    float stiffness;
    // Torque for each radian a second.
    float damping;
} SinewMotor;

// What a physics engine is to do with one body in its next step.
typedef struct SinewBodyDrive {
    // The body at the start of the step.
    SinewBodyState state;
    // Its joint, if it is dynamic and has a parent.
    SinewMotor motor;
    // A `SINEW_BODY_MODE_*`.
    uint32_t mode;
    // 1 if your body must be given `state` first: at the start, after a push or a teleport, and in every step of a
    // kinematic body.
    uint32_t reset;
    // Kept for later releases.
    uint32_t reserved;
} SinewBodyDrive;

// Chooses the `SINEW_PHYSICS_*` that moves an object's ragdoll. A build without the `physics` feature answers
// `SINEW_ERROR_UNSUPPORTED` for the built-in one. Shared.
SinewStatus sinew_object_set_ragdoll_physics(SinewWorld world, SinewObject object, uint32_t physics);

// Gives an object's ragdoll at the object's scale, each body after its parent. Shared.
SinewStatus sinew_object_get_ragdoll_description(SinewWorld world,
                                                 SinewObject object,
                                                 SinewBody *bodies,
                                                 uint32_t capacity,
                                                 uint32_t stride,
                                                 uint32_t *out_count);

// Runs the ragdoll's behaviour for your next physics step, which lasts `seconds` (at most 0.1), and gives a drive for
// each body. Call it after the adjust phase, once before each step. With too small a buffer it runs nothing. Shared.
SinewStatus sinew_object_drive_ragdoll(SinewWorld world,
                                       SinewObject object,
                                       float seconds,
                                       SinewBodyDrive *drives,
                                       uint32_t capacity,
                                       uint32_t stride,
                                       uint32_t *out_count);

// Hands back every body after a step of your physics. They are ignored while the ragdoll is off. Shared.
SinewStatus sinew_object_set_ragdoll_bodies(SinewWorld world,
                                            SinewObject object,
                                            const SinewBodyState *bodies,
                                            uint32_t count,
                                            uint32_t stride);

// Gives the bodies of an object's ragdoll, or none if it is not simulated. Shared.
SinewStatus sinew_object_get_ragdoll_bodies(SinewWorld world,
                                            SinewObject object,
                                            SinewBodyState *bodies,
                                            uint32_t capacity,
                                            uint32_t stride,
                                            uint32_t *out_count);

// =====================================================================================================================
// Levels of detail
//
// They are a component, loaded from JSON of the kind `detail_levels`. An object has the first level until it is given
// an importance. Its events and root motion are the same at every level.
// =====================================================================================================================

// How much one object matters.
typedef struct SinewImportance {
    // An object with levels of detail.
    SinewObject object;
    // 0 or more, on the scale of its asset's thresholds, such as its share of the screen's height.
    float importance;
    // Must be 0.
    uint32_t reserved;
} SinewImportance;

// Sets importances, which hold until they are set again. Shared.
SinewStatus sinew_objects_set_importances(SinewWorld world,
                                          const SinewImportance *importances,
                                          uint32_t count,
                                          uint32_t stride);

// Coarsens the least important objects until the work of all levels is within a budget, in which a character at full
// detail counts 1. It gives that work, which is over budget only if all are at their last level. The choice holds until
// the next call. Exclusive.
SinewStatus sinew_world_fit_detail(SinewWorld world, float budget, float *out_work);

// Gives an object's level as of the last frame, from 0. It has a fraction while it changes. Shared.
SinewStatus sinew_object_get_detail_level(SinewWorld world, SinewObject object, float *out_level);

// =====================================================================================================================
// Flocks
//
// A flock is a component, loaded from JSON of the kind `flock`. The object that has it, which may be a prop, holds the
// agents. They move in the decide phase.
// =====================================================================================================================

// A flock goes where it likes.
#define SINEW_FLOCK_GOAL_NONE 0

// It goes one way.
#define SINEW_FLOCK_GOAL_DIRECTION 1

// It goes to a place, and mills about there.
#define SINEW_FLOCK_GOAL_POSITION 2

// One member of a flock.
typedef struct SinewAgent {
    // The host's number for it, which is unique in its flock.
    uint64_t id;
    // The character that it drives, or null. Such an agent is where its character is, and ends with it.
    SinewObject object;
    // On the ground, its feet's; in the air, its centre's. Ignored where an agent with a character is set.
    SinewPosition position;
    // That of a base which faces the way that it goes. Where an agent is set, it counts only with no character and no
    // velocity, and may be all zero.
    SinewQuat rotation;
    // A length in a second.
    SinewVec3 velocity;
    // Must be 0.
    uint32_t reserved;
} SinewAgent;

// Adds agents to a flock, each in the place of any with its id. Shared.
SinewStatus sinew_flock_set_agents(SinewWorld world,
                                   SinewObject flock,
                                   const SinewAgent *agents,
                                   uint32_t count,
                                   uint32_t stride);

// Takes agents out of a flock by their ids. Their characters stay. Shared.
SinewStatus sinew_flock_remove_agents(SinewWorld world,
                                      SinewObject flock,
                                      const uint64_t *ids,
                                      uint32_t count,
                                      uint32_t stride);

// Gives a flock's agents, in the order of their ids. Shared.
SinewStatus sinew_flock_get_agents(SinewWorld world,
                                   SinewObject flock,
                                   SinewAgent *agents,
                                   uint32_t capacity,
                                   uint32_t stride,
                                   uint32_t *out_count);

// Sets a flock's general direction. `kind` is a `SINEW_FLOCK_GOAL_` constant, and `target` the direction or the place,
// or null for no goal. Shared.
SinewStatus sinew_flock_set_goal(SinewWorld world, SinewObject flock, uint32_t kind, const SinewPosition *target);

// Replaces the obstacles, at most 4,096, that a flock's agents steer around and never enter. Shared.
SinewStatus sinew_flock_set_obstacles(SinewWorld world,
                                      SinewObject flock,
                                      const SinewObstacle *obstacles,
                                      uint32_t count,
                                      uint32_t stride);

// Replaces what a flock's agents flee, at most 4,096 things. Each is feared as far as its radius. Shared.
SinewStatus sinew_flock_set_threats(SinewWorld world,
                                    SinewObject flock,
                                    const SinewObstacle *threats,
                                    uint32_t count,
                                    uint32_t stride);

// =====================================================================================================================
// Aids for an editor
//
// These calls propose JSON to show, edit and load, and measure clips. They allocate, and need no world.
// =====================================================================================================================

// What to fit colliders to.
typedef struct SinewFitDesc {
    // Set by `sinew_fit_desc_init`.
    uint32_t struct_size;
    // The asset's priority. The default is 0.
    int32_t priority;
    // The asset's name.
    const char *name;
    // The skeleton whose joints carry the capsules.
    SinewAsset skeleton;
    // SinewAsset: skinned or rigid meshes of that skeleton.
    SinewArray meshes;
    // SinewFitPart, optional. With none, every joint that carries a hundredth of the skin gets one capsule.
    SinewArray parts;
    // The name of the table of the parts' tags. May be null.
    const char *tag_table;
    // About what share of each joint's skin ends up inside, from 0.05 to 0.99. The default is 0.8.
    float coverage;
    // Must be 0.
    uint32_t reserved;
} SinewFitDesc;

// A joint to fit capsules to. Its skin is every vertex on which it has the most weight.
typedef struct SinewFitPart {
    // Its name.
    const char *joint;
    // Its capsules' tag, which is needed if there is a `tag_table`. May be null.
    const char *tag;
    // How many capsules it gets, from 1 to 4. A flat trunk takes two.
    uint32_t pieces;
    // Must be 0.
    uint32_t reserved;
} SinewFitPart;

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewFitDesc)`. Any thread.
SinewStatus sinew_fit_desc_init(SinewFitDesc *desc, uint32_t struct_size);

// Fits tapered capsules to meshes, and gives the JSON of a collider asset. `capacity` and `out_size` count bytes, with
// the closing zero. Any thread.
SinewStatus sinew_colliders_fit(const SinewFitDesc *desc, char *json, uint32_t capacity, uint32_t *out_size);

// Finds the spine, legs, neck and tail of a skeleton by its shape, and gives the JSON of a creature rig. At rest it
// must stand on the ground and face forward. `capacity` and `out_size` count bytes, with the closing zero. Any thread.
SinewStatus sinew_creature_rig_propose(SinewAsset skeleton, char *json, uint32_t capacity, uint32_t *out_size);

// Gives the velocity, in `axes`, at which a creature's feet slide least in a clip. Any thread.
SinewStatus sinew_creature_rig_get_clip_velocity(SinewAsset rig,
                                                 SinewAsset clip,
                                                 uint32_t axes,
                                                 SinewVec3 *out_velocity);

// Gives the velocity, in `axes`, at which the feet do not slide in one of a graph's `clips`, whether it travels or
// stays in place. Any thread.
SinewStatus sinew_graph_get_clip_velocity(SinewAsset graph, const char *name, uint32_t axes, SinewVec3 *out_velocity);

// =====================================================================================================================
// Cooking
//
// For a pipeline of your own: clean and encode clips from your arrays, and pack any assets as the bytes of a `.sinew`
// package, which `sinew_file_load` reads. These calls allocate, and need no importer.
// =====================================================================================================================

// The steps between a take's keys and its encoding, in the order of the fields. By default none is taken.
typedef struct SinewCookDesc {
    // Set by `sinew_cook_desc_init`.
    uint32_t struct_size;
    // 1 drops a first frame that the motion jumps away from.
    uint32_t drop_t_pose;
    // 1 mends frames at which a joint leaps away and returns at once.
    uint32_t mend_spikes;
    // 1 raises or lowers the clip to `floor`.
    uint32_t has_floor;
    // The height that a toe on the ground should have, in metres.
    float floor;
    // 1 swaps left and right.
    uint32_t mirror;
    // How many times as fast it plays, or 0 to leave it.
    float speed;
    // The seconds over which its end is bent into its start, which makes it a loop, or 0.
    float loop_blend;
    // The frames in a second to re-key it to, or 0.
    float fps;
    // Must be 0.
    uint32_t reserved;
    // A retargeter from the clip's skeleton to the one that the result is for, or null.
    SinewAsset retargeter;
} SinewCookDesc;

// What cooking did to a clip.
typedef struct SinewCookInfo {
    // A few words on each step that changed it, joined by "; ".
    char notes[512];
} SinewCookInfo;

// What goes into a package.
typedef struct SinewPackageDesc {
    // Set by `sinew_package_desc_init`.
    uint32_t struct_size;
    // Must be 0.
    uint32_t reserved;
    // SinewAsset: skeletons, clips, meshes, masks, or whole loaded files. A clip or a mask brings its skeleton.
    SinewArray assets;
    // SinewDocument, optional. Their names must resolve among `assets` or in the library.
    SinewArray documents;
} SinewPackageDesc;

// The text of an authored asset.
typedef struct SinewDocument {
    // Its file's name, which names the asset unless the text does.
    const char *file;
    // Its JSON, closed with a zero.
    const char *text;
} SinewDocument;

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewCookDesc)`. Any thread.
SinewStatus sinew_cook_desc_init(SinewCookDesc *desc, uint32_t struct_size);

// Cleans, retargets and encodes a clip, which you release. `out_info` may be null; `struct_size` is
// `sizeof(SinewCookInfo)`. Any thread.
SinewStatus sinew_clip_cook(const SinewClipDesc *desc,
                            const SinewCookDesc *steps,
                            SinewAsset *out_clip,
                            SinewCookInfo *out_info,
                            uint32_t struct_size);

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewPackageDesc)`. Any thread.
SinewStatus sinew_package_desc_init(SinewPackageDesc *desc, uint32_t struct_size);

// Gives a package's bytes, which are the same for the same content. `capacity` and `out_size` count bytes. Any thread.
SinewStatus sinew_package_write(const SinewPackageDesc *desc,
                                void *bytes,
                                uint32_t capacity,
                                uint32_t *out_size);

// Writes a package to a file. If that fails, the file that was there is left whole. Any thread.
SinewStatus sinew_package_save(const SinewPackageDesc *desc, const char *path);

// =====================================================================================================================
// Recording
//
// Records any stretch of your own game for `sinew view`: poses, meshes, cloth, fur, the built-in scene, debug lines,
// events and decisions. A world has at most one recording under way. It changes no result, and these calls allocate.
// =====================================================================================================================

// What a recording keeps.
typedef struct SinewRecordingDesc {
    // Set by `sinew_recording_desc_init`.
    uint32_t struct_size;
    // Frames kept in a second, whatever your own rate. The default is 30.
    float fps;
    // Only the latest so many seconds are kept. The default is 60.
    float seconds;
    // Old frames are also dropped when all take about so many MiB. The default is 256.
    uint32_t max_megabytes;
    // The SINEW_OVERLAY_* whose debug lines are kept. The default is SINEW_OVERLAY_ALL.
    uint32_t overlays;
    // How many objects are recorded without `sinew_recording_add_object`, the oldest first. The default is 64.
    uint32_t untracked_count;
    // The page's heading, or null.
    const char *title;
} SinewRecordingDesc;

// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewRecordingDesc)`. Any thread.
SinewStatus sinew_recording_desc_init(SinewRecordingDesc *desc, uint32_t struct_size);

// Begins a recording. It is refused while one is under way. Shared.
SinewStatus sinew_recording_begin(SinewWorld world, const SinewRecordingDesc *desc);

// Records an object from now on under a name, with whatever it carries. With `followed` 1 the camera follows it. Shared.
SinewStatus sinew_recording_add_object(SinewWorld world,
                                       SinewObject object,
                                       const char *name,
                                       uint32_t followed);

// Adds a mesh that never moves, such as a piece of a level that only your own physics knows. Shared.
SinewStatus sinew_recording_add_scenery(SinewWorld world, SinewAsset mesh, const SinewWorldTransform *place);

// Marks the timeline with a text of yours, about a recorded object or, with the null handle, about none. Shared.
SinewStatus sinew_recording_add_note(SinewWorld world, SinewObject object, const char *note);

// Looks at the world. Call it after each frame, with the seconds since the last call. Shared.
SinewStatus sinew_recording_capture(SinewWorld world, float dt);

// Gives the bytes of a file of what is kept so far, and goes on recording. `capacity` and `out_size` count bytes.
// Asking for the size costs as much as the bytes. Shared.
SinewStatus sinew_recording_write(SinewWorld world, void *bytes, uint32_t capacity, uint32_t *out_size);

// Writes that file, and goes on recording. If it fails, the file that was there is left whole. Shared.
SinewStatus sinew_recording_save(SinewWorld world, const char *path);

// Ends the recording, if there is one, and frees what it kept. Destroying the world does so too. Shared.
SinewStatus sinew_recording_end(SinewWorld world);

#ifdef __cplusplus
} // extern "C"
#endif

#endif // SINEW_H
