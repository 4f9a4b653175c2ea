// Runs inkstyle's Rust off the page's thread. The bindings stand before this file, as `wasm_bindgen`.

/** Milliseconds between two reports of progress. */
const REPORT_EVERY = 100;
/** @type {any} */
let workbench;
let [stage, steps, done, reported] = ["", 0, 0, 0];

Object.assign(self, {
  /**
   * @param {string} name
   * @param {number} count
   */
  beginStage(name, count) {
    [stage, steps, done] = [name, count, 0];
    postMessage({ stage, share: 0 });
  },
  /** @param {number} count */
  advanceStage(count) {
    done += count;
    if (performance.now() < reported + REPORT_EVERY) return;
    reported = performance.now();
    postMessage({ stage, share: done / Math.max(steps, 1) });
  },
});

/** @type {Record<string, (...values: any[]) => unknown>} */
const OWN_JOBS = {
  /** @param {WebAssembly.Module} module */
  start(module) {
    // @ts-expect-error: the bindings are put before this file when the page is built.
    const bindings = wasm_bindgen; // eslint-disable-line no-undef
    bindings.initSync({ module });
    workbench = new bindings.Workbench(String(Math.random()));
  },
  /**
   * @param {[string, File][]} files
   * @param {string} options
   */
  read(files, options) {
    const reader = new (Reflect.get(self, "FileReaderSync"))();
    workbench.clear();
    for (const [path, file] of files) workbench.add(path, new Uint8Array(reader.readAsArrayBuffer(file)));
    return workbench.read(options);
  },
};

addEventListener("message", ({ data: { turn, job, values } }) => {
  try {
    postMessage({ turn, result: job in OWN_JOBS ? OWN_JOBS[job](...values) : workbench[job](...values) });
  } catch (failure) {
    const isFatal = job !== "start" && (failure instanceof WebAssembly.RuntimeError || failure instanceof RangeError);
    postMessage({ turn, failure: failure instanceof Error ? failure.message : String(failure), isFatal });
  }
});
