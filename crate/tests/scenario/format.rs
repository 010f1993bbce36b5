//! A faulty scenario is refused with the path of its fault.

use serde_json::{Value, json};
use surefoot::scenario::{ScenarioError, Session};

#[track_caller]
fn refusal(text: &str) -> ScenarioError {
    Session::new(text).expect_err("it was accepted")
}

#[track_caller]
fn assert_refused(mut scenario: Value, path: &str, words: &str) {
    scenario["version"] = json!(1);
    let error = refusal(&scenario.to_string());
    assert!(error.path == path && error.reason.contains(words), "{error}");
}

#[track_caller]
fn assert_piece_refused(piece: Value, path: &str, words: &str) {
    let good = json!({ "shape": { "sphere": { "radius": 1 } } });
    assert_refused(json!({ "pieces": [good, piece] }), &format!("pieces[1]{path}"), words);
}

#[test]
fn a_version_alone_is_a_scenario_with_or_without_a_byte_order_mark() {
    for text in ["{\"version\":1}", "{\"version\":1.0}", "\u{feff}{\r\n\"$schema\": \"x\",\r\n\"version\": 1\r\n}\r\n"]
    {
        assert_eq!(Session::new(text).unwrap().world().characters().count(), 1);
    }
}

#[test]
fn text_that_is_no_scenario_is_named_for_what_it_is() {
    assert!(refusal("").reason.contains("JSON object"));
    assert!(refusal("[1]").reason.contains("JSON object"));
    assert_eq!(refusal("{}").reason, "missing field `version`");
    assert!(refusal("{\"version\": 1,\n\"title\": }").reason.contains("line 2"));
    assert!(refusal("{\"version\": 1} more").reason.contains("trailing"));
}

#[test]
fn a_newer_version_is_the_cause_given_even_when_its_new_fields_come_first() {
    for text in [r#"{"version": 99}"#, r#"{"weather": "rain", "version": 99}"#] {
        let error = refusal(text);
        assert!(error.path == "version" && error.reason.contains("newer"), "{error}");
    }
}

#[test]
fn a_wrong_value_is_found_by_its_path_and_not_by_a_column() {
    let error = refusal(r#"{"version": 1, "stepRate": 0}"#);
    assert!(error.path == "stepRate" && !error.reason.contains("column"), "{error}");
}

#[test]
fn a_carrier_must_exist_once_and_carry_only_what_can_be_carried() {
    let tram = json!({ "name": "Tram", "motion": {} });
    let ball = json!({ "sphere": { "radius": 1 } });
    assert_refused(json!({ "carriers": [tram, tram] }), "carriers[1].name", "earlier");
    assert_piece_refused(json!({ "shape": ball, "on": "Tarm" }), ".on", "no carrier named \"Tarm\"");
    assert_piece_refused(json!({ "shape": ball, "decor": true, "hazard": "Burnt" }), ".hazard", "decor");
    assert_refused(
        json!({ "labels": [{ "text": "", "position": [0, 0, 0], "on": "" }] }),
        "labels[0].on",
        "no carrier",
    );
    let goal = json!({ "position": [0, 0, 0], "on": "Tram", "checkpoint": true });
    assert_refused(json!({ "carriers": [tram], "goals": [goal] }), "goals[0].checkpoint", "carrier");
    let prop = json!({ "shape": ball, "on": "Tram", "mass": 1 });
    assert_refused(json!({ "carriers": [tram], "pieces": [prop] }), "pieces[0].on", "mass");
}

#[test]
fn unknown_and_mistyped_fields_are_named_with_their_paths() {
    assert_refused(json!({ "peices": [] }), "peices", "unknown field");
    assert_refused(json!({ "title": 5 }), "title", "expected a string");
    assert_refused(json!({ "settings": { "sped": 3 } }), "settings.sped", "unknown field");
    assert_refused(json!({ "settings": { "speed": "fast" } }), "settings.speed", "number");
    assert_refused(
        json!({ "characters": [{}, { "settings": { "radius": -1 } }] }),
        "characters[1].settings.radius",
        "from",
    );
    assert_refused(json!({ "goals": [{ "position": [0, 0] }] }), "goals[0].position", "3 numbers");
    assert_refused(json!({ "goals": [{ "position": [0, 0, 0, 0] }] }), "goals[0].position", "3 numbers");
    assert_refused(json!({ "stepRate": 59.5 }), "stepRate", "whole number");
    assert_refused(json!({ "recording": "*" }), "recording", "base64");
    let cycle = json!({ "key": "KeyF", "label": "", "effect": { "cycle": [{}, { "speed": -1 }] } });
    assert_refused(json!({ "actions": [cycle] }), "actions[0].effect.cycle[1].speed", "from");
    assert_piece_refused(json!({ "shape": { "box": { "size": [1, -1, 1] } } }), ".shape.box.size[1]", "from 0.0001");
    assert_piece_refused(json!({ "shape": { "cone": {} } }), ".shape", "unknown variant `cone`");
    assert_piece_refused(json!({ "color": "#12", "shape": { "mesh": "a" } }), ".color", "#rrggbb");
    assert_piece_refused(json!({}), "", "missing field `shape`");
}

#[test]
fn values_that_do_not_fit_together_are_named_with_their_paths() {
    assert_refused(json!({ "settings": { "radius": 1, "height": 1 } }), "settings.height", "radius");
    assert_piece_refused(json!({ "shape": { "mesh": "town" } }), ".shape.mesh", "\"town\"");
    let pipe = json!({ "pipe": { "radius": 1, "width": 1, "fromDegrees": 100 } });
    assert_piece_refused(json!({ "shape": pipe }), ".shape.pipe.toDegrees", "fromDegrees");
    let terrain = json!({ "terrain": { "columns": 2, "cell": [1, 1], "heights": [0, 0, 0, 0, 0] } });
    assert_piece_refused(json!({ "shape": terrain }), ".shape.terrain.heights", "whole rows");
    let ball = json!({ "sphere": { "radius": 1 } });
    assert_piece_refused(json!({ "shape": ball, "hinge": { "axis": [1, 0, 0] } }), ".hinge", "mass");
    assert_piece_refused(json!({ "shape": ball, "water": true, "hazard": "Burnt" }), ".hazard", "water");
    assert_piece_refused(json!({ "shape": ball, "water": true, "mass": 1 }), ".water", "mass");
    assert_piece_refused(json!({ "shape": ball, "friction": -1 }), ".friction", "from 0");
    let mesh = json!({ "positions": [0, 0, 0, 1, 0, 0, 0, 0, 1], "indices": [0, 1, 3] });
    assert_refused(json!({ "meshes": { "a": mesh } }), "meshes.a.indices", "must be");
}

#[test]
fn settings_are_checked_together_in_whatever_order_they_come() {
    let session = Session::new(r#"{"version": 1, "settings": {"radius": 2, "crouchHeight": 4, "height": 5}}"#).unwrap();
    assert_eq!((session.character().settings().radius, session.character().height()), (2.0, 5.0));
}

#[test]
fn what_passes_a_limit_is_refused() {
    assert_refused(json!({ "characters": vec![json!({}); 65] }), "characters", "limit of 64");
    assert_refused(json!({ "title": "é".repeat(201) }), "title", "limit of 200");
    assert_refused(json!({ "crowd": { "count": 10_001 } }), "crowd.count", "to 10000");
    let repeated = |shape| json!({ "shape": shape, "repeat": { "count": 4096 } });
    let balls = vec![repeated(json!({ "sphere": { "radius": 1 } })); 5];
    assert_refused(json!({ "pieces": balls }), "pieces", "limit of 20000");
    assert_piece_refused(repeated(json!({ "bowl": { "radius": 1 } })), "", "limit of 5000000 triangles");
    let nested = format!(r#"{{"version": 1, "pieces": {}}}"#, "[".repeat(100_000));
    assert!(refusal(&nested).path.starts_with("pieces[0]"));
    assert!(refusal(&format!(r#"{{"version": 1, "{}": 0}}"#, "x".repeat(100_000))).to_string().len() < 2_000);
}

#[cfg(not(feature = "dynamics"))]
#[test]
fn rigid_bodies_ask_for_the_dynamics_build() {
    let prop = r#"{"version": 1, "pieces": [{"shape": {"sphere": {"radius": 1}}, "mass": 1}]}"#;
    for text in [prop, r#"{"version": 1, "settings": {"mover": "rigid-body"}}"#] {
        assert!(refusal(text).needs_dynamics && refusal(text).reason.contains("dynamics"));
    }
}
