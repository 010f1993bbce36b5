// Water: its rippling surface, and what a pool does to the light that passes through it.

// Per metre: the share of the view that water of full colour takes over.
const MURK = 0.075;

// The slope of a few crossing waves. They run through all three dimensions, so a surface of any direction cuts them.
fn ripples(at: vec3f) -> vec3f {
    const FIRST = vec3f(1.9, 1.3, 0.8);
    const SECOND = vec3f(-1.5, 2.1, 2.9);
    const THIRD = vec3f(4.3, -2.7, -3.4);
    const FOURTH = vec3f(-5.9, -4.1, -6.7);
    let phases = vec4f(dot(at, FIRST), dot(at, SECOND), dot(at, THIRD), dot(at, FOURTH));
    let slopes = cos(phases + frame.water.x * vec4f(1.3, 1.7, 2.3, 3.1) + 1.2 * sin(0.43 * phases.yzwx));
    return mat4x3f(FIRST, SECOND, THIRD, FOURTH) * (slopes * vec4f(0.03, 0.018, 0.009, 0.004));
}

// The net of light that ripples cast, from 0 to 1.
fn caustics(at: vec3f) -> f32 {
    let bent = 2.6 * at + 0.9 * sin(2.1 * at.zxy + 1.3 * at.yzx + frame.water.x * vec3f(1.1, 0.9, 1.3));
    let cell = sin(bent + 0.8 * sin(bent.zxy - frame.water.x));
    let line = 1.0 - saturate(abs(cell.x + 0.6 * cell.y + cell.z) * 1.3);
    return line * line * line;
}

// The light that reaches the camera from a point, given from the camera, after the pools on its way.
fn through_pools(light: vec3f, position: vec3f, lit: f32) -> vec3f {
    var seen = light;
    for (var index = i32(frame.water.y) - 1; index >= 0; index--) {
        let pool = frame.pools[index];
        let eye = vec4f(0.0, 0.0, 0.0, 1.0) * pool.from_eye;
        let point = vec4f(position, 1.0) * pool.from_eye;
        let run = select(point - eye, vec3f(1e-6), abs(point - eye) < vec3f(1e-6));
        let low = (-pool.half_extents.xyz - eye) / run;
        let high = (pool.half_extents.xyz - eye) / run;
        let enters = min(low, high);
        let leaves = max(low, high);
        let leaving = min(leaves.x, min(leaves.y, leaves.z));
        let wet = (min(leaving, 1.0) - max(max(enters.x, enters.y), max(enters.z, 0.0))) * length(position);
        if wet > 0.0 {
            // A wall that is flush with the pool's side lies in the water too.
            if all(abs(point) < pool.half_extents.xyz + 0.01) {
                seen *= 1.0 + caustics(point) * (0.2 + 0.5 * lit);
            }
            // The colours that the water lacks are lost first.
            let clear = exp(-(wet + 1.5) * MURK * (1.0 + 1.6 * (1.0 - pool.colour.rgb) * (1.0 - pool.colour.rgb)));
            seen = mix(pool.colour.rgb * (frame.ambient_above.rgb + 0.3 * frame.sun_colour.rgb), seen, clear);
        }
    }
    return seen;
}

// A little further than it is, so that a side which is flush with a wall is hidden and does not flicker.
@vertex
fn water_vertex(instance: Instance, vertex: Vertex) -> Fragment {
    var fragment = rigid(instance, vertex);
    fragment.clip.z *= 0.998;
    return fragment;
}

@fragment
fn water_fragment(in: Fragment) -> @location(0) vec4f {
    let face = facing_normal(in);
    let range = length(in.position);
    let view = -in.position / range;

    // Rings spread from a swimmer who is at the surface.
    let from_wake = in.position - frame.wake.xyz;
    let apart = max(length(from_wake), 1e-3);
    let wake = frame.wake.w * saturate(1.0 - apart / 2.0) * saturate(1.5 - 3.0 * abs(dot(from_wake, face)));
    let ring = sin(13.0 * apart - 7.0 * frame.water.x);
    // Ripples that are smaller than a pixel would only sparkle.
    let slope = ripples(in.map) / (1.0 + range / 40.0) + from_wake / apart * ring * wake * 0.2;
    let normal = normalize(face - slope + face * dot(slope, face));

    let mirrored = reflect(-view, normal);
    let low = 1.0 - abs(mirrored.y);
    let sky = mix(frame.zenith.rgb, frame.horizon.rgb, low * low);
    let edge = 1.0 - saturate(dot(normal, view));
    let fresnel = 0.04 + 0.7 * edge * edge * edge * edge * edge;
    let glint = saturate((dot(mirrored, frame.sun.xyz) - 0.985) * 120.0);
    let crest = 0.2 * smoothstep(0.045, 0.11, dot(slope, vec3f(0.6, 0.5, 0.62)));
    let foam = saturate(glint + crest + wake * wake * (0.35 + 0.45 * ring));

    let body = in.colour.rgb * (ambient(normal) + 0.4 * frame.sun_colour.rgb * abs(dot(normal, frame.sun.xyz)));
    let water = in.colour.a + fresnel * (1.0 - in.colour.a);
    let opacity = water + foam * (1.0 - water);
    let light = mix(mix(body, sky, fresnel / water), frame.ambient_above.rgb + 0.6 * frame.sun_colour.rgb, foam / opacity);
    return vec4f(encode(light), opacity * saturate(4.0 * (range - 0.1)));
}
