//! Bytes and JSON come from the network. Bad ones get an error that says what is wrong, and change nothing.
//!
//! `SUREFOOT_FUZZ_SECONDS=600` fuzzes each decoder for ten minutes, and `SUREFOOT_FUZZ_SEED` picks the first case.

use std::panic;
use std::time::Instant;

use surefoot::{CharacterId, PredictionSettings, Settings, World};

use super::park::{add_athlete, bytes, move_platforms, park, play};
use super::random::Random;
use super::stage::DT;

/// The wrapping, which every release keeps: a mark, three bytes of version, two of length, and at the end a checksum.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let mix = |digest: u64, word: u64| {
        let stirred = (digest ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        stirred ^ (stirred >> 29)
    };
    bytes.truncate(bytes.len() - 4);
    let (words, rest) = bytes.as_chunks();
    let words = words.iter().map(|word| u64::from_le_bytes(*word)).chain(rest.iter().map(|&byte| byte.into()));
    let check = mix(words.fold(bytes.len() as u64, mix), 0) as u32;
    [bytes, check.to_le_bytes().into()].concat()
}

fn played(seed: u64, ticks: u32) -> (World, CharacterId) {
    let mut world = park(0, 0);
    let hero = add_athlete(&mut world, seed);
    (1..=ticks).for_each(|tick| play(&mut world, hero, seed, tick, DT));
    (world, hero)
}

#[test]
fn bad_bytes_are_named_and_change_nothing() {
    let (mut world, hero) = played(0, 100);
    let other = world.add_character([3.0, 5.0, 0.0], Settings::default()).unwrap();
    world.predict(Some(hero), 0, PredictionSettings::default()).unwrap();
    let (good, hash, whole) = (bytes(&world, hero), world.hash(), world.snapshot());
    let mut refusal = |bytes: &[u8]| {
        let error = world.restore_character(hero, bytes).unwrap_err();
        assert_eq!(world.reconcile(5, bytes, |_, _| Ok(())).unwrap_err(), error);
        assert_eq!(world.follow(other, 5, bytes).unwrap_err(), error);
        assert_eq!((world.hash(), world.predicted_tick()), (hash, Some(0)));
        error.to_string()
    };
    let edited = |at: usize, new: &[u8]| [&good[..at], new, &good[at + new.len()..]].concat();
    (0..good.len()).for_each(|end| assert_eq!(refusal(&good[..end]), "the snapshot is cut short"));
    for at in (1..4).chain(6..good.len()) {
        assert_eq!(refusal(&edited(at, &[good[at] ^ 4])), "the snapshot is damaged");
    }
    assert_eq!(refusal(&[&good[..], &[0]].concat()), "the snapshot is damaged");
    assert_eq!(refusal(&whole), "the snapshot is not one that surefoot made of a character");
    assert_eq!(refusal(&sealed(edited(1, &[200]))), "the snapshot is from a newer version of surefoot");
    for number in [f64::NAN, f64::INFINITY] {
        assert_eq!(
            refusal(&sealed(edited(6, &number.to_le_bytes()))),
            "the snapshot holds a number that is not finite"
        );
    }
    assert_eq!(refusal(&sealed(edited(6, &1e300f64.to_le_bytes()))), "the snapshot is damaged");
}

/// Runs each case on a copy of a world that is in the middle of play.
fn fuzz(quick_cases: u64, case: impl Fn(&mut World, CharacterId, &mut Random) -> bool) {
    let setting = |name| std::env::var(name).ok().map(|text: String| text.parse::<u64>().unwrap());
    let (seconds, first, start) =
        (setting("SUREFOOT_FUZZ_SECONDS"), setting("SUREFOOT_FUZZ_SEED").unwrap_or(0), Instant::now());
    let mut starts = Vec::new();
    for seed in 0..24 {
        let (mut world, hero) = played(seed, 0);
        for tick in 1..=600 {
            play(&mut world, hero, seed, tick, DT);
            starts.extend(tick.is_multiple_of(20).then(|| (world.clone(), hero, tick)));
        }
    }
    let goes_on = |seed: &u64| seconds.map_or(*seed < first + quick_cases, |limit| start.elapsed().as_secs() < limit);
    let (mut cases, mut taken) = (0, 0);
    for seed in (first..).take_while(goes_on) {
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| {
            let (mut world, hero, tick) = starts[seed as usize % starts.len()].clone();
            let hash = world.hash();
            if !case(&mut world, hero, &mut Random::new(seed)) {
                assert_eq!(world.hash(), hash);
                return false;
            }
            for tick in tick + 1..tick + 6 {
                move_platforms(&mut world, tick);
                world.step(DT).unwrap();
                for it in world.characters() {
                    let pose = it.pose(0.5);
                    assert!(
                        pose.position.is_finite() && pose.rotation.is_finite() && it.velocity().is_finite(),
                        "{it:?}"
                    );
                }
            }
            true
        }));
        (cases, taken) =
            (cases + 1, taken + u32::from(outcome.unwrap_or_else(|_| panic!("SUREFOOT_FUZZ_SEED={seed}"))));
    }
    println!("{cases} cases, of which {taken} were taken");
    assert!(taken > 0 && taken < cases);
}

/// The checksum is made again after the damage, so that the decoder itself is reached.
fn forged(mut bytes: Vec<u8>, random: &mut Random) -> Vec<u8> {
    for _ in 0..random.pick(&[1, 1, 2, 4]) {
        let (at, byte) = (random.between(6.0, bytes.len() as f32 - 4.0) as usize, random.between(0.0, 256.0) as u8);
        match random.pick(&[0, 0, 0, 0, 1, 1, 2, 3]) {
            0 => bytes[at] ^= 1 << (byte % 8),
            1 => bytes[at] = byte,
            2 => bytes.insert(at, byte),
            _ => _ = bytes.remove(at),
        }
    }
    sealed(bytes)
}

#[test]
fn fuzzed_bytes_are_refused_whole_or_step() {
    fuzz(5000, |world, hero, random| {
        let bytes = forged(bytes(world, hero), random);
        world.restore_character(hero, &bytes).is_ok()
    });
}

#[cfg(feature = "json")]
mod json {
    use serde_json::{Value, json};

    use super::*;
    use crate::saved_games::FROZEN;

    #[test]
    fn bad_json_is_named_and_changes_nothing() {
        let (mut world, _) = played(0, 10);
        let hash = world.hash();
        let mut refusal = |json: &str| {
            let error = world.add_character_from_json(json).unwrap_err().to_string();
            assert_eq!(world.hash(), hash);
            error
        };
        let text = FROZEN.trim_end();
        (0..text.len()).for_each(|end| assert_eq!(refusal(&text[..end]), "the saved character is cut short"));
        // JavaScript's tests hold it to the same words.
        let cases: Vec<(String, Value, String)> = serde_json::from_str(include_str!("fixtures/refusals.json")).unwrap();
        for (path, value, words) in cases {
            let mut saved: Value = serde_json::from_str(FROZEN).unwrap();
            let (parent, name) = path.rsplit_once('/').unwrap();
            let fields = saved.pointer_mut(parent).unwrap().as_object_mut().unwrap();
            _ = if value == "(left out)" { fields.remove(name) } else { fields.insert(name.into(), value) };
            let error = refusal(&saved.to_string());
            assert!(error.contains(&words), "{path}: {error}");
        }
    }

    fn mutate(value: &mut Value, random: &mut Random) {
        const NUMBERS: [f64; 12] = [0.0, 1e-45, 1e-20, 1e-3, 0.5, 1.0, 3.0, 89.0, 999.0, 1e9, 3e38, 1e300];
        let (deeper, share) = (random.chance(0.95), random.share());
        let among = |len: usize| (share * len as f32) as usize;
        match value {
            Value::Object(fields) if deeper && !fields.is_empty() => {
                let at = among(fields.len());
                mutate(fields.values_mut().nth(at).unwrap(), random);
            }
            Value::Array(items) if deeper && !items.is_empty() => {
                let at = among(items.len());
                mutate(&mut items[at], random);
            }
            Value::Number(_) if deeper => *value = json!(random.pick(&NUMBERS) * random.pick(&[1.0, 1.0, -1.0])),
            Value::Bool(flag) if deeper => *flag = !*flag,
            _ => {
                *value =
                    [json!(null), json!([]), json!({}), json!("Infinity"), json!("fly"), json!(1)][among(6)].clone()
            }
        }
    }

    #[test]
    fn fuzzed_json_is_refused_whole_or_steps() {
        fuzz(3000, |world, hero, random| {
            let mut saved: Value = serde_json::from_str(&world.character_to_json(hero).unwrap()).unwrap();
            if random.chance(0.2) {
                saved["snapshot"] = forged(bytes(world, hero), random)
                    .iter()
                    .map(|byte| format!("{byte:02x}"))
                    .collect::<String>()
                    .into();
            }
            (0..random.pick(&[0, 1, 1, 2, 3])).for_each(|_| mutate(&mut saved, random));
            let mut text = saved.to_string().into_bytes();
            if random.chance(0.1) {
                let at = (random.share() * text.len() as f32) as usize;
                text[at] = random.between(32.0, 127.0) as u8;
            }
            world.add_character_from_json(&String::from_utf8(text).unwrap()).is_ok()
        });
    }
}
