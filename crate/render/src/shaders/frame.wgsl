// What every shader shares. `draw::Frame` describes the fields.

struct Pool {
    from_eye: mat3x4f,
    half_extents: vec4f,
    colour: vec4f,
}

struct Frame {
    view_projection: mat4x4f,
    shadow_projections: array<mat4x4f, 2>,
    shadow_widths: vec4f,
    sky_rays: array<vec4f, 3>,
    zenith: vec4f,
    horizon: vec4f,
    nadir: vec4f,
    sun: vec4f,
    sun_colour: vec4f,
    ambient_up: vec4f,
    ambient_above: vec4f,
    ambient_below: vec4f,
    slope: vec4f,
    steep_colour: vec4f,
    wall_tint: vec4f,
    shade: vec4f,
    grid_origin: vec4f,
    water: vec4f,
    wake: vec4f,
    pools: array<Pool, 4>,
    viewport: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// A gamma of 2 stands in for sRGB's curve both ways: an unlit colour comes out as it went in, with no `pow`.
fn decode(colour: vec3f) -> vec3f {
    return colour * colour;
}

// Light over the knee rolls off towards white and does not clip.
fn encode(light: vec3f) -> vec3f {
    const KNEE = 0.8;
    let over = max(light - KNEE, vec3f(0.0));
    return sqrt(max(light - over * over / (over + (1.0 - KNEE)), vec3f(0.0)));
}
