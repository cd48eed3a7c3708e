import { readdirSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createSpyProject, outcomeOf } from '../../support/fixtures.ts'
import { answerByHash, hashOf, startModel, verdict } from '../../support/model-server.ts'
import { serve } from '../../support/server.ts'

const CONCURRENCY = 4
const CALLS = 400
const points = fc.sample(
  fc.record({ events: fc.integer({ min: 1, max: 25 }), delayMs: fc.nat(5) }),
  { seed: 42, numRuns: 20 },
)

test.skipIf(process.platform === 'win32')(
  'killed at 20 seeded points, a run gives the undisturbed result and repeats only calls in flight',
  { timeout: 600_000 },
  async () => {
    // An event is a call to the model or to the backend.
    let onEvent = () => {}
    const counted = (reply) => async (call) => {
      onEvent()
      await sleep(5)
      return reply(call)
    }
    const model = await startModel({
      answer: counted(answerByHash),
      judge: counted(({ prompt }) => verdict(hashOf(prompt) % 3 > 0)),
    })
    const backend = await serve((_, response) => response.end(onEvent()))
    const env = {
      MEMTRIAL_CACHE_MODE: 'off',
      MEMTRIAL_CONCURRENCY: String(CONCURRENCY),
      SPY: `await fetch('${backend.url}')`,
    }
    const [undisturbed, project] = [1, 2].map(() =>
      createSpyProject({ model, conversations: CALLS / 20, env }),
    )
    await undisturbed.run()
    expect(model.calls.splice(0)).toHaveLength(CALLS)

    for (const { events, delayMs } of points) {
      const running = project.start(['run', 'benches/locomo'])
      let left = events
      onEvent = () => {
        if (--left === 0) setTimeout(() => running.kill('SIGKILL'), delayMs)
      }
      expect((await running.done).signal).toBe('SIGKILL')
    }
    onEvent = () => {}

    const { code, output } = await project.run()
    expect(code, output).toBe(0)
    expect(project.runs()).toHaveLength(1)
    expect(outcomeOf(project.lastRun())).toEqual(outcomeOf(undisturbed.lastRun()))
    expect(model.calls.length).toBeLessThanOrEqual(CALLS + CONCURRENCY * points.length)
    expect(readdirSync(project.path('.backend'))).toEqual(['log'])
  },
)
