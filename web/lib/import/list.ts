// A typed array that grows, for numbers whose count is known only at the end.

type Numbers = Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;

export class List<T extends Numbers> {
  length = 0;
  /** Valid up to `length`, and replaced when the list grows. */
  items: T;
  readonly #kind: new (
    length: number,
  ) => T;

  constructor(kind: new (length: number) => T) {
    this.#kind = kind;
    this.items = new kind(1024);
  }

  push(value: number): void {
    if (this.length === this.items.length) {
      const grown = new this.#kind(this.length * 2);
      grown.set(this.items);
      this.items = grown;
    }
    this.items[this.length++] = value;
  }

  view(): T {
    return this.items.subarray(0, this.length) as T;
  }
}
