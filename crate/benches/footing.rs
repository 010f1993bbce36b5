//! Walks and runs the mannequin over every terrain, and prints how its feet meet the geometry.
//!
//! `cargo bench --bench footing` prints the worst of each measure. Add `-- --each` for a row for each terrain.

#[allow(dead_code, reason = "shared with the tests")]
#[path = "../tests/footing/terrain.rs"]
mod terrain;
#[allow(dead_code, reason = "shared with the tests")]
#[path = "../tests/footing/walk.rs"]
mod walk;

use surefoot::footing::{Rig, Stages};
use walk::{Measures, Tilt, Walk};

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
