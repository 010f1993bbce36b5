//! The time of a character-step, natively: `cargo bench --bench step`.

#[cfg(not(target_arch = "wasm32"))]
mod native {
    use criterion::{Criterion, Throughput};
    use surefoot::glam::{Quat, Vec3};
    use surefoot::{Collider, Settings, Shape, World};

    fn cuboid(half_extents: [f32; 3], position: Vec3) -> Collider {
        Collider::new(Shape::cuboid(half_extents).unwrap()).at(position.as_dvec3())
    }

    fn flat() -> Vec<Collider> {
        vec![cuboid([200.0, 1.0, 200.0], Vec3::NEG_Y)]
    }

    fn hills(cells: usize) -> Vec<Collider> {
        let height = |n: usize| {
            let (x, z) = ((n % cells) as f32 / 2.0, (n / cells) as f32 / 2.0);
            (x / 6.0).sin() * (z / 8.0).cos() + 0.3 * (x / 2.0 + z / 3.0).sin()
        };
        let heights: Vec<_> = (0..cells * cells).map(height).collect();
        vec![Collider::new(Shape::heightfield(&heights, cells, cells, [0.5; 2]).unwrap())]
    }

    /// A stepped pyramid in every 6 m square.
    fn stairs() -> Vec<Collider> {
        let tier = |n: usize| {
            let (square, tier) = (n / 5, (n % 5) as f32);
            let position =
                Vec3::new((square % 16) as f32 * 6.0 - 45.0, 0.09 + 0.18 * tier, (square / 16) as f32 * 6.0 - 45.0);
            cuboid([2.0 - 0.3 * tier, 0.09, 2.0 - 0.3 * tier], position)
        };
        (0..1280).map(tier).chain(flat()).collect()
    }

    /// Characters on a spiral 45 m in radius, each walking a circle of its own at 4.5 m/s.
    fn run(criterion: &mut Criterion, name: &str, level: Vec<Collider>, count: usize, colliding: bool) {
        let mut world = World::default();
        for collider in level {
            world.add_collider(collider).unwrap();
        }
        let mut settings = Settings::default();
        settings.collide_with_characters = colliding;
        let way = |n: usize| Quat::from_rotation_y(n as f32 * 2.4) * Vec3::X;
        for n in 0..count {
            let place = way(n) * 45.0 * (n as f32 / count as f32).sqrt() + Vec3::Y * 1.5;
            world.add_character(place.as_dvec3(), settings).unwrap();
        }
        let velocities = |turn: usize| {
            (0..count).flat_map(move |n| {
                (Quat::from_rotation_y(turn as f32 * std::f32::consts::FRAC_PI_4) * way(n) * 4.5).to_array()
            })
        };
        let inputs: Vec<Vec<f32>> = (0..8).map(|turn| velocities(turn).collect()).collect();
        let mut tick = 0;
        let mut group = criterion.benchmark_group("step");
        group.throughput(Throughput::Elements(count as u64)).bench_function(name, |bencher| {
            bencher.iter(|| {
                tick += 1;
                world.set_velocities(&inputs[tick / 30 % 8]).unwrap();
                world.step(1.0 / 60.0).unwrap();
            });
        });
        group.finish();
    }

    pub fn main() {
        let criterion = &mut Criterion::default().configure_from_args();
        run(criterion, "flat", flat(), 256, false);
        run(criterion, "hills", hills(257), 256, false);
        run(criterion, "stairs", stairs(), 256, false);
        run(criterion, "hills, 10x triangles", hills(811), 256, false);
        run(criterion, "hills, 10x characters", hills(257), 2560, false);
        run(criterion, "colliding", flat(), 256, true);
        run(criterion, "colliding, 10x characters", flat(), 2560, true);
        criterion.bench_function("build hills", |bencher| bencher.iter(|| hills(257)));
        criterion.final_summary();
    }
}

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    native::main();
}
