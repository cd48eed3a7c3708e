import { onTestFinished, vi } from 'vitest'
import { resolveSettings } from '../../../../src/config/settings.ts'
import { totalOf } from '../../../../src/contract/spend.ts'
import { createGateway } from '../../../../src/model/gateway.ts'
import { startProxy } from '../../../../src/model/proxy/proxy.ts'
import { newCache } from '../../../support/model-client.ts'
import { PRICES, startProvider } from '../../../support/provider.ts'
import { serve } from '../../../support/server.ts'

export const KEY = 'sk-the-callers-own-key-0123456789'

/** A provider that the environment names, and a cache. Each `start` is one run's proxy. */
export async function setUp(env = {}) {
  const provider = await startProvider(serve)
  const cache = newCache()
  for (const [name, value] of Object.entries({ ...provider.env, ...env })) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())

  function start(options = {}) {
    const given = { cache, prices: PRICES, ...options }
    const settings = resolveSettings({ root: cache, options: given, env: {} })
    const gateway = createGateway(settings, { info() {}, once() {}, debug() {} })
    const entries = []
    const proxy = startProxy(gateway, ['bench', 'adapter'], (entry) => entries.push(entry))
    onTestFinished(proxy.close)
    return {
      gateway,
      entries,
      during: (stage, text, run) => proxy.during({ stage, texts: () => [text] }, run),
      async close() {
        await proxy.close()
        return totalOf(entries.flatMap(({ usage }) => usage ?? []))
      },
    }
  }
  return { provider, cache, start }
}

export function post(path, body, init = {}) {
  const base = path === '/v1/messages' ? 'ANTHROPIC_BASE_URL' : 'OPENAI_BASE_URL'
  return fetch(process.env[base] + path, {
    method: 'POST',
    headers: { authorization: `Bearer ${KEY}` },
    body: JSON.stringify({ model: 'm', ...body }),
    ...init,
  })
}

export const chat = (content, more, init) =>
  post('/chat/completions', { messages: [{ role: 'user', content }], ...more }, init)

export const textOf = async (reply) => (await reply).text()
