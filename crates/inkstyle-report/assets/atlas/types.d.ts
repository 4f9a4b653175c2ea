// What the report's script is given. Writers, prototypes, classes and units are numbers into these lists.

export type Basis = "characters" | "text";
/** Path data in a square of 128 units; each stroke starts with M. */
export type Glyph = string;

export interface Atlas {
  colours: string[];
  ramp: string[];
  writers: { id: string; short: string; joined: number | null; movements: Movement[]; counts: [number, number]; attributes: Record<string, string> | null }[];
  traits: { name: string; values: string[]; of_writer: (number | null)[] }[];
  /** The speed and the pressure at the ramp's last step. */
  scales: { speed: number | null; pressure: number | null; unit: string };
  maps: Record<Basis, WriterMap | null>;
  characters: { classes: Class[]; prototypes: Prototype[]; hands: (CharacterHand | null)[] } | null;
  /** `strokes` holds a figure for each cell of the alphabet; `parts` has a cell, a prototype that it is part of, and how often. */
  text: { strokes: string[]; columns: number; parts: [number, number, number][]; hands: (TextHand | null)[] } | null;
}

/** Times are in hundredths of a second. */
export interface Movement {
  name: string;
  size: [number, number];
  /** Whether it is on paper, and five numbers a point: the changes in x, y and time, and the ramp's steps for speed and pressure, or -1. */
  runs: [boolean, number[]][];
  /** Each one's x, y, start and duration. */
  pauses: [number, number, number, number][];
}

export interface WriterMap {
  columns: number;
  size: [number, number];
  outline: string;
  centres: [number, number][];
  /** Each unit's. */
  clusters: number[];
  stability: number[];
  clusterMarkers: number[][];
  unitMarkers: number[][];
  places: ({ unit: number; cluster: number; nearest: number[] } | null)[];
}

export interface Candidate {
  id: string;
  glyph: Glyph;
  foundBy: string[];
  samples: number;
}

export interface Prototype extends Candidate {
  name: string;
  class: number;
  writer: number;
  adoption: number;
  /** One letter a unit, from a for the ramp's first step. */
  plane: { steps: string; low: number; high: number } | null;
  nearest: [number, Glyph][];
  /** Whether it was cut from a word, and figures of some words that have its style. */
  cut: boolean;
  words: string[];
  /** Other prototypes, each with a sentence of counts. */
  together: [number, string][];
  exclusive: [number, string][];
}

export interface Offer {
  strokes: number;
  samples: number;
  /** A point is a count of clusters, Davies-Bouldin and Calinski-Harabasz. */
  curves: { algorithm: string; points: [number, number, number][]; preferred: [number, number] | null }[];
  candidates: Candidate[];
}

export interface Class {
  label: string;
  offers: Offer[];
}

export interface CharacterHand {
  alphabet: [number, Glyph][];
  /** Prototypes and their counts, rarest first. */
  habits: [number, number][];
}

export interface TextHand {
  words: string[];
  halves: { name: string; top: [number, number][] }[];
  paired: boolean | null;
  named: number | null;
}
