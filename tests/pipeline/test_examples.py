"""Runs the manual's examples with the real tools."""

import json
import os
import re
import struct

from workshop import PROJECT, Workshop, examples


class WalkThrough(Workshop):
    def test_from_a_terrain_export_to_a_picture_and_a_ci_check(self) -> None:
        page = "walkthrough.md"
        start = examples(page, "1. Start from a terrain export")[0]
        self.assertRegex(self.shell(start), r"(?s)Terrain.*Pond.*Rocks")
        self.folder /= "level"
        recipe = self.folder / "level.json"
        self.assertTrue(recipe.exists())
        (text,) = examples(page, "2. Say what grows where", "jsonc")
        recipe.write_text(text)

        printed = self.shell("exec 2>&1\n" + examples(page, "3. Bake it and look")[0])
        self.assertIn(examples(page, "3. Bake it and look", "text")[0], re.sub(r" \([\d.]+ s\)", "", printed))
        self.assertRegex(printed, r"level.png: \d{2,3},\d{3} of [\d,]+ blades drawn")
        self.assertEqual(struct.unpack_from(">II", (self.folder / "level.png").read_bytes(), 16), (1280, 720))

        (check,) = examples(page, "4. Check it in CI")
        self.shell(check)
        recipe.write_text(text.replace('"margin": 0.1', '"margin": 1'))
        self.shell(check, 1)
        self.assertIn(examples(page, "4. Check it in CI", "text")[0].strip(), (self.folder / "summary.md").read_text())
        self.assertTrue((self.folder / "changes.png").exists())
        recipe.write_text(text.replace('"density": 150', '"density": 400'))
        self.shell(check.splitlines()[0], 1)


class Bakes(Workshop):
    def test_bake_and_estimate(self) -> None:
        self.assertIn("meadow.grass: valid", self.example("bake.md", "Baking"))
        self.assertIn("Would bake about", self.example("bake.md", "Budgets"))


class Plants(Workshop):
    def test_species_are_listed_grown_and_written_out(self) -> None:
        self.assertRegex(self.example("plants.md", "Plants and species"), r"(?s)wheat.*fern")
        (layers,) = examples("plants.md", "Species", "jsonc")
        (self.folder / "mix.json").write_text(f'{{"ground": "meadow.glb", "region": [0, 0, 20, 20], {layers}}}')
        printed = self.shell("grassbake bake mix.json -o mix.grass 2>&1")
        self.assertRegex(printed, r"(?s)meadow: .*poppy: .*fern: ")


class Builds(Workshop):
    def check_rebuilds(self, build: str, output: str, map_name: str = "tips #2 $x.png") -> None:
        """The output follows a map that only the recipe names, whatever that map is called."""
        awkward = self.folder / map_name
        (self.folder / "tips.png").rename(awkward)
        recipe = self.folder / "meadow.json"
        recipe.write_text(recipe.read_text().replace("tips.png", awkward.name))

        def baked_at() -> int:
            self.shell(build)
            return (self.folder / output).stat().st_mtime_ns

        first = baked_at()
        self.assertEqual(baked_at(), first)
        os.utime(awkward)
        self.assertGreater(baked_at(), first)
        self.shell(f"grassbake validate {output}")

    def check_quoted(self, sample: str, heading: str, language: str) -> None:
        self.assertEqual(examples("pipelines.md", heading, language), [(self.folder / sample).read_text()])

    def test_make(self) -> None:
        self.check_quoted("Makefile", "Make", "make")
        self.check_rebuilds("make", "meadow.grass")

    def test_ninja(self) -> None:
        self.check_quoted("build.ninja", "Ninja", "ninja")
        self.check_rebuilds("ninja", "meadow.grass")

    def test_cmake(self) -> None:
        """With a package that points into the checkout; tests/consumers uses the installed one."""
        self.check_quoted("CMakeLists.txt", "CMake", "cmake")
        (self.folder / "grassbake-config.cmake").write_text(
            "find_program(program grassbake REQUIRED)\n"
            "add_executable(grassbake::grassbake IMPORTED)\n"
            "set_target_properties(grassbake::grassbake PROPERTIES IMPORTED_LOCATION ${program})\n"
            f'include("{PROJECT}/cli/packaging/grassbake_add.cmake")\n'
        )
        with (self.folder / "CMakeLists.txt").open("a") as project:
            project.write("grassbake_add(world INPUTS meadow.glb TILE_SIZE 32 OPTIONS --density 1)\n")
        self.shell('cmake -G Ninja -B out -Dgrassbake_DIR="$PWD"')
        self.check_rebuilds("cmake --build out", "out/meadow.grass", "tips 2.png")
        self.assertGreater(self.report("info out/grass/lawn.grass")["blades"], 1000)
        self.assertGreater(self.report("info out/world")["tiles"]["count"], 1)

    def test_regions_hold_the_whole_between_them(self) -> None:
        self.example("pipelines.md", "Regions")
        whole = self.report("bake meadow.json -o whole.grass")["blades"]
        west, east = (self.report(f"diff whole.grass {tile}.grass --max-changed 99%") for tile in ("west", "east"))
        self.assertEqual([tile[kind] for tile in (west, east) for kind in ("added", "changed")], [0, 0, 0, 0])
        self.assertEqual(west["new_blades"] + east["new_blades"], whole)


class Farms(Workshop):
    def check_merged(self) -> None:
        self.shell("grassbake bake meadow.json -o whole.grass; cmp whole.grass meadow.grass")

    def test_gnu_parallel(self) -> None:
        self.example("pipelines.md", "GNU Parallel")
        self.shell("grassbake bake meadow.json --seed 1 --shard 2/4 -o stranger.grass")
        for parts, cause in [
            ("part[134].grass -o meadow.grass", "shard-missing"),
            ("part*.grass part2.grass -o meadow.grass", "shard-repeated"),
            ("part[134].grass stranger.grass -o meadow.grass", "shard-mismatch"),
            ("part*.grass -o part1.grass", "output-is-input"),
        ]:
            self.assertEqual(json.loads(self.shell(f"grassbake merge {parts} --json", 2))["error"]["id"], cause)
        self.check_merged()

    def test_slurm_line(self) -> None:
        """With a stand-in; tests/consumers uses Slurm itself."""
        sbatch = 'sbatch() { for n in $(seq "${2##*-}"); do SLURM_ARRAY_TASK_ID=$n sh -c "$4"; done; }\n'
        self.shell(sbatch + examples("pipelines.md", "Slurm")[0] + examples("worlds.md", "On a farm")[0])
        self.check_merged()
        self.shell("grassbake diff whole.grass world")

    def test_more_shards_than_open_files(self) -> None:
        bake = "grassbake bake meadow.glb --density 1 --chunk-size 8"
        self.shell(f"for n in $(seq 12); do {bake} --shard $n/12 -o part$n.grass; done; {bake} -o whole.grass")
        self.shell("ulimit -n 10; grassbake merge part*.grass -o merged.grass; cmp merged.grass whole.grass")


class Reviews(Workshop):
    def test_diff_in_ci_and_git(self) -> None:
        self.assertIn("The grass changed.", self.example("diff.md", "Comparing bakes"))
        self.example("diff.md", "In CI")
        self.assertIn("within the limit of 50%", (self.folder / "summary.md").read_text())

        setup, use = examples("diff.md", "In Git")
        self.shell("rm changes.png; git init -q; cp old.grass meadow.grass; git add meadow.grass\n" + setup)
        self.assertRegex(self.shell("git diff --cached"), r"meadow.grass: added\n.* blades in")
        shown = self.shell("cp new.grass meadow.grass\n" + use)
        self.assertRegex(shown, r"^meadow.grass: \d+ added, \d+,\d+ removed")  # some grows where ferns went
        layers = self.report("info old.grass")["layers"]
        self.assertEqual(shown.count("max_slope: 60 -> 18"), 2 * len(layers))  # in each layer, twice
        self.assertTrue((self.folder / "changes.png").exists())
        self.assertEqual(self.shell("rm meadow.grass; git diff"), "meadow.grass: deleted\n")

    def test_exports(self) -> None:
        self.example("export.md", "Exporting to engines")
        self.example("export.md", "The blade, or your mesh")
        tenth = json.loads((self.folder / "matrices.json").read_text())["blades"]
        self.assertAlmostEqual(tenth / self.report("info meadow.grass")["blades"], 0.1, places=3)


class Manual(Workshop):
    def test_the_man_page_has_every_command_and_flag(self) -> None:
        page = self.shell("grassbake manual man | groff -k -man -Tutf8 -ww -P-cbou -rLL=300n 2>&1")
        self.assertNotIn("warning", page)
        commands = re.findall(r"^  ([a-z]+) ", self.shell("grassbake --help"), flags=re.M)
        self.assertIn("merge", commands)
        for command in commands:
            section = page.split(f"\n   grassbake {command} ")[1].split("\n   grassbake ")[0]
            for flag in re.findall(r"^  (?:-.,)?(--[a-z-]+)", self.shell(f"grassbake {command} --help"), flags=re.M):
                self.assertIn(flag, section)

    def test_bash_completes_commands_flags_and_choices(self) -> None:
        def completed(*words: str) -> list[str]:
            line = f"COMP_WORDS=(grassbake {' '.join(words)}); COMP_CWORD={len(words)}"
            return self.shell(
                f'eval "$(grassbake manual bash)"; {line}; _grassbake || :; echo "${{COMPREPLY[@]}}"'
            ).split()

        self.assertEqual(completed("me"), ["merge"])
        self.assertEqual(completed("diff", "--ma"), ["--max-changed", "--markdown"])
        self.assertEqual(completed("export", "--preset", "un"), ["unity", "unreal"])
        self.assertEqual(completed("export", "mea"), [])  # the shell then offers files

    def test_zsh_completes_commands_flags_and_choices(self) -> None:
        self.shell("grassbake manual zsh > _grassbake")
        (self.folder / ".zshrc").write_text("fpath=($HOME $fpath); autoload compinit; compinit -u\n")
        (self.folder / "type.zsh").write_text(
            "zmodload zsh/zpty; zpty shell zsh -i\n"
            "zpty -w shell 'grassbake() { print -r -- $@ >> typed }'\n"
            "zpty -w shell $'grassbake expo\\t--pres\\tunr\\t'\n"
            "zpty -w shell $'grassbake rend\\t--no-sh\\t'\n"
            "zpty -w shell exit; zpty -r shell\n"
        )
        self.shell("timeout 60 zsh -f type.zsh")
        self.assertEqual((self.folder / "typed").read_text(), "export --preset unreal\nrender --no-shadows\n")
