//! What `npm test install` builds in an empty project: a character walks up ten stairs to a landing 2 m high.

use surefoot::{Collider, Error, Input, Settings, Shape, World};

fn main() -> Result<(), Error> {
    let mut world = World::default();
    world.add_collider(Collider::new(Shape::cuboid([5.0, 0.5, 5.0])?).at([0.0, -0.5, 0.0]))?;
    for stair in 1..=10 {
        let slab = Collider::new(Shape::cuboid([2.0, 0.1, 20.0])?);
        world.add_collider(slab.at([0.0, 0.2 * f64::from(stair) - 0.1, -20.0 - 0.4 * f64::from(stair)]))?;
    }
    let hero = world.add_character([0.0, 0.0, 2.0], Settings::default())?;
    world.character_mut(hero)?.set_input(Input::stick(0.0, 1.0, 0.0))?; // right, forward, yaw
    for _ in 0..240 {
        world.step(1.0 / 60.0)?;
    }
    let hero = world.character(hero)?;
    println!("the character stands at {:.2}", hero.position());
    assert!(hero.grounded() && (hero.position().y - 2.0).abs() < 0.05);
    Ok(())
}
