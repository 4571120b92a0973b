"""Prints a step's height as Open3D finds it: from a sequence's frames, then from its cloud."""
import json
import sys
from pathlib import Path

import numpy as np
import open3d as o3d
import yaml


def step_height(cloud):
    """The gap between the two largest level planes."""
    heights = []
    while len(heights) < 2:
        plane, inliers = cloud.segment_plane(0.002, 3, 300)
        if abs(plane[2]) > 0.999:
            heights.append(np.median(np.asarray(cloud.points)[inliers, 2]))
        cloud = cloud.select_by_index(inliers, invert=True)
    return abs(heights[0] - heights[1])


folder = Path(sys.argv[1])
info = yaml.safe_load((folder / "camera.yaml").read_text())
k = info["camera_matrix"]["data"]
camera = o3d.camera.PinholeCameraIntrinsic(
    info["image_width"], info["image_height"], k[0], k[4], k[2], k[5])
frame = o3d.geometry.RGBDImage.create_from_color_and_depth(
    o3d.io.read_image(str(folder / "rgb/000000.png")),
    o3d.io.read_image(str(folder / "depth/000000.png")),
    depth_scale=json.loads((folder / "sequence.json").read_text())["depth_scale"], depth_trunc=5)
_, x, y, z, qx, qy, qz, qw = np.loadtxt(folder / "groundtruth.txt", ndmin=2)[0]
world_from_camera = np.eye(4)
world_from_camera[:3, :3] = o3d.geometry.get_rotation_matrix_from_quaternion([qw, qx, qy, qz])
world_from_camera[:3, 3] = x, y, z
seen = o3d.geometry.PointCloud.create_from_rgbd_image(frame, camera).transform(world_from_camera)
print(step_height(seen))
print(step_height(o3d.io.read_point_cloud(str(folder / "truth/cloud.ply"))))
