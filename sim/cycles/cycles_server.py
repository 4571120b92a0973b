"""Runs inside Blender, and renders with Cycles what cycles_process.cpp asks for.

Each line of standard input is a JSON object with a "view" and, when it has changed, a "scene".
"""

import json
import math
import os
import sys
from typing import Any

import bpy
import mathutils
import numpy as np

Json = dict[str, Any]

VERSION = bpy.app.version
COAT_INDEX = 1.5
UV_ATTRIBUTE = "texture_uv"

# Cycles' tabulated pixel filter has its middle half an entry to the right of and above the pixel's.
# Seen from a camera 6 cm high, that is millimetres of depth on far ground.
FILTER_OFFSET_PX = 0.5 / 1022

# Blender's cameras look along -z, with y up.
OPTICAL_FROM_BLENDER = mathutils.Matrix.Diagonal((1, -1, -1, 1))


class Graph:
    """Builds a shader node tree from expressions."""

    def __init__(self, owner: Any) -> None:
        if VERSION < (5, 0):  # Later ones always use nodes.
            owner.use_nodes = True
        self.tree = owner.node_tree
        self.tree.nodes.clear()

    def node(self, kind: str, *inputs: Any, normal: Any = None, **properties: Any) -> Any:
        """Returns a new node's outputs. Each input is a constant or another node's output."""
        node = self.tree.nodes.new("ShaderNode" + kind)
        for name, value in properties.items():
            setattr(node, name, value)
        for socket, value in zip(node.inputs, inputs):
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, socket)
            else:
                socket.default_value = value
        if normal is not None:
            self.tree.links.new(normal, node.inputs["Normal"])
        return node.outputs

    def vector(self, operation: str, *inputs: Any) -> Any:
        return self.node("VectorMath", *inputs, operation=operation)[0]

    def dot(self, *inputs: Any) -> Any:
        return self.node("VectorMath", *inputs, operation="DOT_PRODUCT")["Value"]

    def scalar(self, operation: str, *inputs: Any, clamp: bool = False) -> Any:
        return self.node("Math", *inputs, operation=operation, use_clamp=clamp)[0]

    def texel(self, name: str, uv: Any) -> Any:
        return self.node("TexImage", uv, image=bpy.data.images[name])[0]


def configure(scene: Any) -> None:
    """Turns off whatever trades accuracy for looks or speed."""
    scene.render.engine = "CYCLES"
    scene.render.use_compositing = scene.render.use_sequencer = False
    scene.render.threads_mode = "FIXED"
    output = scene.render.image_settings
    if VERSION >= (5, 0):
        output.media_type = "MULTI_LAYER_IMAGE"  # Only then is the format on offer.
        output.use_exr_interleave = True  # One part, with all passes in each row.
    output.file_format, output.color_depth, output.exr_codec = "OPEN_EXR_MULTILAYER", "32", "NONE"
    layer = scene.view_layers[0]
    layer.use_pass_z = layer.use_pass_object_index = True
    cycles = scene.cycles
    cycles.use_denoising = cycles.use_adaptive_sampling = cycles.use_auto_tile = False
    cycles.pixel_filter_type, cycles.filter_width = "BOX", 1
    cycles.sample_clamp_indirect = cycles.light_sampling_threshold = cycles.blur_glossy = 0
    cycles.max_bounces = cycles.diffuse_bounces = 12
    cycles.caustics_reflective = False  # At any affordable sample count they are white specks.


def take(path: str, dtype: type) -> Any:
    """Reads a raw array, and removes its file."""
    array: Any = np.fromfile(path, dtype)
    os.remove(path)
    return array


def add_texture(spec: Json) -> None:
    width, height = spec["size"]
    image = bpy.data.images.new(spec["name"], width, height, float_buffer=True, is_data=True)
    rgba = np.ones((width * height, 4), np.float32)
    rgba[:, :3] = take(spec["rgb"], np.uint16).reshape(-1, 3) / 65535
    image.pixels.foreach_set(rgba.ravel())  # Blender too has the first row at v = 0.


def add_mesh(spec: Json) -> None:
    positions, corners = take(spec["positions"], np.float32), take(spec["triangles"], np.int32)
    count = len(corners) // 3
    mesh = bpy.data.meshes.new(spec["name"])
    mesh.vertices.add(len(positions) // 3)
    mesh.vertices.foreach_set("co", positions)
    mesh.loops.add(len(corners))
    mesh.loops.foreach_set("vertex_index", corners)
    mesh.polygons.add(count)
    mesh.polygons.foreach_set("loop_start", np.arange(0, len(corners), 3, np.int32))
    if VERSION < (3, 6):  # Later ones derive it from the starts.
        mesh.polygons.foreach_set("loop_total", np.full(count, 3, np.int32))
    mesh.polygons.foreach_set("use_smooth", np.ones(count, bool))
    uvs = mesh.attributes.new(UV_ATTRIBUTE, "FLOAT2", "POINT")
    uvs.data.foreach_set("vector", take(spec["uvs"], np.float32))
    mesh.update(calc_edges=True)
    mesh.validate()  # Degenerate triangles would crash the next call.
    mesh.normals_split_custom_set_from_vertices(take(spec["normals"], np.float32).reshape(-1, 3))
    if VERSION < (4, 1):  # Later ones always heed custom normals.
        mesh.use_auto_smooth = True
    mesh.materials.append(None)


def read_finish(graph: Graph, finish: Json, uv: Any) -> tuple[Any, Any]:
    """Returns the tilted normal, and how matt the coat is."""
    *falls, matt = graph.node("SeparateXYZ", graph.texel(finish["texture"], uv))
    normal = (0, 0, 1)
    for stored, axis in zip(falls, finish["axes"]):
        fall = graph.scalar("MULTIPLY_ADD", stored, 2 * finish["steepest"], -finish["steepest"])
        normal = graph.vector("MULTIPLY_ADD", fall, axis, normal)
    return (
        graph.vector("NORMALIZE", normal),
        graph.scalar("MULTIPLY", matt, finish["matt"], clamp=True),
    )


def make_material(spec: Json) -> Any:
    material = bpy.data.materials.new("material")
    graph = Graph(material)
    uv = graph.node("Attribute", attribute_name=UV_ATTRIBUTE)["Vector"]
    texel = graph.texel(spec["texture"], uv) if spec["texture"] else (0, 0, 0)
    albedo = graph.vector("MULTIPLY_ADD", texel, spec["gain"], spec["offset"])
    albedo = graph.vector("MINIMUM", graph.vector("MAXIMUM", albedo, (0, 0, 0)), (1, 1, 1))
    normal, gloss, roughness = None, spec["gloss"], spec["roughness"]
    if "finish" in spec:
        normal, matt = read_finish(graph, spec["finish"], uv)
        gloss = graph.scalar("MULTIPLY_ADD", matt, -gloss, gloss)
        rougher = spec["finish"]["matt_roughness"] - roughness
        roughness = graph.scalar("MULTIPLY_ADD", graph.scalar("POWER", matt, 2), rougher, roughness)
    shader = graph.node("BsdfDiffuse", albedo, normal=normal)[0]
    if spec["gloss"] > 0:
        # Both sides are coated, but the Fresnel node inverts the index on the back.
        behind = graph.node("NewGeometry")["Backfacing"]
        index = graph.node("MapRange", behind, 0, 1, COAT_INDEX, 1 / COAT_INDEX, clamp=False)[0]
        share = graph.scalar("MULTIPLY", graph.node("Fresnel", index, normal=normal)[0], gloss)
        # Blender squares its roughness to get the RMS slope.
        root = graph.scalar("SQRT", roughness)
        coat = graph.node("BsdfGlossy", (1, 1, 1, 1), root, normal=normal, distribution="BECKMANN")
        shader = graph.node("MixShader", share, shader, coat[0])[0]
    if any(spec["emission"]):
        glow = graph.node("Emission", (*spec["emission"], 1), 1)[0]
        shader = graph.node("AddShader", shader, glow)[0]
    graph.node("OutputMaterial", shader)
    return material


def place(scene: Any, data: Any) -> Any:
    placed = bpy.data.objects.new(f"{len(bpy.data.objects):05}", data)
    scene.collection.objects.link(placed)
    return placed


def put(placed: Any, world_from_object: Any) -> None:
    """An object's own matrix cannot hold a shear, but the inverse of its parent's can."""
    placed.parent = bpy.data.objects["origin"]
    placed.matrix_parent_inverse = world_from_object


def add_skyscape(graph: Graph, spec: Json, direction: Any, sky: Any) -> Any:
    if spec["clouds"]:
        up = graph.scalar("MAXIMUM", graph.dot(direction, (0, 0, 1)), 0)
        scale = graph.scalar("DIVIDE", spec["scale"], graph.scalar("ADD", up, spec["dome"]))
        texel = graph.texel(spec["clouds"], graph.vector("MULTIPLY", direction, scale))
        thickness = graph.scalar("ADD", graph.dot(texel, (0, 1, 0)), spec["cover"] - 1)
        covered = graph.scalar("MULTIPLY", thickness, spec["edge"], clamp=True)
        sky = graph.node("MixRGB", covered, sky, (*spec["cloud"], 1))[0]
    width2 = spec["aureole_rad"] ** 2
    spread = graph.scalar("MULTIPLY_ADD", graph.dot(direction, spec["to_sun"]), -2, 2 + width2)
    share = graph.scalar("DIVIDE", width2, spread)
    return graph.vector("MULTIPLY_ADD", share, spec["aureole"], sky)


def add_sky(scene: Any, lighting: Json) -> None:
    graph = Graph(scene.world)
    direction = graph.node("TexCoord")["Generated"]
    up = graph.node("SeparateXYZ", direction)["Z"]
    sky = graph.node("MixRGB", up, (*lighting["horizon"], 1), (*lighting["zenith"], 1))[0]
    seen = add_skyscape(graph, lighting["skyscape"], direction, sky)
    sky = graph.node("MixRGB", graph.node("LightPath")["Is Diffuse Ray"], seen, sky)[0]
    graph.node("OutputWorld", graph.node("Background", sky, 1)[0])
    scene.world.cycles.sampling_method = "NONE"  # Bounced rays sample so even a sky best.


def add_key_light(scene: Any, lighting: Json) -> None:
    *position, is_lamp = lighting["key_position"]
    strength = max(lighting["key"])
    if strength <= 0:
        return
    light = bpy.data.lights.new("key", "POINT" if is_lamp else "SUN")
    light.color = [channel / strength for channel in lighting["key"]]
    light.cycles.use_multiple_importance_sampling = False
    placed = place(scene, light)
    # A white surface's radiance is its irradiance over pi. A lamp spreads its power over 4 pi.
    if is_lamp:
        light.energy, light.shadow_soft_size = 4 * math.pi**2 * strength, 0
        placed.location = position
    else:
        light.energy, light.angle = math.pi * strength, 0
        placed.rotation_euler = mathutils.Vector(position).to_track_quat("Z", "Y").to_euler()


def load_scene(scene: Any, spec: Json) -> None:
    # Cycles starts afresh, so that a picture does not depend on the scenes that came before.
    scene.render.use_persistent_data = False
    data = bpy.data
    stale = [item for item in (*data.meshes, *data.images) if item.name in spec["forget"]]
    data.batch_remove([*data.objects, *data.materials, *data.lights, *data.cameras, *stale])
    scene.collection.objects.link(data.objects.new("origin", None))
    for texture in spec["textures"]:
        add_texture(texture)
    for mesh in spec["meshes"]:
        add_mesh(mesh)
    for number, item in enumerate(spec["objects"], start=1):
        material = make_material(item["material"])
        for part in item["parts"]:
            placed = place(scene, data.meshes[part["mesh"]])
            put(placed, mathutils.Matrix(part["world_from_mesh"]))
            placed.pass_index = number
            placed.material_slots[0].link = "OBJECT"
            placed.material_slots[0].material = material
    add_sky(scene, spec["lighting"])
    add_key_light(scene, spec["lighting"])
    scene.camera = place(scene, data.cameras.new("camera"))
    scene.render.use_persistent_data = True


def aim_camera(scene: Any, view: Json) -> None:
    width, height = view["size"]
    fx, fy, cx, cy = view["pinhole"]
    cx, cy = cx + FILTER_OFFSET_PX, cy - FILTER_OFFSET_PX
    scene.render.resolution_x, scene.render.resolution_y = width, height
    scene.render.pixel_aspect_x, scene.render.pixel_aspect_y = max(fy / fx, 1), max(fx / fy, 1)
    camera = scene.camera.data
    camera.sensor_fit = "HORIZONTAL"
    camera.lens = camera.sensor_width * fx / width
    camera.shift_x = ((width - 1) / 2 - cx) / width
    camera.shift_y = (cy - (height - 1) / 2) / width * fx / fy
    camera.clip_start, camera.clip_end = 1e-4, 1e5
    scene.camera.matrix_world = mathutils.Matrix(view["world_from_camera"]) @ OPTICAL_FROM_BLENDER


def carry_torches(scene: Any, torches: list[Json]) -> None:
    """Blender's own spot has another beam in each version, so these are points with a shader."""
    lights = [light for light in bpy.data.lights if light.name.startswith("torch")]
    bpy.data.batch_remove([*(item for item in bpy.data.objects if item.data in lights), *lights])
    for torch in torches:
        light = bpy.data.lights.new("torch", "POINT")
        light.energy, light.shadow_soft_size = 4 * math.pi**2 * torch["strength"], 0
        light.cycles.use_multiple_importance_sampling = False
        graph = Graph(light)
        cosine = graph.dot(graph.node("TexCoord")["Normal"], (0, 0, -1))
        rim = math.cos(torch["beam_rad"])
        beam = graph.node("MapRange", cosine, rim, 1, 0, 1, interpolation_type="SMOOTHSTEP")[0]
        graph.node("OutputLight", graph.node("Emission", (1, 1, 1, 1), beam)[0])
        pose = mathutils.Matrix(torch["world_from_torch"]) @ OPTICAL_FROM_BLENDER
        place(scene, light).matrix_world = pose


def render(scene: Any, view: Json) -> None:
    aim_camera(scene, view)
    carry_torches(scene, view["torches"])
    scene.cycles.samples, scene.cycles.seed = view["samples"], view["seed"]
    scene.render.threads, scene.render.filepath = view["threads"], view["output"]
    bpy.ops.render.render(write_still=True)


def serve() -> None:
    scene = bpy.context.scene
    configure(scene)
    for line in sys.stdin:
        request = json.loads(line)
        if "scene" in request:
            load_scene(scene, request["scene"])
        render(scene, request["view"])
        print("stepbench: done", flush=True)


if __name__ == "__main__":
    serve()
