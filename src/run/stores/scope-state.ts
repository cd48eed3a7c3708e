// A run folder is shared and uploaded, so it holds references to the secrets in a scope's state.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import envPaths from 'env-paths'
import type { ScopeState } from '../../contract/adapter.ts'
import { CallError } from '../../support/errors.ts'
import { sha256 } from '../../support/hash.ts'
import { knownSecrets, learnSecrets } from '../../support/redact.ts'
import {
  isCredential,
  SECRET_PARAMETER,
  type Secret,
  URL_CREDENTIALS,
} from '../../support/secrets.ts'

const REFERENCE = /\[secret ([^\]\s]+)\]/g
const ISSUED = 'issued-'

/** `saved` is what the run folder holds, and `save` is called when it has changed. */
export function createScopeState(saved: Record<string, unknown>, save: () => void): ScopeState {
  const values = new Map<string, unknown>()
  return {
    get<Value>(key: string) {
      if (!values.has(key)) values.set(key, mapTexts(key, saved[key], resolveReferences))
      return values.get(key) as Value | undefined
    },
    set(key, value) {
      values.set(key, value)
      saved[key] = mapTexts(key, value, withReferences)
      save()
    },
  }
}

function mapTexts(
  key: string,
  value: unknown,
  change: (text: string, name: string) => string,
): unknown {
  const json = JSON.stringify({ [key]: value }, (name, item: unknown) =>
    typeof item === 'string' ? change(item, name) : item,
  )
  return JSON.parse(json)[key]
}

function withReferences(text: string, name: string): string {
  if (isCredential(name, text)) keepIssued(text)
  for (const part of [
    ...(text.match(URL_CREDENTIALS) ?? []),
    ...(text.match(SECRET_PARAMETER) ?? []),
  ]) {
    if (isCredential('password', part)) keepIssued(part)
  }
  return hideKnown(text)
}

function hideKnown(text: string): string {
  return knownSecrets()
    .filter(({ rank }) => rank !== 'ordinary')
    .reduce(
      (rest, secret) => rest.replaceAll(secret.value, `[secret ${referenceTo(secret)}]`),
      text,
    )
}

/** Two options may have one name, as `llm.apiKey` and `store.apiKey` do. */
function referenceTo(secret: Secret): string {
  return secretsNamed(secret.name).length > 1 ? markedName(secret) : secret.name
}

function markedName({ name, value }: Secret): string {
  return `${name}#${sha256(value).slice(0, 4)}`
}

function secretsNamed(name: string): Secret[] {
  return knownSecrets().filter((secret) => secret.name === name || markedName(secret) === name)
}

function resolveReferences(text: string): string {
  return text.replace(REFERENCE, (_reference, name: string) => {
    const [secret, rival] = secretsNamed(name)
    const value = secret && !rival ? secret.value : readIssued(name)
    if (value !== undefined) return value
    const advice = name.startsWith(ISSUED)
      ? 'a token that is kept only on the machine that made the store. Run the command there.'
      : `${name.replace(/#.*/, '')}, which is not set as it was. Set it as for that run.`
    throw new CallError('permanent', `The store's saved state needs ${advice}`)
  })
}

/** No variable holds a token that a server has issued, so it goes to the user's own data folder. */
function keepIssued(token: string): void {
  if (hideKnown(token) !== token) return
  const name = `${ISSUED}${sha256(token).slice(0, 24)}-token`
  mkdirSync(issuedFolder(), { recursive: true, mode: 0o700 })
  writeFileSync(join(issuedFolder(), name), token, { mode: 0o600 })
  learnSecrets({ [name]: token })
}

function readIssued(name: string): string | undefined {
  const path = join(issuedFolder(), name)
  if (!/^issued-\w+-token$/.test(name) || !existsSync(path)) return undefined
  const token = readFileSync(path, 'utf8')
  learnSecrets({ [name]: token })
  return token
}

/** The folder's name carries the version of the format. */
function issuedFolder(): string {
  return join(envPaths('memtrial', { suffix: '' }).data, 'tokens', 'v1')
}
