/**
 * turnfold in a browser or under Node. Call {@link start} for an {@link Engine}.
 *
 * The engine is the Go program, as WebAssembly. This package holds no rule, hash or signature of its own.
 */

/** Starts the engine. In a browser it runs in a worker, so that nothing here ever blocks the page. */
export function start(options?: Options): Promise<Engine>;

export interface Options {
  /** The address of a turnfold server. In a browser it is by default the one that served this package. */
  server?: string | URL;
  /** The name of the IndexedDB database that holds keys and the journal. By default it is "turnfold". */
  database?: string;
  /** A place for keys and the journal other than IndexedDB. Node has no IndexedDB, and needs one. */
  storage?: Storage;
  /** Is told of whatever takes long. */
  onProgress?: (progress: Progress) => void;
}

export interface Progress {
  task: "engine" | "proving_key" | "proof";
  /** How much of the task is done, from 0 to 1. Every task ends with 1, even if it fails. */
  done: number;
}

/** What every promise here rejects with, unless the caller's own signal has aborted it. */
export class TurnfoldError extends Error {
  /** The code that the command line or the server would give, such as "forked_history" or "must_jump". */
  readonly code: string;
  /** The HTTP status, if a server gave the error. */
  readonly status?: number;
}

/** A public key or a digest, as 64 hex digits. */
export type Hex = string;

/** A name, and the public half of a key that this browser holds. */
export interface Player {
  name: string;
  key: Hex;
}

/**
 * An action as a script writes it, such as `{kind: "move", from: 11, to: 15}`. It may hold a secret. A parameter that
 * has words may be given as a word or as its number, and is always shown as its number.
 */
export interface Action {
  kind: string;
  end_turn?: boolean;
  [field: string]: unknown;
}

export interface Engine {
  /** The games that the engine has. */
  readonly games: Game[];

  /** Lists the players whose keys this browser holds. */
  players(): Promise<Player[]>;
  /** Returns the player of this name, and first makes a key if there is none. */
  player(name: string): Promise<Player>;
  /** Returns the text of a key file, which `turnfold player import` takes. */
  exportPlayer(name: string): Promise<string>;
  /** Takes the text of a key file. It never replaces another key of the same name. */
  importPlayer(file: string): Promise<Player>;

  /** Signs a player up, and returns the name that the competition has for their key. To do so again is harmless. */
  signUp(competition: string, as: string): Promise<string>;
  /** Waits in the queue, and returns the ID of a table, which is one live match. A solo game starts at once. */
  find(competition: string, as: string, options?: Waiting): Promise<string>;
  /** Makes a private invitation, and accepts it. */
  invite(competition: string, as: string, options?: Waiting): Promise<Invitation>;
  /** Waits for the others who have an invitation's code, and returns the ID of their table. */
  accept(competition: string, as: string, code: string, options?: Waiting): Promise<string>;
  /** Follows a table. Without `as`, or for a player who has no seat at it, that is only to watch. */
  open(table: string, options: { competition: string; as?: string } & Listeners): Promise<Session>;
  /** Takes the file of a match that was handed over elsewhere, and says what to open. */
  takeOver(as: string, file: string): Promise<{ competition: string; table: string }>;

  /** Offers a match by file, as `match new` does. */
  offer(as: string, terms: { game: string; options?: object; context?: string; referee?: Hex }): Promise<FileView>;
  /** Takes a seat in a match file, and consents to it. */
  join(as: string, file: string): Promise<FileView>;
  /** Gives any signature that is owed, and then signs the action, if any. It proves a secret action. */
  act(as: string, file: string, action?: Action): Promise<FileView>;
  /** Replays a match file. For a player it also lists the legal actions. */
  replay(file: string, as?: string): Promise<FileView>;
  /** Verifies a proof file. It rejects unless the proof holds. */
  verify(file: string): Promise<Verified>;
  /** Verifies a season proof, and returns its table. Check that its `context` is the competition's. */
  verifySeason(file: string): Promise<VerifiedSeason>;
  /** Verifies a receipt, which shows that a player's row or a match is in a season. */
  verifyReceipt(file: string): Promise<Season & { rows: object[]; match?: object }>;
  /** Uses these keys, and not the server's: `keys export`'s file, and the action's proving key for secret actions. */
  useKeys(verifyingKeys: string, provingKey?: Uint8Array): Promise<void>;

  /** Stops the engine and all its sessions. */
  close(): void;
}

export interface Waiting {
  /** Leaves the queue. A player who was paired just before still gets the table. */
  signal?: AbortSignal;
  /** Is told how many are in the queue. */
  onWaiting?: (players: number) => void;
}

export interface Invitation {
  /** What the guest gives to {@link Engine.accept}. */
  code: string;
  /** The ID of the table, once the invitation is taken up. */
  match: Promise<string>;
}

export interface Listeners {
  /** Is called with the first view, and at every change. */
  onView(view: LiveView): void;
  /** Is called if the session ends early, as it does when the relay is caught cheating. */
  onError?(error: TurnfoldError): void;
}

/** One live match. It consents, countersigns, reveals and reconnects by itself. Its calls run in order. */
export interface Session {
  /** Signs an action, proves it if it is secret, and resolves once the server has it. */
  act(action: Action): Promise<void>;
  /** Shows what an action would do after all that has been signed, with made-up dice. It rejects an illegal one. */
  preview(action: Action): Promise<Board>;
  /** Shows the board with a secret that is yet to be hidden. */
  draft(secret: object): Promise<Board>;
  /** Returns the fields of a random secret, if the game can make one. */
  randomSecret(): Promise<object | undefined>;
  /** Returns a file for `turnfold match take-over`, which holds the seat's secrets. No more is then signed here. */
  handOver(): Promise<string>;
  /** Returns the match file so far. */
  file(): Promise<string>;
  close(): void;
}

export interface Game {
  name: string;
  version: number;
  seats: number;
}

export interface Outcome {
  finished: boolean;
  winner: number | null;
  ended_by: "play" | "resign" | "timeout" | null;
  /** By seat. The best place is 1. */
  scores: number[];
  places?: number[];
}

/** A position, as its game shows it. */
export interface Board {
  /** The game's own JSON. */
  state: any;
  text: string;
  scene: Scene;
  outcome: Outcome;
  /** Why the match ended. */
  reason?: string;
}

/** What a page needs to play a game of which it knows nothing. The Go package player/scene has every field. */
export interface Scene {
  /** An `<svg>` element, in which all text is escaped. It is absent if the game has no picture. */
  svg?: string;
  caption?: string;
  [field: string]: unknown;
}

export interface Choice {
  action: Action;
  /** Tells of other actions that this one stands for. */
  note?: string;
}

/** A match that has been checked, as one party sees it. */
export interface View {
  game: Game;
  /** The players' keys, by seat. */
  players: Hex[];
  /** The party's seat, or −1 for a spectator. */
  seat: number;
  /** The number of actions so far. */
  actions: number;
  /** What the match needs next. It is absent once the match is over. */
  awaited?: { seat: number; for: "join" | "consent" | "act" | "countersign" | "reveal" };
  /** The match ID and the board are absent while a seat is free. */
  id?: Hex;
  board?: Board;
  /** What the party has hidden, in words. */
  secret?: string;
  /** The party's legal actions, other than `{kind: "resign"}`. */
  choices: Choice[];
  /** Up to 200 of the latest actions, oldest first. Each text follows its player's name. */
  log: { number: number; seat: number; text: string }[];
}

export interface FileView extends View {
  /** The match file, to send to the other players. It holds nothing secret. */
  file: string;
}

export interface LiveView extends View {
  competition: string;
  /** The players' names, by seat. */
  names: string[];
  /** False while the session is trying to reach the server again. */
  connected: boolean;
  /** When the awaited seat's time runs out, on the clock of `Date.now()`. */
  deadline?: number;
  /** What has become of a finished match. */
  result?: { state: "proving" | "counted" | "uncounted" | "cancelled"; message?: string; late?: number };
  /** Why something that the player owes cannot be signed here, as when the match was begun elsewhere. */
  blocked?: string;
}

/** What a proof shows. */
export interface Verified {
  level: string;
  matches: { match: Hex; game: string; context: string; players: Hex[]; actions: number; outcome: Outcome }[];
}

/** Which season a file is of, and how far that had come. It has the fields of `turnfold verify --json`. */
export interface Season {
  level: string;
  /** The digests of the season's first state and of its latest. */
  season: Hex;
  state: Hex;
  game: string;
  context: string;
  /** How many matches were taken in, with any that are now void. */
  matches: number;
  voids: number;
  rulings: number;
  rounds: number;
}

export interface VerifiedSeason extends Season {
  /** How many matches are in the table. */
  counted: number;
  rank: "rating" | "best_score" | "placement";
  standings: {
    rank: number;
    name: string;
    key: Hex;
    played: number;
    wins: number;
    draws: number;
    losses: number;
    rating?: number;
    best_score?: number;
  }[];
}

/** Named entries that last. See docs/browser.md for what a storage must promise. */
export interface Storage {
  /** Waits until nobody else holds the lock of this name, and returns what releases it. */
  lock(name: string): Promise<() => void>;
  /** Returns undefined only for an entry that is known to be absent. */
  read(name: string): Promise<Uint8Array | undefined>;
  /** Resolves only once the entry is durable. */
  write(name: string, data: Uint8Array): Promise<void>;
  delete(name: string): Promise<void>;
  /** Lists the names that start with the prefix, in order. */
  list(prefix: string): Promise<string[]>;
}

/** A storage that ends with its process. It suits tests, and bots whose keys end then too. */
export function memoryStorage(): Storage;
