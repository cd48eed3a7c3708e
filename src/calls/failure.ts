import {
  CallError,
  type FailureKind,
  isCallError,
  isUserError,
  messageOf,
} from '../support/errors.ts'

const OVERFLOW =
  /context.{0,12}(?:length|size|window|limit)|(?:prompt|input|request|payload|query|text|message|entity)s? (?:is |was )?too (?:long|large)|maximum (?:number of|allowed) tokens/i
const FILTERED = /content.?(?:filter|policy|management)|moderation|flagged|guardrail|\bsafety\b/i

// An adapter's own `fetch` often keeps the status only in its message.
const RATE_LIMITED =
  /too many requests|rate.?limit(?:ed| exceeded| reached)|(?:^|\b(?:http|status|code|error|failed)\W{1,3})429\b/i

export function kindOfStatus(status: number): FailureKind {
  if (status === 401 || status === 402) return 'fatal'
  if (status === 429) return 'rate-limit'
  return status === 408 || status === 409 || status >= 500 ? 'transient' : 'permanent'
}

/** Reads `retry-after-ms`, then `Retry-After` as seconds or as an HTTP date. */
export function retryAfterMs(headers: Pick<Headers, 'get'> | undefined): number | undefined {
  const milliseconds = Number.parseFloat(headers?.get('retry-after-ms') ?? '')
  if (milliseconds >= 0) return milliseconds
  const value = headers?.get('retry-after')
  if (!value) return undefined
  const seconds = Number(value)
  const waitMs = Number.isNaN(seconds) ? Date.parse(value) - Date.now() : seconds * 1000
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs)
}

/** When a spent quota refills, by the `RateLimit` header in any of its drafts. */
export function quotaResetMs(headers: Pick<Headers, 'get'>): number | undefined {
  const policies = headers.get('ratelimit')?.split(/,\s*(?=")/) ?? []
  const seconds = policies
    .filter((policy) => !/\b(?:r|remaining)=[1-9]/.test(policy))
    .map((policy) => Number(/\b(?:t|reset)=(\d+)/.exec(policy)?.[1]))
    .concat(Number.parseFloat(headers.get('ratelimit-reset') ?? ''))
    .filter((value) => value >= 0)
  return seconds.length > 0 ? Math.max(...seconds) * 1000 : undefined
}

/** The server turned the call away for now: a rate limit, or an overload with a time to come back. */
export function isRefusal({ kind, status, retryAfterMs }: CallError): boolean {
  const isOverloaded = kind === 'transient' && (status === 503 || status === 529)
  return kind === 'rate-limit' || (isOverloaded && retryAfterMs !== undefined)
}

/** An overflow or a content filter, which says nothing about calls with another input. */
export function isAboutInput(error: unknown): boolean {
  if (!(error instanceof Error)) return false
  const { status, code = '' } = Object(error)
  // The lines after the first may be a traceback, which quotes source code.
  const [text = ''] = `${code} ${error.message}`.split('\nTraceback')
  return status === 413 || OVERFLOW.test(text) || FILTERED.test(text) || isAboutInput(error.cause)
}

/** Classifies whatever was thrown, including the errors of users' code and vendors' SDKs. */
export function toCallError(error: unknown): CallError {
  if (isCallError(error)) return error
  const { status, headers } = responseOf(error)
  const kind =
    status === undefined || isUserError(error) ? kindOfThrown(error) : kindOfStatus(status)
  return new CallError(kind, messageOf(error), {
    cause: error,
    status,
    retryAfterMs: retryAfterMs(headers),
  })
}

/** HTTP clients put the status and the headers on the error, or on its `response`. */
function responseOf(error: unknown): { status?: number; headers?: Pick<Headers, 'get'> } {
  const thrown = Object(error)
  const response = Object(thrown.response ?? thrown.rawResponse)
  const codes = [thrown.status, thrown.statusCode, response.status, response.statusCode]
  const headers = Object(thrown.headers ?? response.headers)
  const get = (name: string): string | null => {
    const entry = Object.entries(headers).find(([key]) => key.toLowerCase() === name)
    return entry ? String(entry[1]) : null
  }
  return {
    status: codes.find((code) => typeof code === 'number'),
    headers: typeof headers.get === 'function' ? headers : { get },
  }
}

function kindOfThrown(error: unknown): FailureKind {
  if (isUserError(error)) return 'fatal'
  if (RATE_LIMITED.test(messageOf(error))) return 'rate-limit'
  // fetch reports a network fault as a TypeError with a cause; any other one is a bug.
  const isBug = error instanceof ReferenceError || (error instanceof TypeError && !error.cause)
  return isBug ? 'permanent' : 'transient'
}
