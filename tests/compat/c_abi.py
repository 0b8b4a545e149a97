"""Fails unless a header and a library only add to a pinned header: c_abi.py PINNED CURRENT LIBRARY SOURCES"""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Struct:
    size: int
    alignment: int
    # Each field's offset and type, by its name.
    fields: dict[str, tuple[int, str]]

    def ends(self) -> dict[str, int]:
        """Where the room of each field ends."""
        return dict(zip(self.fields, [offset for offset, _ in self.fields.values()][1:] + [self.size]))


@dataclass
class Abi:
    constants: dict[str, str]
    functions: dict[str, str]
    typedefs: dict[str, str]
    structs: dict[str, Struct]


def run(*command: str, text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def read(header: str) -> Abi:
    """What clang makes of a header's text."""
    flags = ["-fsyntax-only", "-fno-color-diagnostics", "-Xclang", "-ast-dump", "-Xclang", "-fdump-record-layouts-complete"]
    dump = run("clang", *flags, "-x", "c", "-", text=header)
    constants = dict(re.findall(r"^#define (SINEW_\w+) (.+)", run("clang", "-E", "-dM", "-x", "c", "-", text=header), re.M))
    del constants["SINEW_VERSION"]
    structs = {}
    for name, body, size, alignment in re.findall(r"0 \| struct (Sinew\w+)\n(.*?)\[sizeof=(\d+), align=(\d+)", dump, re.S):
        fields = re.findall(r"(\d+) \|   (\S.*) (\w+)$", body, re.M)
        structs[name] = Struct(int(size), int(alignment), {field: (int(at), kind) for at, kind, field in fields})
    functions = dict(re.findall(r"-FunctionDecl .* (sinew_\w+) '([^']*)'", dump))
    return Abi(constants, functions, dict(re.findall(r"-TypedefDecl .* (Sinew\w+) '([^']*)'", dump)), structs)


def changes(what: str, old: dict, new: dict) -> list[str]:
    changed = ((name, value) for name, value in old.items() if new.get(name) != value)
    return [f"{what}{name} was {value}, and is {new.get(name, 'gone')}" for name, value in changed]


def struct_breaks(name: str, old: Struct, new: Struct, sources: str) -> list[str]:
    kept = {field: place for field, place in old.fields.items() if not field.startswith("reserved")}
    breaks = changes(f"the field {name}.", kept, new.fields)
    if new.alignment != old.alignment:
        breaks.append(f"{name} was aligned to {old.alignment} bytes, and is to {new.alignment}")
    # Descriptors hold their size, and infos are passed with it.
    grows = "struct_size" in old.fields or name.endswith("Info")
    if new.size < old.size or (new.size > old.size and not grows):
        breaks.append(f"{name} took {old.size} bytes, and takes {new.size}")
    elif new.size > old.size and not re.search(rf"impl Growing for {name} {{[^}}]*const FIRST_SIZE", sources):
        breaks.append(f"{name} has grown, so its `impl Growing` must state FIRST_SIZE, or older programs are refused")
    # Programs zero what is reserved, but leave anything in padding.
    free = [(old.fields[field][0], end) for field, end in old.ends().items() if field not in kept]
    for field, (offset, _) in new.fields.items():
        if field not in kept and offset < old.size and not any(start <= offset < end for start, end in free):
            breaks.append(f"the new field {name}.{field} is neither in reserved room nor past the old end")
    return breaks


def breaks(old: Abi, new: Abi, exports: set[str], sources: str) -> list[str]:
    """All that would break a program built against `old`. `sources` is the text of the C ABI's crate."""
    found = changes("the constant ", old.constants, new.constants)
    found += changes("the function ", old.functions, new.functions)
    found += changes("the type ", old.typedefs, new.typedefs)
    found += [f"the library does not export {name}" for name in old.functions | new.functions if name not in exports]
    for name, struct in old.structs.items():
        found += struct_breaks(name, struct, new.structs[name], sources) if name in new.structs else [f"{name} is gone"]
    return found


def main(pinned: str, current: str, library: str, folder: str) -> None:
    exports = set(run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split())
    sources = "".join(path.read_text() for path in Path(folder).glob("*.rs"))
    if found := breaks(read(Path(pinned).read_text()), read(Path(current).read_text()), exports, sources):
        sys.exit("\n".join(f"error: since {pinned}, {line}" for line in found))


if __name__ == "__main__":
    main(*sys.argv[1:])
