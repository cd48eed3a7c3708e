import { expect, test } from 'vitest'
import mem0 from '../../adapters/mem0.ts'
import mem9 from '../../adapters/mem9.ts'
import { mem0Platform } from '../quick/adapters/doubles/mem0.ts'
import { mem9Api } from '../quick/adapters/doubles/mem9.ts'
import { exercise } from '../quick/adapters/kit/drive.ts'
import { departuresFrom } from './openapi.ts'

const platform = { adapter: mem0, double: mem0Platform }

test.each([{ instructions: 'Keep dates.' }, { infer: false, rerank: true }])(
  'mem0 and its double keep to the platform’s schema with %j',
  async (options) => {
    const { requests } = await exercise(platform, options)
    expect(departuresFrom('mem0-platform.json', requests)).toEqual([])
  },
)

test.each(['insights', 'mixed'])(
  'mem9 and its double keep to the schema with %s',
  async (search) => {
    const { requests } = await exercise({ adapter: mem9, double: mem9Api }, { search })
    expect(departuresFrom('mem9.json', requests)).toEqual([])
  },
)

test.each([
  [{ path: '/v3/memories/find/' }, 'no such operation'],
  [{ query: { limit: '3' } }, 'additional properties limit'],
  [{ body: { query: 'a', filters: {}, limit: 3 } }, 'body/limit is not in the schema'],
  [{ body: { query: 'a', filters: {}, top_k: 1001 } }, 'body/top_k must be <= 1000'],
  [{ reply: { results: [{ memory: 'a' }] } }, "must have required property 'id'"],
  [{ status: 202 }, 'never answers 202'],
])('the schema check notices %j', async (change, departure) => {
  const [search] = (await exercise(platform)).sentTo('POST /v3/memories/search/')
  const departures = departuresFrom('mem0-platform.json', [{ ...search, ...change }])
  expect(departures.join('\n')).toContain(departure)
})
