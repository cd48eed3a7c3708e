import { REASONING_TOKENS } from './reply.ts'
import type { Fields } from './request.ts'

/** A way round a field that a server refuses. */
export interface Workaround {
  refusal: RegExp
  /** Gives nothing if the request does not have the field. */
  apply(fields: Fields): Fields | undefined
}

export const UNSUPPORTED =
  /unsupported|not (?:permitted|allowed)|(?:not|n.t) support|unknown|unrecogni[sz]ed|deprecated|use .?max_completion_tokens/i

export const RENAME_LIMIT: Workaround = {
  // A complaint about its value, such as an overflow, is no refusal of the field.
  refusal: new RegExp(`^(?=.*max_tokens)(?=.*(?:${UNSUPPORTED.source}))`, 'is'),
  apply({ max_tokens, ...rest }) {
    if (!max_tokens) return undefined
    // Only reasoning models refuse it, and their reasoning counts against the limit.
    const least = rest.reasoning_effort === 'none' ? 0 : REASONING_TOKENS
    return { max_completion_tokens: Math.max(Number(max_tokens), least), ...rest }
  },
}

/** In the order in which they are tried and applied. */
export const WORKAROUNDS: Workaround[] = [
  {
    refusal: /reasoning_effort/,
    // Any other effort is the user's own choice, and must not be dropped in silence.
    apply: ({ reasoning_effort, ...rest }) => (reasoning_effort === 'none' ? rest : undefined),
  },
  RENAME_LIMIT,
  {
    refusal: /temperature/,
    apply: ({ temperature, ...rest }) => (temperature === undefined ? undefined : rest),
  },
  {
    refusal: /response_format|json_schema|structured output/i,
    apply: (fields) =>
      Object(fields.response_format).type === 'json_schema'
        ? { ...fields, response_format: { type: 'json_object' } }
        : undefined,
  },
  {
    refusal: /response_format|json_object|json mode/i,
    apply: ({ response_format, ...rest }) => (response_format ? rest : undefined),
  },
]
