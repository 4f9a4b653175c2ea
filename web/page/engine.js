// The page's side of the worker.

/** @param {string} id */
const textOf = (id) => document.getElementById(id)?.textContent ?? "";

async function compiled() {
  const packed = Uint8Array.from(atob(textOf("core")), (sign) => sign.charCodeAt(0));
  return WebAssembly.compile(await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

export class Cancelled extends Error {}

/**
 * @param {(stage: string, share: number) => void} onProgress
 * @param {() => void} onRestart Is called when the worker has lost what it had read.
 */
export async function startEngine(onProgress, onRestart) {
  const [module, address] = [await compiled(), URL.createObjectURL(new Blob([textOf("worker")], { type: "text/javascript" }))];
  /** @type {Map<number, { resolve: (result: any) => void, reject: (failure: Error) => void }>} */
  const waiting = new Map();
  let [worker, turns] = [started(), 0];

  function started() {
    const fresh = new Worker(address);
    fresh.postMessage({ job: "start", values: [module] });
    fresh.addEventListener("message", ({ data: { turn, stage, share, result, failure, isFatal } }) => {
      if (stage) return onProgress(stage, share);
      if (isFatal) return restart(new Error("the browser could not finish this, most likely for want of memory; the inkstyle command can"));
      if (failure) waiting.get(turn)?.reject(new Error(failure));
      else waiting.get(turn)?.resolve(result);
      waiting.delete(turn);
    });
    return fresh;
  }

  /**
   * A running job can be stopped only with its worker.
   * @param {Error} reason
   */
  function restart(reason) {
    worker.terminate();
    worker = started();
    onRestart();
    waiting.forEach(({ reject }) => reject(reason));
    waiting.clear();
  }

  return {
    /**
     * @param {string} job
     * @param {unknown[]} values
     * @returns {Promise<any>}
     */
    call(job, ...values) {
      worker.postMessage({ turn: ++turns, job, values });
      return new Promise((resolve, reject) => waiting.set(turns, { resolve, reject }));
    },
    cancel: () => restart(new Cancelled("The work was cancelled")),
  };
}
