// The messages, as bytes. A client sends an empty one to join, and then a command for each tick.

import type { Command } from "./rules.ts";

export const COMMAND_BYTES = 9;
export const JOIN = new Uint8Array(0);

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** `tick` is the one that the command's step leads to. */
export function writeCommand(tick: number, { right, forward, yaw, buttons }: Command): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(COMMAND_BYTES);
  const view = viewOf(bytes);
  view.setUint32(0, tick);
  view.setInt8(4, right);
  view.setInt8(5, forward);
  view.setUint16(6, yaw);
  view.setUint8(8, buttons);
  return bytes;
}

export function readCommand(bytes: Uint8Array): { tick: number; command: Command } {
  const view = viewOf(bytes);
  const command = {
    right: view.getInt8(4),
    forward: view.getInt8(5),
    yaw: view.getUint16(6),
    buttons: view.getUint8(8),
  };
  return { tick: view.getUint32(0), command };
}

export interface PlayerState {
  player: number;
  snapshot: Uint8Array;
}

/** Each is whole, so any of them can be lost. */
export interface Update {
  tick: number;
  /** The tick of the newest command that has come from this client, or 0. It tells how early they come. */
  newestCommand: number;
  /** This client's own player, and then those near it. */
  states: PlayerState[];
}

export function writeUpdate({ tick, newestCommand, states }: Update): Uint8Array {
  const bytes = new Uint8Array(states.reduce((length, { snapshot }) => length + 6 + snapshot.length, 8));
  const view = viewOf(bytes);
  view.setUint32(0, tick);
  view.setUint32(4, newestCommand);
  let at = 8;
  for (const { player, snapshot } of states) {
    view.setUint32(at, player);
    view.setUint16(at + 4, snapshot.length);
    bytes.set(snapshot, at + 6);
    at += 6 + snapshot.length;
  }
  return bytes;
}

export function readUpdate(bytes: Uint8Array): Update {
  const view = viewOf(bytes);
  const states: PlayerState[] = [];
  for (let at = 8; at < bytes.length; ) {
    const end = at + 6 + view.getUint16(at + 4);
    states.push({ player: view.getUint32(at), snapshot: bytes.subarray(at + 6, end) });
    at = end;
  }
  return { tick: view.getUint32(0), newestCommand: view.getUint32(4), states };
}
