// A terrain of any size, as arrays and as files, for the benchmarks of large levels.

const CELL = 0.5;

/** Rolling hills of about `triangles` triangles, centred on the origin. */
export function hills(triangles) {
  const cells = Math.ceil(Math.sqrt(triangles / 2));
  const side = cells + 1;
  const positions = new Float32Array(side * side * 3);
  const indices = new Uint32Array(cells * cells * 6);
  for (let at = 0; at < side * side; at++) {
    const [column, row] = [at % side, Math.floor(at / side)];
    const [x, z] = [(column - cells / 2) * CELL, (row - cells / 2) * CELL];
    positions.set([x, Math.sin(x / 4) * Math.cos(z / 5), z], at * 3);
    const quad = [at, at + side, at + 1, at + 1, at + side, at + side + 1];
    if (column < cells && row < cells) indices.set(quad, (row * cells + column) * 6);
  }
  return { positions, indices };
}

export function toObj({ positions, indices }) {
  const lines = [];
  for (let at = 0; at < positions.length; at += 3) {
    lines.push(`v ${Array.from(positions.subarray(at, at + 3), (value) => value.toFixed(5)).join(" ")}`);
  }
  for (let at = 0; at < indices.length; at += 3)
    lines.push(
      `f ${indices
        .subarray(at, at + 3)
        .map((i) => i + 1)
        .join(" ")}`,
    );
  return lines.join("\n");
}

export async function toGlb({ positions, indices }) {
  const { Document, NodeIO } = await import("@gltf-transform/core");
  const document = new Document();
  const buffer = document.createBuffer();
  const primitive = document
    .createPrimitive()
    .setAttribute("POSITION", document.createAccessor("", buffer).setType("VEC3").setArray(positions))
    .setIndices(document.createAccessor("", buffer).setArray(indices));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  return new NodeIO().writeBinary(document);
}
