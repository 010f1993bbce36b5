use surefoot::{Error, Settings, World};

fn settings() -> Settings {
    Settings::default()
}

fn main() -> Result<(), Error> {
    let mut world = World::default();
    world.add_character([0.0, 0.0, 0.0], settings())?;
    world.step(1.0 / 60.0)
}
