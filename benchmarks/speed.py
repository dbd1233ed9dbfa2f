"""Time and peak memory of whole commands on large made inputs, beside the usual PyTorch way.

    python benchmarks/speed.py SCRATCH

The images are the demo's samples, mirrored over and over. Linux only.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import rasterio
from affine import Affine

from askearth.api.demo import AERIAL, AFTER, BEFORE
from askearth.classes import CODES

LAYOUT = {"tiled": True, "compress": "deflate", "zlevel": 1, "dtype": "uint8", "crs": "EPSG:32631"}
QUESTIONS = [
    "How many buildings are there?",
    "How many buildings are within 50 m of water?",
    "How many intersections are there?",
    "How many villages are there?",
]


def repeated(path, block, side, gsd_m):
    place = Affine(gsd_m, 0, 400_000, 0, -gsd_m, 5_700_000)
    height = block.shape[1]
    strip = np.tile(block, (1, 1, -(-side // block.shape[2])))[..., :side]
    with rasterio.open(
        path, "w", width=side, height=side, count=len(block), transform=place, **LAYOUT
    ) as out:
        for top in range(0, side, height):
            out.write(strip[:, : side - top], window=((top, min(top + height, side)), (0, side)))
    return path


def mirrored(path, sample, side, gsd_m):
    with rasterio.open(sample) as dataset:
        pixels = dataset.read()
    return repeated(
        path,
        np.pad(pixels, [(0, 0), *((0, n) for n in pixels.shape[1:])], "symmetric"),
        side,
        gsd_m,
    )


def town(path, side):
    """40 houses, a pond and a crossroads in every 200 m square: 100,000 houses at 20,000 px."""
    block = np.ones((1, 400, 400), np.uint8)
    block[:, :16] = block[:, :, :16] = CODES["road"]
    block[:, 320:380, 300:380] = CODES["water"]
    for row, column in np.ndindex(5, 8):
        block[:, 40 + 45 * row :, 40 + 42 * column :][:, :24, :20] = CODES["building"]
    return repeated(path, block, side, 0.5)


def timed(label, *arguments):
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True
    )
    printed = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{label} failed")
    print(f"{label}: {seconds:.2f} s, {usage.ru_maxrss / 1000:.0f} MB", flush=True)
    return seconds, printed


def forward_pass(bands, attention):
    """Seconds a megapixel, at the better of two tile sizes."""
    import torch
    from segmentation_models_pytorch import Unet

    network = Unet(
        "resnet34",
        encoder_weights=None,
        in_channels=bands,
        classes=8,
        decoder_attention_type=attention,
    ).eval()
    rates = []
    with torch.inference_mode():
        for side, times in ((512, 12), (1024, 3)):
            network(pixels := torch.rand(1, bands, side, side))
            start = time.perf_counter()
            for _ in range(times):
                network(pixels)
            rates.append((time.perf_counter() - start) / (times * side**2 / 1e6))
    return min(rates)


def main(scratch):
    folder = Path(scratch)
    folder.mkdir(parents=True, exist_ok=True)
    command = "-m", "askearth"
    timed("import rasterio, onnxruntime", "-c", "import rasterio, onnxruntime")
    timed("--help", *command, "--help")
    timed("ask, the demo's image", *command, "ask", AERIAL, *QUESTIONS)
    image = mirrored(folder / "image.tif", AERIAL, 8000, 0.5)
    segment, _ = timed("segment, 8,000 px", *command, "segment", image, "-o", folder / "map")
    dates = [mirrored(folder / sample.name, sample, 7000, 30) for sample in (BEFORE, AFTER)]
    change, _ = timed("change, 7,000 px", *command, "change", *dates, "-o", folder / "loss")
    legend = folder / "legend.json"
    legend.write_text(json.dumps({code: name for name, code in CODES.items()}))
    for side in (10_000, 20_000):
        ask = (*command, "ask", town(folder / "town.tif", side), "--legend", legend, "--json")
        timed(f"ask a {side:,} px map, one count", *ask, QUESTIONS[0])
        _, printed = timed(f"ask a {side:,} px map, four questions", *ask, *QUESTIONS)
        print("  ", [answer["value"] for answer in json.loads(printed)])
    # Last, because a child's peak memory counts its parent's.
    for name, seconds, peer in (
        ("segment", segment, 64 * forward_pass(3, None)),
        ("change", change, 49 * forward_pass(6, "scse")),
    ):
        print(
            f"{name}: the ResNet-34 U-Net's forward pass takes {peer:.0f} s, {peer / seconds:.1f} "
            "times as long"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
