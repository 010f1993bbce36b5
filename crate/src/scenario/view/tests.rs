//! Whole draw lists, read back as the renderer reads them.

use super::{SkinMesh, View, palette};
use crate::draw::{Batch, DrawList, Frame, Instance, Line, MeshHeader, Section, Surface};
use crate::scenario::Session;
use crate::{CameraSettings, OrbitCamera};
use bytemuck::{Pod, pod_read_unaligned};

const FLOOR: &str = r#"{ "shape": { "box": { "size": [40, 1, 40] } }, "position": [0, -0.5, 0] }"#;
const RAMP: &str = r#"{ "shape": { "ramp": { "width": 2, "length": 3, "degrees": 20 } }, "position": [2, 0, -2] }"#;

struct Picture(Vec<u8>);

impl Picture {
    /// The scenario has a floor, further `pieces`, and the `rest` of its fields. The camera is 5 m along +z.
    fn of(view: &mut View, pieces: &str, rest: &str) -> Self {
        Self::of_session(view, &session(pieces, rest))
    }

    fn of_session(view: &mut View, session: &Session) -> Self {
        let mut camera = OrbitCamera::new(CameraSettings::default()).unwrap();
        session.world().update_camera(&mut camera, session.run().hero(), 0.0, 1.0).unwrap();
        Self(view.draw(session.run(), &camera, 1.0, 1.6).to_vec())
    }

    fn sections(&self, wanted: Section) -> impl Iterator<Item = &[u8]> {
        let mut bytes = &self.0[..];
        let sections = std::iter::from_fn(move || DrawList::read(&mut bytes));
        sections.filter_map(move |(section, bytes)| (section == wanted).then_some(bytes))
    }

    fn records<T: Pod>(&self, section: Section) -> Vec<T> {
        self.sections(section).flat_map(|bytes| bytes.chunks(size_of::<T>())).map(pod_read_unaligned).collect()
    }

    fn sent(&self) -> Vec<u32> {
        let header = |bytes: &[u8]| pod_read_unaligned::<MeshHeader>(&bytes[..size_of::<MeshHeader>()]);
        self.sections(Section::Mesh).map(|bytes| header(bytes).id).collect()
    }

    /// In drawing order.
    fn instances(&self) -> Vec<(Batch, Instance)> {
        let batches = self.records::<Batch>(Section::Batches).into_iter();
        let each = batches.flat_map(|batch| std::iter::repeat_n(batch, batch.instances as usize));
        each.zip(self.records(Section::Instances)).collect()
    }

    fn painted(&self, colour: palette::Rgb) -> Vec<(Batch, Instance)> {
        self.instances().into_iter().filter(|(_, instance)| instance.colour[..3] == colour).collect()
    }
}

fn session(pieces: &str, rest: &str) -> Session {
    Session::new(&format!(r#"{{ "version": 1, "pieces": [{FLOOR}, {pieces}] {rest} }}"#)).unwrap()
}

fn cube(position: [f32; 3], rest: &str) -> String {
    format!(r#"{{ "shape": {{ "box": {{ "size": [2, 2, 2] }} }}, "position": {position:?} {rest} }}"#)
}

#[test]
fn meshes_are_sent_once_and_again_on_request() {
    let (mut view, session) = (View::default(), session(RAMP, ""));
    let first = Picture::of_session(&mut view, &session);
    assert!(first.instances().iter().all(|(batch, _)| first.sent().contains(&batch.mesh)));
    assert!(Picture::of_session(&mut view, &session).sent().is_empty());
    view.resend_meshes();
    assert_eq!(Picture::of_session(&mut view, &session).0, first.0);
}

#[test]
fn a_large_level_is_sent_over_several_frames_and_whole() {
    let heights = vec!["0"; 300 * 300].join(",");
    let terrain =
        format!(r#"{{ "shape": {{ "terrain": {{ "columns": 300, "cell": [1, 1], "heights": [{heights}] }} }} }}"#);
    let (mut view, session) = (View::default(), session(&terrain, ""));
    Picture::of(&mut view, &cube([0.0; 3], ""), "");
    let mut sent = Vec::new();
    while sent.is_empty() || view.is_behind() {
        let picture = Picture::of_session(&mut view, &session);
        let header = |bytes: &[u8]| pod_read_unaligned::<MeshHeader>(&bytes[..size_of::<MeshHeader>()]);
        sent.push(picture.sections(Section::Mesh).map(|bytes| header(bytes).indices / 3).sum::<u32>());
    }
    assert!(sent.len() > 1);
    assert_eq!(sent.iter().sum::<u32>(), 2 * 299 * 299);
}

#[test]
fn loading_scenario_after_scenario_drops_the_old_meshes() {
    let mut view = View::default();
    let most_at_first = Picture::of(&mut view, RAMP, "").sent().len() as u32;
    for _ in 0..20 {
        let sent = Picture::of(&mut view, RAMP, "").sent();
        assert!(sent.len() == 1 && sent[0] <= most_at_first, "{sent:?}");
    }
}

#[test]
fn a_piece_out_of_view_still_casts_its_shadow_and_a_remote_one_is_left_out() {
    let pieces = [cube([0.0, 1.0, 12.0], r#", "color": "sand""#), cube([0.0, 1.0, 900.0], r#", "color": "slate""#)];
    let picture = Picture::of(&mut View::default(), &pieces.join(","), "");
    let passes = picture.painted(palette::SAND)[0].0.passes;
    assert!(passes != 0 && passes & Batch::PICTURE == 0);
    assert!(picture.painted(palette::SLATE).is_empty());
}

#[test]
fn an_aligning_piece_has_its_own_tint_and_is_never_marked_steep() {
    let picture = Picture::of(&mut View::default(), &cube([3.0, 1.0, -4.0], r#", "align": true"#), "");
    assert_eq!(picture.painted(palette::ALIGNING)[0].1.finish.slope_tint, 0);
    assert_eq!(picture.painted(palette::GROUND)[0].1.finish.slope_tint, 255);
}

#[test]
fn glass_is_drawn_last_from_the_far_end_and_casts_no_shadow() {
    let panes = [-8.0, -4.0, -12.0].map(|z| cube([0.0, 1.0, z], r#", "glass": true"#));
    let instances = Picture::of(&mut View::default(), &panes.join(","), "").instances();
    let last = &instances[instances.len() - 3..];
    assert!(
        last.iter().all(|(batch, _)| (batch.surface, batch.passes) == (Surface::Translucent as u16, Batch::PICTURE))
    );
    assert!(last.is_sorted_by_key(|(_, instance)| instance.transform[2][3]));
}

#[test]
fn the_four_nearest_boxes_of_water_are_pools_and_a_further_one_is_only_more_opaque() {
    let boxes = [-30.0, -6.0, -12.0, -18.0, -24.0].map(|z| cube([0.0, 1.0, z], r#", "water": true"#));
    let picture = Picture::of(&mut View::default(), &boxes.join(","), "");
    let frame = picture.records::<Frame>(Section::Frame)[0];
    let nearest = frame.pools[0].from_eye[2][3];
    assert_eq!(frame.pools.map(|pool| (pool.from_eye[2][3] - nearest).round()), [0.0, 6.0, 12.0, 18.0]);
    let water = picture.painted(palette::WATER);
    assert!(water.iter().all(|(batch, _)| (batch.surface, batch.passes) == (Surface::Water as u16, Batch::PICTURE)));
    assert!(water.len() == 5 && water[1..].iter().all(|(_, pool)| pool.colour[3] < water[0].1.colour[3]));
}

#[test]
fn a_thin_climbable_box_is_two_rails_and_its_rungs_and_a_thick_one_is_whole() {
    let ladder = r#"{ "shape": { "box": { "size": [0.8, 2.8, 0.1] } }, "position": [2, 1.4, -3], "climbable": true }"#;
    assert_eq!(Picture::of(&mut View::default(), ladder, "").painted(palette::CLIMBABLE).len(), 2 + 10);
    let wall = cube([2.0, 1.0, -3.0], r#", "climbable": true"#);
    assert_eq!(Picture::of(&mut View::default(), &wall, "").painted(palette::CLIMBABLE).len(), 1);
}

#[test]
fn a_crowd_takes_a_few_batches_however_large_it_is() {
    let picture = Picture::of(&mut View::default(), RAMP, r#", "crowd": { "count": 5000 }"#);
    assert!(picture.instances().len() > 1000);
    assert!(picture.records::<Batch>(Section::Batches).len() < 30);
}

#[test]
fn a_label_is_hidden_by_a_wall_or_the_character_but_not_by_glass() {
    let mut view = View::default();
    let pieces = [cube([-2.0, 1.0, -3.0], ""), cube([2.0, 1.0, -3.0], r#", "glass": true"#)];
    let labels = ["[-2.5, 0.5, -6]", "[2.5, 0.5, -6]", "[0, 1, 20]", "[0, 0.5, -1.5]"]
        .map(|at| format!(r#"{{ "text": "a", "position": {at} }}"#));
    Picture::of(&mut view, &pieces.join(","), &format!(r#", "labels": [{}]"#, labels.join(",")));
    let [behind_wall, behind_glass, behind_camera, behind_hero] = view.labels().as_chunks::<3>().0 else {
        panic!("four labels")
    };
    assert_eq!([behind_wall[2], behind_glass[2], behind_camera[2], behind_hero[2]], [0.0, 1.0, 0.0, 0.0]);
    assert!(behind_glass[0] > 0.5);
}

#[test]
fn the_selected_piece_is_outlined_by_its_box() {
    let mut view = View { selected: Some(1), ..View::default() };
    let lines =
        Picture::of(&mut view, &cube([3.0, 1.0, -4.0], r#", "scale": [2, 1, 1]"#), "").records::<Line>(Section::Lines);
    let length: f32 = lines.iter().map(|line| glam::Vec3::from(line.from).distance(line.to.into())).sum();
    assert_eq!(lines.len(), 12);
    assert!((length - 4.0 * (4.0 + 2.0 + 2.0)).abs() < 1e-4);
}

#[test]
fn a_skin_that_does_not_add_up_is_refused_by_name() {
    let good = SkinMesh {
        style: &[0.0; 5],
        positions: &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0],
        indices: &[0, 1, 2],
        joints: &[0; 12],
        weights: &[0.25; 12],
        colours: &[255; 12],
        uvs: &[],
        texels: &[],
        width: 0,
    };
    let mut view = View::default();
    view.set_skin(&glam::Mat4::IDENTITY.to_cols_array()).unwrap();
    view.add_skin_mesh(good).unwrap();
    let bad = [
        (SkinMesh { indices: &[0, 1, 3], ..good }, "indices"),
        (SkinMesh { joints: &[1; 12], ..good }, "joints"),
        (SkinMesh { weights: &[f32::NAN; 12], ..good }, "weights"),
        (SkinMesh { style: &[0.0], ..good }, "style"),
        (SkinMesh { uvs: &[0.0; 4], ..good }, "uvs"),
        (SkinMesh { texels: &[0; 12], width: 2, ..good }, "texels"),
        (SkinMesh { texels: &[0; 4], ..good }, "texels"),
    ];
    for (mesh, field) in bad {
        assert!(view.add_skin_mesh(mesh).unwrap_err().to_string().starts_with(field));
    }
}
