import { describe, expect, test } from 'vitest'
import { startProcessor } from './memory-service/processor.ts'
import { atEnd } from './support/process.ts'
import { filledStore } from './support/store.ts'
import { describeLive } from './support/suite.ts'

// No registry has the server. These name one that runs with the keys and realm of its Compose file.
const { LIVE_MEMORY_SERVICE_URL: baseUrl, LIVE_KEYCLOAK_URL, LIVE_COGNITION_URL } = process.env
const ADMIN_KEY = 'cognition-processor-key-123'

const login = LIVE_KEYCLOAK_URL ? { keycloak: { url: LIVE_KEYCLOAK_URL } } : { login: 'trusted' }
const systemWith = (options) => ({ options: { baseUrl, ...login, ...options } })

describe.skipIf(!baseUrl)('the server at LIVE_MEMORY_SERVICE_URL', () => {
  const semantic = systemWith({ cognition: false })
  describeLive('memory-service on raw turns', () => semantic)
  describeLive('memory-service with full-text search', () =>
    systemWith({ cognition: false, searchType: 'fulltext' }),
  )

  test('a semantic hit has the whole turn, also in a reopened store', async () => {
    const text = `${'We walked on. '.repeat(30)}I adopted a greyhound.`
    const sessions = [{ id: 's1', turns: [{ id: 't1', role: 'user', text }] }]
    const { adapter, scope } = await filledStore('memory-service', semantic, { sessions })
    const call = { signal: AbortSignal.timeout(60_000), retries: 5 }
    const reopened = await adapter.open(scope, call)
    const hits = await reopened.search({ text: 'greyhound', topK: 5 }, call)
    await reopened.clear(call)
    expect(hits).toMatchObject([{ text: `user: ${text}`, turnIds: ['t1'] }])
  })

  describeLive('memory-service with cognition', async () => {
    if (LIVE_COGNITION_URL) return systemWith({ cognitionUrl: LIVE_COGNITION_URL })
    const processor = await startProcessor(baseUrl, ADMIN_KEY)
    atEnd(processor.close)
    return systemWith({ cognitionUrl: processor.url, pollMs: 1000, stableMs: 10_000 })
  })
})
