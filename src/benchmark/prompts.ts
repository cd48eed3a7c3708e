import type {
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
function fill(template: string, values: PromptValues): string {
  return template.replace(/\{\{|\}\}|\{([^{}]+)\}/g, (match, name: string | undefined) => {
    if (name === undefined) return match.charAt(0)
    return Object.hasOwn(values, name) ? (values[name] ?? '') : match
  })
}

function messagesOf({ system, template }: Prompt, values: PromptValues): Message[] {
  const user: Message = { role: 'user', content: fill(template, values) }
  return system === undefined ? [user] : [{ role: 'system', content: system }, user]
}

/** What the answer model is sent. `context` is the memories as text. */
export function answerRequest(
  { answer }: Protocol,
  question: Question,
  context: string,
): { messages: Message[]; maxTokens?: number } {
  const values: PromptValues = { context, question: question.text }
  for (const [name, read] of Object.entries(answer.values ?? {})) values[name] = read(question)
  return { messages: messagesOf(answer, values), maxTokens: answer.maxTokens }
}

export function judgeOf(ask: Judge['ask']): Judge {
  return {
    ask,
    verdict(prompt, values) {
      const { read, json, maxTokens } = prompt
      return ask({ messages: messagesOf(prompt, values), read, json, maxTokens })
    },
  }
}

/** The texts whose hash is in a run's fingerprint. */
export function textsOf(prompts: Prompt[]): string[] {
  return prompts.flatMap(({ system, template, original = template }) =>
    system ? [system, original] : [original],
  )
}
