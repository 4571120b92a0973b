"""Walks up each column of the depth image, and marks where it leaves the floor.

stepbench run quick-robot --detector 'mine=exec:python3 examples/detector.py' -o runs/mine
"""
import json
import statistics
import struct
import sys
from pathlib import Path

print(json.dumps({"task": "step-edge", "inputs": ["depth"], "stateless": True}), flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if "sequence" in message:
        camera = message["sequence"]
        continue
    frame, w, h, m = message["frame"], camera["width"], camera["height"], camera["base_from_camera"]
    counts = struct.unpack(f">{w * h}H", Path(frame["depth"]).read_bytes()[-2 * w * h:])
    mask, distances_m = bytearray(w * h), []
    for col in range(w):
        off_floor = 0
        for row in reversed(range(h)):
            x, y = (col - camera["cx"]) / camera["fx"], (row - camera["cy"]) / camera["fy"]
            depth_m = counts[row * w + col] / frame["depth_scale"]
            height_m = depth_m * (m[8] * x + m[9] * y + m[10]) + m[11]
            off_floor = off_floor + 1 if depth_m and abs(height_m) > 0.005 + 0.01 * depth_m else 0
            if off_floor == 3:
                mask[row * w + col:(row + 3) * w:w] = b"\xff" * 3
                distances_m.append(depth_m * (m[0] * x + m[1] * y + m[2]))
                break
    Path(frame["mask"]).write_bytes(b"P5 %d %d 255\n" % (w, h) + mask)
    near_m = [ahead_m for ahead_m in distances_m if ahead_m <= camera["range_m"][1]]
    print(json.dumps({"distance_m": statistics.median(near_m) if near_m else None}), flush=True)
