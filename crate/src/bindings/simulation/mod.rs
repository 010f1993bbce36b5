//! `Simulation`: a scenario with its timeline, camera and picture, for the playground's page.
//!
//! Structured results are JSON, in the types that `web/scenarios/` exports. A call that throws has changed nothing.

mod jobs;
mod picture;
mod rig;
mod timeline;

use js_sys::Reflect;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::footing::Rig;
use crate::scenario::{
    Controls, ScenarioError, Session,
    command::Command,
    controls::Record,
    format::{Scenario, Tuning},
    inspect,
    piece_shapes::Meshes,
    view::View,
    viewpoint::Viewpoint,
};

type Result<T> = std::result::Result<T, ScenarioError>;

impl From<ScenarioError> for JsValue {
    fn from(error: ScenarioError) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        for (name, value) in [("path", error.path.into()), ("needsDynamics", error.needs_dynamics.into())] {
            // A new Error is neither frozen nor a proxy.
            Reflect::set(&thrown, &name.into(), &value).ok();
        }
        thrown.into()
    }
}

fn json(report: &impl Serialize) -> String {
    serde_json::to_string(report).expect("reports have only strings for keys")
}

#[wasm_bindgen]
pub struct Simulation {
    session: Session,
    meshes: Meshes,
    viewpoint: Viewpoint,
    view: View,
    /// A dropped rig, which is kept across loads.
    rig: Option<Rig>,
    /// How far through the last step the picture is.
    alpha: f32,
    /// Draw the path even when there is no older one to set beside it.
    trail: bool,
}

#[wasm_bindgen]
impl Simulation {
    /// Holds an empty scenario.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self> {
        let session = Session::new(r#"{"version":1}"#)?;
        let viewpoint = Viewpoint::new(session.run().scenario())?;
        Ok(Self {
            session,
            meshes: Meshes::default(),
            viewpoint,
            view: View::default(),
            rig: None,
            alpha: 1.0,
            trail: false,
        })
    }

    /// Checks a scenario's text and each value in it, without building it.
    pub fn check(json: &str) -> Result<()> {
        Scenario::parse(json).map(drop)
    }

    /// Goes to tick 0 of a scenario, with its recording if it has one.
    pub fn load(&mut self, json: &str, keep_camera: bool) -> Result<()> {
        let mut session = Session::with_meshes(json, &self.meshes)?;
        if let Some(rig) = &self.rig {
            session.run_mut().set_rig(rig.clone())?;
        }
        let viewpoint = Viewpoint::new(session.run().scenario())?;
        self.session = session;
        if !keep_camera {
            self.viewpoint = viewpoint;
        }
        self.trace_for_overlays()?;
        self.frame(0.0, 1.0)
    }

    /// Goes to tick 0 with a new recording. Tuned settings stay.
    pub fn restart(&mut self) -> Result<()> {
        self.session.restart()?;
        self.viewpoint.look_as_written(self.session.run().scenario())?;
        self.frame(0.0, 1.0)
    }

    /// Plays one tick, taking over if the recording goes further. Buttons: 1 jump pressed, 2 jump held, 4 run, 8 crouch.
    pub fn tick(&mut self, right: f32, forward: f32, buttons: u8, tilt_right: f32, tilt_ahead: f32) -> Result<()> {
        self.viewpoint.rejoin();
        self.unfocus();
        self.session.tick(&Controls {
            stick: [right, forward],
            yaw: self.viewpoint.camera.yaw(),
            pitch: self.viewpoint.camera.pitch(),
            jump: buttons & Record::JUMP != 0,
            jump_held: buttons & Record::JUMP_HELD != 0,
            run: buttons & Record::RUN != 0,
            crouch: buttons & Record::CROUCH != 0,
            tilt: self.viewpoint.tilt_in_level(self.session.run(), [tilt_right, tilt_ahead]),
        })
    }

    /// Does one of `info().actions`. Like every command, it is recorded, and acts as the next tick begins.
    pub fn act(&mut self, action: usize) -> Result<()> {
        self.session.act(action)
    }

    /// `value` is JSON.
    #[wasm_bindgen(js_name = setSetting)]
    pub fn set_setting(&mut self, name: &str, value: &str) -> Result<()> {
        self.session.tune(&format!("{{{}:{value}}}", json(&name)))
    }

    /// Changes the settings that a JSON object names. They are checked together, since a radius limits a height.
    #[wasm_bindgen(js_name = setSettings)]
    pub fn set_settings(&mut self, settings: &str) -> Result<()> {
        self.session.tune(settings)
    }

    #[wasm_bindgen(js_name = setGravityStrength)]
    pub fn set_gravity_strength(&mut self, strength: f32) -> Result<()> {
        self.session.command(Command::Gravity(strength))
    }

    #[wasm_bindgen(js_name = setCrowd)]
    pub fn set_crowd(&mut self, count: u32) -> Result<()> {
        self.session.command(Command::Crowd(count))
    }

    #[wasm_bindgen(js_name = setLink)]
    pub fn set_link(&mut self, name: String, value: f32) -> Result<()> {
        self.session.command(Command::Link(name, value))
    }

    #[wasm_bindgen(js_name = setFootingStage)]
    pub fn set_footing_stage(&mut self, name: String, on: bool) -> Result<()> {
        self.session.command(Command::Stage(name, on))
    }

    #[wasm_bindgen(js_name = startTrial)]
    pub fn start_trial(&mut self, trial: usize) -> Result<()> {
        self.session.command(Command::Trial(trial))
    }

    /// Every setting of the first character at the present tick, as `Settings`.
    pub fn settings(&self) -> String {
        json(&Tuning::of(&self.session.knobs().players[0], None))
    }

    /// The latest `settings`, `footing`, `gravity`, `crowd` and `online`, wherever the timeline is, and the `camera`'s settings.
    pub fn tuning(&self) -> String {
        let knobs = self.session.latest_knobs();
        let stages: Vec<_> = knobs.switches().iter().map(|(name, on)| format!(r#""{name}":{on}"#)).collect();
        let link: Vec<_> = knobs.link.values().map(|(name, value)| format!(r#""{name}":{value}"#)).collect();
        let is_online = self.session.run().online().is_some();
        format!(
            r#"{{"settings":{},"footing":{{{}}},"gravity":{{"strength":{}}},"crowd":{{"count":{}}},"online":{{{}}},"camera":{}}}"#,
            json(&Tuning::of(&knobs.players[0], None)),
            stages.join(","),
            knobs.gravity_strength,
            knobs.crowd,
            if is_online { link.join(",") } else { String::new() },
            self.camera_settings(),
        )
    }

    /// An `Info`.
    pub fn info(&self) -> String {
        json(&inspect::info(self.session.run()))
    }

    /// A `State`.
    pub fn state(&self) -> String {
        json(&inspect::state(self.session.run(), &self.viewpoint.camera))
    }

    /// A `Readouts`.
    pub fn readouts(&self) -> String {
        json(&inspect::readouts(&self.session))
    }

    /// A `Solver`. It needs the solver overlay to be on.
    pub fn solver(&self) -> String {
        json(&inspect::solver(self.session.run()))
    }

    /// A `Lane` for each character, in a scenario that shows lanes.
    pub fn lanes(&self) -> String {
        json(&inspect::lanes(self.session.run()))
    }

    /// Steps a copy of the world that holds one character alone, for the page to time.
    #[wasm_bindgen(js_name = exerciseLane)]
    pub fn exercise_lane(&self, character: usize, steps: u32) -> Result<()> {
        self.session.run().exercise(character, steps)
    }

    /// The least and the greatest corner of all pieces.
    pub fn bounds(&self) -> Vec<f64> {
        self.session.run().stage().bounds.map(|corner| corner.to_array()).concat()
    }
}
