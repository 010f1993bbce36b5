// `surefoot/rapier`: characters in a game's own Rapier world. The game brings Rapier, so any of its builds will do.

export { mirrorRapier, type RapierBridge, type RapierOptions } from "./rapier/bridge.ts";
