import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { resolveEndpoints } from '../../../src/config/endpoints.ts'
import { settingsSchema } from '../../../src/config/schema.ts'
import { checkNames, resolveSettings } from '../../../src/config/settings.ts'
import { variableName } from '../../../src/config/variables.ts'

const settingsOf = (env, options = {}) => resolveSettings({ root: '.', options, env }, 'locomo')

test('a benchmark’s own setting wins over a general one, and a variable over an option', () => {
  const options = { topK: 1, benchmarks: { locomo: { topK: 2 }, beam: { topK: 9 } } }
  expect(settingsOf({ MEMTRIAL_TOP_K: '' }, options).topK).toBe(2)
  expect(settingsOf({ MEMTRIAL_TOP_K: '3' }, options).topK).toBe(3)
  expect(settingsOf({ MEMTRIAL_TOP_K: '3', MEMTRIAL_LOCOMO_TOP_K: ' 4 ' }, options).topK).toBe(4)
})

test.each([
  ['MEMTRIAL_OFFLINE', 'Yes', { offline: true }],
  ['MEMTRIAL_OFFLINE', '0', { offline: false }],
  ['MEMTRIAL_RUN', '2024', { run: '2024' }],
  ['MEMTRIAL_JUDGE', 'Lexical', { judge: 'lexical' }],
  ['MEMTRIAL_SCENARIOS', '0, 2-3,', { scenarios: ['0', '2-3'] }],
  ['MEMTRIAL_ADAPTER', 'bm25, ./a.ts', { adapter: [{ name: 'bm25' }, { name: './a.ts' }] }],
  ['MEMTRIAL_JUDGE_PARAMS', '{"seed":1}', { judgeParams: { seed: 1 } }],
])('%s=%s is read as its type', (name, value, expected) => {
  expect(settingsOf({ [name]: value })).toMatchObject(expected)
})

test.each([
  [{ MEMTRIAL_TOP_K: 'ten' }, {}, /MEMTRIAL_TOP_K has a bad value/],
  [{ MEMTRIAL_TOP_K: '0' }, {}, /MEMTRIAL_TOP_K has a bad value/],
  [{ MEMTRIAL_JUDGE: 'lexicl' }, {}, /Did you mean "?lexical/],
  [{ MEMTRIAL_RUN: '../up' }, {}, /a name, not a path/],
  [{ MEMTRIAL_FROM: 'judge' }, {}, /Set MEMTRIAL_REPLAY/],
  [{}, { topk: 3 }, /Did you mean "?topK/],
])('%j with %j is refused', (env, options, message) => {
  expect(() => settingsOf(env, options)).toThrow(message)
})

test('a misspelt variable or benchmark is refused with the nearest name', () => {
  const check = (env, options) => () => checkNames({ root: '.', options, env }, [])
  expect(check({ MEMTRIAL_TRESHOLDS: 'a' }, {})).toThrow('Did you mean MEMTRIAL_THRESHOLDS?')
  expect(check({}, { benchmarks: { lokomo: {} } })).toThrow(/Did you mean "?locomo/)
})

test('the manual names every setting', () => {
  const page = readFileSync(new URL('../../../docs/settings.md', import.meta.url), 'utf8')
  const names = Object.keys(settingsSchema.shape).map((key) =>
    variableName(key).replace('MEMTRIAL_', ''),
  )
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([])
})

describe('endpoints', () => {
  const endpointsOf = (env) => resolveEndpoints(settingsOf(env), env)
  const LOCAL = 'http://localhost:1/v1'

  test('a key alone gives a pinned model for both roles, and nothing gives none', () => {
    const expected = { model: 'gpt-6-luna', apiKey: 'k' }
    expect(endpointsOf({ OPENAI_API_KEY: 'k' })).toMatchObject({
      answer: expected,
      judge: expected,
    })
    expect(endpointsOf({ OPENAI_API_KEY: '' })).toEqual({})
  })

  test.each(['MEMTRIAL_ANSWER', 'ANSWER'])(
    'a key never goes to the host in %s_BASE_URL',
    (name) => {
      const env = { OPENAI_API_KEY: 'k', [`${name}_BASE_URL`]: LOCAL, [`${name}_MODEL`]: 'mine' }
      const expected = { baseUrl: LOCAL, apiKey: undefined, model: 'mine' }
      expect(endpointsOf(env)).toMatchObject({ answer: expected, judge: expected })
    },
  )

  test('the judge keeps its own server and key, and its model when the answer model changes', () => {
    const { answer, judge } = endpointsOf({ OPENAI_API_KEY: 'k', EVAL_BASE_URL: LOCAL })
    expect([answer.apiKey, judge.apiKey, judge.baseUrl]).toEqual(['k', undefined, LOCAL])
    const changed = endpointsOf({ OPENAI_API_KEY: 'k', MEMTRIAL_ANSWER_MODEL: 'gpt-4.1' })
    expect(changed.judge.model).toBe('gpt-6-luna')
  })
})

test('a key that could be for either of two hosts is refused, and equal URLs share one', () => {
  const url = 'http://localhost:1/v1'
  const endpointsOf = (env) => resolveEndpoints(settingsOf(env), env)
  expect(() => endpointsOf({ OPENAI_BASE_URL: url, MEMTRIAL_ANSWER_API_KEY: 'k' })).toThrow(
    'Set MEMTRIAL_ANSWER_BASE_URL',
  )
  expect(() => endpointsOf({ ANSWER_BASE_URL: url, EVAL_API_KEY: 'k' })).toThrow(
    'Set EVAL_BASE_URL',
  )
  const shared = { ANSWER_BASE_URL: url, ANSWER_API_KEY: 'k', MEMTRIAL_JUDGE_BASE_URL: `${url}/` }
  expect(endpointsOf(shared).judge.apiKey).toBe('k')
})

test('a split in a variable replaces the config’s data file', () => {
  expect(settingsOf({ MEMTRIAL_SPLIT: 'sample' }, { dataset: 'a.json' }).dataset).toBe(undefined)
})

test('overrides win over every source, unless undefined, and a bad one names the command line', () => {
  const env = { MEMTRIAL_LOCOMO_TOP_K: '4', MEMTRIAL_LIMIT: '7' }
  const withOverrides = (overrides) =>
    resolveSettings({ root: '.', options: {}, env, overrides }, 'locomo')
  expect(withOverrides({ topK: 5, limit: undefined })).toMatchObject({ topK: 5, limit: 7 })
  expect(() => withOverrides({ topK: 0 })).toThrow(/^In the command line: topK/)
})
