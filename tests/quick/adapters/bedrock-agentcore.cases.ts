import { expect, test } from 'vitest'
import adapter from '../../../adapters/bedrock-agentcore.ts'
import { agentCore, MEMORY_ID } from './doubles/bedrock-agentcore.ts'
import { describeHttpAdapter, ingest, longSession, QUERY, SESSIONS, start } from './kit/index.ts'

export const subject = {
  adapter,
  double: agentCore,
  quiet: true,
  options: ({ url, key }) => ({
    baseUrl: url,
    region: 'us-east-1',
    memoryId: MEMORY_ID,
    credentials: { accessKeyId: key, secretAccessKey: 'not-a-secret' },
    stableMs: 30,
  }),
}

/** Run with a stand-in for the SDK by `npm test`, and with the real SDK by the live suite. */
export function describeAgentCore() {
  describeHttpAdapter('bedrock-agentcore', subject)

  test('a session’s date goes in natively and comes back, unless events are dated now', async () => {
    const timeWith = async (eventTime) => {
      const { store, call } = await start(subject, { eventTime })
      await ingest(store)
      const [hit] = await store.search(QUERY, call)
      expect(hit.text).toBe('[8 May 2023] Ana: I adopted a greyhound called Biscuit.')
      return hit.time
    }
    expect(await timeWith('session')).toBe(SESSIONS[0].time)
    expect(await timeWith('now')).toBeUndefined()
  })

  test('a search reads as many pages as top-k needs', async () => {
    const { store, call } = await start(subject)
    await ingest(store, [longSession(120)])
    expect(await store.search({ text: 'pebble', topK: 100 }, call)).toHaveLength(100)
  })

  test('a turn above the size of a message is split, and nothing is lost', async () => {
    const { double, store } = await start(subject)
    const turns = [{ ...SESSIONS[0].turns[0], text: '語'.repeat(40_000) }]
    await ingest(store, [{ ...SESSIONS[0], turns }])
    expect(JSON.stringify(double.memory.all()).match(/語/g)).toHaveLength(40_000)
  })

  test('clear deletes the events too, and notices a record that was kept', async () => {
    const { double, store, call } = await start(subject)
    await ingest(store)
    double.memory.failing = true
    await expect(store.clear(call)).rejects.toThrow('kept a record')
    const deletions = double.requests.filter(({ method }) => method === 'DELETE')
    expect(deletions.map(({ status }) => status)).toEqual([200, 200])
  })

  test('a 403 stops the run', async () => {
    const { double, store, call } = await start(subject)
    double.failWith(403)
    await expect(store.search(QUERY, call)).rejects.toMatchObject({ kind: 'fatal' })
  })

  test.each(['/shared/', '/bench/{actorId}', '/{memoryStrategyId}/{actorId}/'])(
    'the namespace %s is refused',
    (namespace) => expect(start(subject, { namespace })).rejects.toThrow('{actorId}/'),
  )
}
