"""Runs in Blender. Exports a .blend file as GLB in its own axes, and notes what GLB omits."""

import sys
from pathlib import Path

import bpy


def missing_images() -> list[str]:
    """The image files that materials use, and that are neither packed nor on disk."""
    trees = [m.node_tree for m in bpy.data.materials if m.users and m.node_tree]
    images = [n.image for tree in trees for n in tree.nodes if n.type == "TEX_IMAGE" and n.image]
    paths = {
        bpy.path.abspath(image.filepath, library=image.library)
        for image in images
        if image.source == "FILE" and not image.packed_file
    }
    return sorted(path for path in paths if not Path(path).is_file())


def main() -> None:
    source, folder = map(Path, sys.argv[sys.argv.index("--") + 1:])
    bpy.ops.wm.open_mainfile(filepath=str(source), load_ui=False, use_scripts=False)
    (folder / "missing.txt").write_text(", ".join(missing_images()))
    (folder / "unit.txt").write_text(str(bpy.context.scene.unit_settings.scale_length))
    bpy.ops.export_scene.gltf(
        filepath=str(folder / "model.glb"),
        export_format="GLB",
        export_apply=True,
        export_yup=False,
        export_animations=False,
        use_renderable=True,
        use_active_scene=True,
    )
    print("stepbench: done", flush=True)


main()
