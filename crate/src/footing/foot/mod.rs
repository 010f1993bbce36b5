//! Where one foot is: locked on its support, on its way to the next plant, or following its clip.

mod clamp;
mod leg;
mod swing;

pub(crate) use leg::Reach;

use super::Stages;
use super::blend::{Beat, Blend, Pace};
use super::character_motion::{CharacterMotion, Travel};
use super::ground::{Anchor, Foothold, Ground, Search, Spot, Wish, gradient, sole_frame};
use super::marks::MarkKind;
use super::math::{blend, fade, heading, level, mix, smoothstep, yawed};
use super::rig::{FootPose, Limb};
use super::warp::Warp;
use crate::footing::trs::Trs;
use crate::footing::vectors::Vec3;
use swing::Swing;

/// Seconds, of a change of a free foot's target.
const HALF_LIFE: f32 = 0.06;
/// A standing foot steps when the body has moved so many leg lengths from it, or turned so far (a cosine).
const MOST_DRIFT: f32 = 0.07;
const MOST_STANDING_TWIST: f32 = 0.92;
/// The cosine of the twist at which even a foot that bears weight lets go.
const MOST_TWIST: f32 = 0.35;
/// Seconds. A foot that has landed a little early does not lift for what is left of its clip's swing.
const SHORTEST_SWING: f32 = 0.07;
/// Radians that the toes point down to meet a lower tread, and the seconds (for a leg of one metre) until the heel does.
const TOES_FIRST: f32 = 0.45;
const HEEL_TIME: f32 = 0.16;
/// Leg lengths that the reactive cast starts above a foot, and reaches below the body's ground.
const CAST_ABOVE: f32 = 0.5;
const CAST_BELOW: f32 = 0.45;

/// What all feet share in one step.
pub(crate) struct Moment<'a> {
    pub body: &'a CharacterMotion,
    pub travel: &'a Travel,
    pub warp: &'a Warp,
    pub blend: &'a Blend<'a>,
    pub stages: Stages,
    pub dt: f32,
    /// The rig's size against the analysed one, and the height of its hips.
    pub size: f32,
    pub leg: f32,
    pub striding: bool,
    /// Whether the body has just jumped, and its feet are to keep their plants while they can.
    pub pushing_off: bool,
    /// The ground-plane joint of the playing clips, turned with the hips.
    pub plane: Trs,
    pub plane_normal: Vec3,
    /// The ground's rise along the way.
    pub rise: f32,
}

impl Moment<'_> {
    /// The point of the hips' centre line that is beside another.
    fn abreast(&self, point: Vec3) -> Vec3 {
        let back = level(self.plane.rotation.rotate(Vec3::Z));
        back * (point.dot(back) / back.length_squared())
    }
}

/// What one foot is given in one step.
#[derive(Clone, Copy)]
pub(crate) struct Cue<'a> {
    pub index: usize,
    pub limb: &'a Limb,
    pub beat: Beat,
    pub animated: FootPose,
    /// The pitch to have while planted, which is free of wobble.
    pub planted_pitch: f32,
    /// The baked height of the hip.
    pub hip: f32,
    /// The leg as the clips have it.
    pub reach: Reach,
    /// Where the foot beside it stands or will stand.
    pub partner: Option<Vec3>,
    /// Whether enough other feet are down for this one to take a single step.
    pub may_step: bool,
}

impl<'a> Cue<'a> {
    /// Reads the timetable and the baked foot.
    #[inline(never)]
    pub fn new(index: usize, blend: &Blend<'a>, pace: Pace) -> Self {
        let (limb, animated, beat) = (&blend.rig.limbs[index], blend.foot(index, 0.0), blend.beat(index, pace));
        let (reach, planted_pitch, hip) = (Reach::default(), animated.pitch, animated.hip);
        Self { index, limb, beat, animated, planted_pitch, hip, reach, partner: None, may_step: false }
    }

    /// Turns the plants with the hips, and fits them to a step askew.
    pub fn warp(&mut self, warp: &Warp) {
        if warp.hips == 0.0 && warp.spread == 0.0 && warp.flatness == 0.0 {
            return;
        }
        let outwards = Vec3::X * warp.spread * self.limb.hip.x.signum();
        self.beat.place = yawed(warp.hips) * (self.beat.place + outwards);
        self.beat.yaw += warp.hips;
        let FootPose { base, pitch, bend, .. } = &mut self.animated;
        for part in [&mut base.y, pitch, bend, &mut self.planted_pitch] {
            *part *= 1.0 - warp.flatness;
        }
    }

    /// Where the clips have the foot on their ground plane.
    fn animated_spot(&self, now: &Moment) -> Spot {
        let FootPose { base, yaw, .. } = self.animated;
        Spot { position: now.plane.point(level(base)), rotation: now.plane.rotation * yawed(yaw) }
    }

    /// The clips' foot against that spot.
    fn animated_pose(&self) -> FootPose {
        FootPose { base: Vec3::Y * self.animated.base.y, ..self.animated }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum State {
    #[default]
    Free,
    Swinging,
    Planted,
}

/// A cast that is asked for in one step and answered with the others at the start of the next.
#[derive(Clone, Copy, Debug)]
enum Question {
    /// The ground under where a free foot will be.
    Under(Wish),
    /// A foothold for the next plant, and the path to it.
    Plant(Wish),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Foot {
    state: State,
    /// The plant before `goal`.
    origin: Anchor,
    /// The present plant, or while swinging the next.
    goal: Anchor,
    firm: [bool; 2],
    /// Where the stride would have put that plant.
    wished: Anchor,
    swing: Swing,
    /// The foot's ground: on its plant, on its hull or under its clip's target.
    track: Anchor,
    /// The foot against its track, where its base is only a lift.
    pose: FootPose,
    question: Option<Question>,
    /// The ground under a free foot, and how far the wider search moved it.
    under: Option<(Spot, Vec3)>,
    /// What is left of the last change of a free foot's target.
    offset: Vec3,
    last_animated: Vec3,
    /// Radians that the heel is raised to stay in reach.
    tiptoe: f32,
    /// Metres that the last clamp raised it by.
    settled: f32,
    /// Whether its support has changed in this plant.
    handed_over: bool,
    /// Where the last step left the sole, and where the clips had it then.
    last_placed: Option<(Vec3, Vec3)>,
    /// Seconds since it landed.
    plant_time: f32,
    pub planted: bool,
}

impl Foot {
    #[inline(never)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Brings all that the foot remembers into this step's model space.
    pub fn follow(&mut self, ground: &Ground, dt: f32) {
        self.track.follow(ground, dt);
        if self.state != State::Free {
            for anchor in [&mut self.origin, &mut self.goal, &mut self.wished] {
                anchor.follow(ground, dt);
            }
        }
        if self.is_swinging() {
            self.swing.start.follow(ground, dt);
        }
    }

    /// Answers what was asked in the last step.
    pub fn answer(&mut self, ground: &mut Ground, now: &Moment, cue: &Cue) {
        self.under = None;
        match self.question.take() {
            Some(Question::Under(wish)) => self.cast_under(ground, now, cue, &wish),
            Some(Question::Plant(wish)) if self.state == State::Swinging => {
                // It was asked before the body made this step's move.
                let back = level(now.travel.moved);
                self.plan(
                    ground,
                    now,
                    cue,
                    &Wish { position: wish.position - back, abreast: wish.abreast - back, ..wish },
                );
            }
            _ => {}
        }
    }

    /// Moves the foot's track and pose on by one step, and asks for the next step's cast.
    pub fn advance(&mut self, ground: &mut Ground, now: &Moment, cue: &Cue) {
        let was_free = self.state == State::Free;
        if now.travel.fresh || now.travel.landed {
            // It has no past on this ground: a swing or a plant starts from where it hangs under the body.
            let spot = cue.animated_spot(now);
            let position = spot.position + if was_free { self.offset } else { Vec3::ZERO };
            self.track = ground.anchor(Spot { position, ..spot }, now.body.ground_collider);
            self.pose = cue.animated_pose();
        }
        self.change_state(ground, now, cue);
        match self.state {
            State::Free => self.follow_clip(ground, now, cue, was_free),
            State::Swinging => self.swing(ground, now, cue),
            State::Planted => self.stand(now, cue),
        }
        self.last_animated = cue.animated.base;
    }

    fn change_state(&mut self, ground: &mut Ground, now: &Moment, cue: &Cue) {
        let (stages, beat) = (now.stages, cue.beat);
        let walks = now.travel.supported && !now.body.skating && stages.legs;
        let swings = !beat.planted && now.striding && beat.until_landing > SHORTEST_SWING;
        let lifted = !beat.planted && !now.striding;
        match self.state {
            State::Planted if now.pushing_off && stages.legs => {}
            _ if !walks || lifted || (swings && !stages.prediction) => self.state = State::Free,
            State::Free | State::Planted if swings => self.stride(now, cue),
            State::Planted if !stages.locking => self.state = State::Free,
            State::Free if beat.planted && stages.locking => self.touch_down(ground, now, cue),
            State::Planted if self.is_out_of_place(now, cue) => self.lift(now, false),
            _ => {}
        }
    }

    fn is_out_of_place(&self, now: &Moment, cue: &Cue) -> bool {
        let wished = self.wished.spot;
        let twist = (wished.rotation * Vec3::NEG_Z).dot(heading(cue.beat.yaw));
        let drift = level(wished.position - cue.beat.place).norm();
        twist < if cue.may_step { MOST_TWIST } else { -MOST_TWIST }
            || (!now.striding && cue.may_step && (twist < MOST_STANDING_TWIST || drift > MOST_DRIFT * now.leg))
    }

    /// Takes a free foot to the nearest foothold: in a moment, or at once if it has only just appeared.
    #[inline(never)]
    fn touch_down(&mut self, ground: &mut Ground, now: &Moment, cue: &Cue) {
        let mut base = self.track.spot.position;
        if self.is_free() && !now.striding && !now.travel.fresh {
            // One that came down far from its place would have to step there at once.
            let astray = level(base - cue.beat.place);
            base -= astray * (1.0 - 0.8 * MOST_DRIFT * now.leg / astray.norm()).max(0.0);
        }
        let wish = Wish { position: base, yaw: cue.animated.yaw + now.warp.hips, abreast: now.abreast(base) };
        self.lift(now, true);
        self.plan(ground, now, cue, &wish);
        self.origin = self.goal;
        if self.goal.collider().is_none() {
            self.state = State::Free;
        } else if now.travel.fresh {
            self.state = State::Planted;
        }
    }

    fn search(now: &Moment, cue: &Cue) -> Search {
        Search {
            leg: now.leg,
            half_length: cue.limb.half_length * now.size,
            nose: cue.limb.nose * now.size,
            step_height: now.body.step_height,
            body_radius: now.body.radius,
            wide: now.stages.edges,
            other_foot: cue.partner,
        }
    }

    fn find_foothold(ground: &mut Ground, now: &Moment, cue: &Cue, wish: &Wish) -> Foothold {
        let mut foothold = Self::search(now, cue).foothold(ground, wish);
        if !now.stages.soles {
            foothold.spot.rotation = yawed(wish.yaw);
        }
        foothold
    }

    #[inline(never)]
    fn cast_under(&mut self, ground: &mut Ground, now: &Moment, cue: &Cue, wish: &Wish) {
        let from = wish.position + Vec3::Y * CAST_ABOVE * now.leg;
        let length = from.y - wish.position.y.min(0.0) + CAST_BELOW * now.leg;
        if let Some((height, normal)) = ground.cast_down(from, length) {
            let heading = heading(wish.yaw);
            let normal = if now.stages.soles { normal } else { Vec3::Y };
            let rotation = sole_frame(heading, gradient(normal, heading), gradient(normal, heading.cross(Vec3::Y)));
            self.under = Some((Spot { position: from.with_y(height), rotation }, Vec3::ZERO));
            ground.mark(MarkKind::Cast, from, from.with_y(height));
            return;
        }
        ground.mark(MarkKind::Miss, from, from - Vec3::Y * length);
        if now.stages.edges && !now.body.skating {
            let foothold = Self::find_foothold(ground, now, cue, wish);
            if foothold.collider.is_some() {
                self.under = Some((foothold.spot, level(foothold.spot.position - wish.position)));
                ground.mark(MarkKind::WideCast, wish.position, foothold.spot.position);
            }
        }
    }

    /// The reactive stage: the clip's target, at the height of the ground under it.
    #[inline(never)]
    fn follow_clip(&mut self, ground: &Ground, now: &Moment, cue: &Cue, was_free: bool) {
        let animated = cue.animated;
        let mut target = cue.animated_spot(now);
        let last = self.track.spot;
        if !was_free {
            // A foot that pushes off stays behind. Any other goes on with the body.
            let carried = if now.pushing_off { level(now.travel.moved) } else { now.travel.moved };
            self.offset = last.position + carried - target.position + Vec3::Y * (self.pose.base.y - animated.base.y);
        }
        let pull = match self.under {
            Some((under, pull)) => {
                target = Spot { position: target.position.with_y(under.position.y), rotation: under.rotation };
                self.offset.y = if now.body.skating { 0.0 } else { last.position.y - target.position.y };
                pull
            }
            None => Vec3::ZERO,
        };
        let share = if now.stages.blending && !now.travel.fresh { fade(now.dt, HALF_LIFE) } else { 1.0 };
        self.offset = self.offset.lerp(pull, share);
        let rotation = blend(last.rotation, target.rotation, 1.0 - (1.0 - share).powi(3));
        self.track =
            ground.anchor(Spot { position: target.position + self.offset, rotation }, now.body.ground_collider);
        self.pose = cue.animated_pose();
        // Where feet are locked, one that is still free has found nothing to stand on.
        let locks = now.stages.locking && now.stages.legs;
        self.planted = cue.beat.planted && now.travel.supported && !now.body.skating && !locks;

        if now.stages.reaction && now.travel.supported {
            let next = now.plane.point(level(2.0 * animated.base - self.last_animated));
            let position = if now.travel.fresh { target.position } else { next };
            self.question = Some(Question::Under(Wish {
                position,
                yaw: animated.yaw + now.warp.hips,
                abreast: now.abreast(position),
            }));
        } else if self.under.take().is_some() {
            self.offset = self.track.spot.position - cue.animated_spot(now).position;
        }
    }

    fn stand(&mut self, now: &Moment, cue: &Cue) {
        let pitch = self.planted_pitch(now, cue.planted_pitch, self.plant_time);
        (self.track, self.planted) = (self.goal, true);
        self.plant_time += now.dt;
        self.pose = FootPose { pitch, bend: -pitch, ..FootPose::default() };
    }

    /// A clip's pitch as far as a plant allows it. A foot does not roll onto an end that has nothing under it, and on
    /// a climb it lands flat. Down a stair it reaches with its toes, and the heel follows.
    fn planted_pitch(&self, now: &Moment, pitch: f32, plant_time: f32) -> f32 {
        let mut most_up = if self.firm[0] { mix(0.4, 0.0, (2.0 * now.rise.abs()).min(1.0)) } else { 0.0 };
        if now.striding && now.rise < 0.0 {
            let descent = gradient(self.goal.spot.rotation * Vec3::Y, now.travel.direction()) - now.rise;
            let reaching = smoothstep(0.15, 0.5, descent.min(-now.rise));
            let early = 1.0 - smoothstep(0.0, HEEL_TIME * now.leg.sqrt(), plant_time);
            most_up = mix(most_up, -TOES_FIRST, reaching * early);
        }
        pitch.min(most_up).max(if self.firm[1] { -1.1 } else { 0.0 })
    }

    pub fn is_swinging(&self) -> bool {
        self.state == State::Swinging
    }

    /// Where the foot stands or will stand, if that is settled.
    pub fn plant(&self) -> Option<Vec3> {
        (self.state != State::Free && self.goal.collider().is_some()).then_some(self.goal.spot.position)
    }

    /// The rise of the virtual ground plane along a direction, if the stride is long enough to tell.
    pub fn rise(&self, direction: Vec3, leg: f32) -> Option<f32> {
        let stride = self.plant()? - self.origin.spot.position;
        let run = level(stride).length_squared();
        (run > (0.3 * leg).powi(2)).then(|| stride.y * stride.dot(direction) / run)
    }

    /// The height of this foot's ground over the clips' own, taken under the middle of its stride.
    pub fn ground_height(&self, now: &Moment, cue: &Cue) -> f32 {
        let clip_height = |point: Vec3| now.plane.translation.y + gradient(now.plane_normal, level(point));
        let slope = if now.striding { now.travel.direction() * now.rise } else { Vec3::ZERO };
        let height = |plant: Vec3| plant.y + slope.dot(cue.beat.place - plant) - clip_height(cue.beat.place);
        match self.state {
            State::Free => self.under.map_or(0.0, |(under, _)| under.position.y - clip_height(under.position)),
            State::Swinging => {
                mix(height(self.origin.spot.position), height(self.goal.spot.position), self.swing.progress())
            }
            State::Planted => height(self.goal.spot.position),
        }
    }

    pub fn track(&self) -> &Anchor {
        &self.track
    }

    pub fn is_free(&self) -> bool {
        self.state == State::Free
    }

    /// How far the foot has been moved from where its stride or clip would have it.
    pub fn displacement(&self) -> Vec3 {
        match self.plant() {
            Some(plant) => level(plant - self.wished.spot.position),
            None => self.under.map_or(Vec3::ZERO, |(_, pull)| pull),
        }
    }

    pub fn draw(&self, ground: &mut Ground, now: &Moment, cue: &Cue) {
        let Some(plant) = self.plant() else { return };
        let half = Vec3::Z * cue.limb.half_length * now.size;
        let kind = if self.is_swinging() { MarkKind::NextPlant } else { MarkKind::Plant };
        ground.mark(kind, self.goal.spot.point(half), self.goal.spot.point(-half));
        if self.displacement().norm() > 0.02 * now.leg {
            ground.mark(MarkKind::WideCast, self.wished.spot.position.with_y(plant.y), plant);
        }
        if self.is_swinging() {
            ground.mark(MarkKind::Cast, plant + Vec3::Y * CAST_ABOVE * now.leg, plant);
            ground.mark(MarkKind::Plane, self.origin.spot.position, plant);
            for [from, to] in self.swing.hull.edges(self.swing.start.spot.position, plant) {
                ground.mark(MarkKind::Hull, from, to);
            }
        }
    }
}
