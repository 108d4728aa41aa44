// The types that the page's modules share. Only the type checker reads this file; it is not served.
// The server's messages are in session/protocol.d.ts.

// Geometry

type Point = { x: number; y: number };
type Size = { w: number; h: number };
type Rect = Point & Size;

/** `[x, y]`, and the state of a dying one. */
type Cell = number[];

/** A lit pixel of a board, with the state of a dying cell. */
type Pixel = [x: number, y: number, color: number, state?: number];

/** The cell at the middle of the window, and CSS pixels per cell. */
type Pose = { x: number; y: number; scale: number };

// The board and its players

type ConnectionState =
  'connecting' | 'online' | 'offline' | 'missing' | 'kicked' | 'banned' | 'deleted' | 'damaged';

/** What something needs: a role, or the right to moderate, which an invite of any role can give. */
type Right = Role | 'moderator';

type Seat = Player & { cursor?: Point; view?: Rect };

/** What a player has replaced the game with. */
type Replacement = Omit<ReplacedMessage, 'type'> & { kind: keyof ReplaceRequests };

interface Chunk {
  column: number;
  row: number;
  /** A bit for each of 64x64 pixels in reading order, low bit first. */
  lit: Int32Array;
  /** The colour of all lit pixels, unless there are `colors`, one for each pixel. */
  color: number;
  colors: Uint8Array | null;
  /** A plane like `lit` for each bit of the pixels' ages, lowest first. It has none if all are 0. */
  ages: Int32Array[];
  /** Set when the pixels change, and cleared by whoever paints them. */
  dirty: boolean;
}

/** Who the player says they are. One secret `key` is one player. */
interface Identity {
  key: string;
  name?: string;
  color?: number;
  token?: string;
  /** What the token gave when it was last used. */
  role?: Role;
  /** An invite that will work once an admin confirms it. */
  suspendedToken?: string;
}

/** Where a session keeps the identity between connections. */
interface Profile {
  readonly values: Identity;
  readonly changed: Signal;
  set(changes: Partial<Identity>): void;
  /** Whether the token is that of the board whose archive this is. */
  readonly borrowsToken?: boolean;
  /** On any other board, what the player has on the main one. */
  readonly main?: { readonly values: Partial<Identity>; set(changes: Partial<Identity>): void };
}

/** What the browser remembers of a board besides the main one. */
interface BoardRecord extends Pick<Identity, 'token' | 'role' | 'suspendedToken'> {
  title?: string;
  visitedMs?: number;
  /** The command to run on the next visit. */
  opens?: 'thisBoard' | 'wall';
  /** Of a copy: its template and, unless it is the player's own, the pupil's name. */
  copyOf?: string;
  maker?: string;
  /** Of an archive: the board whose token opens it, or '' for the main one. */
  archiveOf?: string;
  /** Of a template: whether it has ever been one, and the copy that is on show. */
  hasWall?: boolean;
  showing?: string;
}

/** Decodes a session's frames in order. It gives what `Board.mirror` takes. */
interface Decoder {
  decode(frame: Frame): Promise<Int32Array>;
}

// Editing

type Tool = 'move' | 'draw' | 'select';

type Transform = 'right' | 'left' | 'flipX' | 'flipY';

/** What an edit does: `erased` and `dead` go first, then `alive`. */
type Change = { alive?: Cell[]; dead?: Cell[]; erased?: Rect };

/** What the tools act on: the board or the draft. An edit may give a promise, and may be refused. */
interface Target {
  /** The cells that the player sees in an area, or null if the server must be asked. */
  peek(area: Rect): Clip | null;
  read(area: Rect): Promise<Clip>;
  toggle(cell: Point): unknown;
  set(change: Change): unknown;
  paste(ghost: Ghost): unknown;
  erase(area: Rect): unknown;
  fill(area: Rect): unknown;
  crop(area: Rect): unknown;
  move(selection: SelectedArea): unknown;
  /** Takes an area's cells away, and gives them. What `convert` makes of them is put down. */
  replace(area: Rect, convert?: (cells: Cell[]) => Cell[]): Promise<Clip>;
  undo(): unknown;
  redo(): unknown;
}

interface Pattern {
  name: string;
  /** They start at (0,0). */
  cells: Cell[];
  /** The one that it was made for, grid and all, if that is known. */
  rule?: string;
  /** The text that it came from, until it is turned or advanced. */
  source?: PatternSource;
  outline?: Outline;
  /** An area that is erased when it is placed. */
  replaces?: Rect;
}

/** What stands in for the cells of a pattern that has too many to list. */
type Outline = Size & { areas: Rect[]; population: number };

/** A pattern in the player's hand, and where it hovers. Unless pinned, it goes with the mouse. */
type Ghost = Pattern & Rect & { pinned: boolean };

/** Selected cells, and how far they have been dragged. */
type SelectedArea = Rect & { dx: number; dy: number };

interface LibraryPattern {
  name: string;
  kind: string;
  cells: Cell[];
  about: string;
  /** Those in which it does what `about` says. It was made for the first. */
  rules: string[];
}

/** One drag, from a press to its release. Points are in CSS pixels. */
interface Gesture {
  move(point: Point): void;
  end(): void;
  cancel(): void;
}

// The workshop

/** A request that changes cells. */
type Edit = { type: keyof EditRequests; fields: Fields<keyof EditRequests> };

/** What a sandbox was taken from, and the area of the shared board that it began as. */
type SandboxOrigin = { from: 'selection' | 'draft' | 'pattern' | 'view'; place: Rect };

/** What the browser remembers of a sandbox. */
interface SandboxRecord extends NewBoard {
  origin?: SandboxOrigin;
  /** Its first generation, once that is known, and the cells there as they were last seen. */
  start?: number;
  pattern?: string;
  /** The edits made since then, and those that are still to be made. */
  edits: (Edit & EditAck & { undone?: boolean })[];
  unmade: Edit[];
  /** Its latest rule, and the one that is still to be set. */
  rule?: string;
  unsetRule?: string;
  /** Whether it may have later edits that `edits` lacks. */
  unlogged?: boolean;
  /** Whether it was ever edited. */
  edited?: boolean;
  /** How far the guided try has come, while it lasts. */
  lesson?: number;
}

/** What a sandbox begins as. */
type Seed = Pick<SandboxRecord, 'origin' | 'unmade' | 'lesson'> & { fields: BoardSeed };

type InSandbox = { sandbox: Dependencies['sandbox'] | null };

/** What a ghost would do. `timing` is null if it is to be placed at once. */
type Forecast = Pick<AimAck, 'meets' | 'period'> &
  Record<'path' | 'gained' | 'lost', { cells: Cell[]; population: number }> & {
    ghost: Ghost;
    generations: number;
    timing: Timing | null;
  };

type WaitingPaste = Ghost & { timing: Timing };

type Workspace = Deps<'session' | 'viewer' | 'editor' | 'edits' | 'aim' | 'marks' | 'cellLayer'>;

// The interface

interface Theme {
  paper: string;
  ink: string;
  accent: string;
  /** Nobody's colour, then the players' fifteen. */
  colors: string[];
}

/** What the browser remembers. `dark` and `calm` follow the system until they are set. */
interface StoredSettings extends Identity {
  dark?: boolean;
  calm?: boolean;
  minimap: boolean;
  /** Whether a hexagonal rule is drawn so. */
  offsetRows: boolean;
  welcomed?: boolean;
  warnedOfDeath?: boolean;
}

/** All that the cells are painted from, besides the frames. */
interface CellScene {
  camera: Pose & Pick<Camera, 'width' | 'height' | 'ratio' | 'hexagonal'>;
  theme: Theme;
  states: number;
  grid: Grid | null;
  arena: Rect | null;
  blank: boolean;
}

/** What the page tells the worker that paints its cells. */
type CellMessage =
  | { canvas: OffscreenCanvas }
  | { scene: CellScene }
  | { picture: Picture | null }
  | { frame: ChunkUpdate; repaint: boolean };

type AnyCanvas = HTMLCanvasElement | OffscreenCanvas;

/** A notice takes the place of any other on its `topic`. */
type Notice = { text: string; error?: boolean; action?: Command; topic?: string };

/** Asked before something drastic. `label` is on the button that goes ahead. */
type Question = { title: string; text: string; label: string };

/** Something that a button or a key does. */
interface Command {
  label: string;
  run(key?: string): unknown;
  /** As `keyName` spells them. The first is the one shown. */
  keys?: string[];
  role?: Right;
  /** Whether it applies now. A key goes to the first command that does. */
  when?(): boolean;
  /** Whether it has its button while it applies, if not always. */
  shown?(): boolean;
  pressed?(): boolean;
  /** Whether a double click or a held key runs it again. */
  repeats?: boolean;
  /** Whether it works on the board's cells, and so is off while a preview hides them. */
  needsPresent?: boolean;
}

type Commands = Record<string, Command>;

interface Panel {
  title: string;
  /** The column that it goes in, if not the right one. */
  column?: 'left' | 'centre';
  className?: string;
  role?: Right;
  /** Makes its content, each time that it opens. */
  build(context: PanelContext): Child[];
}

/** Falsy children are left out. */
type Child = Node | string | false | null | undefined;

type DomEvents = WindowEventMap & DocumentEventMap;

// The page's classes, so that annotations can name them without importing them

type Board = import('./model/board.js').Board;
type Camera = import('./model/camera.js').Camera;
type Clip = import('./model/clip.js').Clip;
type Editor = import('./model/editor.js').Editor;
type Game = import('./model/game.js').Game;
type Painter = import('./view/painter.js').Painter;
type PanelContext = import('./ui/panel-host.js').PanelContext;
type Scope = import('./model/scope.js').Scope;
type Signal<T = void> = import('./model/signal.js').Signal<T>;
type AnySignal = { on(listener: () => unknown): () => unknown };
type Viewer = import('./model/viewer.js').Viewer;

/** The type that goes with each name in `Deps`. No object holds all of these. */
interface Dependencies {
  accelerator: import('./session/pace.js').Accelerator;
  account: import('./session/account.js').Account;
  address: import('./input/address.js').Address;
  aim: import('./session/aim.js').Aim;
  board: Board;
  budget: import('./session/budget.js').Budget;
  camera: Camera;
  cellLayer: import('./view/cell-layer.js').CellLayer;
  classroom: import('./ui/classroom.js').Classroom;
  clipboard: import('./input/clipboard.js').PatternClipboard;
  commands: Commands;
  decoder: Decoder;
  dispatcher: import('./input/dispatcher.js').Dispatcher;
  editor: Editor;
  edits: import('./session/edits.js').Edits;
  films: import('./session/films.js').Films;
  frameApplied: Signal<Frame>;
  game: Game;
  importer: import('./input/import.js').Importer;
  inspector: import('./session/inspector.js').Inspector;
  marks: import('./model/marks.js').Marks;
  notifier: import('./model/notifier.js').Notifier;
  panels: import('./ui/panel-host.js').PanelHost;
  people: import('./model/people.js').People;
  pointer: import('./input/pointer.js').PointerTracker;
  preview: import('./session/peeks.js').Preview;
  profile: Profile;
  sandbox: import('./session/sandbox.js').Sandbox;
  session: import('./session/session.js').Session;
  settings: import('./ui/settings.js').Settings;
  shared: Workspace;
  shelf: import('./ui/shelf.js').Shelf;
  site: import('./model/site.js').Site;
  socket: import('./session/socket.js').Socket;
  timelapse: import('./session/timelapse.js').Timelapse;
  viewer: Viewer;
  workshop: import('./session/workshop.js').Workshop<Workspace>;
}

/** What a module is handed: `Deps<'camera' | 'game'>` is an object with just those two. */
type Deps<Name extends keyof Dependencies> = Pick<Dependencies, Name>;
