import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { fill } from '../../../adapters/mcp/mapping.ts'
import { readMemories } from '../../../adapters/mcp/results.ts'
import mcp from '../../../adapters/mcp.ts'
import { checkAdapter } from '../../../src/adapter/conformance/check.ts'

const command = [process.execPath, join(import.meta.dirname, 'doubles', 'mcp-server.js')]
const call = { signal: new AbortController().signal }
const step = (tool, given) => ({ tool, arguments: given })
const unscoped = {
  add: step('add_memory', { content: '{text}', title: '{id}' }),
  search: step('search_memory', { query: '{query}', limit: '{topK}' }),
}
const scoped = {
  add: step('add_memory', { ...unscoped.add.arguments, user_id: '{scope}' }),
  search: step('search_memory', { ...unscoped.search.arguments, user_id: '{scope}' }),
}

async function create(options) {
  const adapter = await mcp({ command, ...options })
  onTestFinished(() => adapter.close?.(call))
  return adapter
}

async function expectConformance(options, ...passed) {
  const checks = await checkAdapter(await create(options), { settleMs: 10 })
  const named = (wanted) => checks.filter(({ status }) => status === wanted)
  expect(named('failed')).toEqual([])
  expect(named('passed').map(({ name }) => name)).toEqual(
    expect.arrayContaining(['scopes do not leak', 'failures surface', ...passed]),
  )
}

test('with no mapping, it lists the tools and proposes one that conforms', async () => {
  const { message } = await create({}).catch((error) => error)
  expect(message).toContain('forget(user_id)')
  const proposal = JSON.parse(/^\{.*^\}/ms.exec(message)[0])
  expect(proposal).toEqual(scoped)
  await expectConformance(proposal)
})

test('over streamable HTTP, with headers, sources and a tool that clears', async () => {
  const options = {
    url: 'http://127.0.0.1:{port}/mcp',
    add: scoped.add,
    search: { ...scoped.search, results: { turnIds: 'title' } },
    clear: step('forget', { user_id: '{scope}' }),
  }
  await expect(create(options)).rejects.toMatchObject({ kind: 'fatal', status: 401 })
  const headers = { Authorization: 'Bearer open' }
  await expectConformance({ ...options, headers }, 'hits name their source', 'clear clears')
})

test('a process for each scope keeps them apart', () =>
  expectConformance({ ...unscoped, isolation: 'process', env: { DATA: '{folder}/data.json' } }))

describe('a set-up is refused', () => {
  test.each([
    [unscoped, 'add.arguments has no {scope}'],
    [{ ...scoped, clear: step('forget', {}) }, 'clear.arguments has no {scope}'],
    [{ ...unscoped, isolation: 'process', url: 'http://127.0.0.1:9' }, '{port}'],
    [{ ...scoped, add: step('add_memory', { content: '{txt}' }) }, 'Did you mean "text"'],
    [{ ...scoped, clear: step('forget', { userId: '{scope}' }) }, 'Did you mean "user_id"'],
    [{ ...scoped, env: { BLIND: '1' } }, 'came back from another'],
  ])('with %j', (options, message) => expect(create(options)).rejects.toThrow(message))

  test('whose processes share a database', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'memtrial-'))
    onTestFinished(() => rmSync(folder, { recursive: true }))
    const options = { ...unscoped, isolation: 'process', env: { DATA: join(folder, 'data.json') } }
    await expect(create(options)).rejects.toThrow('came back from another')
  })
})

test('a failure is never an empty result, however the server reports it', async () => {
  const store = await (await create(scoped)).open({ id: 'one' }, call)
  const search = (text) => store.search({ text, topK: 1 }, call)
  await expect(search('throw')).rejects.toThrow('The index is locked.')
  await expect(search('excuse')).rejects.toThrow('The reply: # Search failed')
  await expect(search('crash')).rejects.toMatchObject({
    kind: 'fatal',
    message: expect.stringContaining('exited with code 3'),
  })
})

test('a conversation is never read as a template', () => {
  const values = { text: '{scope} $& {x}', scope: 's', topK: 3 }
  expect(fill({ a: ['{text}!'], b: '{topK}' }, values)).toEqual({ a: ['{scope} $& {x}!'], b: 3 })
})

describe('results', () => {
  const pattern = /^\d+\. (?<text>.*?) \[(?<score>[\d.]+)\]$/ms
  const empty = /^No hits/ms

  test.each([
    [{ texts: ['["a"]'] }, {}, [{ text: 'a' }]],
    [{ texts: [], structured: { result: { results: [{ memory: 'a' }] } } }, {}, [{ text: 'a' }]],
    [
      { texts: ['{"x":[{"m":{"t":"a"},"n":7}]}'] },
      { path: 'x', text: 'm.t', id: 'n' },
      [{ text: 'a', id: '7' }],
    ],
    [{ texts: ['{"text":"a"}', '{"text":"b"}'] }, { path: '' }, [{ text: 'a' }, { text: 'b' }]],
    [{ texts: ['Found:\n1. a\nb [0.5]'] }, { pattern, empty }, [{ text: 'a\nb', score: 0.5 }]],
    [{ texts: ['1. a\nNo hits [1]'] }, { pattern, empty }, [{ text: 'a\nNo hits', score: 1 }]],
    [{ texts: ['No hits.'] }, { pattern, empty }, []],
  ])('are read from %j', (reply, results, memories) => {
    expect(readMemories(reply, results)).toEqual(memories)
  })

  test.each([
    ['Error: no index', { pattern, empty }],
    ['{"warnings":[]}', {}],
    ['[{"body":"a"}]', {}],
  ])('are not made up from %s', (text, results) => {
    expect(() => readMemories({ texts: [text] }, results)).toThrow(text)
  })
})
