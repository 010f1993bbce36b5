//! No scenario and no recording makes the runner panic.
//!
//! `SUREFOOT_FUZZ_SECONDS=600` runs each of these for ten minutes, and `SUREFOOT_FUZZ_SEED` picks the first case.

use std::{panic, time::Instant};

use serde_json::{Value, json};
use surefoot::scenario::Session;

use crate::{
    frozen::EVERYTHING,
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

#[test]
fn a_mangled_scenario_is_refused_or_runs_and_replays() {
    let texts = [EVERYTHING.into(), EVERYTHING.into(), built_in("tilt-world"), built_in("compare"), built_in("crates")];
    let samples = texts.map(|text| serde_json::from_str::<Value>(&text).unwrap());
    fuzz(400, |random| {
        let mut scenario = samples[random.below(samples.len())].clone();
        (0..=random.below(4)).for_each(|_| mutate(&mut scenario, random));
        let mut text = scenario.to_string().into_bytes();
        if random.below(8) == 0 {
            damage(&mut text, random);
        }
        let Ok(session) = Session::new(&String::from_utf8_lossy(&text)) else { return };
        let mut player = Player { session, controls: Default::default(), scenario };
        let rounds = if player.session.world().characters().count() > 100 { 1 } else { 8 };
        for _ in 0..rounds {
            player.controls.tilt = [random.signed(), random.signed()];
            player.session.act(random.below(8)).ok();
            player.wander(random, 4, |session| assert!(session.character().position().is_finite()));
        }
        let hash = player.session.world().hash();
        player.session.seek(0).unwrap();
        player.session.seek(u32::MAX).unwrap();
        assert_eq!(player.session.world().hash(), hash);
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
