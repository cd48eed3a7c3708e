import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { connect, newCache, reply } from '../../support/model-client.ts'
import { startModel } from '../../support/model-server.ts'

/** `load` gives the server other weights, which answer with their own name. */
async function startServer(describe) {
  const server = await startModel()
  function load(weights) {
    const { listing, ...fields } = describe(weights)
    const answer = () => reply(weights, fields)
    Object.assign(server, { answer, probe: answer, listing: { data: listing } })
  }
  load('big')
  return Object.assign(server, { load })
}

const byFile = (weights) => ({ model: `${weights}.gguf` })

test.each([
  ['its file', byFile],
  [
    "llama.cpp's list",
    (weights) => ({
      system_fingerprint: 'b1-c',
      listing: [{ id: 'm', meta: { n_params: 1, size: weights.length } }],
    }),
  ],
  [
    "Ollama's list",
    (weights) => ({
      model: 'm',
      system_fingerprint: 'fp_ollama',
      listing: [{ id: 'n' }, { id: 'm:latest', created: weights.length }],
    }),
  ],
])('other weights, known by %s, get their own replies', async (_, describe) => {
  const server = await startServer(describe)
  const cache = newCache()
  for (const weights of ['big', 'tiny', 'big', 'tiny']) {
    server.load(weights)
    const { ask } = connect(server, { cache })
    expect(await Promise.all([ask('One'), ask('Two')])).toEqual([weights, weights])
  }
  expect([server.calls.length, server.probes]).toEqual([4, 3])
})

test('a swap during a run stops it', async () => {
  const server = await startServer(byFile)
  const { ask, context } = connect(server)
  await ask('One')
  server.load('tiny')
  await expect(ask('Two')).rejects.toThrow('from big.gguf to tiny.gguf')
  expect(context.stop.reason).toBeDefined()
})

test.each([
  ['needs no probe', () => ({ model: 'm-2026-01-31' }), 0],
  ['is probed if another model answered to it', byFile, 1],
])('a pinned name %s', async (_, describe, probes) => {
  const server = await startServer(describe)
  const options = { cache: newCache(), endpoint: { model: 'm-2026-01-31' } }
  await connect(server, options).ask()
  const { ask, exchanges } = connect(server, options)
  await ask()
  expect([server.calls.length, server.probes, exchanges[0].unconfirmed]).toEqual([
    1,
    probes,
    undefined,
  ])
})

test('when the probe fails, the cache serves one model, and marks its replies', async () => {
  const server = await startServer(byFile)
  const cache = newCache()
  await connect(server, { cache }).ask('One')
  server.load('tiny')
  await connect(server, { cache }).ask('Two')
  server.answer = server.probe = () => ({ status: 401 })
  const { ask, exchanges, context } = connect(server, { cache })
  expect([await ask('One'), exchanges[0].unconfirmed, context.stop.reason]).toEqual([
    'big',
    true,
    undefined,
  ])
  await expect(ask('Two')).rejects.toThrow('401')
})

test('a refresh marks its replies for the runs that have other cases too', async () => {
  const server = await startModel()
  const cache = newCache()
  async function run(cases, cacheMode = 'use') {
    const { ask, exchanges } = connect(server, { cache, cases, cacheMode })
    for (const id of cases) await ask(id)
    return cases.filter((_, place) => exchanges[place].replaced)
  }
  await run(['a', 'b', 'c'])
  await run(['a', 'b'], 'refresh')
  expect(await run(['a', 'b', 'c'])).toEqual(['a', 'b'])
  expect(await run(['b', 'c'])).toEqual(['b'])
  expect(await run(['a'])).toEqual([])
  await run(['a', 'b', 'c'], 'refresh')
  expect(await run(['a', 'b', 'c'])).toEqual([])
})

test('a cache that cannot be read is one message, and the run goes on', async () => {
  const file = join(newCache(), 'file')
  writeFileSync(file, '')
  const { ask, warnings } = connect(await startModel({ answer: () => 'Yes' }), {
    cache: join(file, 'cache'),
  })
  expect([await ask('One'), await ask('Two')]).toEqual(['Yes', 'Yes'])
  expect(warnings).toEqual([expect.stringContaining('set MEMTRIAL_CACHE')])
})
