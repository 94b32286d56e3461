#!/usr/bin/env python3
"""Makes the meadow's mesh and maps. They are committed: run this only to change them. Needs numpy and Pillow."""

import io
import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]

HERE = Path(__file__).parent
SIDE = 96.0  # metres, centred on the origin; the pond's surface is at Y = 0
POND = (7.0, 4.0)  # X, Z
CLEARING = (-17.0, -12.0)
# X, Z and radius of each boulder. Smaller stones lie around them.
BOULDERS = [
    (-7.2, 14.5, 1.0),
    (1.0, 11.2, 0.8),
    (13.5, -4.0, 1.6),
    (-11.0, -3.0, 1.3),
    (4.0, -19.0, 1.8),
    (24, 18, 1.4),
]


def smoothstep(low: float, high: float, value: Array) -> Array:
    t: Array = np.clip((value - low) / (high - low), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def noise(x: Array, z: Array, size: float, seed: int, octaves: int = 3) -> Array:
    """Value noise from about -1 to 1, with features `size` metres across."""
    table = np.random.default_rng(seed).uniform(-1, 1, (256, 256))
    total = np.zeros(np.shape(x))
    for octave in range(octaves):
        x, z = 0.8 * x + 0.6 * z, 0.8 * z - 0.6 * x  # turned, so that the lattice does not show
        u, v = x * 2**octave / size, z * 2**octave / size
        i, j = np.floor(u).astype(int), np.floor(v).astype(int)
        s, t = smoothstep(0, 1, u - i), smoothstep(0, 1, v - j)
        near, far = (table[i % 256, k % 256] * (1 - s) + table[(i + 1) % 256, k % 256] * s for k in (j, j + 1))
        total += (near * (1 - t) + far * t) / 2**octave
    return total / 1.3


def grid(count: int, centres: bool) -> tuple[Array, Array]:
    """X and Z of a map's pixel centres, or of the mesh's vertices."""
    steps = (np.arange(count) + 0.5) / count if centres else np.linspace(0, 1, count)
    x, z = np.meshgrid((steps - 0.5) * SIDE, (steps - 0.5) * SIDE)
    return x, z


def path_distance(x: Array, z: Array) -> Array:
    """Metres from the middle of the path, which winds along Z."""

    def middle(along: Array) -> Array:
        return np.asarray(-3.5 - 3.0 * np.cos((along - 3) / 4.6) + 9 * smoothstep(-14, -44, along))

    slope = (middle(z + 0.05) - middle(z - 0.05)) / 0.1
    return np.asarray(np.abs(x - middle(z)) / np.hypot(1, slope))


def clearing(x: Array, z: Array) -> Array:
    return smoothstep(9, 5.5, np.hypot(x - CLEARING[0], z - CLEARING[1]) + 1.5 * noise(x, z, 5, 1))


def height(x: Array, z: Array) -> Array:
    from_pond = np.hypot((x - POND[0]) / 1.15, z - POND[1]) + 1.6 * noise(x, z, 7, 2, 2)
    hills = sum(
        top * np.exp(-((x - hill_x) ** 2 + (z - hill_z) ** 2) / radius**2)
        for hill_x, hill_z, radius, top in [(-30, -36, 20, 8), (30, -32, 19, 9), (-4, 38, 19, 3.6), (44, 8, 15, 5)]
    )
    land = 1.2 + hills + (0.55 * noise(x, z, 13, 3) + 0.3) * (1 - 0.7 * clearing(x, z))
    shore = 0.16 * (from_pond - 6.5)
    blend = smoothstep(7, 19, from_pond)
    return np.asarray(shore * (1 - blend) + land * blend - 0.08 * smoothstep(1.5, 0.3, path_distance(x, z)))


def worn(x: Array, z: Array) -> Array:
    """1 on the bare path, falling to 0 across its ragged edge."""
    return smoothstep(1.35, 0.6, path_distance(x, z) + 0.28 * noise(x, z, 1.3, 4))


def mix(under: Array, colour: str, amount: Array) -> Array:
    share = np.clip(amount, 0, 1)[..., None]
    return np.asarray(under * (1 - share) + np.frombuffer(bytes.fromhex(colour), np.uint8) * share)


def fill(like: Array, colour: str) -> Array:
    return mix(np.zeros(like.shape + (3,)), colour, np.ones(like.shape))


def to_image(pixels: Array) -> Image.Image:
    return Image.fromarray(np.clip(pixels + 0.5, 0, 255).astype(np.uint8))


def growth_map() -> Image.Image:
    """Red: where grass grows. Green: how tall. Blue: where the wild, unmown species may grow."""
    x, z = grid(512, True)
    verge = smoothstep(0.7, 2.8, path_distance(x, z))
    tall = (0.3 + 0.7 * verge) * (1 - 0.95 * clearing(x, z))
    wild = smoothstep(1.8, 3.5, path_distance(x, z)) * (1 - clearing(x, z))
    return to_image(255 * np.dstack([1 - worn(x, z), tall, wild]))


def tip_colours() -> Image.Image:
    """Lush by the water, and drier up the hills."""
    x, z = grid(256, True)
    y = height(x, z)
    colour = mix(fill(x, "80a242"), "a9b84e", smoothstep(-0.2, 0.9, noise(x, z, 11, 5) + (y - 3) / 7))
    colour = mix(colour, "63903e", smoothstep(1.3, 0.2, y) + 0.6 * smoothstep(0.1, 0.7, noise(x, z, 5, 6)))
    return to_image(mix(colour, "92b650", clearing(x, z)))


def ground_texture() -> Image.Image:
    x, z = grid(1536, True)
    colour = mix(fill(x, "3f5a20"), "52682a", 0.5 + noise(x, z, 3, 7))
    colour = mix(colour, "6a8a34", 0.8 * clearing(x, z))
    colour = mix(colour, "40422a", smoothstep(0.35, 0.05, height(x, z) + 0.08 * noise(x, z, 0.8, 8)))
    dirt = smoothstep(0.0, 0.8, worn(x, z))
    colour = mix(colour, "7f6c4c", dirt)
    colour = mix(colour, "a59472", dirt * smoothstep(0.9, 0.1, path_distance(x, z) + 0.5 * noise(x, z, 0.9, 9)))
    return to_image(colour * (1 + (0.03 + 0.09 * dirt) * noise(x, z, 0.2, 10, 2))[..., None])


def water_texture() -> Image.Image:
    """Laid out as the ground's, so that the shallows follow the shore."""
    x, z = grid(768, True)
    depth = -height(x, z)
    ripples = noise(x / 4, z, 0.35, 11, 2)
    colour = mix(fill(x, "3a4228"), "27443f", smoothstep(-0.02, 0.2, depth))
    return to_image(mix(colour, "6888a2", smoothstep(0.1, 0.8, depth + 0.16 * ripples) * (0.85 + 0.15 * ripples)))


def stone_texture() -> Image.Image:
    x, z = grid(256, True)
    colour = mix(fill(x, "78736a"), "aca494", 0.5 + 0.7 * noise(x, z, 16, 12, 5))
    return to_image(mix(colour, "76804a", 0.7 * smoothstep(0.25, 0.6, noise(x, z, 20, 13, 5))))


def sheet(x: Array, y: Array, z: Array) -> tuple[Array, Array]:
    """The positions and triangles of a grid."""
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
    return np.dstack([x, y, z]).reshape(-1, 3), np.dstack([a, c, d, a, d, b]).reshape(-1, 3)


def stone(seed: int) -> tuple[Array, Array]:
    """A closed, unit sphere with flats knocked off it."""
    points = [
        np.array(corner, float) for corner in [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
    ]
    faces = [(0, 2, 4), (4, 2, 1), (1, 2, 5), (5, 2, 0), (4, 3, 0), (1, 3, 4), (5, 3, 1), (0, 3, 5)]
    middles: dict[frozenset[int], int] = {}

    def between(a: int, b: int) -> int:
        if middles.setdefault(frozenset((a, b)), len(points)) == len(points):
            points.append((points[a] + points[b]) / np.linalg.norm(points[a] + points[b]))
        return middles[frozenset((a, b))]

    for _ in range(4):
        split = [(a, b, c, between(a, b), between(b, c), between(c, a)) for a, b, c in faces]
        faces = [face for a, b, c, p, q, r in split for face in [(a, p, r), (b, q, p), (c, r, q), (p, q, r)]]

    positions = np.array(points)
    random = np.random.default_rng(seed)
    for normal in random.normal(size=(26, 3)):
        normal /= np.linalg.norm(normal)
        positions -= np.maximum(positions @ normal - random.uniform(0.62, 0.9), 0)[:, None] * normal
    return positions, np.array(faces)


class Glb:
    """Just enough of glTF: textured meshes, whose normals the importer works out."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.lists: dict[str, list[Any]] = {}

    def add(self, kind: str, **entry: Any) -> int:
        self.lists.setdefault(kind, []).append(entry)
        return len(self.lists[kind]) - 1

    def view(self, data: bytes) -> int:
        offset = len(self.data)
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data))

    def accessor(self, values: Array, kind: str) -> int:
        values = values.astype("<u2" if kind == "SCALAR" else "<f4")
        return self.add(
            "accessors",
            bufferView=self.view(values.tobytes()),
            componentType=5123 if kind == "SCALAR" else 5126,
            count=len(values),
            type=kind,
            min=values.min(axis=0).tolist(),
            max=values.max(axis=0).tolist(),
        )

    def material(self, name: str, texture: Image.Image, roughness: float = 1) -> int:
        jpeg = io.BytesIO()
        texture.save(jpeg, "JPEG", quality=88)
        image = self.add("images", bufferView=self.view(jpeg.getvalue()), mimeType="image/jpeg")
        colour = {"index": self.add("textures", source=image)}
        surface = {"baseColorTexture": colour, "metallicFactor": 0, "roughnessFactor": roughness}
        return self.add("materials", name=name, pbrMetallicRoughness=surface)

    def mesh(self, name: str, positions: Array, triangles: Array, uvs: Array, material: int) -> int:
        attributes = {"POSITION": self.accessor(positions, "VEC3"), "TEXCOORD_0": self.accessor(uvs, "VEC2")}
        indices = self.accessor(triangles.reshape(-1, 1), "SCALAR")
        return self.add(
            "meshes", name=name, primitives=[{"attributes": attributes, "indices": indices, "material": material}]
        )

    def save(self, path: Path, roots: list[int]) -> None:
        self.add("buffers", byteLength=len(self.data))
        self.add("scenes", nodes=roots)
        text = json.dumps({"asset": {"version": "2.0"}, "scene": 0, **self.lists}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        )
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def add_sheet(glb: Glb, name: str, x: Array, y: Array, z: Array, material: int) -> int:
    positions, triangles = sheet(x, y, z)
    mesh = glb.mesh(name, positions, triangles, positions[:, ::2] / SIDE + 0.5, material)
    return glb.add("nodes", name=name, mesh=mesh)


def add_rocks(glb: Glb) -> int:
    material = glb.material("Stone", stone_texture())
    meshes = []
    for shape in range(3):
        positions, triangles = stone(shape)
        uvs = 0.5 + 0.3 * (positions[:, ::2] + 0.6 * positions[:, 1:2])
        meshes.append(glb.mesh(f"Stone{shape + 1}", positions, triangles, uvs, material))

    random = np.random.default_rng(14)
    places = list(BOULDERS)
    for x, z, radius in BOULDERS:
        for angle in random.uniform(0, 2 * np.pi, 3):
            reach = radius * random.uniform(1.1, 1.7)
            places.append((x + reach * np.cos(angle), z + reach * np.sin(angle), radius * random.uniform(0.3, 0.6)))

    rocks = []
    for number, (x, z, radius) in enumerate(places):
        half_turn = random.uniform(0, np.pi)
        node = glb.add(
            "nodes",
            name=f"Rock{number + 1:02}",
            mesh=meshes[number % len(meshes)],
            translation=[x, float(height(np.array(x), np.array(z))) + 0.3 * radius, z],
            rotation=[0, np.sin(half_turn), 0, np.cos(half_turn)],
            scale=[1.3 * radius, 0.9 * radius, radius],
        )
        rocks.append(node)
    return glb.add("nodes", name="Rocks", children=rocks)


def main() -> None:
    glb = Glb()
    x, z = grid(129, False)
    terrain = add_sheet(glb, "Terrain", x, height(x, z), z, glb.material("Soil", ground_texture()))
    x, z = np.meshgrid(POND[0] + np.array([-10, 10]), POND[1] + np.array([-9, 9]))
    pond = add_sheet(glb, "Pond", x, np.zeros(x.shape), z, glb.material("Water", water_texture(), 0.1))
    glb.save(HERE / "meadow.glb", [terrain, pond, add_rocks(glb)])
    growth_map().save(HERE / "growth.png", optimize=True)
    tip_colours().save(HERE / "tips.png", optimize=True)


if __name__ == "__main__":
    main()
