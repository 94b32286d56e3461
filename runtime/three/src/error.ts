export type GrassErrorCode = "bad-argument" | "unreadable" | "invalid-file" | "too-new" | "out-of-memory";

/** Its message names the file and the cause, and says what to do. Show it as text, since it quotes the file. */
export class GrassError extends Error {
  override readonly name = "GrassError";

  constructor(
    readonly code: GrassErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** @internal */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
