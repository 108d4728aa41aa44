// The messages of docs/protocol.md, as far as the page uses them. Only the type checker reads this.

type Role = 'none' | 'viewer' | 'editor' | 'operator' | 'owner' | 'admin';
type Player = { id: number; name: string; color: number; role: Role; moderator?: boolean };
type Counts = { generation: number; population: number };
type LockedArea = Rect & { id: number; wall?: boolean };

interface ChatLine {
  line: number;
  time_ms: number;
  player: number;
  name: string;
  color: number;
  text: string;
}

/** One line, or all of a player's. */
type ChatRemoval = { line: number } | { player: number };

interface Limits {
  message_bytes: number;
  admin_message_bytes: number;
  chat_characters: number;
  name_characters: number;
  packed_view_pixels: number;
}

type Speed = { interval_ms: number; generations_per_tick: number };

type Neighborhood = 'moore' | 'hexagonal' | 'von_neumann';

/** How two opposite edges are joined. */
type Seam = { twisted: boolean; shift: number };

/** A side of 0 is infinite. `horizontal` is the seam of the top and the bottom. */
interface Grid extends Size {
  kind: 'plane' | 'torus' | 'klein' | 'cross' | 'sphere';
  horizontal?: Seam;
  vertical?: Seam;
}

/** A count or a time of 0 is off. */
interface BoardSettings {
  budget_cells: number;
  budget_refill_ms: number;
  protect_colors: boolean;
  max_edit_cells: number;
  recent_chat: number;
  timelapse_role: Role;
  season_ms: number;
  season_save: string;
}

type Season = { number: number; started_ms: number; ends_ms: number | null };

/** `standings` has the live cells of each colour. */
type SeasonResult = { number: number; started_ms: number; ended_ms: number; standings: number[] };

/** `board` is its archive, unless that is gone. */
type PastSeason = SeasonResult & Counts & { board: string | null };

interface Status extends Counts, Speed {
  running: boolean;
  rule: string;
  states: number;
  neighborhood: Neighborhood;
  grid: Grid | null;
  guests: Role;
  chat: boolean;
  locks: LockedArea[];
  epoch: number;
  settings: BoardSettings;
  home: Rect | null;
  arena: Rect | null;
  season: Season | null;
  reason?: string;
  storage_error?: string;
  title?: string;
  /** The main board has no name, nor the fields that follow. */
  board?: string;
  listed?: boolean;
  template?: boolean;
  is_copy?: boolean;
  sandbox?: boolean;
  /** `of` names the board whose season it was. */
  archive?: SeasonResult & { of: string };
}

// Frames

/** A column, a row and a text for each chunk. */
type PackedChunks = (number | string)[];

type ChunkUpdate = { view?: Rect; generation?: number } & (
  | { type: 'snapshot'; level: number; chunks: PackedChunks }
  | { type: 'diff'; chunks?: PackedChunks }
);

/** A seat by itself is now free. */
type SeatUpdate = { seat: number } | ({ seat: number } & Player);

interface PresenceUpdate {
  online?: number;
  seats?: SeatUpdate[];
  cursors?: ([seat: number] | [seat: number, x: number, y: number])[];
  views?: ([seat: number] | [seat: number, x: number, y: number, w: number, h: number])[];
}

type Frame = ChunkUpdate & PresenceUpdate & Counts & { frame: number; slack?: true };

// What the server sends

type ErrorCode =
  | 'bad_json'
  | 'unknown_type'
  | 'bad_request'
  | 'out_of_range'
  | 'forbidden'
  | 'rate_limited'
  | 'too_large'
  | 'bad_pattern'
  | 'unsupported'
  | 'conflict'
  | 'not_found'
  | 'storage'
  | 'cancelled';

interface AckMessage {
  type: 'ack';
  id: number;
  /** For the player: the request was carried out, but perhaps not as they meant it. */
  warning?: string;
  /** What the player may still spend, if a budget binds them. */
  budget?: { cells: number };
}

interface Refusal {
  code: ErrorCode;
  message: string;
  /** With `rate_limited`: how long to wait before trying again. */
  retry_ms?: number;
}

type ErrorMessage = Refusal & { type: 'error'; id?: number };
type ProgressMessage = { type: 'progress'; id: number; done: number; total: number };
type SummonMessage = { type: 'summon'; player: number; name: string; view: Rect };

/** `board` is null when the showing ends. */
type ShowMessage = {
  type: 'show';
  template: string;
  name: string;
  board: string | null;
  maker?: string;
};

interface ReplacedMessage extends Dropped {
  type: 'replaced';
  kind: keyof ReplaceRequests | 'end_season';
  player: number;
  name: string;
  generation: number;
}

type ServerMessage =
  | { type: 'welcome'; you: Player; limits: Limits; time_ms: number }
  | { type: 'you'; you: Player }
  | ({ type: 'status' } & Status)
  | ({ type: 'chat' } & ChatLine)
  | { type: 'recent_chat'; lines: ChatLine[] }
  | ({ type: 'chat_removed' } & ChatRemoval)
  | Frame
  | SummonMessage
  | ShowMessage
  | ReplacedMessage
  | ProgressMessage
  | AckMessage
  | ErrorMessage;

// What acks hold

interface Overview {
  population: number;
  colors: number[];
  bounds: Rect | null;
  busiest: Point | null;
  map: { level: number; chunks: PackedChunks };
}

interface HistoryRange {
  oldest_generation: number;
  oldest_seq: number;
  last_edit: { seq: number; generation: number } | null;
}

interface EditRecord {
  seq: number;
  generation: number;
  time_ms: number;
  kind: string;
  player: number;
  name: string;
  color: number;
  bounds: Rect | null;
  /** In a revert's conflicts: it was made where the revert brings live cells back. */
  repair?: boolean;
}

/** A run of edits, with the fields of its last. */
type EditMark = EditRecord & { edits: number };
type TimelineAck = HistoryRange & { generation: number; marks: EditMark[]; saves: Save[] };
type Picture = Counts & { level: number; view: Rect | null; chunks: PackedChunks };

interface Save extends Counts {
  name: string;
  automatic: boolean;
  rule: string;
  time_ms: number;
  kind: string;
  player_name: string;
  dropped: number;
  history: boolean;
  same_game: boolean;
}

type EditAuthor = { id: number; name: string; edits: number; first_seq: number };
type Ban = {
  player: number;
  name: string;
  address: string | null;
  by_address?: boolean;
  time_ms: number;
};
type Invite = {
  id: number;
  role: Role;
  label: string | null;
  time_ms: number;
  suspended: boolean;
  moderator: boolean;
};
type EditAck = { generation: number; seq: number };

/** A pattern that has too many cells to list comes as a picture. */
type ParsedPattern = { rule: string; has_rule: boolean; film?: PackedChunks[] } & (
  { cells: Cell[] } | { bounds: Rect; picture: Picture }
);

type ObjectKind = 'still life' | 'oscillator' | 'spaceship' | 'other';

/** How many there are of something, and the bounds of the first of them. */
type Places = { count: number; places?: [x: number, y: number, w: number, h: number][] };

interface Species {
  kind: ObjectKind;
  population: number;
  name?: string;
  apgcode?: string;
  speed?: string;
  period?: number;
}

type CensusRow = Species & Places & { pattern?: string };
type ObjectList = { objects: CensusRow[]; unlisted?: number; unidentified: Places };

/** `generation` is the board's, and `generations` how many were run. */
type Analysis = { generation: number; generations: number; population: number; limit?: string };

interface IdentifyAck extends Analysis, Species, Partial<ObjectList> {
  summary: string;
  rule: string;
  bounds: Rect | null;
  dx?: number;
  dy?: number;
  min_population?: number;
  max_population?: number;
  at?: number;
  emits?: CensusRow[];
}

interface AimAck {
  at_generation: number;
  meets: number | null;
  period: number | null;
  path: Picture;
  gained: Picture;
  lost: Picture;
}

interface BoardInfo extends Counts {
  name: string;
  title: string;
  online: number;
  listed: boolean;
  template: boolean;
  guests: Role;
  picture?: Picture;
  // These are for admins, and for a template's owner.
  bytes?: number;
  used_ms?: number;
  maker?: string;
  damaged?: boolean;
  token?: string;
}

type BoardList = { boards: BoardInfo[]; total: number };
type NewBoard = { board: string; token: string };

/** The edits that the present loses, and up to ten who made the most of them. */
type Dropped = { dropped: number; authors: EditAuthor[] };

/** `saved` names the automatic save of the board as it was. */
type ReplaceAck = Dropped & { generation: number; saved?: string };

/** Only a preview has the pictures. */
type RevertAck = ReplaceAck & {
  conflicts: number[];
  edits: EditRecord[];
  before?: Picture;
  picture?: Picture;
};

// What the page sends

type NoFields = Record<string, never>;
type PatternSource = { pattern: string } | { pattern_base64: string };
type PatternFormat = 'rle' | 'mc' | 'cells' | 'life106';
type BoardOrder = 'online' | 'population' | 'used' | 'created' | 'size' | 'name';
type Paging = { sort?: BoardOrder; offset?: number; limit?: number; pictures?: boolean };
type BoardSeed = Partial<PatternSource & Rect> & { copy?: boolean; rule?: string };
type Moment = { generation: number } | { seq: number };
type RevertOptions = { seqs?: number[]; live?: boolean; preview?: boolean; size?: number };
type AnalysisSubject = Partial<PatternSource & Rect> & { at?: [number, number] };

/** That generation or, with a period, the next in the same phase if it has passed. */
type Timing = { at_generation: number; period?: number };
type TimelapseOptions = Partial<Record<'from' | 'to' | 'frames' | 'size' | 'frame_ms', number>>;
type Guard = { if_generation?: number };
type PanOptions = {
  level?: number;
  encoding?: 'packed';
  paced?: boolean;
  presence?: boolean;
  states?: boolean;
};

/** The requests that change cells. */
interface EditRequests {
  toggle: [Point, EditAck];
  set: [{ alive?: Cell[]; dying?: Cell[]; dead?: Cell[] } & Guard, EditAck];
  paste: [PatternSource & Point & Partial<Timing>, EditAck];
  erase: [Rect & Guard & { copy?: boolean }, EditAck & { pattern?: string }];
  fill: [Rect, EditAck];
  crop: [Rect, EditAck];
  move: [Rect & { dx: number; dy: number }, EditAck];
}

/** The requests that may replace the game, and save it first. */
interface ReplaceRequests {
  clear: [{ rule?: string }, ReplaceAck];
  load: [PatternSource, ReplaceAck];
  restore: [{ name: string }, ReplaceAck];
  rewind: [Moment & { preview?: boolean }, ReplaceAck];
  revert: [{ players: number[]; since?: number } & RevertOptions, RevertAck];
}

/** Each request's fields, then its ack's if the page reads any. */
interface Requests extends EditRequests, ReplaceRequests {
  auth: [{ token: string }, { you: Player }];
  hello: [{ key: string; name?: string; color?: number }, { you: Player }];
  pan: [Rect & PanOptions, {}];
  drawn: [{ frame: number }, {}];
  presence: [{ cursor?: [number, number] | null; view?: Rect }, {}];
  parse: [
    PatternSource & { generations?: number; outline?: boolean; film?: boolean },
    ParsedPattern,
  ];
  export: [Partial<Rect> & { format?: PatternFormat }, { pattern: string; generation: number }];
  overview: [NoFields, Overview];
  history: [NoFields, HistoryRange];
  aim: [PatternSource & Point & Partial<Timing> & { generations: number }, AimAck];
  identify: [AnalysisSubject, IdentifyAck];
  census: [AnalysisSubject & { settle: boolean }, Analysis & ObjectList & { settled: boolean }];
  withdraw: [{ kind?: 'paste' | 'timelapse' }, {}];
  budget: [NoFields, {}];
  seasons: [{ before?: number; limit?: number }, { seasons: PastSeason[] }];
  timelapse: [Partial<Rect> & TimelapseOptions, { gif_base64: string }];
  undo: [NoFields, EditAck];
  redo: [NoFields, EditAck];
  retract: [{ seqs: number[] }, {}];
  reinstate: [{ seqs: number[] }, {}];
  chat: [{ text: string }, {}];

  start: [NoFields, {}];
  stop: [NoFields, { generation: number }];
  step: [{ generations?: number }, {}];
  speed: [Partial<Speed>, {}];
  timeline: [NoFields, TimelineAck];
  peek: [(Moment | { name: string }) & Partial<Rect> & { size: number }, { picture: Picture }];
  summon: [Rect, {}];

  rule: [{ rule: string }, {}];
  causes: [Rect, { edits: EditRecord[]; untried: number }];
  edits: [Rect & { since?: number }, { edits: EditRecord[]; players: EditAuthor[] }];
  save: [{ name: string }, {}];
  saves: [NoFields, { saves: Save[] }];
  delete_save: [{ name: string }, {}];
  access: [{ guests?: Role; chat?: boolean }, {}];
  players: [NoFields, { players: Player[] }];
  kick: [{ player: number }, {}];
  ban: [{ player: number; address?: boolean }, {}];
  unban: [{ player: number }, {}];
  bans: [NoFields, { bans: Ban[] }];
  invite: [{ role: Role; label?: string; moderator?: boolean }, { token: string }];
  invites: [NoFields, { invites: Invite[] }];
  revoke: [{ invite: number }, {}];
  confirm_invite: [{ invite: number }, {}];
  replace_token: [NoFields, { token: string }];
  lock: [Rect & { wall?: boolean }, {}];
  unlock: [{ lock: number }, {}];
  remove_chat: [ChatRemoval, {}];
  configure: [Partial<BoardSettings> & { preset?: 'public' | 'none' }, {}];
  home: [Partial<Rect>, {}];
  arena: [Partial<Rect>, {}];
  end_season: [{ season?: number }, { board: string }];

  create_board: [BoardSeed & { title?: string; sandbox?: boolean }, NewBoard];
  boards: [Paging & { names?: string[] }, BoardList & { may_create: boolean; why_not?: string }];
  describe_board: [{ title?: string; listed?: boolean; template?: boolean }, {}];
  delete_board: [{ board?: string }, {}];
  take_copy: [{ key: string }, NewBoard];
  copies: [Paging, BoardList];
  show_copy: [{ board?: string }, {}];
}

type RequestType = keyof Requests;
type Fields<Type extends RequestType> = Requests[Type][0];
type Ack<Type extends RequestType> = AckMessage & Requests[Type][1];
