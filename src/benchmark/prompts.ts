import type { Memory } from '../contract/adapter.ts'
import type {
  Decoding,
  Judge,
  Message,
  Prompt,
  PromptValues,
  Protocol,
  Question,
} from '../contract/benchmark.ts'

/**
 * Fills `{name}` in one pass, so values may hold braces or `$`. As in Python's `format`, `{{` and
 * `}}` give single braces; any other brace stays as it is.
 */
export function fill(template: string, values: PromptValues): string {
  return template.replace(/\{\{|\}\}|\{([^{}]+)\}/g, (match, name: string | undefined) => {
    if (name === undefined) return match.charAt(0)
    return Object.hasOwn(values, name) ? (values[name] ?? '') : match
  })
}

function messagesOf({ system, template, role }: Prompt, values: PromptValues): Message[] {
  const last: Message = { role: role ?? 'user', content: fill(template, values) }
  return system === undefined ? [last] : [{ role: 'system', content: fill(system, values) }, last]
}

/** What the answer model is sent. `context` is the memories as text. */
export function answerRequest(
  { answer }: Protocol,
  question: Question,
  context: string,
  memories: Memory[] = [],
): Decoding & { messages: Message[] } {
  const { values: further = {}, maxTokens, params } = answer
  const values: PromptValues = { context, question: question.text }
  for (const [name, read] of Object.entries(further)) values[name] = read(question, memories)
  return { messages: messagesOf(answer, values), maxTokens, params }
}

export function judgeOf(ask: Judge['ask']): Judge {
  return {
    ask,
    verdict(prompt, values) {
      const { read, json, maxTokens, params } = prompt
      return ask({ messages: messagesOf(prompt, values), read, json, maxTokens, params })
    },
  }
}

/** The texts whose hash is in a run's fingerprint. */
export function textsOf(prompts: Prompt[]): string[] {
  return prompts.flatMap(({ system, template, original = template }) =>
    system ? [system, original] : [original],
  )
}
