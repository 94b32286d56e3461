"""The C# binding of portable_api.h and stream_api.h, under Mono."""

import re

from workshop import PROJECT, Workshop, examples

PROBES = PROJECT / "tests/consumers/probes"
HEADERS = [PROJECT / f"runtime/c_api/include/grassbake/{name}_api.h" for name in ("portable", "stream")]
MCS = "mcs -warnaserror -out:probe.exe samples/csharp/Grassbake.cs samples/csharp/portable/*.cs"
GCC = f"gcc -I'{PROJECT}'/{{lib/format,runtime/c_api}}/include -L\"$LD_LIBRARY_PATH\" -o probe"


class PortableFromCSharp(Workshop):
    def setUp(self) -> None:
        super().setUp()
        # No other library of ours is within reach.
        self.environment["LD_LIBRARY_PATH"] = str(self.folder)
        self.shell(f"cp '{PROJECT}'/build/lib/libgrassbake_portable_c.so* .")

    def test_every_struct_and_call_is_bound_with_the_layout_of_c(self) -> None:
        code = re.sub(r"/\*.*?\*/", "", "".join(header.read_text() for header in HEADERS), flags=re.S)
        prints = []
        for name, members in re.findall(r"typedef struct Grassbake(\w+) {(.*?)}", code, flags=re.S):
            struct, bound = f"Grassbake{name}", {"Light": "Lighting"}.get(name, name)
            prints.append(f'printf("{bound} %zu\\n", sizeof({struct}));')
            for member in re.findall(r"(\w+)(?:\[\d+\]|\)\(.*\))?;", members):
                place = f"offsetof({struct}, {member}), sizeof((({struct}*)0)->{member})"
                prints.append(f'printf("{bound}.{member} %zu %zu\\n", {place});')
        for call, parameters in re.findall(r"GRASSBAKE_API [^(]*?(\w+)\((.*?)\);", code, flags=re.S):
            prints.append(f'puts("{call} {0 if parameters == "void" else parameters.count(",") + 1}");')
        includes = "#include <grassbake/portable_api.h>\n#include <stdio.h>\n"
        (self.folder / "layouts.c").write_text(includes + "int main(void) {" + "\n".join(prints) + "}")

        in_c = self.shell(f"{GCC} layouts.c; ./probe").lower().splitlines()
        in_csharp = self.shell(f"{MCS} '{PROBES}/DumpLayouts.cs'; mono probe.exe").lower().splitlines()
        self.assertGreater(len(in_c), 100)
        self.assertEqual([line for line in in_c if line not in in_csharp], [])

    def test_it_gives_the_frames_that_c_does(self) -> None:
        self.shell("grassbake bake meadow.json -o meadow.grass; grassbake bake meadow.json --tile-size 32 -o prés")
        self.shell(f"{GCC} '{PROBES}/drive_portable.c' -lgrassbake_portable_c; ./probe meadow.grass > native.bin")
        self.assertGreater((self.folder / "native.bin").stat().st_size, 1e6)
        self.shell(f"{MCS} '{PROBES}/DrivePortable.cs'; timeout 300 mono probe.exe meadow.grass prés > bound.bin")
        self.shell("cmp native.bin bound.bin")

    def test_the_manuals_example(self) -> None:
        (body,) = examples("engines.md", "From C#", "csharp")
        program = f"using System; using Grassbake; static class Example {{ static void Main() {{\n{body}}} }}"
        (self.folder / "Example.cs").write_text(program)
        self.shell(f"grassbake bake meadow.json -o meadow.grass; {MCS} Example.cs")
        self.assertRegex(self.shell("mono probe.exe"), r"^draw \d+: [1-9]\d* instances")
