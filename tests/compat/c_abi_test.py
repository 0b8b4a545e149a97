"""Shows that c_abi.py refuses each kind of break, and lets additions pass."""

import re
import unittest
from pathlib import Path

import c_abi

HEADER = (Path(__file__).parent / "0.1/sinew.h").read_text()
PINNED = c_abi.read(HEADER)
STATED = "impl Growing for SinewWorldDesc { const FIRST_SIZE } impl Growing for SinewWorldInfo { const FIRST_SIZE }"


def breaks_after(*edits: tuple[str, str], sources: str = STATED) -> str:
    header = HEADER
    for pattern, replacement in edits:
        header, count = re.subn(pattern, replacement, header, count=1)
        assert count == 1, f"the header has no {pattern}"
    edited = c_abi.read(header)
    return "\n".join(c_abi.breaks(PINNED, edited, set(PINNED.functions | edited.functions), sources))


def appended(struct: str, fields: str) -> tuple[str, str]:
    return f"}} {struct};", f"{fields} }} {struct};"


class Guards(unittest.TestCase):
    def test_the_whole_header_is_read(self):
        self.assertEqual(set(PINNED.functions), set(re.findall(r"^\w.*\b(sinew_\w+)\(", HEADER, re.M)))
        self.assertEqual(set(PINNED.structs), set(re.findall(r"^} (\w+);", HEADER, re.M)))
        self.assertEqual(sum(len(it.fields) for it in PINNED.structs.values()), len(re.findall(r"^    \w.*;$", HEADER, re.M)))

    def test_additions_pass(self):
        additions = [
            ("#define SINEW_VERSION 1000", "#define SINEW_VERSION 2000\n#define SINEW_NEW 7\nint32_t sinew_new_get(void);"),
            ("typedef int32_t SinewStatus;", r"\g<0> typedef struct SinewNew { float x; } SinewNew;"),
            (r"uint32_t reserved\[3\];\n} SinewEvent;", "float more; uint32_t reserved[2]; } SinewEvent;"),
            (r"sinew_world_destroy\(SinewWorld world", "sinew_world_destroy(SinewWorld renamed"),
            appended("SinewWorldDesc", "uint32_t more;"),
            appended("SinewWorldInfo", "uint64_t more;"),
        ]
        self.assertEqual(breaks_after(*additions), "")

    def test_each_break_is_named(self):
        cases = {
            "function sinew_phase_end was SinewStatus (SinewWorld), and is gone": (r"SinewStatus sinew_phase_end\(.*", ""),
            "function sinew_frame_begin was": (r"(sinew_frame_begin\(SinewWorld world,) float", r"\1 double"),
            "constant SINEW_ERROR_IO was 10, and is 99": ("SINEW_ERROR_IO 10", "SINEW_ERROR_IO 99"),
            "constant SINEW_UP_Z was 2, and is gone": ("#define SINEW_UP_Z 2", ""),
            "type SinewFree was": ("void \\*block, uint64_t size", "void *block, uint32_t size"),
            "field SinewVec3.x was (0, 'float'), and is (4, 'float')": (r"float x;\n    float y;", "float y; float x;"),
            "field SinewWorldInfo.dt was (16, 'float'), and is (16, 'int32_t')": ("float dt;", "int32_t dt;"),
            "SinewVertexTween took 12 bytes, and takes 16": appended("SinewVertexTween", "float more;"),
            "SinewWorldDesc took 16 bytes, and takes 12": ("uint32_t time_phases;", ""),
            "SinewWorldTransform.more is neither": appended("SinewWorldTransform", "float more;"),
            "SinewLoadDesc has grown": appended("SinewLoadDesc", "uint64_t more;"),
        }
        for words, edit in cases.items():
            with self.subTest(words):
                self.assertIn(words, breaks_after(edit))

    def test_every_function_must_be_exported(self):
        exports = set(PINNED.functions) - {"sinew_world_step"}
        self.assertEqual(c_abi.breaks(PINNED, PINNED, exports, ""), ["the library does not export sinew_world_step"])


if __name__ == "__main__":
    unittest.main()
