//! The time of a query for characters, as the far ones grow in number: `cargo bench --bench queries`.

#[cfg(not(target_arch = "wasm32"))]
mod native {
    use criterion::Criterion;
    use surefoot::glam::{Quat, Vec3};
    use surefoot::{Collider, Filter, Pose, Ray, Settings, Shape, World};

    /// Characters stand 2 m apart on a square, and the queries are at one corner.
    fn run(criterion: &mut Criterion, side: u32) {
        let mut world = World::default();
        world.add_collider(Collider::new(Shape::cuboid([500.0, 1.0, 500.0]).unwrap()).at([0.0, -1.0, 0.0])).unwrap();
        for n in 0..side * side {
            world.add_character([2 * (n % side), 0, 2 * (n / side)].map(f64::from), Settings::default()).unwrap();
        }
        let mut filter = Filter::default();
        filter.characters = true;
        let (ray, ball) = (Ray::new([-5.0, 1.0, 0.0], Vec3::X, 1000.0), Shape::sphere(3.0).unwrap());
        let mut group = criterion.benchmark_group(format!("{} characters", side * side));
        group.bench_function("ray", |bencher| bencher.iter(|| world.cast_ray_filtered(&ray, &filter)));
        group.bench_function("overlap", |bencher| {
            bencher.iter(|| world.overlap(&ball, Pose::new([2.0, 1.0, 2.0], Quat::IDENTITY), &filter));
        });
        for (name, casts) in [("step", false), ("step and a ray", true)] {
            let mut tick = 0;
            let velocities = [4.0, -4.0].map(|speed| [speed, 0.0, 0.0].repeat(world.slots()));
            group.bench_function(name, |bencher| {
                bencher.iter(|| {
                    tick += 1;
                    world.set_velocities(&velocities[tick / 120 % 2]).unwrap();
                    world.step(1.0 / 60.0).unwrap();
                    casts.then(|| world.cast_ray_filtered(&ray, &filter))
                });
            });
        }
        group.finish();
    }

    pub fn main() {
        let criterion = &mut Criterion::default().configure_from_args();
        run(criterion, 10);
        run(criterion, 100);
        criterion.final_summary();
    }
}

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    native::main();
}
