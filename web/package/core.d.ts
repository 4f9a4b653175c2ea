// What wasm-bindgen makes of src/package.rs, for checking index.js without a build.

export default function init(options: { module_or_path: Uint8Array }): Promise<unknown>;

declare class Learner {
  learn(ink: string, label: string): void;
  profile(): Uint8Array;
  free(): void;
}

export class Recognizer extends Learner {
  constructor(model: Uint8Array, profile?: Uint8Array);
  recognize(ink: string, top: number, classes?: string[]): string;
  unlearn(ink: string, label: string): void;
}

export class Reader extends Learner {
  constructor(model: Uint8Array, profile?: Uint8Array, lexicon?: string[]);
  transcribe(ink: string, top: number): string;
}
