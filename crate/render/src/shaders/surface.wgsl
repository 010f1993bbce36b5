// How surfaces are coloured and lit.

@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;
@group(2) @binding(0) var base_colour: texture_2d<f32>;
@group(2) @binding(1) var base_sampler: sampler;

// The normal on the camera's side, whichever way the triangle is wound. A mesh without normals is shaded flat.
fn facing_normal(in: Fragment) -> vec3f {
    let across = cross(dpdx(in.position), dpdy(in.position));
    let face = select(across, -across, dot(across, in.position) > 0.0);
    let blended = select(in.normal, -in.normal, dot(in.normal, face) < 0.0);
    return normalize(select(blended, face, dot(blended, blended) < 0.01));
}

// How much of a pixel, `footprint` cells across, is covered by lines `width` cells wide. A line thinner than a
// pixel fades instead of breaking up.
fn line_cover(cell: vec2f, footprint: vec2f, width: f32) -> f32 {
    let from_line = abs(fract(cell + 0.5) - 0.5);
    let drawn = max(vec2f(width), footprint);
    let cover = saturate((0.5 * drawn - from_line) / footprint + 0.5) * width / drawn * saturate(1.5 - 4.0 * footprint);
    return max(cover.x, cover.y);
}

// Lines every metre and a chequer of the same size, on the coordinate plane that the surface lies most along. Third
// comes a tone for each height of a square face, without which stairs seen from above look like a flat floor.
fn grid(map: vec3f) -> vec3f {
    let dx = dpdx(map);
    let dy = dpdy(map);
    // The weights settle ties, which would speckle a slope of exactly 45°.
    let along = abs(cross(dx, dy)) * vec3f(1.04, 1.08, 1.0);
    let level = along.y >= max(along.x, along.z);
    let side = along.x >= along.z;
    let change = abs(dx) + abs(dy) + 1e-5;
    let cell = select(select(map.xy, map.zy, side), map.xz, level);
    let footprint = select(select(change.xy, change.zy, side), change.xz, level);

    let wave = clamp((abs(fract(0.5 * cell + 0.25) - 0.5) - 0.25) * 4.0 / footprint, vec2f(-1.0), vec2f(1.0));
    let chequer = wave.x * wave.y * saturate(1.5 - 2.0 * max(footprint.x, footprint.y));
    let height = select(select(map.z, map.x, side), map.y, level);
    let square = saturate((max(along.x, max(along.y, along.z)) / (along.x + along.y + along.z + 1e-30) - 0.98) * 100.0);
    return vec3f(line_cover(cell, footprint, 0.016), chequer, square * 2.0 * abs(fract(height + 0.5) - 0.5));
}

// Two by two filtered samples, a texel apart. As a loop they cost a software rasteriser far more.
fn four_taps(uv: vec2f, texel: vec2f, depth: f32) -> f32 {
    let reach = vec4f(-texel, texel) * 0.5;
    return 0.25 * (textureSampleCompareLevel(shadow_map, shadow_sampler, uv + reach.xy, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + reach.zy, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + reach.xw, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + reach.zw, depth));
}

// The share of the sun that reaches a point, from the nearest cascade that holds it.
fn sunlight(position: vec3f, normal: vec3f) -> f32 {
    let size = frame.viewport.w;
    // Lifting the point off its surface by the filter's reach keeps the surface from shadowing itself.
    let lift = normal * (0.5 * f32(SHADOW_TAPS) + 0.5) / size;
    let near = (frame.shadow_projections[0] * vec4f(position + lift * frame.shadow_widths.x, 1.0)).xyz;
    let far = (frame.shadow_projections[1] * vec4f(position + lift * frame.shadow_widths.y, 1.0)).xyz;
    let is_near = max(abs(near.x), abs(near.y)) < 0.99;
    let at = select(far, near, is_near);
    let uv = at.xy * vec2f(0.25, -0.5) + vec2f(select(0.75, 0.25, is_near), 0.5);

    let texel = vec2f(0.5, 1.0) / size;
    let depth = at.z - 2e-5;
    var lit: f32;
    if SHADOW_TAPS == 2 {
        lit = four_taps(uv, texel, depth);
    } else {
        let across = vec2f(texel.x, -texel.y);
        lit = 0.25 * (four_taps(uv - texel, texel, depth) + four_taps(uv + texel, texel, depth)
            + four_taps(uv - across, texel, depth) + four_taps(uv + across, texel, depth));
    }
    let beyond = max(saturate(max(abs(far.x), abs(far.y)) * 6.0 - 4.9), step(1.0, at.z));
    return mix(lit, 1.0, beyond);
}

// Light from all round. No two faces of a room get the same, so corners show where the sun does not reach.
fn ambient(normal: vec3f) -> vec3f {
    let hemisphere = mix(frame.ambient_below.rgb, frame.ambient_above.rgb, 0.5 + 0.5 * dot(normal, frame.ambient_up.xyz));
    return hemisphere * (dot(normal * normal, vec3f(0.88, 1.0, 1.04)) + 0.08 * dot(normal, frame.sun.xyz));
}

fn shade(in: Fragment, albedo: vec3f, normal: vec3f, openness: f32) -> vec4f {
    let range = length(in.position);
    let view = -in.position / range;
    let sunlit = sunlight(in.position, normal) * saturate(dot(normal, frame.sun.xyz));
    let sun = frame.sun_colour.rgb * sunlit;
    let facing = saturate(dot(normal, view));
    // A faint lamp at the camera gives depth to what the sun does not reach.
    let lamp = frame.sun_colour.rgb * saturate(1.0 - 2.0 * sunlit) * facing * facing * 0.42 / (1.0 + range * range / 400.0);
    var light = albedo * ((ambient(normal) + lamp) * openness + sun * (0.5 + 0.5 * openness));

    let edge = 1.0 - facing;
    let mirrored = saturate(dot(normal, normalize(view + frame.sun.xyz)));
    let highlight = mirrored / (48.0 - 47.0 * mirrored);
    light += in.finish.w * (sun * highlight * highlight * 0.6 + frame.ambient_above.rgb * edge * edge * edge * 0.5);
    light = mix(light, albedo * 1.15, in.finish.z);

    let depth = range * frame.horizon.w;
    light = mix(light, frame.horizon.rgb, depth * depth / (1.0 + depth * depth));
    return vec4f(encode(through_pools(light, in.position, sunlit)), 1.0);
}

@fragment
fn rigid_fragment(in: Fragment) -> @location(0) vec4f {
    let normal = facing_normal(in);
    let rise = dot(normal, frame.slope.xyz);
    let wall = saturate((0.1 - rise) * 20.0);
    let steep = saturate((frame.slope.w - rise) * 400.0) * (1.0 - wall);
    var albedo = mix(in.colour.rgb, frame.steep_colour.rgb, steep * in.finish.y);
    albedo *= mix(vec3f(1.0), frame.wall_tint.rgb, wall * in.finish.y);

    let pattern = grid(in.map) * in.finish.x;
    albedo *= 1.0 + dot(pattern, vec3f(-0.3, 0.04, -0.2));

    let from_shade = in.position - frame.shade.xyz;
    let nearness = saturate(1.0 - dot(from_shade, from_shade) * 2.2);
    return shade(in, albedo, normal, 1.0 - frame.shade.w * nearness * nearness * nearness);
}

@fragment
fn skinned_fragment(in: Fragment) -> @location(0) vec4f {
    let albedo = in.colour.rgb * decode(textureSample(base_colour, base_sampler, in.map.xy).rgb);
    return shade(in, albedo, facing_normal(in), 1.0);
}

// A skin with its opacity. Everything is sampled before any fragment is discarded, which derivatives need.
fn see_through(in: Fragment) -> vec4f {
    let texel = textureSample(base_colour, base_sampler, in.map.xy);
    return vec4f(shade(in, in.colour.rgb * decode(texel.rgb), facing_normal(in), 1.0).rgb, in.colour.a * texel.a);
}

// Interpolation must not take an opacity under a cutoff that it equals.
fn is_solid(opacity: f32, cutoff: f32) -> bool {
    return opacity >= cutoff - 1e-4;
}

@fragment
fn cut_out_fragment(in: Fragment) -> @location(0) vec4f {
    let colour = see_through(in);
    if !is_solid(colour.a, in.map.z) {
        discard;
    }
    return vec4f(colour.rgb, 1.0);
}

@fragment
fn sheer_fragment(in: Fragment) -> @location(0) vec4f {
    let colour = see_through(in);
    return vec4f(colour.rgb, select(colour.a, 0.0, is_solid(colour.a, in.map.z)));
}

// What is solid, or more than half opaque, casts a shadow.
@fragment
fn cut_out_shadow(in: Fragment) {
    if !is_solid(in.colour.a * textureSample(base_colour, base_sampler, in.map.xy).a, min(in.map.z, 0.5)) {
        discard;
    }
}

// Glass and fields take no shadow. They thicken towards their outline and along their grid.
@fragment
fn translucent_fragment(in: Fragment) -> @location(0) vec4f {
    let normal = facing_normal(in);
    let range = length(in.position);
    let edge = 1.0 - saturate(-dot(normal, in.position) / range);
    let lines = grid(in.map).x * in.finish.x;
    let lit = ambient(normal) + frame.sun_colour.rgb * abs(dot(normal, frame.sun.xyz));
    let opacity = in.colour.a * (1.0 + 3.0 * in.finish.w * edge * edge * edge) + 0.4 * lines;
    // Fading next to the camera spares a flash as it passes through.
    return vec4f(encode(in.colour.rgb * mix(lit, vec3f(1.0), in.finish.z)), saturate(opacity) * saturate(range - 0.15));
}
