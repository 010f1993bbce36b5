//! What a step allocates and what things weigh, by an allocator that counts for each thread.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use surefoot::glam::Quat;
use surefoot::{Input, Pose, Shape, World};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::stage::*;

thread_local! {
    static CALLS: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: both calls go straight to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        CALLS.set(CALLS.get() + 1);
        BYTES.set(BYTES.get() + layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.set(BYTES.get() - layout.size() as isize);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_warm_step_allocates_nothing() {
    let (mut world, ids) = super::crowds::throng(100);
    world.add_collider(terrain(60, 0.5, |x, z| x.sin() * z.cos() - 0.5)).unwrap();
    world.add_collider(with(block([-3.0, 0.0, -3.0], [3.0, 2.0, 3.0]), |c| c.sensor = true)).unwrap();
    let lift = world.add_collider(kinematic(block([0.0; 3], [2.0, 0.3, 2.0]))).unwrap();
    ids.iter().step_by(10).for_each(|id| world.add_footing(*id, surefoot::footing::Rig::mannequin()).unwrap());
    let mut play = |ticks: std::ops::Range<usize>| {
        for tick in ticks {
            let time = tick as f32 * DT;
            world
                .move_collider(lift, Pose::new([4.0 * f64::from(time.sin()), 0.4, 0.0], Quat::from_rotation_y(time)))
                .unwrap();
            for id in &ids {
                let input = with(Input::stick(0.0, 1.0, time * 2.0 + id.index() as f32), |input| {
                    input.jump = (tick + id.index()) % 90 == 0
                });
                world.character_mut(*id).unwrap().set_input(input).unwrap();
            }
            world.step(DT).unwrap();
            world.drain_events().for_each(drop);
        }
    };
    play(0..400);
    let before = CALLS.get();
    play(400..800);
    assert_eq!(CALLS.get() - before, 0);
}

#[test]
fn the_users_number_for_a_triangle_takes_3_bytes() {
    let weigh = |make: &dyn Fn() -> Shape| {
        let (start, _shape) = (BYTES.get(), make());
        BYTES.get() - start
    };
    let mesh = weigh(&|| Shape::mesh(&[[0.0; 3]], &[[0; 3]; 200]).unwrap());
    assert_eq!(mesh - weigh(&|| Shape::heightfield(&[0.0; 121], 11, 11, [1.0; 2]).unwrap()), 3 * 200);
}

#[test]
fn a_triangle_takes_under_100_bytes_and_a_character_under_4_kb() {
    let (mut world, start) = (World::default(), BYTES.get());
    world.add_collider(terrain(100, 1.0, |x, z| x.sin() + z.cos())).unwrap();
    let triangle = (BYTES.get() - start) / 20_000;
    let start = BYTES.get();
    (0..1025).for_each(|n| _ = world.add_character([f64::from(n % 32), 3.0, f64::from(n / 32)], instant()).unwrap());
    (0..3).for_each(|_| world.step(DT).unwrap());
    let character = (BYTES.get() - start) / 1025;
    println!("{triangle} bytes a triangle, {character} bytes a character");
    assert!(triangle <= 100 && character <= 4096);
}
