// The vertex stages of rigid and skinned meshes, for the picture and for the shadow map.

@group(0) @binding(1) var joint_rows: texture_2d<f32>;

struct Instance {
    @location(0) row_x: vec4f,
    @location(1) row_y: vec4f,
    @location(2) row_z: vec4f,
    @location(3) grid_offset: vec3f,
    @location(4) grid_space: u32,
    @location(5) colour: vec4f,
    @location(6) finish: vec4f,
    @location(7) first_joint: u32,
}

struct Vertex {
    @location(8) position: vec3f,
    @location(9) normal: vec4f,
}

struct Skin {
    @location(10) joints: vec4u,
    @location(11) weights: vec4f,
    @location(12) colour: vec4f,
    @location(13) uv: vec2f,
    // Opacity, and the least that is solid.
    @location(14) alpha: vec2f,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    // From the camera.
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // The grid's coordinates, or a skinned mesh's texture coordinates and its least solid opacity.
    @location(2) map: vec3f,
    @location(3) colour: vec4f,
    // Grid, slope tint, glow, gloss.
    @location(4) finish: vec4f,
}

const LOCAL_GRID = 1u;
const SPHERE_GRID = 2u;

// A vector goes on the left of these matrices, whose columns are the transform's rows.
fn placement(instance: Instance) -> mat3x4f {
    return mat3x4f(instance.row_x, instance.row_y, instance.row_z);
}

fn joint(index: u32) -> mat3x4f {
    let at = vec2u(index % JOINTS_PER_ROW * 3u, index / JOINTS_PER_ROW);
    return mat3x4f(
        textureLoad(joint_rows, at, 0),
        textureLoad(joint_rows, at + vec2u(1u, 0u), 0),
        textureLoad(joint_rows, at + vec2u(2u, 0u), 0),
    );
}

fn skinning(instance: Instance, skin: Skin) -> mat3x4f {
    let at = skin.joints + instance.first_joint;
    // Weights in bytes need not sum to one.
    let share = skin.weights / max(dot(skin.weights, vec4f(1.0)), 1e-3);
    var blend = joint(at.x) * share.x;
    if share.y + share.z + share.w > 0.0 {
        blend += joint(at.y) * share.y + joint(at.z) * share.z + joint(at.w) * share.w;
    }
    return blend;
}

fn rigid(instance: Instance, vertex: Vertex) -> Fragment {
    let position = vec4f(vertex.position, 1.0) * placement(instance);
    let x = instance.row_x.xyz;
    let y = instance.row_y.xyz;
    let z = instance.row_z.xyz;
    let scale_squared = max(x * x + y * y + z * z, vec3f(1e-12));
    let scale = sqrt(scale_squared);
    let normal = vec4f(vertex.normal.xyz / scale_squared, 0.0) * placement(instance);

    var grid = position + frame.grid_origin.xyz;
    if instance.grid_space == LOCAL_GRID {
        grid = vertex.position * scale;
    } else if instance.grid_space == SPHERE_GRID {
        const EIGHTH_TURN = 0.78539816;
        let size = abs(vertex.position);
        let on_cube = vertex.position / max(size.x, max(size.y, size.z));
        grid = atan(on_cube) / EIGHTH_TURN * max(round(scale * EIGHTH_TURN), vec3f(1.0));
    }
    return Fragment(
        frame.view_projection * vec4f(position, 1.0),
        position,
        normal * inverseSqrt(max(dot(normal, normal), 1e-20)),
        grid + instance.grid_offset,
        vec4f(decode(instance.colour.rgb), instance.colour.a),
        instance.finish,
    );
}

@vertex
fn rigid_vertex(instance: Instance, vertex: Vertex) -> Fragment {
    return rigid(instance, vertex);
}

@vertex
fn skinned_vertex(instance: Instance, vertex: Vertex, skin: Skin) -> Fragment {
    let posing = skinning(instance, skin);
    let position = vec4f(vec4f(vertex.position, 1.0) * posing, 1.0) * placement(instance);
    let normal = vec4f(vec4f(vertex.normal.xyz, 0.0) * posing, 0.0) * placement(instance);
    let colour = skin.colour.rgb * mix(vec3f(1.0), instance.colour.rgb, skin.colour.a);
    return Fragment(
        frame.view_projection * vec4f(position, 1.0),
        position,
        normal * inverseSqrt(max(dot(normal, normal), 1e-20)),
        vec3f(skin.uv, skin.alpha.y),
        vec4f(decode(colour), skin.alpha.x),
        instance.finish,
    );
}

@vertex
fn rigid_shadow(instance: Instance, vertex: Vertex) -> @builtin(position) vec4f {
    return frame.view_projection * vec4f(vec4f(vertex.position, 1.0) * placement(instance), 1.0);
}

@vertex
fn skinned_shadow(instance: Instance, vertex: Vertex, skin: Skin) -> @builtin(position) vec4f {
    let posed = vec4f(vertex.position, 1.0) * skinning(instance, skin);
    return frame.view_projection * vec4f(vec4f(posed, 1.0) * placement(instance), 1.0);
}
