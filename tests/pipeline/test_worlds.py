"""Runs the manual's examples of tile sets with the real tools."""

import json
import os

from workshop import Workshop, examples

GIT = "git -c user.name=test -c user.email=test@example.invalid"


class Worlds(Workshop):
    def test_every_command_takes_a_set(self) -> None:
        self.assertIn("world: valid", self.example("worlds.md", "Baking a set"))
        self.assertIn("the same", self.example("worlds.md", "Using a set"))
        self.shell("grassbake render meadow.grass --ground meadow.json -o file.png; cmp file.png world.png")
        self.shell("for input in world meadow.grass; do grassbake export $input --fraction 0.01 -o $input.csv; done")
        self.shell("cmp world.csv meadow.grass.csv")

    def test_make_bakes_again_after_an_edit_or_a_failure(self) -> None:
        (self.folder / "Makefile").write_text(examples("worlds.md", "In a build", "make")[0])
        self.assertIn("grassbake bake", self.shell("make"))
        self.assertNotIn("grassbake bake", self.shell("make"))
        os.utime(self.folder / "tips.png")
        self.shell("mv growth.png away.png; ! make; mv away.png growth.png")
        self.assertIn("grassbake bake", self.shell("make"))
        self.assertIn("grassbake bake", self.shell("rm -r world; make"))

    def test_edits_of_neighbouring_tiles_merge_into_a_set_that_is_up_to_date(self) -> None:
        def raise_tile(x: int, by: int) -> None:
            samples = [by if (row, column) == (4, 4) else 0 for row in range(9) for column in range(9)]
            (self.folder / f"h{x}.r8").write_bytes(bytes(samples))

        recipe = {"ground": {"file": "h{x}.r8", "size": 16, "height_scale": 9}, "layers": {"density": 9}}
        (self.folder / "hills.json").write_text(json.dumps(recipe))
        bake = "bake hills.json --tile-size 16 -o world"
        commit = f"grassbake {bake}; git add h?.r8 world; {GIT} commit -qm edit\n"
        for x in range(3):
            raise_tile(x, 0)
        self.shell("git init -q -b main\n" + examples("diff.md", "In Git")[0] + commit + "git checkout -qb other")
        raise_tile(0, 20)
        self.shell(commit + "git checkout -q main")
        raise_tile(1, 30)
        self.shell(commit + f"{GIT} merge -q --no-edit other")
        self.assertEqual(self.report(bake)["tiles"]["baked"], 0)
        self.assertEqual(self.shell("git status --short world"), "")

        raise_tile(2, 9)
        self.assertEqual(self.report(bake)["tiles"]["baked"], 1)
        self.assertRegex(self.shell("git diff world"), r"world/x2_z0.grass: [\d,]+ added")
        self.assertIn("within the limit", self.example("worlds.md", "In version control"))
