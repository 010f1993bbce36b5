//! Fills in the page's reports from a run.

use glam::Vec3;

use super::{
    error::Result,
    format::Value,
    obstacle::{self, centimetres},
    report::{
        ActionInfo, CameraState, CharacterInfo, CharacterState, GravityState, Info, Lane, LaneOutcome, ModeReport,
        OnlineReport, Pick, Readouts, Refusal, SentBack, Solver, State, Switches,
    },
    run::{Outcome, Run},
    session::{Session, support_normal},
};
use crate::{
    Character, Collider, EventKind, Hit, OrbitCamera, Ray, Settings, World, math::angle_between, mover::trace::Decision,
};

/// Seconds for which the solver view tells of a refused mode.
const RECENT_REFUSAL: f32 = 5.0;

pub(crate) fn info(run: &Run) -> Info {
    let scenario = run.scenario();
    let actions = scenario.actions.iter().enumerate().map(|(index, action)| ActionInfo {
        key: action.key.0.clone(),
        label: action.label.0.clone(),
        implicit: index >= scenario.written_actions,
    });
    let characters = scenario.characters.iter().map(|character| CharacterInfo {
        name: character.name.0.clone(),
        color: character.color.map(|color| color.to_string()),
    });
    Info {
        title: scenario.title.0.clone(),
        caption: scenario.caption.0.clone(),
        step_rate: scenario.step_rate(),
        actions: actions.collect(),
        tilt: scenario.tilt.is_some(),
        crowd: scenario.crowd.is_some(),
        online: scenario.online.is_some(),
        goals: scenario.goals.iter().map(|goal| goal.name.0.clone()).collect(),
        labels: scenario.labels.iter().map(|label| label.text.0.clone()).collect(),
        characters: characters.collect(),
        trials: scenario.trials.iter().map(|trial| trial.name.0.clone()).collect(),
        show: scenario.show.to_vec(),
    }
}

pub(crate) fn state(run: &Run, camera: &OrbitCamera) -> State {
    let (hero, gravity) = (run.followed(), run.followed().gravity());
    State {
        tick: run.tick(),
        hash: format!("{:016x}", run.world().hash()),
        gravity: GravityState { rotation: gravity.rotation.to_array(), strength: gravity.strength },
        character: CharacterState {
            position: hero.position().to_array(),
            velocity: hero.velocity().to_array(),
            up: hero.up().to_array(),
            grounded: hero.grounded(),
            mode: hero.mode().name(),
        },
        camera: CameraState { position: camera.position().to_array(), rotation: camera.rotation().to_array() },
    }
}

pub(crate) fn readouts(session: &Session) -> Readouts {
    let (run, knobs) = (session.run(), session.knobs());
    let (hero, progress) = (run.followed(), run.progress());
    Readouts {
        speed: hero.velocity().length(),
        mode: hero.mode().name(),
        ground_degrees: support_normal(hero).map(|normal| slope_degrees(hero, normal)),
        limit_degrees: knobs.players[0].max_slope_degrees,
        tilt_degrees: progress.tilt.to_array().map(f32::to_degrees),
        locomotion: Value::of(&knobs.players[0], "locomotion"),
        goals: progress.goals.clone(),
        finished_at: progress.finished_at,
        crowd: knobs.crowd,
        gravity_strength: knobs.gravity_strength,
        sent_back: progress.sent_back.map(|(tick, accident)| {
            let place = if run.has_checkpoint() { "last checkpoint" } else { "start" };
            SentBack { tick, text: format!("{}. Back to the {place}.", run.explain(accident).trim_end_matches('.')) }
        }),
        trial: progress.trial,
        trial_running: progress.script.is_some(),
        footing: Switches(knobs.switches()),
        online: run.online().map(|online| OnlineReport {
            count: online.corrections.count,
            last: online.corrections.last,
            largest: online.corrections.largest,
            ticks_ahead: run.tick() - online.server.tick(),
            snapshot_bytes: online.snapshot_bytes,
        }),
    }
}

fn slope_degrees(character: &Character, normal: Vec3) -> f32 {
    angle_between(normal, character.gravity().up()).to_degrees()
}

pub(crate) fn lanes(run: &Run) -> Vec<Lane> {
    let lanes = run.scenario().characters.iter().zip(&run.progress().meters).enumerate();
    lanes
        .map(|(index, (character, meter))| Lane {
            name: character.name.0.clone(),
            mover: Value::of(run.player(index).settings(), "mover"),
            overlap: meter.overlap,
            drift: meter.drift,
            jitter: meter.jitter,
            queries: meter.mean_queries(),
            airborne: meter.airborne,
            outcome: meter.outcome.and_then(|outcome| lane_outcome(run, outcome)),
        })
        .collect()
}

fn lane_outcome(run: &Run, outcome: Outcome) -> Option<LaneOutcome> {
    let trial = &run.scenario().trials[run.progress().trial?];
    let text = match outcome {
        Outcome::Moved(metres) => format!("Moved {} m", (metres * 10.0).round() / 10.0),
        Outcome::Passed => trial.success.as_ref().map_or("Passed", |text| &text.0).into(),
        Outcome::Failed(check) => trial.checks[check].fault.0.clone(),
        Outcome::SentBack(accident) => run.explain(accident).into(),
    };
    Some(LaneOutcome { text, fault: matches!(outcome, Outcome::Failed(_) | Outcome::SentBack(_)) })
}

pub(crate) fn pick(run: &Run, ray: &Ray) -> Result<Option<Pick>> {
    let ray = &ray.checked()?;
    let (hero, parts) = (run.followed(), &run.stage().parts);
    let owner = |hit: Hit| parts.iter().find(|part| part.collider == Some(hit.collider)).map(|part| (part, hit));
    let mut nearest = run.world().collision().cast_ray(ray).and_then(owner);
    // Rays meet neither decor nor water, so each such part is made solid in a world of its own for the moment.
    for part in parts.iter().filter(|part| !part.is_solid()) {
        let (mut alone, mut collider, pose) =
            (World::default(), Collider::new(part.shape.clone()), run.part_pose(part, 1.0));
        (collider.position, collider.rotation, collider.scale) = (pose.position, pose.rotation, part.scale);
        let hit = alone.add_collider(collider).ok().and_then(|_| alone.collision().cast_ray(ray));
        if let Some(hit) = hit.filter(|hit| nearest.is_none_or(|(_, other)| hit.distance < other.distance)) {
            nearest = Some((part, hit));
        }
    }
    Ok(nearest.map(|(part, hit)| {
        let gentle = part.align || slope_degrees(hero, hit.normal) <= hero.settings().max_slope_degrees;
        let walkable = gentle && part.walkable && part.is_solid();
        Pick { piece: part.piece, point: hit.point.to_array(), normal: hit.normal.to_array(), walkable }
    }))
}

pub(crate) fn solver(run: &Run) -> Solver {
    let (hero, trace) = (run.followed(), run.followed().trace());
    let events = run.events().iter().filter(|event| event.character == hero.id());
    Solver {
        mode: mode_report(run),
        wanted: trace.wanted.to_array(),
        resolved: trace.resolved.to_array(),
        ground_normal: hero.ground_normal().map(|normal| normal.to_array()),
        contacts: hero.contacts().count(),
        planes: trace.planes.len(),
        queries: trace.queries,
        obstacles: obstacle::in_the_way(run.world(), hero),
        decisions: trace.decisions.iter().map(|&decision| with_limit(decision, hero.settings())).collect(),
        events: events.map(|event| describe(event.kind)).collect(),
    }
}

fn mode_report(run: &Run) -> ModeReport {
    let (history, since) = (run.followed_history(), |tick: u32| (run.tick() - tick) as f32 * run.dt());
    let began = history.before.map(|before| match history.reason {
        Some(reason) => format!("After {}. {reason}", before.name()),
        None => format!("After {}", before.name()),
    });
    let refusal = history.refusal.map(|(tick, text)| Refusal { seconds_ago: since(tick), text });
    let refusal = refusal.filter(|refusal| refusal.seconds_ago < RECENT_REFUSAL);
    ModeReport { name: run.followed().mode().name(), seconds: since(history.since), began, refusal }
}

/// The sentences of these decisions end in the name of a limit.
fn with_limit(decision: Decision, settings: &Settings) -> String {
    match decision {
        Decision::Stepped | Decision::NoTread => format!("{decision} of {}", centimetres(settings.step_height)),
        Decision::Snapped | Decision::NothingToSnapTo => {
            format!("{decision} of {}", centimetres(settings.snap_distance))
        }
        Decision::TooSteep => format!("{decision} of {}°", settings.max_slope_degrees),
        _ => decision.to_string(),
    }
}

fn describe(event: EventKind) -> String {
    match event {
        EventKind::Landed { speed } => format!("Landed at {} m/s", (speed * 10.0).round() / 10.0),
        EventKind::Stepped { height } => format!("Stepped {} cm", (height * 100.0).round()),
        EventKind::ModeChanged { to, .. } => format!("Mode: {}", to.name()),
        EventKind::LeftGround => "Left the ground".into(),
        EventKind::Jumped => "Jumped".into(),
        EventKind::HitCeiling => "Hit a ceiling".into(),
        EventKind::Crushed => "Crushed".into(),
        EventKind::SteppedOff => "Stepped off a ledge".into(),
        EventKind::EnteredSensor { .. } => "Entered a sensor".into(),
        EventKind::LeftSensor { .. } => "Left a sensor".into(),
    }
}
