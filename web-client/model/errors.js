// The failures that a player is told of. Any other error is a bug.

export class UserError extends Error {
  /**
   * @param {ErrorCode | 'offline' | 'lost' | 'states' | 'fair_play'} code the server's, or
   *   `offline` for a request that was never sent, `lost` for one whose connection ended before the
   *   reply, `states` for dying cells that a rule cannot hold, or `fair_play` for an edit that the
   *   board's budget, largest edit, protected colours or arena does not allow
   * @param {string} message
   * @param {number} [retryMs] how long to wait before trying again, if waiting would help
   */
  constructor(code, message, retryMs = 0) {
    super(message);
    this.code = code;
    this.retryMs = retryMs;
  }
}

/**
 * @template {UserError['code']} Code
 * @param {unknown} error
 * @param {Code[]} codes
 * @returns {error is UserError & {code: Code}}
 */
export function hasCode(error, ...codes) {
  return error instanceof UserError && codes.some((code) => code === error.code);
}
