// Undo and redo for a list that mostly grows at its end: a path, some entries or some moves.

export class History<T> {
  #earlier: T[][] = [];
  #later: T[][] = [];

  /** The first `fixed` items cannot be undone. */
  constructor(
    public now: T[],
    readonly fixed = 0,
  ) {}

  get canUndo(): boolean {
    return this.#earlier.length > 0 || this.now.length > this.fixed;
  }

  get canRedo(): boolean {
    return this.#later.length > 0;
  }

  set(next: T[]): void {
    this.#earlier.push(this.now);
    this.#later = [];
    this.now = next;
  }

  /** A list that came from a link has no past, so it is taken apart from its end. */
  undo(): void {
    if (!this.canUndo) return;
    this.#later.push(this.now);
    this.now = this.#earlier.pop() ?? this.now.slice(0, -1);
  }

  /** Drops the end of the list, so that undoing goes on further back and redoing restores it. */
  backTo(length: number): void {
    this.#later.push(this.now);
    this.#earlier = [];
    this.now = this.now.slice(0, Math.max(length, this.fixed));
  }

  redo(): void {
    const next = this.#later.pop();
    if (next === undefined) return;
    this.#earlier.push(this.now);
    this.now = next;
  }
}
