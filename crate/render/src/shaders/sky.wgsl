// The sky: a gradient with a sun, and clouds or stars.

// Metres: beyond any pool.
const SKY_DISTANCE = 1e5;

struct Sky {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

// One triangle that covers the picture, infinitely far away.
@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> Sky {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let ray = frame.sky_rays[0] * corner.x + frame.sky_rays[1] * corner.y + frame.sky_rays[2];
    return Sky(vec4f(corner, 0.0, 1.0), ray.xyz);
}

// Four numbers from 0 to 1 for four cells. Integers give the same on every GPU, where `sin` does not.
fn scramble(x: vec4i, y: vec4i) -> vec4f {
    var bits = vec4u(x + 4096) * 0x9e3779b1u + vec4u(y + 4096) * 0x7f4a7c15u;
    bits = (bits ^ (bits >> vec4u(15u))) * 0x2c1b3c6du;
    return vec4f(bits >> vec4u(8u)) / 16777216.0;
}

fn noise(at: vec2f) -> f32 {
    let cell = vec2i(floor(at));
    let corners = scramble(cell.x + vec4i(0, 1, 0, 1), cell.y + vec4i(0, 0, 1, 1));
    let blend = smoothstep(vec2f(0.0), vec2f(1.0), fract(at));
    let rows = mix(corners.xz, corners.yw, blend.x);
    return mix(rows.x, rows.y, blend.y);
}

// A layer overhead, and another far below.
fn clouds(ray: vec3f) -> f32 {
    let height = abs(ray.y);
    let at = ray.xz / (height + 0.22) * vec2f(1.3, 2.0) + select(3.0, 40.0, ray.y < 0.0);
    let thickness = 0.58 * noise(at) + 0.28 * noise(at * 2.3 + 7.0) + 0.14 * noise(at * 5.7);
    return smoothstep(0.5, 0.82, thickness) * saturate(height * 6.0);
}

// At most one star in each cell of a cube round the camera.
fn stars(ray: vec3f) -> f32 {
    let size = abs(ray);
    let longest = max(size.x, max(size.y, size.z));
    let at = select(select(ray.xy, ray.zy, size.x == longest), ray.xz, size.y == longest) / longest * 28.0;
    let cell = vec2i(floor(at));
    let star = scramble(cell.x + vec4i(0, 71, 142, 213), vec4i(cell.y));
    let brightness = star.z * star.z * star.z * star.w;
    return brightness * saturate(1.0 - length(fract(at) - 0.15 - 0.7 * star.xy) / (0.06 + 0.06 * brightness));
}

@fragment
fn sky_fragment(in: Sky) -> @location(0) vec4f {
    let ray = normalize(in.ray);
    let low = 1.0 - abs(ray.y);
    var light = mix(select(frame.zenith.rgb, frame.nadir.rgb, ray.y < 0.0), frame.horizon.rgb, low * low * low * low);

    let from_sun = 1.0 - dot(ray, frame.sun.xyz);
    light += frame.sun_colour.rgb * (0.006 / (from_sun + 0.012) + 4.0 * saturate((0.0005 - from_sun) * 8000.0));
    if frame.zenith.w > 0.0 {
        light = mix(light, frame.horizon.rgb * 0.75 + frame.sun_colour.rgb * 0.55, clouds(ray) * frame.zenith.w);
    }
    if frame.nadir.w > 0.0 {
        light += stars(ray) * frame.nadir.w;
    }
    return vec4f(encode(through_pools(light, ray * SKY_DISTANCE, 0.0)), 1.0);
}
