//! Times surefoot natively beside Box3D's mover and Rapier's character controller, on the same played input.

mod controllers;
mod judge;
mod level;
mod player;
mod race;
mod work;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use controllers::{CONTESTANTS, Contestant};
use judge::Judge;
use race::{Outcome, race};

const USAGE: &str = "\
cargo run --release --manifest-path crate/peers/Cargo.toml -- [SCENE...] [CONTESTANT...] [OPTION...]

Scenes       dungeon, terrain, boxes. All of them unless some are named
Contestants  surefoot     characters reach their speed at once and ignore one another, as the peers' do
             defaults     surefoot with its default settings
             box3d        box3d-rust, with the loop of its sample mover
             box3d-early  the same, leaving the loop once a cast meets nothing
             rapier       rapier3d's KinematicCharacterController
Options      --characters 256   --ticks 2000   --repeats 3   --seed 1
             --level FILE       an OBJ file to play in place of the dungeon";

const SCENES: [&str; 3] = ["dungeon", "terrain", "boxes"];
const DUNGEON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/samples/levels/recast-dungeon.obj");

struct Options {
    scenes: Vec<&'static str>,
    contestants: Vec<Contestant>,
    characters: usize,
    ticks: usize,
    repeats: usize,
    seed: u64,
    level: Option<PathBuf>,
}

/// Those that are among `names`, or all if none is.
fn chosen<T: Copy>(all: &[T], names: &[String], name: impl Fn(T) -> &'static str) -> Vec<T> {
    let named: Vec<_> = all.iter().copied().filter(|&item| names.iter().any(|given| given == name(item))).collect();
    if named.is_empty() { all.to_vec() } else { named }
}

fn parse(mut args: pico_args::Arguments) -> Result<Options, String> {
    let mut count = |option, default| match args.opt_value_from_str(option) {
        Ok(value) => Ok(value.map_or(default, NonZeroUsize::get)),
        Err(_) => Err(format!("{option} takes a whole number from 1 up")),
    };
    let (characters, ticks) = (count("--characters", 256)?, count("--ticks", 2000)?);
    let (repeats, seed) = (count("--repeats", 3)?, count("--seed", 1)? as u64);
    let level = args.opt_value_from_str("--level").map_err(|error| error.to_string())?;
    let names: Vec<String> = args.finish().iter().map(|name| name.to_string_lossy().into()).collect();
    let is_known = |name: &str| SCENES.contains(&name) || CONTESTANTS.iter().any(|it| it.name == name);
    if let Some(unknown) = names.iter().find(|name| !is_known(name)) {
        return Err(format!("\"{unknown}\" is no scene, contestant or option\n\n{USAGE}"));
    }
    let (scenes, contestants) = (chosen(&SCENES, &names, |name| name), chosen(&CONTESTANTS, &names, |it| it.name));
    Ok(Options { scenes, contestants, characters, ticks, repeats, seed, level })
}

/// By the nearest rank.
fn percentile(times: &[f64], percent: f64) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(percent / 100.0 * sorted.len() as f64).ceil() as usize - 1]
}

fn print_table(contestants: &[Contestant], outcomes: &[Outcome]) {
    let over_first = format!("over {}", contestants[0].name);
    println!("  {:<12}  median   99.9%  {over_first:>16}    pace  jumped  crossings  falls  works", "");
    let first = percentile(&outcomes[0].microseconds, 50.0);
    for (Contestant { name, .. }, Outcome { microseconds, work }) in contestants.iter().zip(outcomes) {
        let (median, tail) = (percentile(microseconds, 50.0), percentile(microseconds, 99.9));
        println!(
            "  {name:<12}{median:>8.3}{tail:>8.3}{:>18.2}{:>7.0}%{:>7.0}%{:>11}{:>7}{:>7}",
            median / first,
            100.0 * work.pace(),
            100.0 * work.jumped(),
            work.crossings,
            work.falls,
            if work.is_done() { "yes" } else { "NO" },
        );
    }
}

fn run(options: &Options) -> Result<(), String> {
    let Options { characters, ticks, repeats, .. } = options;
    println!("Microseconds of thread time a character: {characters} characters, {ticks} ticks, least of {repeats}");
    let mut failed = Vec::new();
    for &scene in &options.scenes {
        let level = match (scene, &options.level) {
            ("terrain", _) => level::terrain(),
            ("boxes", _) => level::boxes(options.seed),
            (_, Some(file)) => level::from_obj(file)?,
            _ if Path::new(DUNGEON).exists() => level::from_obj(Path::new(DUNGEON))?,
            _ => {
                println!(
                    "\n../shared/samples is absent, so the dungeon is skipped. --level FILE plays another OBJ file"
                );
                continue;
            }
        };
        let judge = Judge::new(&level);
        println!("\n{scene}: {} triangles", judge.triangles());
        let outcomes = race(&level, &judge, options)?;
        print_table(&options.contestants, &outcomes);
        let idle = options.contestants.iter().zip(&outcomes).filter(|(_, outcome)| !outcome.work.is_done());
        failed.extend(idle.map(|(contestant, _)| format!("{} on {scene}", contestant.name)));
    }
    if failed.is_empty() { Ok(()) } else { Err(format!("these did not do the work: {}", failed.join(", "))) }
}

fn main() -> ExitCode {
    let mut args = pico_args::Arguments::from_env();
    if args.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    match parse(args).and_then(|options| run(&options)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}
