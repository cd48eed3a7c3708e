import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test, vi } from 'vitest'

const home = mkdtempSync(join(tmpdir(), 'memtrial-tokens-'))
afterAll(() => rmSync(home, { recursive: true }))
vi.mock('env-paths', () => ({ default: () => ({ data: home }) }))

/** A scope's state as a new process sees it, which knows only these secrets. */
async function stateOf(saved, secrets = {}) {
  vi.resetModules()
  const { learnSecrets } = await import('../../../src/support/redact.ts')
  const { createScopeState } = await import('../../../src/run/stores/scope-state.ts')
  learnSecrets(secrets)
  return createScopeState(saved, () => {})
}

test("a saved key never comes back as another option's of the same name", async () => {
  const llm = { apiKey: 'llm-0123456789-0123456789' }
  const store = { apiKey: 'store-abcdef-123' }
  const saved = {}
  const first = await stateOf(saved, { llm, store })
  first.set('login', store.apiKey)
  expect(JSON.stringify(saved)).not.toContain(store.apiKey)
  expect((await stateOf(saved, { llm, store })).get('login')).toBe(store.apiKey)
  const withoutStore = await stateOf(saved, { llm })
  expect(() => withoutStore.get('login')).toThrow(/needs apiKey, which is not set/)
})

test.each([
  ['database', 'postgres://me:supersecret@db/x', 'supersecret'],
  ['upload', 'https://files.example/a?sig=Zx81kq0aP3', 'Zx81kq0aP3'],
  ['jwt', 'eyJhbGciOi.abc123.def456', 'abc123'],
  ['cookie', 'sid=9f8e7d6c5b4a', '9f8e7d6c5b4a'],
])('a credential in %s stays out of the run folder, and comes back', async (key, value, secret) => {
  const saved = {}
  const first = await stateOf(saved)
  first.set(key, value)
  expect(JSON.stringify(saved)).not.toContain(secret)
  expect((await stateOf(saved)).get(key)).toBe(value)
})
