import assert from 'node:assert'
import { copyFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pythonEnv } from '../../../tests/live/support/install.ts'
import { extractAtRandom } from '../../../tests/live/support/mem0.ts'
import { startModel } from '../../../tests/live/support/model.ts'
import { cleanUp } from '../../../tests/live/support/process.ts'
import { measureVitest } from '../measure.js'

const MODEL_LATENCY_MS = 500

/** Ingests in the project that `createJobs` has made below `parent`. */
function ingest(parent, model, settings) {
  return measureVitest(join(parent, 'project'), ['benches/locomo'], {
    OPENAI_BASE_URL: model.url,
    MEMTRIAL_CACHE: join(parent, 'gateway-cache'),
    MEMTRIAL_UNTIL: 'ingest',
    ...settings,
  })
}

/** The median milliseconds of a call: direct, through the gateway, and replayed by it. */
export async function timeCalls(parent) {
  copyFileSync(join(import.meta.dirname, 'caller.js'), join(parent, 'project', 'caller.js'))
  const model = await startModel()
  const settings = { MEMTRIAL_ADAPTER: './caller.js', MEMTRIAL_SPLIT: 'sample' }
  await ingest(parent, model, settings).finally(cleanUp)
  return JSON.parse(readFileSync(join(parent, 'project', 'medians.json'), 'utf8'))
}

/** LoCoMo's histories into Mem0's Python library: with a slow model, and then replayed. */
export async function timeMem0(parent, dataset) {
  const { python } = await pythonEnv('mem0-python', ['mem0ai==2.2.1'])
  const model = await startModel({ chat: extractAtRandom, latencyMs: MODEL_LATENCY_MS })
  const settings = {
    MEMTRIAL_ADAPTER: 'mem0-python',
    MEMTRIAL_PYTHON: python,
    MEMTRIAL_DATASET: dataset,
    MEM0_DIR: join(parent, 'mem0'),
  }
  try {
    const live = await ingest(parent, model, settings)
    const calls = model.requests.splice(0).length
    const replayed = await ingest(parent, model, settings)
    assert.equal(model.requests.length, 0)
    return { calls, liveSeconds: live.seconds, replayedSeconds: replayed.seconds }
  } finally {
    await cleanUp()
  }
}
