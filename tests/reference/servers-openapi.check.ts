import { expect, test } from 'vitest'
import hindsightAdapter from '../../adapters/hindsight.ts'
import memMachineAdapter from '../../adapters/memmachine.ts'
import { hindsight } from '../quick/adapters/doubles/hindsight.ts'
import { memMachineAt } from '../quick/adapters/doubles/memmachine.ts'
import { exercise } from '../quick/adapters/kit/drive.ts'
import { departuresFrom } from './openapi.ts'

test('hindsight and its double keep to the vendor’s schema', async () => {
  const options = { extraction: 'verbose', instructions: 'Keep dates.', types: ['world'] }
  const { requests } = await exercise({ adapter: hindsightAdapter, double: hindsight, options })
  // The double leaves the feature flags out of its version reply.
  const inBanks = requests.filter(({ path }) => path !== '/version')
  expect(departuresFrom('hindsight.json', inBanks)).toEqual([])
})

test('memmachine and its double keep to the vendor’s schema', async () => {
  const prefix = '/api/v2'
  const options = { semantic: true, stableMs: 0 }
  const subject = { adapter: memMachineAdapter, double: memMachineAt(prefix), options }
  const { requests } = await exercise(subject)
  expect(departuresFrom('memmachine.json', requests, { prefix })).toEqual([])
})
