// The messages of docs/protocol.md, as far as the page uses them. Only the type checker reads this.

type Role = 'none' | 'viewer' | 'editor' | 'operator' | 'admin';
type Player = { id: number; name: string; color: number; role: Role };
type Counts = { generation: number; population: number };
type LockedArea = Rect & { id: number };
type ChatLine = { player: number; name: string; color: number; text: string };

interface Limits {
  message_bytes: number;
  admin_message_bytes: number;
  chat_characters: number;
  name_characters: number;
  packed_view_pixels: number;
}

interface Status extends Counts {
  running: boolean;
  interval_ms: number;
  generations_per_tick: number;
  rule: string;
  grid: { kind: 'plane' | 'torus'; w: number; h: number } | null;
  guests: Role;
  chat: boolean;
  locks: LockedArea[];
  epoch: number;
  reason?: string;
  storage_error?: string;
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

type Frame = ChunkUpdate & PresenceUpdate & Counts & { frame: number };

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

type ServerMessage =
  | { type: 'welcome'; you: Player; limits: Limits }
  | { type: 'you'; you: Player }
  | ({ type: 'status' } & Status)
  | ({ type: 'chat' } & ChatLine)
  | Frame
  | SummonMessage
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
  last_edit: { seq: number; generation: number } | null;
}

interface EditRecord {
  seq: number;
  generation: number;
  time_ms: number;
  kind: string;
  name: string;
  bounds: Rect | null;
}

type EditAuthor = { id: number; name: string; edits: number; first_seq: number };
type Save = Counts & { name: string; rule: string; time_ms: number };
type Ban = { player: number; name: string; address: string | null; time_ms: number };
type Invite = { id: number; role: Role; label: string | null; time_ms: number; suspended: boolean };
type ParsedPattern = { cells: Cell[]; rule: string; has_rule: boolean };
type EditAck = { generation: number };

/** `saved` names the automatic save of the board as it was. */
type ReplaceAck = { saved?: string };

// What the page sends

type NoFields = Record<string, never>;
type PatternSource = { pattern: string } | { pattern_base64: string };
type Guard = { if_generation?: number };
type PanOptions = { level?: number; encoding?: 'packed'; paced?: boolean; presence?: boolean };

/** The requests that change cells. */
interface EditRequests {
  toggle: [Point, EditAck];
  set: [{ alive?: Cell[]; dead?: Cell[] } & Guard, EditAck];
  paste: [PatternSource & Point, EditAck];
  erase: [Rect & Guard & { copy?: boolean }, EditAck & { pattern?: string }];
  fill: [Rect, EditAck];
  crop: [Rect, EditAck];
  move: [Rect & { dx: number; dy: number }, EditAck];
  undo: [NoFields, EditAck];
  redo: [NoFields, EditAck];
}

/** The requests that may replace the game, and save it first. */
interface ReplaceRequests {
  clear: [{ rule?: string }, ReplaceAck];
  load: [PatternSource, ReplaceAck];
  restore: [{ name: string }, ReplaceAck];
  rewind: [{ generation: number } | { seq: number }, ReplaceAck];
  revert: [{ players: number[]; since?: number }, ReplaceAck];
}

/** Each request's fields, then its ack's if the page reads any. */
interface Requests extends EditRequests, ReplaceRequests {
  auth: [{ token: string }, { you: Player }];
  hello: [{ key: string; name?: string; color?: number }, { you: Player }];
  pan: [Rect & PanOptions, {}];
  drawn: [{ frame: number }, {}];
  presence: [{ cursor?: [number, number] | null; view?: Rect }, {}];
  parse: [PatternSource & { generations?: number }, ParsedPattern];
  export: [Rect | NoFields, { pattern: string; generation: number }];
  overview: [NoFields, Overview];
  history: [NoFields, HistoryRange];
  chat: [{ text: string }, {}];

  start: [NoFields, {}];
  stop: [NoFields, {}];
  step: [{ generations?: number }, {}];
  speed: [{ interval_ms?: number; generations_per_tick?: number }, {}];
  summon: [Rect, {}];

  rule: [{ rule: string }, {}];
  edits: [Rect, { edits: EditRecord[]; players: EditAuthor[] }];
  save: [{ name: string }, {}];
  delete_save: [{ name: string }, {}];
  saves: [NoFields, { saves: Save[] }];
  access: [{ guests?: Role; chat?: boolean }, {}];
  players: [NoFields, { players: Player[] }];
  kick: [{ player: number }, {}];
  ban: [{ player: number; address?: boolean; revert?: boolean }, ReplaceAck];
  unban: [{ player: number }, {}];
  bans: [NoFields, { bans: Ban[] }];
  invite: [{ role: Role; label?: string }, { token: string }];
  invites: [NoFields, { invites: Invite[] }];
  revoke: [{ invite: number }, {}];
  confirm_invite: [{ invite: number }, {}];
  replace_token: [NoFields, { token: string }];
  lock: [Rect, {}];
  unlock: [{ lock: number }, {}];
}

type RequestType = keyof Requests;
type Fields<Type extends RequestType> = Requests[Type][0];
type Ack<Type extends RequestType> = AckMessage & Requests[Type][1];
