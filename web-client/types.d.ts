// The shapes that the page's modules share. Only the type checker reads this file; it is not served.

type Point = { x: number; y: number };
type Rect = { x: number; y: number; w: number; h: number };

/** `[x, y]`, and a colour where it is not the player's own. */
type Cell = number[];

/** The cell at the middle of the window, and CSS pixels per cell. */
type Pose = { x: number; y: number; scale: number };

type Role = 'none' | 'viewer' | 'editor' | 'operator' | 'admin';
type Player = { id: number; name: string; color: number; role: Role };
type Seat = Player & { cursor?: Point; view?: Rect };
type ChatLine = { player: number; name: string; color: number; text: string };

type Link = 'connecting' | 'online' | 'offline' | 'kicked' | 'banned';

/** Any message from the server; docs/protocol.md has the fields of each. */
type Message = Record<string, any>;

interface Status {
  running: boolean;
  generation: number;
  population: number;
  interval_ms: number;
  generations_per_tick: number;
  rule: string;
  grid: { kind: 'plane' | 'torus'; w: number; h: number } | null;
  guests: Role;
  chat: boolean;
  locks: (Rect & { id: number })[];
  epoch: number;
  reason?: string;
  storage_error?: string;
}

/** A column, a row and a text for each chunk. */
type PackedChunks = (number | string)[];

interface Overview {
  population: number;
  colors: number[];
  bounds: Rect | null;
  busiest: Point | null;
  map: { level: number; chunks: PackedChunks };
}

interface Chunk {
  column: number;
  row: number;
  /** A bit for each of 64x64 pixels in reading order, low bit first. */
  lit: Int32Array;
  /** The colour of all lit pixels, unless there are `colors`, one for each pixel. */
  color: number;
  colors: Uint8Array | null;
  /** Set when the pixels change, and cleared by whoever paints them. */
  dirty: boolean;
}

/** What one to six bits of a Rice-coded set mean. Worked out once, this lets the decoder take a digit at a time. */
interface Leap {
  /** How many pixels they list. */
  count: number;
  /** How many pixels they skip before the first of those. */
  first: number;
  /** The listed pixels, from the first on, low bit first. */
  mask: number;
  /** How many pixels they pass, listed or skipped. */
  length: number;
  /** How many low bits of a gap are still to come after them. */
  owed: number;
}

/** How an edit looks until the server answers it. */
type Preview = { alive?: Cell[]; dead?: Cell[]; erased?: Rect };

/** A pattern on its way to the board. Its cells start at (0,0), and the rectangle is where it hovers. */
type Ghost = Rect & { name: string; cells: Cell[]; rule?: string };

/** Selected cells, and how far they have been dragged. */
type Selected = Rect & { dx: number; dy: number };

type Tool = 'move' | 'draw' | 'select';

interface LibraryPattern {
  name: string;
  kind:
    | 'Still lifes'
    | 'Oscillators'
    | 'Spaceships'
    | 'Guns'
    | 'Methuselahs'
    | 'Puffers'
    | 'Other rules';
  /** Rows of `.` and `o`, with a space between rows. */
  rows: string;
  about: string;
  rule: string;
}

interface Theme {
  paper: string;
  ink: string;
  accent: string;
  /** Nobody's colour, then the players' fifteen. */
  colors: string[];
}

/** One drag, from a press to its release. Points are CSS pixels in the window. */
interface Gesture {
  move(point: Point): void;
  end(): void;
  cancel(): void;
}

type Notice = { text: string; error?: boolean; action?: Command };

/** Something that a button or a key does. */
interface Command {
  label: string;
  run(key?: string): unknown;
  /** As `keyName` spells them; the first is the one shown. */
  keys?: string[];
  role?: Role;
  /** Whether it applies now. A key goes to the first command that does. */
  when?(): unknown;
  pressed?(): boolean;
}

type Commands = Record<string, Command>;

/** What the browser remembers. `dark` and `calm` follow the system until they are set. */
interface Remembered {
  key: string;
  token?: string;
  name?: string;
  color?: number;
  dark?: boolean;
  calm?: boolean;
  minimap: boolean;
  welcomed?: boolean;
  warnedOfDeath?: boolean;
}

type AnySignal = import('./model/signal.js').Signal<any>;

/** Runs `update` now, and again on each signal for as long as the panel is open. */
type Live = (update: () => unknown, ...signals: AnySignal[]) => void;

interface Panel {
  title: string;
  /** Says where it goes, if not at the right. */
  className?: string;
  role?: Role;
  build(app: App, live: Live): Child[];
}

type Child = Node | string | false | null | undefined;

type App = import('./app.js').App;
