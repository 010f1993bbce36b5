//! Walks and runs the mannequin over every terrain, and prints how its feet meet the geometry. Then prints its gait
//! beside a person's, its steps in every direction, and its hands' holds.
//!
//! `cargo bench --bench footing` prints the worst of each measure. Add `-- --each` for a row for each terrain.

#[allow(dead_code, reason = "shared with the tests")]
#[path = "../tests/footing/manner.rs"]
mod manner;
#[allow(dead_code, reason = "shared with the tests")]
#[path = "../tests/footing/terrain.rs"]
mod terrain;
#[allow(dead_code, reason = "shared with the tests")]
#[path = "../tests/footing/walk.rs"]
mod walk;

use manner::{Cycles, Grasp, HUMAN_KNEE, HUMAN_THIGH, Strafe, rms};
use surefoot::footing::{Rig, Stages};
use walk::{Limb, Measures, Tilt, Walk};

const SPEEDS: [f32; 3] = [0.8, 1.4, 4.0];
const TILTS: [Tilt; 3] = [Tilt::Upright, Tilt::Turned, Tilt::Leaning];

/// The worst of some walks. The pelvis counts on stairs only.
struct Row([f32; 7]);

impl Row {
    fn new() -> Self {
        Self([f32::MIN; 7])
    }

    fn add(&mut self, measures: &Measures, stairs: bool) {
        let Measures { planted, inside, slide, pelvis_speed, pelvis_jolt, stretch, .. } = *measures;
        let [speed, jolt] = [pelvis_speed, pelvis_jolt].map(|value| if stairs { value } else { 0.0 });
        for (worst, value) in self.0.iter_mut().zip([-planted, measures.gap(), inside, slide, speed, jolt, stretch]) {
            *worst = worst.max(value);
        }
    }

    fn print(&self, name: &str) {
        let [planted, gap, inside, slide, speed, jolt, stretch] = self.0;
        let [planted, gap, inside, slide] = [-planted, gap, inside, slide].map(|value| 100.0 * value);
        let stretch = 1000.0 * stretch;
        println!("{name:<26}{planted:>8.0}{gap:>8.2}{inside:>8.2}{slide:>8.2}{speed:>8.2}{jolt:>8.2}{stretch:>8.3}");
    }
}

fn main() {
    terrains();
    gait();
    directions();
    hands();
}

fn gait() {
    let walk = Cycles::level(1.4);
    let [knee, thigh] = [Limb::knee_bend, Limb::thigh_swing].map(|angle| walk.tenths(angle));
    println!("\nKnee at 1.4 m/s:  {knee:3.0?}, {:.1}° RMS from people", rms(knee, HUMAN_KNEE));
    println!("Thigh at 1.4 m/s: {thigh:3.0?}, {:.1}° RMS from people", rms(thigh, HUMAN_THIGH));
    for speed in [1.4, 4.0, 7.0] {
        let level = Cycles::level(speed);
        println!(
            "{speed} m/s: {:.0} steps a minute, thigh up to {:.0}°",
            level.steps_a_minute(),
            level.highest_thigh()
        );
    }
    for (way, stairs) in ["Up", "Down"].into_iter().zip(Cycles::stairs(1.4)) {
        let (steps, knee) = (stairs.steps_a_minute(), stairs.straightest_knee());
        println!("{way} 17 × 29 cm stairs at 1.4 m/s: {steps:.0} steps a minute, standing knee down to {knee:.0}°");
    }
}

fn directions() {
    println!("\n{:<26} planted   slide   apart  between  chest", "");
    println!("{:<26}       %      cm      cm  legs, cm     °", "");
    let print = |name: String, all: &[Strafe]| {
        let least = |measure: fn(&Strafe) -> f32| 100.0 * all.iter().map(measure).fold(f32::MAX, f32::min);
        let (planted, slide) = (least(|one| one.feet.planted), -least(|one| -one.feet.slide));
        let (apart, between, chest) =
            (least(|one| one.apart), least(|one| one.clearance), -least(|one| -0.01 * one.chest));
        let planted = if planted < 101.0 { format!("{planted:.0}") } else { String::new() };
        println!("{name:<26}{planted:>8}{slide:>8.2}{apart:>8.1}{between:>8.1}{chest:>8.0}");
    };
    for speed in SPEEDS {
        let (starts, strides): (Vec<_>, Vec<_>) =
            (0..8).map(|eighth| Strafe::towards(Rig::mannequin(), Tilt::Upright, eighth, speed).into()).unzip();
        print(format!("8 ways, {speed} m/s"), &strides);
        print("  their first second".into(), &starts);
    }
    for (degrees, rate) in [(360.0, 45.0), (360.0, 180.0), (180.0, 1e4)] {
        let turns = [degrees, -degrees].map(|degrees| Strafe::turning(degrees, rate).0);
        print(format!("{degrees}° at {rate}°/s"), &turns);
    }
    let round = manner::circle(2.0, 4.0);
    println!("{:<26}{:>8.0}{:>8.2}", "circle of 2 m, 4 m/s", 100.0 * round.planted, 100.0 * round.slide);
}

fn hands() {
    println!("\n{:<26} held, %  gap, cm  slide, cm", "");
    let hanging = Grasp::hanging(&manner::ledge(), Tilt::Upright);
    for (name, grasp) in [("ledge", hanging), ("ladder", Grasp::climbing(&manner::ladder(), Tilt::Upright))] {
        println!("{name:<26}{:>8.0}{:>8.2}{:>8.2}", 100.0 * grasp.held, 100.0 * grasp.gap, 100.0 * grasp.slide);
    }
}

fn terrains() {
    let each = std::env::args().any(|argument| argument == "--each");
    println!("{:<26} planted     gap  inside   slide  pelvis  change   bones", "");
    println!("{:<26}       %  cm, 99%     cm      cm     m/s     m/s      mm", "");
    for (name, stages) in [("off", Stages::NONE), ("reactive only", Stages::REACTIVE), ("whole", Stages::ALL)] {
        for speed in SPEEDS {
            let mut all = Row::new();
            for terrain in terrain::all() {
                let mut row = Row::new();
                for tilt in TILTS {
                    let measures =
                        Walk::new(&terrain, tilt, Rig::mannequin(), stages).there_and_back(speed, &mut |_| {});
                    row.add(&measures, true);
                    all.add(&measures, terrain.name.starts_with("stairs"));
                }
                if each {
                    row.print(&format!("  {}", terrain.name));
                }
            }
            all.print(&format!("{name}, {speed} m/s"));
        }
    }
}
