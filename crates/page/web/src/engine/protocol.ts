// What can be asked of the Rust libraries, and what they answer. `crates/page/src` is the other side.

/** A square's name, such as `a1`. */
export type Square = string;
/** A count in digits and commas. It may be too large for a number. */
export type Count = string;
export type BySquare<T> = Partial<Record<Square, T>>;

export interface Board {
  size: string;
  holes: Square[];
  closed: boolean;
}

export interface Cell {
  name: Square;
  dark: boolean;
  hole: boolean;
}

export interface Layout {
  rows: number;
  columns: number;
  squares: number;
  files: string[];
  /** In reading order. */
  cells: Cell[];
}

export interface Game {
  board: Board;
  /** The start, if it is fixed, and then the squares to visit in order. */
  route: Square[];
  path: Square[];
}

export interface Rung extends Omit<Game, "path"> {
  heading: string;
  task: string;
  remark: string;
  byExits: boolean;
}

export interface Position {
  layout: Layout;
  path: Square[];
  moves: { square: Square; exits: number }[];
  /** Whether the last square is a move from the first. */
  closes: boolean;
  /** How many of the first steps follow Warnsdorff's rule. */
  byTheRule: number;
  stage: "playing" | "stuck" | "unclosed" | "finished";
}

export interface NoTour {
  verdict: "noTour";
  reason: string;
  /** The longest path found, which is a loop if the tour was to be closed. */
  longest: { squares: number; isProven: boolean } | null;
}

export type Outlook =
  | { verdict: "possible" | "unknown" }
  | NoTour
  /** The first `keep` steps lead to a tour, and the first `hopeless` to none. */
  | { verdict: "impossible"; reason: string; keep: number | null; hopeless: number };

export type Written = [number: number, square: Square][];

export interface Grid {
  board: Board;
  clues: Written;
  entries: Written;
}

export interface GridState {
  layout: Layout;
  level: string;
  clues: Written;
  entries: Written;
  links: { from: Square; to: Square; legal: boolean }[];
  solved: boolean;
}

export type Answers = { verdict: "one" | "many" | "unknown" } | { verdict: "none"; reason: string };

export type Advice =
  | { kind: "mistake"; number: number; square: Square; reason: string }
  | { kind: "next"; number: number; square: Square; rule: string | null; reason: string }
  | { kind: "nothing" };

export type Side = "white" | "black";

export interface Swap {
  /** Rows of `W`, `B`, `.` and `#`, parted by `/`. */
  start: string;
  /** Such as `a1-b3`. */
  moves: string[];
}

export interface SwapState {
  layout: Layout;
  knights: BySquare<Side>;
  goal: BySquare<Side>;
  /** The squares a move away, whether or not they are taken. */
  jumps: BySquare<Square[]>;
  ring: Square[] | null;
  solved: boolean;
}

export type SwapHint =
  | { verdict: "possible"; left: number; next: [Square, Square] | null }
  | { verdict: "impossible"; reason: string };

export interface Counted {
  kind: "counted";
  count: Count;
  convention: string;
  reason: string | null;
  starts: Record<Square, { count: Count; fill: string; ink: string }>;
}

export type Activity =
  | "ladder"
  | { puzzles: { board: Board; levels: string[]; count: number } }
  | { blank: { board: Board; count: number } }
  | { swap: Swap };

export interface Worksheet {
  activity: Activity;
  usLetter: boolean;
  chequered: boolean;
  pages: "exercises" | "key" | "both";
  seed: number;
}

export interface FileRequest {
  format: "svg" | "png" | "pdf";
  title: string;
  content:
    | { tour: { game: Game; shown: Record<"numbers" | "path" | "colours", boolean> } }
    | { puzzle: Grid }
    | { heatMap: { board: Board; counts: Record<Square, Count> } }
    | { worksheet: Worksheet };
  preview?: boolean;
}

export interface Questions {
  layout: [Board, Layout];
  ladder: [undefined, Rung[]];
  position: [Game, Position];
  outlook: [Game, Outlook];
  /** A move is left out if its count would take too long. */
  toursLeft: [Game, BySquare<Count>];
  newPuzzle: [{ board: Board; level: string; seed: number }, Written];
  grid: [Grid, GridState];
  answers: [Grid, Answers];
  advice: [Grid, Advice];
  swap: [Swap, SwapState];
  swapHint: [Swap, SwapHint];
  count: [{ board: Board }, Counted | { kind: "refused"; hopeless: boolean }];
  title: [string, { fault: string | null }];
  file: [FileRequest, { pages: number; notes: string[]; file: Uint8Array<ArrayBuffer> }];
}

export type ToWorker = { engine: ArrayBuffer } | { request: string };

export type FromWorker =
  | { answer: unknown }
  | { progress: number }
  | { refusal: string }
  /** The worker is of no further use. */
  | { crash: string };
