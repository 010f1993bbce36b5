/** The controls for a dropped character: its legs, its facing, and which clip does what. */

import { type LegJoints, ROLES, type Role } from "../../lib/footing-rig.ts";
import { counted } from "../../lib/import/limits.ts";
import type { RigJoint } from "../../lib/import.ts";
import type { Vec3 } from "../../lib/vectors.ts";
import { button } from "../ui/button.ts";
import { h } from "../ui/dom.ts";
import { type Choice, choiceField, section } from "../ui/fields.ts";
import type { Corrections, DroppedRig } from "./dropped-rig.ts";

export interface RigActions {
  correct(corrections: Corrections): void;
  remove(): void;
}

const NONE = "-1";
const BORROWED = "The mannequin's";
const AS_FOUND = "As found";
const FACINGS: Record<string, Vec3> = { "+Z": [0, 0, 1], "−Z": [0, 0, -1], "+X": [1, 0, 0], "−X": [-1, 0, 0] };
const UNSET: LegJoints = { hip: -1, knee: -1, ankle: -1 };
const PARTS = { hip: "Hip", knee: "Knee", ankle: "Ankle", toe: "Toe" } as const;
const ROLE_LABELS: Partial<Record<Role, string>> = {
  walkBack: "Walk backwards",
  strafeLeft: "Walk to the left",
  strafeRight: "Walk to the right",
  runBack: "Run backwards",
  runLeft: "Run to the left",
  runRight: "Run to the right",
  tread: "Tread water",
  wallSlide: "Wall slide",
  crouchWalk: "Crouched walk",
  stepOff: "Step off",
  walkUp: "Walk uphill",
  walkDown: "Walk downhill",
  walkLeft: "Hill on the left",
  walkRight: "Hill on the right",
};

function choicesOf(items: { name: string }[], noun: string): Choice<string>[] {
  const named = items.map(({ name }, index) => ({ value: String(index), label: name || `${noun} ${index}` }));
  return [{ value: NONE, label: "None" }, ...named];
}

/** A leg with one joint changed. An ankle that is not the knee or below it brings its own chain along, if it has one. */
function withJoint(joints: RigJoint[], leg: LegJoints, part: keyof LegJoints, joint: number): LegJoints {
  if (part === "toe") return { ...leg, toe: joint < 0 ? undefined : joint };
  const parentOf = (child: number): number => joints[child]?.parent ?? -1;
  if (part === "ankle" && joint === leg.knee) return { hip: leg.hip, knee: joint, ankle: joint };
  let above = parentOf(joint);
  while (above >= 0 && above !== leg.knee) above = parentOf(above);
  if (part !== "ankle") return { ...leg, [part]: joint };
  const toe = joint < 0 ? -1 : joints.findIndex(({ parent }) => parent === joint);
  // An IK target hangs from the root, which carries the rest of the leg too.
  let carried = leg.hip;
  while (carried >= 0 && carried !== parentOf(joint)) carried = parentOf(carried);
  const isLoose = leg.knee >= 0 && carried === parentOf(joint) && carried !== leg.hip;
  const chain = above >= 0 || isLoose ? leg : { hip: parentOf(parentOf(joint)), knee: parentOf(joint) };
  return { hip: chain.hip, knee: chain.knee, ankle: joint, toe: toe < 0 ? undefined : toe };
}

function legRows(dropped: DroppedRig, correct: (change: Corrections) => void): HTMLElement[] {
  const { joints } = dropped.rig;
  const legs = dropped.corrections.legs ?? dropped.found?.legs ?? [UNSET, UNSET];
  const choices = choicesOf(joints, "Joint");
  const count = choiceField({
    label: "Number of legs",
    value: String(legs.length),
    choices: [...new Set([2, 4, 6, 8, legs.length])].map((value) => ({ value: String(value), label: String(value) })),
    onChange: (value) => correct({ legs: Array.from({ length: Number(value) }, (_, leg) => legs[leg] ?? UNSET) }),
  });
  const groups = legs.map((leg, place) => {
    const rows = (Object.keys(PARTS) as (keyof typeof PARTS)[]).map((part) => {
      const onChange = (joint: string): void =>
        correct({ legs: legs.with(place, withJoint(joints, leg, part, Number(joint))) });
      return choiceField({ label: PARTS[part], value: String(leg[part] ?? NONE), choices, onChange }).element;
    });
    return h("div", { role: "group", "aria-label": `Leg ${place + 1}` }, h("h3", {}, `Leg ${place + 1}`), ...rows);
  });
  return [count.element, ...groups];
}

function clipRows({ rig, corrections, found }: DroppedRig, correct: (change: Corrections) => void): HTMLElement[] {
  const borrowing = choiceField({
    label: "Missing clips",
    help: "A humanoid can play the mannequin's clips for whatever it has none for.",
    value: String(corrections.borrow ?? true),
    choices: [
      { value: "true", label: "Borrow them" },
      { value: "false", label: "Do without" },
    ],
    onChange: (value) => correct({ borrow: value === "true" ? undefined : false }),
  });
  const first = [(found?.borrowed.length || corrections.borrow === false) && borrowing.element].filter(
    (row) => typeof row === "object",
  );
  if (rig.clips.length === 0)
    return [h("p", { class: "note" }, "The file has no clips. Drop files of clips to add them."), ...first];
  const choices = choicesOf(rig.clips, "Clip");
  const roles = { ...found?.roles, ...corrections.roles };
  const rows = ROLES.map((role) => {
    const label = ROLE_LABELS[role] ?? role[0].toUpperCase() + role.slice(1);
    const onChange = (clip: string): void =>
      correct({ roles: { ...corrections.roles, [role]: clip === NONE ? null : Number(clip) } });
    const isBorrowed = found?.borrowed.includes(role) && corrections.roles?.[role] === undefined;
    const value = isBorrowed ? BORROWED : String(roles[role] ?? NONE);
    const own = isBorrowed ? [{ value: BORROWED, label: BORROWED }, ...choices] : choices;
    return choiceField({ label, value, choices: own, onChange }).element;
  });
  return [...first, ...rows];
}

export function rigPanel(dropped: DroppedRig, actions: RigActions): HTMLElement[] {
  const { rig, name, corrections, found, problem } = dropped;
  const correct = (change: Corrections): void => actions.correct({ ...corrections, ...change });
  const facing = choiceField({
    label: "Facing",
    help: "The file's axis along which the character looks.",
    value: Object.keys(FACINGS).find((axis) => `${FACINGS[axis]}` === `${corrections.forward}`) ?? AS_FOUND,
    choices: [AS_FOUND, ...Object.keys(FACINGS)].map((axis) => ({ value: axis, label: axis })),
    onChange: (axis) => correct({ forward: FACINGS[axis] }),
  });
  const undo = button("Undo corrections", () => actions.correct({}));
  undo.disabled = Object.values(corrections).every((value) => value === undefined);
  return [
    section(
      "Character",
      h(
        "p",
        { class: "note" },
        `${name}: ${counted(rig.joints.length, "joint")}, ${counted(rig.clips.length, "clip")}.`,
      ),
      ...rig.warnings.map((warning) => h("p", { class: "note" }, warning)),
      ...(found?.warnings ?? []).map((warning) => h("p", { class: "error" }, warning)),
      facing.element,
      h("div", { class: "row" }, button("Use the mannequin", actions.remove), undo),
    ),
    section("Legs", problem && h("p", { class: "error", role: "status" }, problem), ...legRows(dropped, correct)),
    section("Clips", ...clipRows(dropped, correct)),
  ];
}
