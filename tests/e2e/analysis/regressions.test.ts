import { expect, test } from 'vitest'
import { runRegressions } from './regressions.ts'

test('the baseline gate blocks lost sessions and a damaged ranking, each with its own cause', async () => {
  const { code, output, regressions } = await runRegressions({ split: 'sample', topK: 10 })

  expect(code, output).toBe(1)
  for (const { fault, bare, cause, run, losses, share } of regressions) {
    const name = `${fault}${bare ? ', without ids or list' : ''}`
    expect(run.summary.gate, name).toMatchObject({ status: 'failed', baseline: { blocked: true } })
    // Without a list, the sample's few searches leave some causes unknown. None may be wrong.
    expect(share, name).toBeGreaterThanOrEqual(bare ? 2 / 3 : 1)
    for (const loss of losses) {
      expect(
        [
          { name: cause, estimated: bare },
          { name: 'unknown', estimated: false },
        ],
        name,
      ).toContainEqual(loss.cause)
    }
  }
  expect(output).toMatch(/never stored +\d+/)
  expect(regressions[0].run.read('summary.md')).toMatch(/Worse than the baseline.*never stored/s)
})
