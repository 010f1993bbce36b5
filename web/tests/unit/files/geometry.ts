// Slow, obvious measures of a parsed level, and levels made for tests.

export const encode = (text) => new TextEncoder().encode(text);

export function chunks(values, size) {
  return Array.from({ length: values.length / size }, (_, at) => Array.from(values.slice(at * size, (at + 1) * size)));
}

/** The three minima, then the three maxima. */
export function boxOf(positions) {
  const points = chunks(positions, 3);
  const extreme = (pick) =>
    [0, 1, 2].map((axis) => points.reduce((a, point) => pick(a, point[axis]), points[0][axis]) + 0);
  return [...extreme(Math.min), ...extreme(Math.max)];
}

/** Each triangle as its three corners. */
export function trianglesOf({ positions, indices }) {
  const points = chunks(positions, 3).map((point) => point.map((value) => value + 0));
  return chunks(indices, 3).map((corners) => corners.map((corner) => points[corner]));
}

/** Each triangle's normal, as long as its area. */
export function areasOf(level) {
  return trianglesOf(level).map(([a, b, c]) => {
    const [u, v] = [b, c].map((point) => point.map((value, axis) => value - a[axis]));
    return [1, 2, 0].map((axis) => (u[axis] * v[(axis + 1) % 3] - u[(axis + 1) % 3] * v[axis]) / 2 + 0);
  });
}

export function toObj(positions, indices, move = (point) => point) {
  const vertices = chunks(positions, 3).map((point) => `v ${move(point).join(" ")}`);
  const faces = chunks(indices, 3).map((corners) => `f ${corners.map((corner) => corner + 1).join(" ")}`);
  return encode([...vertices, ...faces].join("\n"));
}
