// The official SDKs through the gateway. Each library's own suite has its proof: describeGateway.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PRICES, startProvider } from '../support/provider.ts'
import { serve } from '../support/server.ts'
import { npmEnv, pythonEnv } from './support/install.ts'
import { scratchFolder } from './support/process.ts'
import { runSample } from './support/suite.ts'

const ENVIRONMENTS = {
  'sdk-store.js': async () => ({
    NODE_PATH: (await npmEnv('gateway-node', ['@anthropic-ai/sdk@1.25.0'])).modules,
  }),
  'sdk_store.py': async () => ({
    MEMTRIAL_PYTHON: (await pythonEnv('gateway-python', ['openai==3.76.1', 'anthropic==2.25.0']))
      .python,
  }),
}

test.each(Object.keys(ENVIRONMENTS))(
  '%s works through the gateway, and is replayed',
  async (file) => {
    const provider = await startProvider(serve)
    const proxied = []
    // Python's clients would send their requests for the gateway here, with the key.
    const proxy = await serve((request, response) => {
      proxied.push(request.url)
      response.writeHead(502).end()
    })
    const env = {
      ...(await ENVIRONMENTS[file]()),
      ...provider.env,
      OPENAI_API_KEY: 'openai-key',
      ANTHROPIC_API_KEY: 'anthropic-key',
      HTTP_PROXY: proxy.url,
      NO_PROXY: new URL(provider.url).host,
      MEMTRIAL_ANSWERER: 'extractive',
      MEMTRIAL_PRICES: JSON.stringify(PRICES),
      MEMTRIAL_BUDGET: '1000',
    }
    const scratch = scratchFolder()
    const sample = () => runSample(join(import.meta.dirname, 'gateway', file), { env }, { scratch })

    const first = await sample()
    expect(first.records[0].memories.map(({ text }) => text.slice(0, 6))).toEqual(
      Array(13).fill('héllo '),
    )
    expect(first.summary.cost).toMatchObject({
      usd: expect.closeTo(provider.usd, 6),
      partial: false,
    })
    const keys = provider.requests
      .splice(0)
      .map(({ headers }) => headers['x-api-key'] ?? headers.authorization)
    expect(new Set(keys.map((key) => key.replace('Bearer ', '')))).toEqual(
      new Set(['openai-key', 'anthropic-key']),
    )

    const second = await sample()
    expect([provider.requests, proxied]).toEqual([[], []])
    expect(second.records.map(({ memories }) => memories)).toEqual(
      first.records.map(({ memories }) => memories),
    )
  },
)
