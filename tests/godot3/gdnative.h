// The little of Godot 3's GDNative interface (core 1.0) that the test needs.
#ifndef SINEW_TESTS_GDNATIVE_H
#define SINEW_TESTS_GDNATIVE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    void *data;
} GodotString;

typedef struct {
    uint64_t opaque[3];
} GodotVariant;

typedef struct {
    float rows[3][3];
    float origin[3];
} GodotTransform;

typedef void (*GodotFunction)(void);

typedef struct {
    unsigned type, major, minor;
    const void *next;
    unsigned extension_count;
    const void *extensions;
    GodotFunction functions[];
} GodotApi;

typedef struct {
    bool in_editor;
    uint64_t api_hashes[3];
    GodotFunction reporters[2];
    void *library;
    const GodotApi *api;
} GodotInitOptions;

typedef struct {
    const GodotVariant *(*array_item)(void *array, int index);
    void (*make_bool)(GodotVariant *variant, bool value);
    void *(*as_object)(const GodotVariant *variant);
    GodotString (*make_string)(const char *utf8);
    void (*destroy_string)(GodotString *string);
    void *(*find_method)(const char *class_name, const char *name);
    // An integer argument is an int64_t.
    void (*call)(void *method, void *object, const void **arguments, void *result);
} Godot;

// The numbers are places in the table, whose order is fixed for all of Godot 3.
static inline Godot godot_from(const GodotApi *api) {
    return (Godot){
        .array_item = (const GodotVariant *(*)(void *, int))api->functions[334],
        .make_bool = (void (*)(GodotVariant *, bool))api->functions[510],
        .as_object = (void *(*)(const GodotVariant *))api->functions[554],
        .make_string = (GodotString(*)(const char *))api->functions[681],
        .destroy_string = (void (*)(GodotString *))api->functions[721],
        .find_method = (void *(*)(const char *, const char *))api->functions[732],
        .call = (void (*)(void *, void *, const void **, void *))api->functions[733],
    };
}

#endif
