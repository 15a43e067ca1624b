// @ts-check

export class TurnfoldError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {number} [status] The HTTP status, if a server gave the error.
   */
  constructor(code, message, status) {
    super(message);
    this.name = "TurnfoldError";
    this.code = code;
    this.status = status;
  }
}

/**
 * Gives a code to whatever was thrown.
 * @param {unknown} thrown
 * @param {string} [code] The code for an error that has none of ours.
 */
export function asTurnfoldError(thrown, code = "machine") {
  if (thrown instanceof TurnfoldError) return thrown;
  return new TurnfoldError(code, thrown instanceof Error ? thrown.message : String(thrown));
}
