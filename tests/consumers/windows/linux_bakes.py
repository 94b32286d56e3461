"""Usage: linux_bakes.py GRASSBAKE FOLDER

Fills a folder with inputs in the formats that come through other libraries, and with the Linux baker's file for each,
named INPUT.grass. The meadow's is meadow.grass.
"""

import lzma
import shutil
import struct
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[3]
HEIGHTMAP_FLAGS = ["--size", "8", "8", "--height-scale", "2"]
CORNERS = [(0, 0, 0), (0, 1, 5), (5, 0, 0)]


def meshes() -> dict[str, str]:
    """One triangle, in some of Assimp's formats."""
    numbers = [" ".join(map(str, corner)) for corner in CORNERS]
    dxf = "".join(f"{axis + 1}{index}\n{CORNERS[min(index, 2)][axis]}\n" for index in range(4) for axis in range(3))
    facet = "".join(f"vertex {corner}\n" for corner in numbers)
    return {
        "a.ac": "AC3Db\nOBJECT world\nkids 1\nOBJECT poly\nnumvert 3\n"
        + "\n".join(numbers)
        + "\nnumsurf 1\nSURF 0x0\nrefs 3\n0 0 0\n1 0 0\n2 0 0\nkids 0\n",
        "a.dxf": f"0\nSECTION\n2\nENTITIES\n0\n3DFACE\n8\n0\n{dxf}0\nENDSEC\n0\nEOF\n",
        "a.off": "OFF\n3 1 0\n" + "\n".join(numbers) + "\n3 0 1 2\n",
        "a.stl": f"solid a\nfacet normal 0 1 0\nouter loop\n{facet}endloop\nendfacet\nendsolid a\n",
    }


def write_3mf(path: Path) -> None:
    """It is a zip archive, which Assimp reads with minizip."""
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in CORNERS)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "_rels/.rels",
            '<Relationships><Relationship Target="/3D/a.model" Id="a" '
            'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>',
        )
        archive.writestr(
            "3D/a.model",
            f'<model><resources><object id="1" type="model"><mesh><vertices>{vertices}</vertices><triangles>'
            '<triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources>'
            '<build><item objectid="1"/></build></model>',
        )


def tiff(compression: int, strip: bytes) -> bytes:
    """8 by 8 bytes of grey."""
    tags = {256: 8, 257: 8, 258: 8, 259: compression, 262: 1, 273: 8, 277: 1, 278: 8, 279: len(strip)}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<I", 8 + len(strip)) + strip + struct.pack("<H", len(tags)) + entries + bytes(4)


def heightmaps() -> dict[str, bytes]:
    pixels = bytes(x * z for z in range(8) for x in range(8))
    zstd = struct.pack("<IBB", 0xFD2FB528, 0x20, len(pixels)) + (len(pixels) << 3 | 1).to_bytes(3, "little") + pixels
    return {
        "deflate.tif": tiff(8, zlib.compress(pixels)),
        "lzma.tif": tiff(34925, lzma.compress(pixels)),
        "zstd.tif": tiff(50000, zstd),
    }


def flags_for(name: str) -> list[str]:
    return HEIGHTMAP_FLAGS if name.endswith(".tif") else ["--max-slope", "180"]


def main(grassbake: str, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in meshes().items():
        (folder / name).write_text(text)
    for name, data in heightmaps().items():
        (folder / name).write_bytes(data)
    write_3mf(folder / "a.3mf")
    for path in sorted(folder.iterdir()):
        subprocess.run([grassbake, "bake", path, *flags_for(path.name), "-o", f"{path}.grass"], check=True)
    subprocess.run(
        [grassbake, "bake", PROJECT / "samples/meadow/meadow.json", "-o", folder / "meadow.grass"], check=True
    )


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
