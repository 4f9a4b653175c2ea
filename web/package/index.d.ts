/** y grows downwards, in any unit. Time and pressure may be left out. */
export interface Point {
  x: number;
  y: number;
  time?: number;
  pressure?: number;
}

/**
 * Strokes in the order of writing: what signature_pad's `toData()` gives, or for each stroke its points, as objects or
 * as `[x, y, time, pressure]`.
 */
export type Ink = ({ points: Point[] } | (Point | number[])[])[];

/** The bytes of a saved file, its URL, or in Node its path. */
export type Source = Uint8Array | ArrayBuffer | URL | string;

export interface Candidate {
  label: string;
  probability: number;
}

export interface Options {
  /** A file from `inkstyle train`; by default the built-in one for Latin script. */
  model?: Source;
  /** What `saveProfile` gave, or the command's `--profile` wrote. */
  profile?: Source;
}

interface Learner {
  /** Learns that the writer means `label` by this ink. */
  learn(ink: Ink, label: string): void;
  /** What has been learnt of the writer. It holds their ink. */
  saveProfile(): Uint8Array;
  /** Gives the memory back at once. */
  free(): void;
}

export interface Recognizer extends Learner {
  /** The likeliest classes first, and the probability that the ink is none of them. Throws if there is no ink. */
  recognize(ink: Ink, options?: { top?: number; classes?: Iterable<string> }): { candidates: Candidate[]; none: number };
  /** Takes back what `learn` made of this ink and label. */
  unlearn(ink: Ink, label: string): void;
}

export interface Reader extends Learner {
  /** The likeliest texts first. After `learn`, the first call trains on the profile, which takes up to some seconds. */
  transcribe(ink: Ink, options?: { top?: number }): { candidates: Candidate[] };
}

/** For one character at a time. */
export function loadRecognizer(options?: Options): Promise<Recognizer>;

/** For words and lines. A `lexicon` holds the readings to its words. */
export function loadReader(options?: Options & { lexicon?: string[] }): Promise<Reader>;
