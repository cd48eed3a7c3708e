import { resolve } from 'node:path'
import type { Settings } from '../config/schema.ts'
import type { AnswerPrompt, Judge, JudgePrompt, Prompt, Protocol } from '../contract/benchmark.ts'
import type { Templates } from '../contract/manifest.ts'
import { UserError } from '../support/errors.ts'
import { suggest } from '../support/parse-options.ts'
import { readText } from '../support/text-file.ts'

type Wording = Pick<Prompt, 'system' | 'template' | 'role'>

const ANSWER = 'answer'
const HEADING = /^=== *([\w-]+)( system)? *===[ \t]*(?:\n|$)/m
// The braces of a JSON example are text, and so are doubled ones.
const PLACEHOLDER = /\{\{|\}\}|\{( *\p{L}[\p{L}\p{N}_ .-]*)\}/gu

export function promptsOf({ answer, judges }: Protocol): Record<string, Prompt> {
  return { [ANSWER]: answer, ...judges }
}

/** A prompt as a template file has it. */
export function formatPrompt(name: string, { system, template, role }: Prompt): string {
  const first = system === undefined ? '' : `=== ${name} system ===\n${system}\n`
  return `${first}=== ${name}${role ? ' system' : ''} ===\n${template}\n`
}

/** The placeholders that a template must have to replace the named prompt, and those that it may. */
export function placeholdersFor(
  protocol: Protocol,
  name: string,
): { required: string[]; optional: string[] } {
  const judge = protocol.judges[name]
  if (judge) return { required: placeholdersIn(judge), optional: [] }
  const { required = ['context', 'question'], values = {} } = protocol.answer
  return { required, optional: Object.keys(values).filter((other) => !required.includes(other)) }
}

/** The template files that the settings name. */
export function readTemplates({ root, answerTemplate, judgeTemplate }: Settings): Templates {
  const read = (path: string | undefined): string | undefined =>
    path && readText(resolve(root, path)).replace(/\r\n?/g, '\n')
  return { answer: read(answerTemplate), judge: read(judgeTemplate) }
}

/** The protocol in the user's wording. `changed` has those of the templates that differ from ours. */
export function applyTemplates(
  protocol: Protocol,
  templates: Templates,
): { protocol: Protocol; changed: Templates } {
  const [answer = protocol.answer] = reworded(protocol, 'answer', templates.answer).values()
  const replaced = reworded(protocol, 'judge', templates.judge)
  const current = <Kind extends JudgePrompt>(prompt: Kind): Kind =>
    (replaced.get(prompt) ?? prompt) as Kind
  const inUserWording = (judge: Judge): Judge => ({
    ...judge,
    verdict: (prompt, values) => judge.verdict(current(prompt), values),
  })
  const judges = Object.entries(protocol.judges).map(([name, prompt]) => [name, current(prompt)])
  return {
    protocol: {
      ...protocol,
      answer: answer as AnswerPrompt,
      judges: Object.fromEntries(judges),
      grade: ({ judge, ...attempt }) =>
        protocol.grade({ ...attempt, judge: judge && inUserWording(judge) }),
    },
    changed: {
      answer: answer === protocol.answer ? undefined : templates.answer,
      judge: replaced.size === 0 ? undefined : templates.judge,
    },
  }
}

/** From each of a role's prompts that the text changes, to what it becomes. */
function reworded(
  protocol: Protocol,
  role: keyof Templates,
  text: string | undefined,
): Map<Prompt, Prompt> {
  const prompts = promptsOf(protocol)
  const names = role === 'answer' ? [ANSWER] : Object.keys(protocol.judges)
  const changes = new Map<Prompt, Prompt>()
  if (text === undefined || names.length === 0) return changes
  try {
    const sections = HEADING.test(text) ? sectionsOf(text, prompts) : alike(text, names, protocol)
    const own = [...sections].filter(([name]) => names.includes(name))
    if (own.length === 0) throw new UserError(`It has no "=== ${names[0]} ===" heading.`)
    for (const [name, wording] of own) {
      const prompt = prompts[name] as Prompt
      if (formatPrompt(name, wording) === formatPrompt(name, prompt)) continue
      checkWording(protocol, name, wording)
      const blank = { system: undefined, role: undefined, original: undefined }
      changes.set(prompt, { ...prompt, ...blank, ...wording })
    }
    return changes
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    throw new UserError(
      `MEMTRIAL_${role.toUpperCase()}_TEMPLATE cannot be used. ${error.message} ` +
        '`memtrial prompts <benchmark>` prints a file to start from.',
    )
  }
}

/** A file without headings replaces the first prompt, and each other with the same placeholders. */
function alike(text: string, names: string[], protocol: Protocol): Map<string, Wording> {
  const keyOf = (name: string): string => placeholdersFor(protocol, name).required.toSorted().join()
  const same = names.filter((name) => keyOf(name) === keyOf(names[0] as string))
  return new Map(same.map((name) => [name, { template: withoutLineEnd(text) }]))
}

function sectionsOf(text: string, prompts: Record<string, Prompt>): Map<string, Wording> {
  const names = Object.keys(prompts)
  const [lead = '', ...parts] = text.split(HEADING)
  if (lead.trim() !== '') throw new UserError('It has text before its first heading.')
  const messages = new Map<string, { system?: string; user?: string }>()
  for (let at = 0; at < parts.length; at += 3) {
    const [name = '', isSystem, body = ''] = parts.slice(at, at + 3)
    const role = isSystem ? 'system' : 'user'
    if (!names.includes(name))
      throw new UserError(`There is no prompt "${name}". ${suggest(name, names)}`)
    if (messages.get(name)?.[role] !== undefined)
      throw new UserError(`It has the heading "${name}${isSystem ?? ''}" twice.`)
    messages.set(name, { ...messages.get(name), [role]: withoutLineEnd(body) })
  }
  return new Map(
    [...messages].map(([name, { system, user }]): [string, Wording] => [
      name,
      user === undefined ? { template: system ?? '', role: 'system' } : { system, template: user },
    ]),
  )
}

function checkWording(protocol: Protocol, name: string, wording: Wording): void {
  const { required, optional } = placeholdersFor(protocol, name)
  const known = [...required, ...optional]
  const used = placeholdersIn(wording)
  const unknown = used.find((other) => !known.includes(other))
  if (unknown) {
    throw new UserError(
      `The ${name} prompt has no placeholder {${unknown}}; it has ${inBraces(known)}. Double the braces to keep them as text.`,
    )
  }
  const missing = required.filter((other) => !used.includes(other))
  if (missing.length > 0)
    throw new UserError(`The ${name} prompt lacks ${inBraces(missing)}, in single braces.`)
  // OpenAI refuses JSON mode for a prompt without the word.
  if (protocol.judges[name]?.json === true && !/json/i.test(formatPrompt('', wording)))
    throw new UserError(`The ${name} prompt must ask for its reply in JSON, as ours does.`)
}

function placeholdersIn({ system = '', template }: Wording): string[] {
  const matches = `${system}\n${template}`.matchAll(PLACEHOLDER)
  return [...new Set([...matches].flatMap(([, name]) => name ?? []))]
}

export function inBraces(names: string[]): string {
  return names.map((name) => `{${name}}`).join(', ')
}

/** The line break that ends a file or comes before a heading is not part of the prompt. */
function withoutLineEnd(text: string): string {
  return text.replace(/\n$/, '')
}
