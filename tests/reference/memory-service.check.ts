import { expect, test } from 'vitest'
import adapter from '../../adapters/memory-service.ts'
import { memoryServiceWith, optionsFor } from '../quick/adapters/doubles/memory-service.ts'
import { exercise } from '../quick/adapters/kit/drive.ts'
import { departuresFrom } from './openapi.ts'

// The server's source (`Entry` in internal/model/model.go) has this field, and its schema has not.
const isKnown = (departure) => departure.endsWith('/indexedAt is not in the schema')

test.each([
  { cognition: true, runSuffix: false },
  { cognition: false, searchType: 'semantic' },
  { cognition: false, searchType: 'fulltext' },
])('memory-service and its double keep to the schemas with %j', async (options) => {
  const subject = { adapter, double: memoryServiceWith(options), options: optionsFor }
  const { requests } = await exercise(subject, options)
  const under = (prefix) => requests.filter(({ path }) => path.startsWith(prefix))
  const departures = [
    ...departuresFrom('memory-service.json', under('/v1/')),
    ...(options.cognition ? departuresFrom('memory-service-admin.json', under('/admin/v1/')) : []),
  ]
  expect(departures.filter((departure) => !isKnown(departure))).toEqual([])
})
