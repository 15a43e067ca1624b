// @ts-check

/** A task is not done when its bytes have arrived, so they count for no more than this. */
const ALMOST_DONE = 0.99;

/**
 * Reads a response, and tells how much of it has arrived.
 * @param {Response} response
 * @param {number} size Its length, or 0 if that is unknown.
 * @param {(done: number) => void} onProgress
 */
export async function readWithProgress(response, size, onProgress) {
  let arrived = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      arrived += chunk.length;
      if (size > 0) onProgress(Math.min(arrived / size, ALMOST_DONE));
      output.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
}
