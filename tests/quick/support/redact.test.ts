import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import {
  declarePublic,
  learnSecrets,
  redact,
  redactData,
  redactedJson,
  redactSettings,
} from '../../../src/support/redact.ts'

// What a process has learnt it keeps, so each test has values of its own.
let count = 0
const newSecret = (length = 12) =>
  `S3-${createHash('sha512').update(String(count++)).digest('hex').slice(0, length)}`

test.each([
  ['apiKey', (secret) => secret],
  ['apiKey2', (secret) => secret],
  ['X_API_KEY_PROD', (secret) => secret],
  ['API_TOKENS', (secret) => `${secret},other-token-2`],
  ['GITHUB_PAT', (secret) => secret],
  ['PGPASSWORD', (secret) => `${secret}\r\n`],
  ['API_KEYS', (secret) => `other-key-1, ${secret}`],
  ['auth', (secret) => ['neo4j', secret]],
  ['credentials', (secret) => ({ value: secret })],
  ['headers', (secret) => ({ Authorization: `Bearer ${secret}` })],
  ['dsn', (secret) => `host=db password=${secret} port=1`],
  ['url', (secret) => `postgres://me:${secret}@db/x`],
  ['url', (secret) => `https://db/x?a=1&access_token=${secret}`],
  ['DB_PW', (secret) => secret],
  ['OTLP_HEADERS', (secret) => `team=a,Authorization=Bearer ${secret}`],
  ['CUSTOM_HEADERS', (secret) => `x-api-key: ${secret}`],
  ['url', (secret) => `postgres://me:${secret.replace('-', '%2D')}@db/x`],
  ['SOME_OPTIONS', (secret) => JSON.stringify({ apiKey: secret })],
])('a secret in %s is hidden in settings, messages and data', (name, holding) => {
  const secret = newSecret()
  const options = { [name]: holding(secret) }
  learnSecrets(options)
  const written = [redactSettings(options), redact(`denied: ${secret}`), redactData(secret)]
  expect(JSON.stringify(written)).not.toContain(secret)
})

test('so are its encoded forms, and what is left of it in a shortened message', () => {
  const key = `${newSecret(100)}+/=`
  learnSecrets({ API_KEY: key })
  for (const form of [encodeURIComponent(key), btoa(key), key.slice(0, 30), key.slice(40)]) {
    expect(redact(`with ${form}…`)).toBe('with [redacted]…')
  }
})

test('JSON stays JSON, with its keys redacted too', () => {
  learnSecrets({ PIN_TOKEN: '48151623', QUOTED_TOKEN: 'a"b\\c-1234' })
  const json = redactedJson({ size: 48151623, 48151623: 'x a"b\\c-1234' })
  expect(JSON.parse(json)).toEqual({ size: 48151623, '[redacted]': 'x [redacted]' })
})

test.each(['postgres', 'Caroline', 'CORRECTLY', 'support group', '2023-05-08'])(
  'the ordinary value %s stays in data',
  (value) => {
    learnSecrets({ PARTITION_KEY: value })
    expect(redactData(`about ${value}`)).toBe(`about ${value}`)
  },
)

test('a value in the data set is no secret, unless it is certainly a credential', () => {
  const key = newSecret(40)
  learnSecrets({ ORDER_KEY: 'ORD-20240316', API_KEY: key })
  const text = `Order ORD-20240316 with ${key}`
  declarePublic(() => [text])
  expect(redactData(text)).toBe('Order ORD-20240316 with [redacted]')
})

test('settings that are no secret stay as they are', () => {
  const options = {
    url: 'http://db:8080/@scope/x',
    maxTokens: 5,
    MAX_TOKENS: '10000000',
    useAuth: true,
    authMode: 'basic',
    tokenUrl: 'https://login.example/realms/a1/token',
    tokenizer: 'o200k_base',
  }
  learnSecrets(options, { PWD: '/home/project' })
  expect(redactSettings(options)).toEqual(options)
  expect(redact('in /home/project')).toBe('in /home/project')
})

test('a variable that names a field renames none in a record', () => {
  learnSecrets({ METRIC_KEY: 'evidenceRecall', ID_KEY: 'sessionId' })
  const record = { scores: { evidenceRecall: 1 }, memories: [{ sessionId: 's1' }] }
  expect(JSON.parse(redactedJson(record))).toEqual(record)
})
