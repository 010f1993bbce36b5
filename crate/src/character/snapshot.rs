//! One character's state and input as a few bytes, which fit any character of any world of the same release.
//!
//! The bytes are a mark, the release, their own length, the packed state, and a checksum. Every release keeps that
//! wrapping, so that each can tell whose bytes it has been given. Colliders and fields go by name, and not by id.

use glam::{DVec3, Quat, Vec3};

use super::contact_report;
use super::controller::Character;
use super::events::Contact;
use super::input::Input;
use super::modes::Mode;
use super::settings::Locomotion;
use super::state::State;
use super::step::{Environment, Workspace};
use crate::codec::{CUT_SHORT, DAMAGED, Reader, Writer, digest, fields};
use crate::collision::collider::PlacedCollider;
use crate::error::{Error, Result};
use crate::slots::{ColliderId, FieldId};

const MARK: u8 = 0xc7;
const RELEASE: [u8; 3] = [
    number(env!("CARGO_PKG_VERSION_MAJOR")),
    number(env!("CARGO_PKG_VERSION_MINOR")),
    number(env!("CARGO_PKG_VERSION_PATCH")),
];

const fn number(digits: &str) -> u8 {
    match u8::from_str_radix(digits, 10) {
        Ok(number) => number,
        Err(_) => panic!("a part of the version is over 255"),
    }
}

/// A character's snapshot, read and checked. Its ids are still names.
#[derive(Clone)]
pub(crate) struct CharacterSnapshot {
    state: State,
    input: Input,
    surroundings: u32,
    /// Empty unless the next step reads them.
    contacts: Vec<Contact>,
    sensors: Vec<ColliderId>,
}

fields!(CharacterSnapshot { state, input, surroundings, contacts, sensors });

impl CharacterSnapshot {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        match open(bytes)? {
            (RELEASE, state) => Self::unpack(state),
            (release, _) if release > RELEASE => Err(Error::Snapshot("is from a newer version of surefoot")),
            _ => Err(Error::Snapshot("is from an older version of surefoot")),
        }
    }

    /// `None` for bytes that are whole, but laid out as another build lays them out.
    #[cfg(any(feature = "json", all(feature = "bindings", target_arch = "wasm32")))]
    pub fn read_if_current(bytes: &[u8]) -> Result<Option<Self>> {
        open(bytes).map(|_| Self::read(bytes).ok())
    }

    fn unpack(state: &[u8]) -> Result<Self> {
        let mut reader = Reader::packed(state);
        let saved = reader.decode::<Self>();
        if reader.met_non_finite() {
            return Err(Error::Snapshot("holds a number that is not finite"));
        }
        let is_sound = |saved: &Self| {
            saved.input.validate().is_ok()
                && saved.input.face.is_none_or(Vec3::is_normalized)
                && saved.state.is_sound()
                && saved.contacts.len() <= contact_report::MAX_CONTACTS
                && saved.contacts.iter().all(|contact| contact.is_sound(saved.state.body.centre()))
        };
        saved.filter(|saved| reader.rest.is_empty() && is_sound(saved)).ok_or(DAMAGED)
    }

    /// The input that would lead a character to this state: with a jump, if that has left the ground by one.
    pub fn input_towards(&self, character: &Character) -> Input {
        let has_jumped = matches!(&self.state.mode, Mode::Air(air) if air.is_jumping());
        Input { jump: has_jumped && character.grounded(), ..self.input }
    }

    /// The rotation of the world's gravity in its last step, unless it had a gravity of its own.
    pub fn world_gravity(&self) -> Option<Quat> {
        self.state.body.gravity.world_rotation()
    }
}

/// Checks the wrapping, and gives the release and the state within.
fn open(bytes: &[u8]) -> Result<([u8; 3], &[u8])> {
    if bytes.first().is_some_and(|&mark| mark != MARK) {
        return Err(Error::Snapshot("is not one that surefoot made of a character"));
    }
    let (checked, check) = bytes.split_last_chunk().ok_or(CUT_SHORT)?;
    let (&[_, major, minor, patch, low, high], state) = checked.split_first_chunk().ok_or(CUT_SHORT)?;
    if digest(checked) as u32 != u32::from_le_bytes(*check) {
        return Err(if usize::from(u16::from_le_bytes([low, high])) > bytes.len() { CUT_SHORT } else { DAMAGED });
    }
    Ok(([major, minor, patch], state))
}

impl Contact {
    fn is_sound(&self, centre: DVec3) -> bool {
        self.normal.is_normalized() && self.point.distance_squared(centre) < 1e10
    }
}

impl Character {
    /// Replaces `bytes` with its snapshot. It is written as having noticed the changes to colliders.
    pub(crate) fn write_snapshot(&self, bytes: &mut Vec<u8>, world: &Environment) {
        let collision = world.collision;
        let name = |id: ColliderId| ColliderId::from_bits(collision.find(id).map_or(0, PlacedCollider::name));
        let mut state = self.state_after(&collision.changes(1), collision);
        let surroundings = state.surroundings(&self.settings, collision);
        state.rename_colliders(&name, &|_| true);
        state.body.gravity.field_mut().into_iter().for_each(|id| *id = FieldId::from_bits(world.fields.name(*id)));

        bytes.clear();
        bytes.extend_from_slice(&[MARK, RELEASE[0], RELEASE[1], RELEASE[2], 0, 0]);
        let mut writer = Writer::packed(std::mem::take(bytes));
        writer.put(&state);
        writer.put(&self.input);
        writer.put(&surroundings);
        let contacts = if self.steps_by_contacts(world) { &self.contacts[..] } else { &[] };
        writer.put(&(contacts.len() as u32));
        for contact in contacts {
            writer.put(&Contact { collider: contact.collider.map(name), character: None, ..*contact });
        }
        writer.put(&(self.sensors.len() as u32));
        self.sensors.iter().for_each(|&sensor| writer.put(&name(sensor)));

        *bytes = writer.bytes;
        let length = u16::try_from(bytes.len() + 4).unwrap_or(u16::MAX);
        bytes[4..6].copy_from_slice(&length.to_le_bytes());
        bytes.extend_from_slice(&(digest(bytes) as u32).to_le_bytes());
    }

    /// A rigid body steers by its last contacts, and any character pushes the props among them.
    fn steps_by_contacts(&self, world: &Environment) -> bool {
        self.is_rigid() || self.contacts.iter().any(|contact| touches_prop(contact, world))
    }

    /// Takes a snapshot's state and input. `place` may move the state, once its ids are this world's.
    pub(crate) fn restore(
        &mut self,
        saved: &CharacterSnapshot,
        world: &Environment,
        workspace: &mut Workspace,
        place: &dyn Fn(&mut Self),
    ) {
        let find = |name: ColliderId| world.collision.named(name.to_bits());
        (self.state, self.input) = (saved.state, saved.input);
        self.state.rename_colliders(&|name| find(name).map_or(ColliderId::NONE, |placed| placed.id), &|_| false);
        self.fit_settings();
        place(self);
        let (centre, gravity) = (self.state.body.centre(), &mut self.state.body.gravity);
        gravity.field_mut().into_iter().for_each(|name| *name = world.fields.named(name.to_bits(), centre));
        self.compare_surroundings(saved.surroundings, world.collision);
        (self.before, self.blend) = (self.state.body.placement, None);

        self.sensors.clear();
        for placed in saved.sensors.iter().filter_map(|&name| find(name)).filter(|placed| placed.sensor) {
            self.sensors.push(placed.id);
        }
        self.contacts.clear();
        for contact in &saved.contacts {
            let Some(placed) = contact.collider.and_then(find) else { continue };
            self.contacts.push(Contact { collider: Some(placed.id), character: None, ..*contact });
        }
        if saved.contacts.is_empty() && !self.is_rigid() {
            // They are only for the game to read, and one who stands still would never report any.
            self.run_alone(world, workspace, |_, motion, cx| contact_report::report(None, motion, cx));
            self.contacts.retain(|contact| !touches_prop(contact, world));
        }
    }

    /// The state may be that of a character with other settings.
    fn fit_settings(&mut self) {
        let Self { state: State { body, mode }, settings, .. } = self;
        let height = body.height.max(2.0 * settings.radius).min(settings.height);
        let fits = match mode {
            Mode::Dash(_) => true,
            Mode::Walk(_) => settings.locomotion == Locomotion::Walk,
            Mode::Skate(_) => settings.locomotion == Locomotion::Skate,
            Mode::Fly => settings.locomotion == Locomotion::Fly,
            Mode::Manual(_) => settings.locomotion == Locomotion::Manual,
            _ => matches!(settings.locomotion, Locomotion::Walk | Locomotion::Skate),
        };
        body.needs_ground_check |= height != body.height || !fits;
        body.height = height;
        if !fits {
            *mode = Mode::free(mode.support().copied(), body, settings);
        }
    }
}

fn touches_prop(contact: &Contact, world: &Environment) -> bool {
    cfg!(feature = "dynamics")
        && contact.collider.and_then(|id| world.collision.find(id)).is_some_and(|placed| placed.dynamic)
}
