"""Prints Godot's extension_api.json with only the classes that this extension and the `godot` crate name.

The crate generates Rust for every class, which is slow to check. What stays is unchanged.
"""

import json
import re
import sys
from pathlib import Path

# The crate's own code names these. Others come in by a `use godot::classes::`.
CRATE_CLASSES = (
    "ClassDB EditorPlugin Engine FileAccess MultiplayerAPI MultiplayerPeer Node2D Node3D OS PackedScene "
    "ResourceLoader ResourceSaver SceneTree Script ScriptExtension ScriptLanguage Window"
)


def words(text):
    return set(re.findall(r"\w+", text))


def types_of(member):
    parts = [member.get("return_value", {}), *member.get("arguments", [])]
    return words(" ".join(part.get("type", "") for part in parts))


def main():
    api = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    classes = {entry["name"]: entry for entry in api["classes"]}
    sources = (Path(__file__).parent / "src").glob("**/*.rs")
    code = " ".join(source.read_text(encoding="utf-8") for source in sources)
    named = words(" ".join(re.findall(r"use godot::classes::[^;]*", code)))

    kept = set()
    # PhysicsDirectSpaceState3D is reached through a World3D.
    for name in [*words(CRATE_CLASSES), "World3D", *(named & classes.keys())]:
        while name:
            kept.add(name)
            name = classes[name].get("inherits")
    dropped = classes.keys() - kept

    api["classes"] = [entry for entry in api["classes"] if entry["name"] in kept]
    for entry in api["classes"]:
        for key in ("methods", "signals"):
            if key in entry:
                entry[key] = [member for member in entry[key] if not types_of(member) & dropped]
    api["singletons"] = [entry for entry in api["singletons"] if entry["type"] in kept]
    api["native_structures"] = [entry for entry in api["native_structures"] if not words(entry["format"]) & dropped]
    json.dump(api, sys.stdout)


main()
