"""A cost grid as robots have it: fits the floor by RANSAC, and marks cells that leave it.

stepbench run stopping --detector 'mine=exec:python3 examples/cost_grid.py' -o runs/mine
"""
import json
import math
import random
import struct
import sys
from collections import Counter
from pathlib import Path
from typing import Any

Point = tuple[float, float, float]
CELL_M = 0.05


def cloud_in_base(frame: dict[str, Any], camera: dict[str, Any]) -> list[Point]:
    w, h, m = camera["width"], camera["height"], camera["base_from_camera"]
    counts = struct.unpack(f">{w * h}H", Path(frame["depth"]).read_bytes()[-2 * w * h:])
    stride, cloud = max(1, w // 120), []
    for row in range(0, h, max(1, stride // 2)):
        for col in range(0, w, stride):
            z = counts[row * w + col] / frame["depth_scale"]
            x, y = z * (col - camera["cx"]) / camera["fx"], z * (row - camera["cy"]) / camera["fy"]
            if 0 < z < 1.5 * camera["range_m"][1]:
                cloud.append((m[0] * x + m[1] * y + m[2] * z + m[3],
                              m[4] * x + m[5] * y + m[6] * z + m[7],
                              m[8] * x + m[9] * y + m[10] * z + m[11]))
    return cloud


def fit_floor(cloud: list[Point], inlier_m: float) -> tuple[float, float]:
    """The floor passes under the wheels, so it is z = a x + b y, and two points give a guess."""
    dice = random.Random(0)
    sample = dice.sample(cloud, min(200, len(cloud)))
    guesses = [(0.0, 0.0)]
    for (x, y, z), (u, v, w) in zip(sample[:40], sample[40:80]):
        if abs(area := x * v - y * u) > 1e-3:
            guesses.append(((z * v - y * w) / area, (x * w - z * u) / area))
    return max((guess for guess in guesses if math.hypot(*guess) < 0.1),
               key=lambda g: sum(abs(z - g[0] * x - g[1] * y) < inlier_m for x, y, z in sample))


print(json.dumps({"task": "keep-out", "inputs": ["depth"], "stateless": True,
                  "options": ["threshold_m"]}), flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if "sequence" in message:
        camera = message["sequence"]
        threshold_m = camera["options"].get("threshold_m", 0.05)
        continue
    cloud = cloud_in_base(message["frame"], camera)
    a, b = fit_floor(cloud, threshold_m / 3)
    hits = Counter((x // CELL_M, y // CELL_M) for x, y, z in cloud
                   if threshold_m < abs(z - a * x - b * y) < 0.7 and x > 0)
    cells = [[(i + 0.5) * CELL_M, (j + 0.5) * CELL_M] for (i, j), n in hits.items() if n >= 2]
    print(json.dumps({"points": cells}), flush=True)
