import { expect, test } from 'vitest'
import { runRegressions } from '../e2e/analysis/regressions.ts'
import { sharedPath } from './shared.ts'

test('on real LoCoMo, lost sessions and a damaged ranking are blocked and explained', async () => {
  const dataset = sharedPath('datasets', 'locomo', 'locomo10.json')
  const { code, output, regressions } = await runRegressions({ dataset })

  expect(code, output).toBe(1)
  for (const { fault, bare, cause, run, losses, share } of regressions) {
    const name = `${fault}${bare ? ', without ids or list' : ''}`
    console.log(`${name}: ${(share * 100).toFixed(1)}% of ${losses.length} losses are ${cause}`)
    const { gate, causes, counts } = run.summary
    expect(counts.scored).toBe(1540)
    expect.soft(gate.baseline, name).toMatchObject({ verdict: 'fail', blocked: true })
    expect.soft(share, name).toBeGreaterThan(0.85)
    if (fault === 'misranking') expect.soft(causes['never-stored'], name).toBeUndefined()
  }
})
