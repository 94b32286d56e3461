"""Runs the manual's sbatch lines on Slurm."""

import os
import shlex
import unittest

from workshop import PROJECT, Workshop, examples


@unittest.skipUnless(os.geteuid() == 0, "a private Slurm cluster needs root")
class Slurm(Workshop):
    def on_cluster(self, script: str) -> str:
        return self.shell(f"'{PROJECT}/tests/consumers/probes/with_slurm.sh' {shlex.quote(script)}")

    def test_shards_merge_into_the_bytes_of_one_bake(self) -> None:
        self.on_cluster(examples("pipelines.md", "Slurm")[0])
        self.shell("grassbake bake meadow.json -o whole.grass; cmp whole.grass meadow.grass")

    def test_shards_fill_one_set_side_by_side(self) -> None:
        recipe = self.folder / "meadow.json"
        for seed in ("", '"seed": 7,'):
            recipe.write_text(recipe.read_text().replace("{", "{" + seed, 1))
            self.assertIn(" 0 baked", self.on_cluster("exec 2>&1\n" + examples("worlds.md", "On a farm")[0]))
            self.shell("grassbake bake meadow.json --tile-size 32 -o alone; diff -r -x local alone world")
        self.assertEqual(len(list(self.folder.glob("slurm-*.out"))), 4)
