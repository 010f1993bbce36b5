// The files in this folder are a game that has installed the package. This one is what all the others run.

/** Walks a character up ten stairs, and returns how high it stands, to a decimetre: 2. */
export async function climb({ init, World }) {
  await init();
  const world = new World();
  world.addCollider({ shape: { type: "box", halfExtents: [5, 0.5, 5] }, position: [0, -0.5, 0] });
  const slab = world.createShape({ type: "box", halfExtents: [2, 0.1, 20] });
  for (let stair = 1; stair <= 10; stair++) {
    world.addCollider({ shape: slab, position: [0, 0.2 * stair - 0.1, -20 - 0.4 * stair] });
  }
  const hero = world.addCharacter({ position: [0, 0, 2] });
  hero.setInput({ move: [0, 1] });
  for (let tick = 0; tick < 240; tick++) world.step(1 / 60);
  return hero.grounded ? Math.round(10 * hero.position[1]) / 10 : Number.NaN;
}
