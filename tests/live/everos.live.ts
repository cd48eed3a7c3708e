import { expect, test } from 'vitest'
import { longSession, SESSIONS } from '../quick/adapters/kit/drive.ts'
import { pythonEnv } from './support/install.ts'
import { startModel } from './support/model.ts'
import { freePort, run, scratchFolder, startServer } from './support/process.ts'
import { filledStore } from './support/store.ts'
import { describeLive } from './support/suite.ts'
import { offlineTiktoken } from './support/tiktoken.ts'

/** An episode repeats its turns, and each of its lines is an atomic fact. */
function chat({ prompt }) {
  if (prompt.includes('"boundaries"')) return { reasoning: '', boundaries: [], should_wait: false }
  if (prompt.includes('"atomic_facts"')) {
    const [, episode] = /- EPISODE_TEXT: "(.*)"\n- TIME/s.exec(prompt)
    return { atomic_facts: { time: 'then', atomic_fact: episode.split('\n') } }
  }
  if (prompt.includes('"operations"')) return { operations: [{ action: 'none' }] }
  if (prompt.includes('"explicit_info"')) {
    const fact = { category: 'Manner', description: 'Likes to chat.', evidence: 'The chat.' }
    return { explicit_info: [fact], implicit_traits: [] }
  }
  const turns = prompt.matchAll(/"speaker": (.*),\n\s*"content": (.*)/g)
  const content = Array.from(turns, ([, speaker, text]) => `${speaker}: ${text}`).join('\n')
  return { title: 'A chat', content }
}

async function start() {
  const { bin } = await pythonEnv('everos', ['everos==1.5.1'], { python: '3.12' })
  const model = await startModel({ chat, dimensions: 1024 })
  const port = await freePort()
  const root = scratchFolder()
  const endpoint = (section) => ({
    [`EVEROS_${section}__BASE_URL`]: model.url,
    [`EVEROS_${section}__API_KEY`]: model.key,
    [`EVEROS_${section}__MODEL`]: 'scripted',
  })
  await run(bin('everos'), ['init', '--root', root], { cwd: root, env: { HOME: root } })
  const env = { EVEROS_BASE_URL: `http://127.0.0.1:${port}` }
  await startServer('everos', bin('everos'), ['server', 'start', '--root', root], {
    url: `${env.EVEROS_BASE_URL}/health`,
    env: {
      ...(await offlineTiktoken()),
      ...endpoint('LLM'),
      ...endpoint('EMBEDDING'),
      EVEROS_API__PORT: String(port),
      EVEROS_MEMORIZE__MODE: 'chat',
    },
  })
  return { env, options: { stableMs: 3000 }, check: { outage: model.outage } }
}

const system = await start()

describeLive('everos', () => system)

test('reports its version, and puts the profile first when asked', async () => {
  const options = { profile: true, method: 'keyword' }
  const { adapter, ingest, search } = await filledStore('everos', system, { options })
  // The server builds a profile when an episode arrives, from those that it has already indexed.
  await ingest({ session: { ...SESSIONS[1], id: 's3' } })
  expect(adapter.version).toBe('1.5.1')
  const [first, second] = await search('greyhound')
  expect(first.text).toContain('Likes to chat.')
  expect(second.text).toContain('Ben: My sister moved to Lisbon.')
})

test('keeps every turn of an undated session that is longer than a batch', async () => {
  const sessions = [{ ...longSession(520), time: undefined }]
  const episodes = await (await filledStore('everos', system, { sessions })).list()
  expect(JSON.stringify(episodes).match(/\bp\d+x\b/g)).toHaveLength(520)
  expect(episodes[0].time).toBeUndefined()
})
