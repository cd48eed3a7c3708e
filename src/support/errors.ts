/** A mistake in settings, files or set-up. The message names the cause and the cure. */
export class UserError extends Error {
  override name = 'MemtrialError'

  constructor(message: string, options?: ErrorOptions) {
    super(message, options)
    // The message is all a user needs; a stack would bury it.
    this.stack = ''
  }
}

/**
 * - `fatal`: every call will fail (bad key, no quota), so the run stops.
 * - `rate-limit`: refused before any work was done; wait and send fewer calls at once.
 * - `transient`: may work next time.
 * - `permanent`: this call will fail again, but others may work.
 */
export type FailureKind = 'fatal' | 'rate-limit' | 'transient' | 'permanent'

export interface CallErrorOptions extends ErrorOptions {
  status?: number
  retryAfterMs?: number
}

/** A failed call to a model or a backend. Its kind decides whether the call is tried again. */
export class CallError extends Error {
  override name = 'CallError'
  readonly kind: FailureKind
  readonly status?: number
  readonly retryAfterMs?: number

  constructor(kind: FailureKind, message: string, options: CallErrorOptions = {}) {
    super(message, options)
    this.kind = kind
    this.status = options.status
    this.retryAfterMs = options.retryAfterMs
  }
}

// These go by name: a config bundle or a user's adapter may hold its own copy of the classes.
export function isUserError(error: unknown): error is UserError {
  return error instanceof Error && error.name === 'MemtrialError'
}

export function isCallError(error: unknown): error is CallError {
  return error instanceof Error && error.name === 'CallError'
}

export function messageOf(error: unknown): string {
  if (error instanceof Error) return error.message || codeOf(error) || error.name
  return typeof error === 'string' ? error : (JSON.stringify(error) ?? String(error))
}

/** The system error code (such as `ENOENT`) of an error or of what caused it. */
export function codeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined
  if ('code' in error && typeof error.code === 'string') return error.code
  return codeOf(error.cause)
}

const VOLATILE = [
  // A labelled id, which may be letters alone: `request_id: "abc"`, `(trace id xyz)`.
  /(?:request|req|trace|span|correlation|activity|ray|error)[\s_-]?id\W{1,6}[\w.:/+=-]+/gi,
  /\b(?:req|gen|chatcmpl|msg|resp)[_-][\w-]{4,}/g,
  /\d{4}-\d\d-\d\d[T ][\d:.,]+Z?/g,
  // UUIDs, hashes and counters. A status code or a line number is shorter.
  /(?<![\w-])(?=[\w-]*\d)[\w-]{8,}|\b(?=[a-f]*\d)[\da-f]{6,}\b|\b[a-f]{12,}\b/gi,
  /\b\d+(?:\.\d+)? ?(?:ms|s|seconds?)\b/g,
]

/** An error's message without what changes from call to call, so that like errors compare equal. */
export function withoutIds(message: string): string {
  return VOLATILE.reduce((text, pattern) => text.replace(pattern, '*'), message)
}

export const EXIT_CODES = {
  passed: 0,
  gateFailed: 1,
  /** Or misconfigured. */
  incomplete: 2,
} as const

/** A file is neither on disk nor downloadable. */
export class UnavailableError extends UserError {
  readonly unavailable = true
}

export function isUnavailable(error: unknown): error is UnavailableError {
  return isUserError(error) && 'unavailable' in error
}
