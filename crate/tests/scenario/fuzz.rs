//! No scenario and no recording makes the runner panic.
//!
//! `SUREFOOT_FUZZ_SECONDS=600` runs each of these for ten minutes, and `SUREFOOT_FUZZ_SEED` picks the first case.

use std::{panic, time::Instant};

use serde_json::{Value, json};
use surefoot::scenario::Session;

use crate::{
    frozen::{ADDITIONS, EVERYTHING, MODES, ONLINE},
    player::{Player, Random, built_in},
};

fn fuzz(quick_cases: u64, case: impl Fn(&mut Random)) {
    let setting = |name| std::env::var(name).ok().map(|text: String| text.parse::<u64>().unwrap());
    let (seconds, first, start) =
        (setting("SUREFOOT_FUZZ_SECONDS"), setting("SUREFOOT_FUZZ_SEED").unwrap_or(0), Instant::now());
    let goes_on = |seed: &u64| seconds.map_or(*seed < first + quick_cases, |limit| start.elapsed().as_secs() < limit);
    let cases = (first..).take_while(goes_on).inspect(|&seed| {
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| case(&mut Random(seed))));
        assert!(outcome.is_ok(), "SUREFOOT_FUZZ_SEED={seed} fails");
    });
    println!("{} cases", cases.count());
}

/// The JSON pointer of every value.
fn places(value: &Value, here: &str, all: &mut Vec<String>) {
    all.push(here.into());
    match value {
        Value::Array(items) => {
            items.iter().take(24).zip(0..).for_each(|(item, at)| places(item, &format!("{here}/{at}"), all))
        }
        Value::Object(fields) => fields.iter().for_each(|(key, item)| places(item, &format!("{here}/{key}"), all)),
        _ => {}
    }
}

fn mutate(scenario: &mut Value, random: &mut Random) {
    const NUMBERS: [f64; 16] =
        [0.0, 1e-30, 1e-4, 1e-3, 0.01, 0.5, 1.0, 2.0, 89.9, 90.0, 180.0, 360.0, 1e3, 1e5, 1e6, 1e39];
    let mut all = Vec::new();
    places(scenario, "", &mut all);
    let donor = scenario.pointer(&all[random.below(all.len())]).unwrap().clone();
    let target = scenario.pointer_mut(&all[random.below(all.len())]).unwrap();
    match (random.below(12), &mut *target) {
        (0, _) => *target = donor,
        (1, _) => *target = [json!(null), json!([]), json!({}), json!("Infinity")][random.below(4)].clone(),
        (2, Value::Number(_)) => *target = json!(-NUMBERS[random.below(NUMBERS.len())]),
        (_, Value::Number(_)) => *target = json!(NUMBERS[random.below(NUMBERS.len())]),
        (_, Value::Bool(flag)) => *flag = !*flag,
        (_, Value::Array(items)) => *items = vec![items.first().cloned().unwrap_or_default(); items.len()],
        (_, Value::Object(fields)) => fields.retain(|key, _| key == "version" || key == "shape" || random.below(4) > 0),
        _ => {}
    }
}

fn damage(bytes: &mut Vec<u8>, random: &mut Random) {
    let at = random.below(bytes.len());
    match random.below(4) {
        0 => bytes.truncate(at + 1),
        1 => bytes.insert(at, random.below(256) as u8),
        _ => bytes[at] ^= 1 << random.below(8),
    }
}

/// Plays at random, and checks that all stays finite and that the replay ends as the play did.
fn play_and_replay(session: Session, random: &mut Random, ticks_a_round: u32) {
    let mut player = Player { session, controls: Default::default(), scenario: Value::Null };
    let rounds = if player.session.world().characters().count() > 100 { 1 } else { 8 };
    for _ in 0..rounds {
        player.controls.tilt = [random.signed(), random.signed()];
        player.session.act(random.below(8)).ok();
        player.wander(random, ticks_a_round, |session| {
            assert!(session.world().characters().all(|character| character.position().is_finite()));
        });
    }
    let hash = player.session.world().hash();
    player.session.seek(random.below(player.session.length() as usize) as u32).unwrap();
    player.session.seek(u32::MAX).unwrap();
    assert_eq!(player.session.world().hash(), hash);
}

#[test]
fn a_mangled_scenario_is_refused_or_runs_and_replays() {
    let texts = [
        EVERYTHING.into(),
        EVERYTHING.into(),
        ADDITIONS.into(),
        MODES.into(),
        ONLINE.into(),
        built_in("online"),
        built_in("tilt-world"),
        built_in("compare"),
        built_in("crates"),
    ];
    let samples = texts.map(|text| serde_json::from_str::<Value>(&text).unwrap());
    fuzz(400, |random| {
        let mut scenario = samples[random.below(samples.len())].clone();
        (0..=random.below(4)).for_each(|_| mutate(&mut scenario, random));
        let mut text = scenario.to_string().into_bytes();
        if random.below(8) == 0 {
            damage(&mut text, random);
        }
        if let Ok(session) = Session::new(&String::from_utf8_lossy(&text)) {
            play_and_replay(session, random, 4);
        }
    });
}

/// A prop of any convex shape, close enough to the first character to meet it.
#[cfg(feature = "dynamics")]
fn prop(random: &mut Random) -> Value {
    let mut size = || [0.01, 0.3, 0.6, 1.0, 4.0][random.below(5)];
    let shapes = [
        json!({ "box": { "size": [size(), size(), size()] } }),
        json!({ "sphere": { "radius": size() } }),
        json!({ "capsule": { "radius": 0.2, "height": 0.4 + size() } }),
        json!({ "cylinder": { "radius": size(), "height": size() } }),
        json!({ "hull": { "points": [[0, 0, 0], [size(), 0, 0], [0, size(), 0], [0, 0, size()]] } }),
    ];
    let mut vector = |reach: f32| json!([(); 3].map(|()| reach * random.signed()));
    let (position, rotation, axis, conveyor) = (vector(2.0), vector(180.0), vector(1.0), vector(3.0));
    let (shape, mass) = (&shapes[random.below(shapes.len())], [0.001, 1.0, 30.0, 1e6][random.below(4)]);
    let mut prop = json!({ "shape": shape, "position": position, "rotation": rotation, "mass": mass });
    let tags = [
        ("hinge", json!({ "axis": axis })),
        ("conveyor", conveyor),
        ("align", json!(true)),
        ("oneWay", json!(true)),
        ("repeat", json!({ "count": 3, "offset": [0, 0.5, 0] })),
    ];
    tags.into_iter().filter(|_| random.below(4) == 0).for_each(|(tag, value)| prop[tag] = value);
    prop
}

#[cfg(feature = "dynamics")]
#[test]
fn props_and_changing_movers_among_everything_else_run_and_replay() {
    const MOVERS: [&str; 3] = ["sweep", "separation", "rigid-body"];
    let mut everything: Value = serde_json::from_str(EVERYTHING).unwrap();
    everything.as_object_mut().unwrap().remove("recording");
    let groups = MOVERS.map(|mover| json!({ "mover": mover }));
    everything["actions"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "key": "KeyM", "label": "", "effect": { "cycle": groups } }));
    fuzz(40, |random| {
        let mut scenario = everything.clone();
        scenario["settings"]["mover"] = json!(MOVERS[random.below(4).min(2)]);
        let props: Vec<_> = (0..=random.below(4)).map(|_| prop(random)).collect();
        scenario["pieces"].as_array_mut().unwrap().splice(0..0, props);
        let mutations = random.below(3);
        (0..mutations).for_each(|_| mutate(&mut scenario, random));
        match Session::new(&scenario.to_string()) {
            Ok(session) => play_and_replay(session, random, 16),
            Err(error) => assert!(mutations > 0, "{error}"),
        }
    });
}

#[test]
fn a_mangled_recording_with_a_right_checksum_is_refused_or_replays() {
    let mut player = Player::of("tilt-world");
    player.wander(&mut Random(0), 200, |_| ());
    let plain = player.session.recording().unwrap();
    let with_commands = Session::new(EVERYTHING).unwrap().recording().unwrap();
    let scenario = built_in("tilt-world");
    fuzz(300, |random| {
        let mut body = [&plain, &with_commands][random.below(2)][10..].to_vec();
        (0..=random.below(3)).for_each(|_| damage(&mut body, random));
        let checksum =
            body.iter().fold(0x811c_9dc5_u32, |sum, &byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        let bytes = [&b"S\x01"[..], &(body.len() as u32).to_le_bytes(), &checksum.to_le_bytes(), &body].concat();
        let mut session = Session::new(&scenario).unwrap();
        if session.load_recording(&bytes).is_ok() {
            session.seek(100).unwrap();
            let written = session.recording().unwrap();
            session.load_recording(&written).unwrap();
            assert_eq!(session.recording().unwrap(), written);
        }
    });
}
