import { UserError } from '../support/errors.ts'
import type { Settings } from './schema.ts'
import { type Env, readVariable } from './variables.ts'

const OPENAI_URL = 'https://api.openai.com/v1'
export const DEFAULT_MODEL = 'gpt-6-luna'

/**
 * Whether a model is sent `reasoning_effort: "none"`, without which the default model refuses
 * temperature 0. Many others refuse the field, and the rest keep the effort that their maker chose.
 */
export function takesNoReasoning(model: string): boolean {
  return /(?:^|[/:])gpt-6-luna(?:-\d{4}-\d\d-\d\d)?$/.test(model)
}

export type Role = 'answer' | 'judge'

export interface Endpoint {
  role: Role
  model: string
  baseUrl: string
  apiKey: string | undefined
  params: Record<string, unknown>
}

type Host = Pick<Endpoint, 'baseUrl' | 'apiKey'>

/** What the variables with one prefix say. */
type Given = Partial<Host> & { prefix: string }

/** The models that settings and variables name. A role with no URL and no key has none. */
export function resolveEndpoints(settings: Settings, env: Env): Partial<Record<Role, Endpoint>> {
  const plain = (prefix: string): Given => ({
    prefix,
    baseUrl: readVariable(env, `${prefix}_BASE_URL`),
    apiKey: readVariable(env, `${prefix}_API_KEY`),
  })
  const own = (role: Role): Given => ({
    prefix: `MEMTRIAL_${role.toUpperCase()}`,
    baseUrl: settings[`${role}BaseUrl`],
    apiKey: settings[`${role}ApiKey`],
  })
  const answerChain = [own('answer'), plain('ANSWER'), plain('OPENAI')]
  const answerHost = hostOf(answerChain)
  const judgeHost = hostOf([own('judge'), plain('EVAL'), ...answerChain])
  const answerModel = settings.answerModel ?? readVariable(env, 'ANSWER_MODEL')
  // Another server is unlikely to have the default model. On OpenAI's, the judge stays the same
  // when the answer model changes.
  const sharesServer =
    judgeHost?.baseUrl === answerHost?.baseUrl && judgeHost?.baseUrl !== OPENAI_URL
  const judgeModel =
    settings.judgeModel ??
    readVariable(env, 'EVAL_MODEL') ??
    (sharesServer ? answerModel : undefined)
  const endpoint = (
    role: Role,
    host: Host | undefined,
    model = DEFAULT_MODEL,
  ): Endpoint | undefined =>
    host && { role, ...host, model, params: paramsOf(model, settings[`${role}Params`]) }
  return {
    answer: endpoint('answer', answerHost, answerModel),
    judge: endpoint('judge', judgeHost, judgeModel),
  }
}

/** The effort is one of the params, so that a run's fingerprint records it. */
function paramsOf(model: string, given: Endpoint['params']): Endpoint['params'] {
  if (!takesNoReasoning(model)) return given
  const { reasoning_effort = 'none', ...rest } = given
  return reasoning_effort === null ? rest : { reasoning_effort, ...rest }
}

/** The first pair that is set. A URL and its key fall back together, so a key never goes astray. */
function hostOf(chain: Given[]): Host | undefined {
  const [first, ...rest] = chain.filter(({ baseUrl, apiKey }) => baseUrl || apiKey)
  if (!first) return undefined
  const baseUrl = urlOf(first)
  const other = rest.find((given) => given.baseUrl && urlOf(given) !== OPENAI_URL)
  if (!first.baseUrl && other) {
    throw new UserError(
      `${first.prefix}_API_KEY has no URL of its own, so it could be for OpenAI or for ${other.prefix}_BASE_URL. ` +
        `Set ${first.prefix}_BASE_URL to one of them; OpenAI's is ${OPENAI_URL}.`,
    )
  }
  const keyed = [first, ...rest].find((given) => given.apiKey && urlOf(given) === baseUrl)
  return { baseUrl, apiKey: keyed?.apiKey }
}

function urlOf({ prefix, baseUrl = OPENAI_URL }: Given): string {
  if (/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl)) return baseUrl.replace(/\/+$/, '')
  throw new UserError(
    `${prefix}_BASE_URL is not an http or https URL. Write it like http://localhost:11434/v1.`,
  )
}

export function missingEndpoint(role: Role, needer: string): UserError {
  return new UserError(
    `${needer} needs a model, and none is configured. Set OPENAI_API_KEY, or ` +
      `MEMTRIAL_${role.toUpperCase()}_BASE_URL for any OpenAI-compatible server.`,
  )
}
