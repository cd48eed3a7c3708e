// Needs a running Honcho server: see docs/adapters/honcho.md.
import { describe, expect, onTestFinished, test } from 'vitest'
import { longSession, QUERY, SESSIONS } from '../quick/adapters/kit/drive.ts'
import { startModel } from './support/model.ts'
import { filledStore } from './support/store.ts'
import { describeLive, runCheck } from './support/suite.ts'

const { LIVE_HONCHO_URL, LIVE_HONCHO_MODEL_PORT = 18101 } = process.env

/** Makes a conclusion of each message of the observed peer, with the time that Honcho shows. */
function chat({ prompt }) {
  const [, peer] = /Target peer:\s*\n\s*(\S+)/.exec(prompt) ?? []
  if (!peer) return 'A scripted reply.'
  const lines = prompt.match(new RegExp(`\\d{4}-[\\d-]+ [\\d:]+ ${peer}: .+`, 'g')) ?? []
  return { explicit: lines.map((content) => ({ content })) }
}

describe.runIf(LIVE_HONCHO_URL)('a running server', async () => {
  const port = LIVE_HONCHO_URL ? Number(LIVE_HONCHO_MODEL_PORT) : 0
  const model = await startModel({ port, chat, dimensions: 1536 })
  const system = { env: { HONCHO_URL: LIVE_HONCHO_URL } }

  async function filled(sessions, options = {}) {
    const probe = await filledStore('honcho', system, { sessions, options })
    onTestFinished(() => probe.call(probe.store.clear))
    return { ...probe, texts: async () => (await probe.list()).map(({ text }) => text).sort() }
  }

  describeLive('honcho', () => system)
  describeLive('honcho as its makers run it', () => ({ ...system, options: { preset: 'vendor' } }))
  const byMessages = { ...system, options: { search: 'messages' } }
  describeLive('honcho by messages', () => byMessages, { sample: false })

  test('passes memtrial check', () => runCheck('honcho', system))

  test('each of ten steps is extracted by the time it is ready', async () => {
    const { ingest, texts } = await filled([])
    for (const [index, turn] of longSession(10).turns.entries()) {
      await ingest({ session: { id: `s${index}`, turns: [turn] } })
      expect(String(await texts())).toContain(turn.text)
    }
  })

  test('a session of several batches is extracted whole', async () => {
    const { texts } = await filled([longSession(130)])
    expect(new Set(String(await texts()).match(/p\d+x/g)).size).toBe(130)
  })

  test('the extractor sees both speakers, and their own day', async () => {
    const { texts } = await filled([{ ...SESSIONS[0], localTime: '2023-05-09T01:56:00+12:00' }])
    expect(await texts()).toEqual([
      '2023-05-09 01:56:00 Ana: I adopted a greyhound called Biscuit.',
      '2023-05-09 01:56:00 Ben: My sister moved to Lisbon.',
    ])
  })

  test('the vendor preset leaves an assistant unobserved, and waits for the dream', async () => {
    const turns = SESSIONS[0].turns.map((turn) => ({ ...turn, speaker: undefined }))
    const before = model.requests.length
    const { texts } = await filled([{ ...SESSIONS[0], turns }], { preset: 'vendor' })
    expect(await texts()).toEqual([expect.stringContaining('Biscuit')])
    expect(model.requests.slice(before).some(({ body }) => body.tools)).toBe(true)
  })

  test('answers natively', async () => {
    const { store, call } = await filled(SESSIONS)
    expect((await call((context) => store.answer(QUERY, context))).text).toBe('A scripted reply.')
  })

  test('a model that fails in a later step is an error, though the queue hides it', async () => {
    const { ingest } = await filled(SESSIONS)
    onTestFinished(model.outage())
    const [turn] = SESSIONS[1].turns
    const session = { id: 's3', turns: [{ ...turn, text: turn.text.repeat(30) }] }
    await expect(ingest({ session })).rejects.toThrow('from 1 of 1 new sessions')
  })
})
