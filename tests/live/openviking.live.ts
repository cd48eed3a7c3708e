import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { longSession, SESSIONS } from '../quick/adapters/kit/drive.ts'
import { pythonEnv } from './support/install.ts'
import { startModel } from './support/model.ts'
import { freePort, scratchFolder, startServer } from './support/process.ts'
import { filledStore } from './support/store.ts'
import { describeLive } from './support/suite.ts'
import { offlineTiktoken } from './support/tiktoken.ts'

const KEY = 'live-test-key'
const LAST_WORDS = 'Farewell, model.'

/** Each message of the user becomes an event, as the server's templates demand. The server takes them as a small program. */
function chat({ prompt, user }) {
  if (!prompt.includes('sdk.commit()')) return 'A summary.'
  const events = Array.from(
    user.matchAll(/^\[(\d+)\]\[user\]\[.*?\]: (.*)/gm),
    ([, index, text]) => {
      const fields = { event_name: `remark_${index}`, goal: 'chat', summary: text, ranges: index }
      const named = Object.entries(fields).map(
        ([name, value]) => `${name}=${JSON.stringify(value)}`,
      )
      return `sdk.create_events(${named.join(', ')})`
    },
  )
  return [...events, 'sdk.commit()'].join('\n')
}

async function start() {
  const { bin } = await pythonEnv('openviking', ['openviking==0.5.2'], { python: '3.12' })
  const model = await startModel({
    chat(request) {
      // The model goes down between extraction and indexing.
      if (request.user.includes(LAST_WORDS)) model.outage()
      return chat(request)
    },
  })
  const port = await freePort()
  const cwd = scratchFolder()
  const endpoint = {
    provider: 'openai',
    api_base: model.url,
    api_key: model.key,
    model: 'scripted',
  }
  const config = {
    server: { host: '127.0.0.1', port, auth_mode: 'trusted', root_api_key: KEY },
    storage: { workspace: cwd, agfs: { backend: 'local' }, vectordb: { backend: 'local' } },
    embedding: { dense: { ...endpoint, dimension: model.dimensions, encoding_format: 'float' } },
    vlm: endpoint,
  }
  writeFileSync(join(cwd, 'ov.conf'), JSON.stringify(config))
  const env = { OPENVIKING_URL: `http://127.0.0.1:${port}`, OPENVIKING_API_KEY: KEY }
  await startServer('openviking', bin('openviking-server'), ['--config', join(cwd, 'ov.conf')], {
    url: `${env.OPENVIKING_URL}/health`,
    cwd,
    env: await offlineTiktoken(),
  })
  return { env, check: { outage: model.outage } }
}

const system = await start()

describeLive('openviking', () => system)

test('reports its version, and passes the batch limit and one page', async () => {
  const sessions = [longSession(110)]
  const { adapter, list, search } = await filledStore('openviking', system, { sessions })
  expect(adapter.version).toBe('0.5.2')
  expect(await list()).toHaveLength(110)
  expect(new Set(JSON.stringify(await list()).match(/\bp\d+x\b/g)).size).toBe(110)
  expect(await search('pebble', 50)).toHaveLength(50)
})

test('a memory that could not be indexed is an error', async () => {
  const sessions = [{ ...SESSIONS[0], turns: [{ id: 't', role: 'user', text: LAST_WORDS }] }]
  await expect(filledStore('openviking', system, { sessions })).rejects.toThrow(/job .* failed/)
})
