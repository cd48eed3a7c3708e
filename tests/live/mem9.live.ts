import { describe, expect, test } from 'vitest'
import { longSession } from '../quick/adapters/kit/drive.ts'
import { filledStore } from './support/store.ts'
import { describeLive } from './support/suite.ts'

// No registry has the server. These name one that runs, with its models, and a tenant of it.
const { LIVE_MEM9_URL: baseUrl, LIVE_MEM9_TENANT: apiKey } = process.env
const system = { options: { baseUrl, apiKey } }

describe.skipIf(!baseUrl)('the server at LIVE_MEM9_URL', () => {
  describeLive('mem9', () => system)

  test('a session with more facts than one request keeps is whole', async () => {
    const { list, call, store } = await filledStore('mem9', system, { sessions: [longSession(60)] })
    const texts = (await list()).map(({ text }) => text).join(' ')
    await call(store.clear)
    expect(new Set(texts.match(/p\d+x/g)).size).toBe(60)
  })

  test('a bad key stops the run', async () => {
    const options = { apiKey: 'no-such-tenant' }
    await expect(filledStore('mem9', system, { options })).rejects.toThrow('Check MEM9_API_KEY')
  })
})
