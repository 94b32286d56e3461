"""The C API from C#, and built for other platforms."""

from workshop import PROJECT, Workshop

PROBES = PROJECT / "tests/consumers/probes"
INCLUDE = PROJECT / "lib/format/include"


class Bindings(Workshop):
    def setUp(self) -> None:
        super().setUp()
        self.environment["LD_LIBRARY_PATH"] = str(PROJECT / "build/lib")
        blades = self.report("bake meadow.json -o meadow.grass")["blades"]
        self.shell(f"gcc '{PROBES}/dump_blades.c' -I'{INCLUDE}' -L\"$LD_LIBRARY_PATH\" -lgrassbake_c -o dump")
        self.shell("./dump meadow.grass > native.bin")
        self.assertEqual((self.folder / "native.bin").stat().st_size, 72 * blades)

    def test_mono(self) -> None:
        self.assertRegex(self.example("c-api.md", "From C#"), r"^grass: [1-9]\d+ of \d+ blades\noats: ")
        self.shell(f"mcs -warnaserror -out:dump.exe samples/csharp/Grassbake.cs '{PROBES}/DumpBlades.cs'")
        self.shell("mono dump.exe meadow.grass | cmp - native.bin")

    def cross_compile(self, system: str, compiler: str, library_folder: str, program: str) -> None:
        gcc, gxx = compiler.format("gcc"), compiler.format("g++")
        self.shell(
            f"cmake --preset release -S '{PROJECT}' -B cross -DCMAKE_SYSTEM_NAME={system} -DGRASSBAKE_WERROR=ON"
            f" -DCMAKE_C_COMPILER={gcc} -DCMAKE_CXX_COMPILER={gxx} -DGRASSBAKE_{{TOOLS,RUNTIME,TESTS}}=OFF"
            f" -C '{PROJECT}/tests/consumers/host_headers.cmake'\n"
            "cmake --build cross --parallel $(nproc)\n"
            f"{gcc} '{PROBES}/dump_blades.c' -I'{INCLUDE}' -L{library_folder} -lgrassbake_c -o {program}"
        )

    def test_aarch64_decodes_the_same_bits(self) -> None:
        self.cross_compile("Linux", "aarch64-linux-gnu-{}", "cross/lib", "dump-arm")
        qemu = "qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=cross/lib"
        self.shell(f"{qemu} ./dump-arm meadow.grass | cmp - native.bin")

    def test_mingw_links(self) -> None:
        self.cross_compile("Windows", "x86_64-w64-mingw32-{}-posix", "cross/lib/format", "dump.exe")
        self.assertIn("DLL Name: grassbake_c.dll", self.shell("x86_64-w64-mingw32-objdump -p dump.exe"))
