//! Sorting bodies into groups that cannot touch each other within a step.

use super::rigid_body::{Body, Role};

/// Each island lists its bodies in their given order. Characters that only stand in make none by themselves.
pub(crate) fn islands(bodies: &[Body], dt: f32) -> Vec<Vec<usize>> {
    let corners = |body: &Body| {
        let (centre, half_extents) = body.reach(dt);
        (centre - half_extents.as_dvec3(), centre + half_extents.as_dvec3())
    };
    let boxes: Vec<_> = bodies.iter().map(corners).collect();
    let mut leaders: Vec<_> = (0..bodies.len()).collect();
    let mut along_x = leaders.clone();
    along_x.sort_unstable_by(|&a, &b| boxes[a].0.x.total_cmp(&boxes[b].0.x));
    for (rank, &a) in along_x.iter().enumerate() {
        let (low, high) = boxes[a];
        for &b in along_x[rank + 1..].iter().take_while(|&&b| boxes[b].0.x <= high.x) {
            if low.cmple(boxes[b].1).all() && boxes[b].0.cmple(high).all() && bodies[a].meets(&bodies[b]) {
                let (a, b) = (leader(&mut leaders, a), leader(&mut leaders, b));
                leaders[a.max(b)] = a.min(b);
            }
        }
    }

    let mut islands = vec![Vec::new(); bodies.len()];
    for body in 0..bodies.len() {
        islands[leader(&mut leaders, body)].push(body);
    }
    islands.retain(|island| island.iter().any(|&body| !matches!(bodies[body].role, Role::StandIn(_))));
    islands
}

fn leader(leaders: &mut [usize], mut body: usize) -> usize {
    while leaders[body] != body {
        leaders[body] = leaders[leaders[body]];
        body = leaders[body];
    }
    body
}
