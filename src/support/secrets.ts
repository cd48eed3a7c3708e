// Which values are secrets. redact.ts removes them.
import { existsSync } from 'node:fs'
import querystring from 'node:querystring'

const SECRET_WORD =
  /(?:keys?|token|secrets?|passwords?|passwd|passphrase|pass|pwd|credentials?|authorization|auth|cookie)$|^(?:pat|jwt|pw|bearer)$/
// `PARTITION_KEY` may name a column, while `API_KEY` never does.
const CREDENTIAL_NAME =
  /(?:api|access|secret|private)[_-]?key|token|secret|passw|authorization|bearer|jwt|cookie/i
// Variables such as MEMTRIAL_ADAPTER_OPTIONS hold JSON, and OTEL_EXPORTER_OTLP_HEADERS a list of pairs.
const JSON_FIELD = /"([\w-]+)"\s*:\s*"([^"]+)"/g
const HEADER = /([\w-]+) *[:=] *([^,\n]+)/g
const SHELL_FOLDERS = ['PWD', 'OLDPWD']

// A password may hold a slash, unless it starts like a port.
export const URL_CREDENTIALS =
  /(?<=\b[a-z][a-z0-9+.-]{0,20}:\/\/)(?:[^\s/"]+|[^\s/":]+:(?!\d+\/)[^\s"@]+)(?=@)/gi
// In a URL's query, or in a connection string.
export const SECRET_PARAMETER =
  /(?<=[?&][\w-]{0,30}(?:key|token|secret|password|sig|signature)=|\b(?:password|pwd|accountkey)=)[^\s&;"'\\]+/gi

// Replacing a placeholder key such as "ollama" or "none" would garble ordinary text.
const MIN_LENGTH = 8
const MIN_CERTAIN_LENGTH = 20
// A word, a phrase, a date or a plain URL, any of which a conversation or an answer may contain.
const ORDINARY = /^\p{L}\p{Ll}{0,13}$|^\p{Lu}{1,14}$|\s|^\d{4}-\d\d-\d\d|^\w+:\/\/[^?@]*$/u

export interface Secret {
  value: string
  /** The variable or option that it came from, and which of its forms this is. */
  name: string
  /** `ordinary` could be anyone's text. `certain` is a credential wherever it appears. */
  rank: 'ordinary' | 'likely' | 'certain'
}

/** `API_KEY` and `apiKey2` say so by their name; `API_KEY_PROD` and `authMode` also by their value. */
export function isSecret(name: string, value: unknown): boolean {
  if (SHELL_FOLDERS.includes(name)) return false
  const words = name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase()) ?? []
  const position = words.findLastIndex((word) => SECRET_WORD.test(word))
  // `MAX_TOKENS` counts, while `API_TOKENS` lists.
  if (position < 0 && !words.includes('tokens')) return false
  const texts = stringsIn(value)
  if (position < 0) return texts.some((text) => /[a-z]/i.test(text) && looksLikeCredential(text))
  return position === words.length - 1 ? texts.length > 0 : texts.some(looksLikeCredential)
}

/** For a value that no variable or option holds, such as one that a server has issued. */
export function isCredential(name: string, value: unknown): boolean {
  return CREDENTIAL_NAME.test(name) && typeof value === 'string' && looksLikeCredential(value)
}

function looksLikeCredential(text: string): boolean {
  const bare = withoutScheme(text.trim())
  return bare.length >= MIN_LENGTH && !ORDINARY.test(bare) && !existsSync(bare)
}

/** The secrets in the environment, in settings or in options, in each form that they may take. */
export function secretsIn(source: unknown, name = ''): Secret[] {
  if (isSecret(name, source)) return named(name, stringsIn(source))
  if (typeof source === 'object' && source !== null) {
    return Object.entries(source).flatMap(([key, item]) => secretsIn(item, key))
  }
  if (typeof source !== 'string') return []
  const headers = /headers?$/i.test(name) ? source.matchAll(HEADER) : []
  const fields = [...source.matchAll(JSON_FIELD), ...headers]
  const passwords = (source.match(URL_CREDENTIALS) ?? []).map((pair) => pair.replace(/^[^:]*:/, ''))
  return [
    ...fields.flatMap(([, key, item]) => secretsIn(item, key)),
    ...named(name, [...passwords, ...(source.match(SECRET_PARAMETER) ?? [])].flatMap(alsoDecoded)),
  ]
}

function named(name: string, texts: string[]): Secret[] {
  const rankOf = (value: string): Secret['rank'] => {
    if (!looksLikeCredential(value)) return 'ordinary'
    return CREDENTIAL_NAME.test(name) && value.length >= MIN_CERTAIN_LENGTH ? 'certain' : 'likely'
  }
  const values = [...new Set(texts.flatMap(formsOf))].filter((value) => value.length >= MIN_LENGTH)
  return values.map((value, index) => ({
    value,
    name: index === 0 ? name : `${name}.${index}`,
    rank: rankOf(value),
  }))
}

/** As a client may trim, split or encode it. */
function formsOf(text: string): string[] {
  const bare = withoutScheme(text.trim().replace(/^(["'])(.*)\1$/s, '$2'))
  const parts = bare.split(/[\r\n,]+/).map((part) => part.trim())
  const encoded = parts
    .filter(looksLikeCredential)
    .flatMap((part) => [part, encodeURIComponent(part), Buffer.from(part).toString('base64')])
  return [bare, ...encoded]
}

function alsoDecoded(inUrl: string): string[] {
  return [inUrl, querystring.unescape(inUrl)]
}

function withoutScheme(text: string): string {
  return text.replace(/^(?:Bearer|Basic|Token) /i, '')
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : []
}
