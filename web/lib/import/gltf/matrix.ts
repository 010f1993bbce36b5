// Affine 4×4 matrices in glTF's column-major order, in double precision.

export type Matrix = ArrayLike<number>;

export const IDENTITY: Matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function cell(matrix: Matrix, row: number, column: number): number {
  return matrix[column * 4 + row];
}

export function multiply(a: Matrix, b: Matrix): Matrix {
  const product: number[] = [];
  for (let column = 0; column < 4; column++) {
    for (let row = 0; row < 4; row++) {
      let sum = 0;
      for (let k = 0; k < 4; k++) sum += cell(a, row, k) * cell(b, k, column);
      product.push(sum);
    }
  }
  return product;
}

function cofactor(matrix: Matrix, row: number, column: number): number {
  const at = (down: number, right: number): number => cell(matrix, (row + down) % 3, (column + right) % 3);
  return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
}

/** Negative for a matrix that mirrors. */
export function determinant(matrix: Matrix): number {
  return [0, 1, 2].reduce((sum, column) => sum + cell(matrix, 0, column) * cofactor(matrix, 0, column), 0);
}

/** The identity stands in for the inverse of a matrix that has none. */
export function invert(matrix: Matrix): Matrix {
  const scale = 1 / determinant(matrix);
  if (!Number.isFinite(scale)) return IDENTITY;
  const inverse = Array.from(IDENTITY);
  for (let row = 0; row < 3; row++) {
    let shift = 0;
    for (let column = 0; column < 3; column++) {
      const value = cofactor(matrix, column, row) * scale;
      inverse[column * 4 + row] = value;
      shift -= value * cell(matrix, column, 3);
    }
    inverse[12 + row] = shift;
  }
  return inverse;
}

/** One coordinate of the transformed point that starts at `points[at]`. */
export function transformAxis(matrix: Matrix, points: ArrayLike<number>, at: number, axis: number): number {
  return (
    cell(matrix, axis, 0) * points[at] +
    cell(matrix, axis, 1) * points[at + 1] +
    cell(matrix, axis, 2) * points[at + 2] +
    cell(matrix, axis, 3)
  );
}
