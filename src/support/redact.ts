// The secrets that this process knows, and the functions that every way out of it goes through.
import { isSecret, SECRET_PARAMETER, type Secret, secretsIn, URL_CREDENTIALS } from './secrets.ts'

export const REDACTED = '[redacted]'

// A message may have been cut in the middle of a key, so a long enough part of one counts too.
const PART_LENGTH = 16
const PART_STEP = 4
// `ID_KEY=sessionId` names a field, which must keep its name in a record.
const FIELD_NAME = /^[a-z]{1,14}(?:[A-Z][a-z]{1,14})*$/

const secrets = new Map<string, Secret>()
/** Values that the data set itself contains. Hiding those would change the scores. */
const publicValues = new Set<string>()
let hiders: { message: Hider; data: Hider } | undefined

type Hider = (text: string) => string

/** Takes note of the secrets in the environment, in settings or in options. */
export function learnSecrets(...sources: unknown[]): void {
  for (const secret of sources.flatMap((source) => secretsIn(source))) {
    if (!secrets.has(secret.value)) secrets.set(secret.value, secret)
  }
  hiders = undefined
}

export function knownSecrets(): Secret[] {
  return [...secrets.values()].sort((a, b) => b.value.length - a.value.length)
}

/** Says that these texts are the data set's own. They are gathered only if a secret may be among them. */
export function declarePublic(gather: () => string[]): void {
  const doubtful = [...secrets.values()].filter(({ rank }) => rank === 'likely')
  if (doubtful.length === 0) return
  const texts = gather()
  for (const { value } of doubtful) {
    if (texts.some((text) => text.includes(value))) publicValues.add(value)
  }
  hiders = undefined
}

/** For messages: hides every known secret, and the credentials of any URL. */
export function redact(message: string): string {
  const hidden = currentHiders().message(message)
  return hidden.replace(URL_CREDENTIALS, REDACTED).replace(SECRET_PARAMETER, REDACTED)
}

/** For text that may be scored: hides only what cannot be a conversation's own. */
export function redactData(text: string): string {
  return currentHiders().data(text)
}

/** A value as JSON, with `redactData` applied to each of its texts. */
export function redactedJson(value: unknown): string {
  const json = JSON.stringify(value)
  if (redactData(json) === json) return json
  const hideKey = (key: string): string => (FIELD_NAME.test(key) ? key : redactData(key))
  return JSON.stringify(value, (_name, item: unknown) => {
    if (typeof item === 'string') return redactData(item)
    if (typeof item !== 'object' || item === null || Array.isArray(item)) return item
    return Object.fromEntries(Object.entries(item).map(([key, each]) => [hideKey(key), each]))
  })
}

/** For settings: also hides any value whose name says that it is a secret. */
export function redactSettings<Value>(settings: Value): Value {
  const hide = (name: string, value: unknown): unknown => {
    if (isSecret(name, value)) return REDACTED
    return typeof value === 'string' ? redact(value) : value
  }
  return JSON.parse(JSON.stringify(settings, hide))
}

/** Covers whatever else prints, such as an adapter's library. Gives the way to undo it. */
export function redactOutput(): () => void {
  const undos = [process.stdout, process.stderr].map((stream) => {
    const { write } = stream
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      const text = Buffer.from(chunk).toString()
      const hidden = redactData(text)
      return Reflect.apply(write, stream, [hidden === text ? chunk : hidden, ...rest])
    }
    return () => Object.assign(stream, { write })
  })
  return () => {
    for (const undo of undos) undo()
  }
}

function currentHiders(): { message: Hider; data: Hider } {
  const isPrivate = ({ value, rank }: Secret): boolean =>
    rank !== 'ordinary' && !publicValues.has(value)
  hiders ??= {
    message: createHider(knownSecrets()),
    data: createHider(knownSecrets().filter(isPrivate)),
  }
  return hiders
}

function createHider(hidden: Secret[]): Hider {
  if (hidden.length === 0) return (text) => text
  const forms = hidden.flatMap(({ value }) => [value, JSON.stringify(value).slice(1, -1)])
  const whole = new RegExp(anyOf(forms), 'g')
  const parts = hidden.filter(({ rank }) => rank === 'certain').flatMap(partsOf)
  if (parts.length === 0) return (text) => text.replace(whole, REDACTED)
  const partial = new RegExp(`(?:${anyOf(parts)})[\\w+/=-]*`, 'g')
  return (text) => text.replace(whole, REDACTED).replace(partial, REDACTED)
}

function anyOf(texts: string[]): string {
  return texts.map((text) => text.replace(/\W/g, '\\$&')).join('|')
}

function partsOf({ value }: Secret): string[] {
  const parts: string[] = []
  for (let start = 0; start + PART_LENGTH <= value.length; start += PART_STEP) {
    parts.push(value.slice(start, start + PART_LENGTH))
  }
  return parts
}
