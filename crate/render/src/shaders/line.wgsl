// Overlay lines: each is a strip of four corners, of a fixed width on the screen.

struct Stroke {
    @builtin(position) clip: vec4f,
    // In pixels: along the line from its start, across it, its length, and half its width.
    @location(0) place: vec4f,
    @location(1) colour: vec4f,
}

// Moves an end that lies behind the near plane onto it.
fn in_front(end: vec4f, other: vec4f) -> vec4f {
    let behind = end.z * 1.05 - end.w;
    let other_behind = other.z * 1.05 - other.w;
    return select(end, mix(end, other, behind / (behind - other_behind)), behind > 0.0 && other_behind < 0.0);
}

@vertex
fn line_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) start_and_width: vec4f,
    @location(1) finish: vec3f,
    @location(2) colour: vec4f,
) -> Stroke {
    let first = frame.view_projection * vec4f(start_and_width.xyz, 1.0);
    let second = frame.view_projection * vec4f(finish, 1.0);
    let start = in_front(first, second);
    let end = in_front(second, first);
    if min(start.w, end.w) <= 0.0 {
        return Stroke(vec4f(2.0, 2.0, 2.0, 1.0), vec4f(0.0), colour);
    }

    let to_pixels = 0.5 * frame.viewport.xy;
    let span = (end.xy / end.w - start.xy / start.w) * to_pixels;
    let pixels = length(span);
    let along = select(vec2f(1.0, 0.0), span / pixels, pixels > 1e-3);
    let radius = 0.5 * start_and_width.w * frame.viewport.z;
    let corner = (vec2f(f32(index >> 1u), f32(index & 1u)) * 2.0 - 1.0) * (radius + 1.0);
    let at = select(start, end, index >= 2u);
    let offset = (along * corner.x + vec2f(-along.y, along.x) * corner.y) / to_pixels;
    // A little nearer than it is, so that a line on a surface is not hidden by it.
    let clip = vec4f(at.xy / at.w + offset, at.z / at.w * 1.01, 1.0);
    return Stroke(clip, vec4f(corner.x + select(0.0, pixels, index >= 2u), corner.y, pixels, radius), colour);
}

fn stroke_cover(place: vec4f) -> f32 {
    return saturate(place.w + 0.5 - length(vec2f(place.x - clamp(place.x, 0.0, place.z), place.y)));
}

@fragment
fn line_fragment(in: Stroke) -> @location(0) vec4f {
    return vec4f(in.colour.rgb, in.colour.a * stroke_cover(in.place));
}

@fragment
fn hidden_line_fragment(in: Stroke) -> @location(0) vec4f {
    return vec4f(in.colour.rgb, in.colour.a * in.colour.a * 0.45 * stroke_cover(in.place));
}
