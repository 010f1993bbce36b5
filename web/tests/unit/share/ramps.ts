/** An OBJ level: a floor 20 m square with a ramp at its east and west, written through `move`. */
export function rampsObj(move = (point) => point) {
  const quad = (name, ...corners) => [`o ${name}`, ...corners.map((at) => `v ${move(at).join(" ")}`), "f -4 -3 -2 -1"];
  const lines = [
    quad("floor", [-10, 0, -10], [-10, 0, 10], [10, 0, 10], [10, 0, -10]),
    quad("east", [10, 0, -10], [10, 0, 10], [14.1, 3, 10], [14.1, 3, -10]),
    quad("west", [-14.1, 3, -10], [-14.1, 3, 10], [-10, 0, 10], [-10, 0, -10]),
  ];
  return new TextEncoder().encode(lines.flat().join("\n"));
}
