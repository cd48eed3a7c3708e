import { readFileSync, writeFileSync } from 'node:fs'
import fastGlob from 'fast-glob'
import { expect, test, vi } from 'vitest'
import { connect, newCache, reply, tokens } from '../../support/model-client.ts'
import { startModel } from '../../support/model-server.ts'

const CUT = /read only part of the prompt/
const promptOf = (length, question = '') =>
  `${'The ferry left on time. '.repeat(length / 24).padEnd(length, '.')}${question}`

/** Keeps `kept` tokens of a prompt over its window, and may not count what it has seen before. */
async function startServer({ window = Infinity, kept, perToken = 4, omitsPrefix = false } = {}) {
  const state = { window, last: '' }
  const answer = ({ prompt }) => {
    const isCut = prompt.length / perToken > state.window
    const seen = isCut ? prompt.slice(-(kept ?? state.window) * perToken) : prompt
    let known = 0
    while (omitsPrefix && known < seen.length - 1 && seen[known] === state.last[known]) known++
    state.last = seen
    return reply(isCut ? 'cut' : 'whole', tokens(Math.ceil((seen.length - known) / perToken)))
  }
  return Object.assign(await startModel({ answer, judge: answer }), { state })
}

/** As the first release wrote them. */
function ageEntries(cache, change = {}) {
  for (const path of fastGlob.sync('replies/v1/*/*', { cwd: cache, absolute: true })) {
    const { checked: _checked, ...entry } = JSON.parse(readFileSync(path, 'utf8'))
    writeFileSync(path, JSON.stringify({ ...entry, ...change }))
  }
}

test.each([
  ['by 1%', { window: 4096 }, 16_560],
  ['by a fifth, at an odd window', { window: 3333 }, 16_560],
  ['to half of its window', { window: 4096, kept: 2050 }, 16_560],
  ['behind a wasteful tokenizer', { window: 4096, perToken: 3 }, 13_200],
  ['behind a prefix cache', { window: 4096, omitsPrefix: true }, 24_000],
])('a prompt cut %s is an error in either role, and is not cached', async (_, options, length) => {
  const server = await startServer(options)
  const cache = newCache()
  for (const role of ['answer', 'judge'])
    await expect(
      connect(server, { cache, endpoint: { role } }).ask(promptOf(length)),
    ).rejects.toThrow(CUT)
  server.state.window = Infinity
  expect(await connect(server, { cache }).ask(promptOf(length))).toBe('whole')
})

test.each([
  [4, 16_800],
  [4, 23_000],
  [4, 90_000],
  [1.5, 8500],
])(
  'blocks dropped as by older llama.cpp are found, at %d characters a token in %d',
  async (perToken, length) => {
    const answer = ({ prompt }) => {
      const all = Math.ceil(prompt.length / perToken)
      const kept = all < 4096 ? all : 2048 + (all % 2048)
      return reply('Yes', { ...tokens(kept), system_fingerprint: 'b1-c' })
    }
    const { ask } = connect(await startModel({ answer }))
    await expect(ask(promptOf(length))).rejects.toThrow(CUT)
    expect(await ask(promptOf(4090 * perToken))).toBe('Yes')
  },
)

test('a whole English prompt does not vouch for a shorter one in another script', async () => {
  const answer = ({ prompt }) => {
    const all = Math.ceil(prompt.length / 4 + 2 * (prompt.match(/\p{sc=Han}/gu)?.length ?? 0))
    return reply('Yes', {
      ...tokens(all < 512 ? all : 256 + (all % 256)),
      system_fingerprint: 'b1-c',
    })
  }
  const { ask } = connect(await startModel({ answer }))
  expect(await ask(promptOf(1800))).toBe('Yes')
  await expect(ask('渡轮准时出发'.repeat(50))).rejects.toThrow(CUT)
})

test('two lengths with one count expose the reply that had passed', async () => {
  const server = await startServer({ window: 3333 })
  const cache = newCache()
  const flaws = []
  const onCut = (flawOf) => flaws.push(...exchanges.map(flawOf))
  const { ask, model, exchanges } = connect(server, { cache, onCut })
  expect([await ask(promptOf(2400)), await ask(promptOf(13_440))]).toEqual(['whole', 'cut'])
  await expect(ask(promptOf(13_680))).rejects.toThrow(CUT)
  expect(flaws).toEqual([undefined, expect.stringMatching(CUT)])
  expect(await model.flawOf(exchanges[1])).toMatch(CUT)
  server.state.window = Infinity
  expect(await connect(server, { cache }).ask(promptOf(13_440))).toBe('whole')
})

test.each([
  ['a thrifty tokenizer', { perToken: 6 }],
  ['a wasteful tokenizer', { perToken: 2.5 }],
  ['a prefix cache', { omitsPrefix: true }],
  ['prompts that just fit', { window: 4110 }],
])('%s raises no alarm, and costs few probes', async (_, options) => {
  const server = await startServer(options)
  const { ask } = connect(server)
  for (let number = 30; number > 0; number--)
    expect(await ask(promptOf(16_354, '?'.repeat(number)))).toBe('whole')
  expect(server.calls.length).toBeLessThanOrEqual(30 + 5)
})

test('a server that gives every prompt one count raises no alarm', async () => {
  const { ask } = connect(await startModel({ answer: () => reply('whole', tokens(1000)) }))
  expect([await ask(promptOf(24_000)), await ask(promptOf(48_000))]).toEqual(['whole', 'whole'])
})

test('a server that refuses the probe as too long does not cut', async () => {
  const overflow = { status: 400, body: { error: { type: 'exceed_context_size_error' } } }
  const answer = ({ prompt }) => (prompt.length > 16_384 ? overflow : reply('whole', tokens(4096)))
  expect(await connect(await startModel({ answer })).ask(promptOf(16_384))).toBe('whole')
})

test('an old cache keeps serving whole replies, and not cut ones', async () => {
  const server = await startServer({ perToken: 5 })
  const cache = newCache()
  await connect(server, { cache }).ask(promptOf(24_000))
  ageEntries(cache, { text: 'cached' })
  expect(await connect(server, { cache }).ask(promptOf(24_000))).toBe('cached')

  ageEntries(cache, { text: 'cut', usage: { inputTokens: 4096, outputTokens: 5 } })
  server.state.window = 4096
  await expect(connect(server, { cache }).ask(promptOf(24_000))).rejects.toThrow(CUT)
  server.state.window = Infinity
  expect(await connect(server, { cache }).ask(promptOf(24_000))).toBe('whole')
})

test('an old entry without its prefix is asked again, and casts no doubt on new replies', async () => {
  const server = await startModel({
    answer: ({ prompt }) =>
      reply('whole', tokens(prompt.startsWith('The') ? 15 : prompt.length / 4)),
  })
  const cache = newCache()
  await connect(server, { cache }).ask(promptOf(24_000))
  ageEntries(cache)
  const onCut = vi.fn()
  const { ask } = connect(server, { cache, onCut })
  expect([await ask(promptOf(24_000)), await ask(promptOf(24_024))]).toEqual(['whole', 'whole'])
  expect(onCut).not.toHaveBeenCalled()
})

test("a judge's probes do not queue behind its waiting calls", async () => {
  const server = await startServer({ perToken: 6 })
  const { ask } = connect(server, { concurrency: 1, endpoint: { role: 'judge' } })
  const first = ask(promptOf(16_000)).then(() => server.calls.length)
  await Promise.all(Array.from({ length: 30 }, (_, number) => ask(`Question ${number}`)))
  expect(await first).toBeLessThan(20)
})
