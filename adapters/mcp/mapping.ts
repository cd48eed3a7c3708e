// The options that map the adapter's methods to a server's tools, and their placeholders.
import { z } from 'zod'
import { suggest, UserError } from '../../src/kit.ts'
import { launchOptions } from '../shared/launch.ts'

const PLACEHOLDER = /\{(\w+)\}/g
const ALWAYS = ['scope', 'folder']
const PLACEHOLDERS = {
  open: ALWAYS,
  add: [...ALWAYS, 'text', 'id', 'sessionId', 'time', 'messages'],
  flush: ALWAYS,
  search: [...ALWAYS, 'query', 'topK'],
  clear: ALWAYS,
}

const pattern = z.string().transform((source, context) => {
  try {
    return new RegExp(source, 'ms')
  } catch (error) {
    context.addIssue(String(error))
    return z.NEVER
  }
})

const step = z.strictObject({
  tool: z.string(),
  arguments: z.record(z.string(), z.unknown()).default({}),
  expect: pattern.optional(),
})

const results = z.strictObject({
  path: z.string().optional(),
  text: z.string().optional(),
  id: z.string().optional(),
  time: z.string().optional(),
  score: z.string().optional(),
  turnIds: z.string().optional(),
  sessionId: z.string().optional(),
  pattern: pattern.optional(),
  empty: pattern.optional(),
})

export const optionsSchema = z.strictObject({
  ...launchOptions,
  isolation: z.enum(['argument', 'process']).default('argument'),
  open: step.optional(),
  add: step.extend({ per: z.enum(['turn', 'session']).default('turn') }).optional(),
  flush: step.optional(),
  search: step.extend({ results: results.default({}) }).optional(),
  clear: step.optional(),
})

export type Options = z.output<typeof optionsSchema>
export type Mapping = Options & Required<Pick<Options, 'add' | 'search'>>
export type Step = z.output<typeof step>
export type Results = z.output<typeof results>
export type Values = Record<string, unknown>

export interface Tool {
  name: string
  description?: string
  inputSchema: { properties?: Record<string, object>; required?: string[] }
  annotations?: { readOnlyHint?: boolean }
}

/** A string that is one placeholder takes the value as it is, so `{topK}` stays a number. */
export function fill<Template>(template: Template, values: Values): Template {
  if (Array.isArray(template)) return template.map((item) => fill(item, values)) as Template
  if (typeof template === 'object' && template !== null) {
    const entries = Object.entries(template).map(([key, item]) => [key, fill(item, values)])
    return Object.fromEntries(entries)
  }
  if (typeof template !== 'string') return template
  const whole = Object.keys(values).find((name) => template === `{${name}}`)
  if (whole) return values[whole] as Template
  const textOf = (found: string, name: string): string =>
    Object.hasOwn(values, name) ? String(values[name] ?? '') : found
  return template.replace(PLACEHOLDER, textOf) as Template
}

function placeholdersIn({ arguments: given }: Step): string[] {
  return [...JSON.stringify(given).matchAll(PLACEHOLDER)].map(([, name = '']) => name)
}

function stepsOf(options: Options): [keyof typeof PLACEHOLDERS, Step][] {
  const names = Object.keys(PLACEHOLDERS) as (keyof typeof PLACEHOLDERS)[]
  return names.flatMap((name) => (options[name] ? [[name, options[name]]] : []))
}

/** Refuses what is wrong whatever the server, before one is started. */
export function checkMapping(mapping: Mapping): void {
  const { isolation, command, url } = mapping
  if (isolation === 'process' && (!command || (url && !url.includes('{port}')))) {
    throw new UserError(
      'A process for each scope needs the option `command`, and {port} in `url` if there is one.',
    )
  }
  for (const [name, step] of stepsOf(mapping)) {
    const used = placeholdersIn(step)
    const unknown = used.find((word) => !PLACEHOLDERS[name].includes(word))
    if (unknown) {
      throw new UserError(
        `${name}.arguments has {${unknown}}. ${suggest(unknown, PLACEHOLDERS[name])}`,
      )
    }
    if (isolation === 'argument' && name !== 'flush' && !used.includes('scope')) {
      throw new UserError(
        `This set-up cannot keep scopes apart: ${name}.arguments has no {scope}. Put it in an ` +
          'argument that the server filters by, or set "isolation": "process".',
      )
    }
  }
}

/** Servers tend to ignore an argument that they do not know, which may be the scope. */
export function checkTools(mapping: Mapping, tools: Tool[]): void {
  for (const [name, step] of stepsOf(mapping)) {
    const tool = tools.find((offered) => offered.name === step.tool)
    if (!tool) {
      const names = tools.map((offered) => offered.name)
      throw new UserError(`The server has no tool "${step.tool}". ${suggest(step.tool, names)}`)
    }
    const { properties = {}, required = [] } = tool.inputSchema
    const known = Object.keys(properties)
    const unknown = Object.keys(step.arguments).find((key) => !known.includes(key))
    if (unknown && known.length > 0) {
      throw new UserError(`${tool.name} takes no "${unknown}". ${suggest(unknown, known)}`)
    }
    const missing = required.find((key) => !(key in step.arguments))
    if (missing)
      throw new UserError(`${tool.name} needs "${missing}". Add it to ${name}.arguments.`)
  }
}
