import { createHttp, defineAdapter, optionOrEnv, requireEnv } from '../src/kit.ts'
import { withPreset } from './shared/options.ts'
import { openCloudStore } from './supermemory/cloud.ts'
import { openServerStore } from './supermemory/server.ts'
import { supermemoryOptions } from './supermemory/shared.ts'

const EDITIONS = {
  cloud: { url: 'https://api.supermemory.ai', version: 'API v5', openStore: openCloudStore },
  server: { url: 'http://localhost:6767', version: 'API v3/v4', openStore: openServerStore },
}

export default defineAdapter({
  name: 'supermemory',
  about: {
    summary: 'Supermemory: the cloud, or its self-hosted server',
    kind: 'hosted',
    env: {
      SUPERMEMORY_API_KEY: 'API key; the server prints one at its first start',
      SUPERMEMORY_BASE_URL: 'Another address than the edition’s default',
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'contract',
      detail:
        'Test doubles, and the official SDK (supermemory 5.0.1 for the cloud, 3.62.0 for the ' +
        'server); not the live service or server.',
    },
    experimental:
      'The server edition’s listing and deletion routes are in its docs, but in no SDK.',
  },
  traits: {
    maxTopK: 100,
    dates: 'native',
    readiness: 'signal',
    persistent: true,
    paidIngest: true,
  },
  options: withPreset(supermemoryOptions, { search: 'hybrid', eventDates: true, threshold: 0.3 }),
  create(options) {
    const { url, version, openStore } = EDITIONS[options.edition]
    const apiKey = requireEnv('supermemory', options.apiKey, 'SUPERMEMORY_API_KEY')
    const http = createHttp({
      service: 'Supermemory',
      baseUrl: optionOrEnv(options.baseUrl, 'SUPERMEMORY_BASE_URL') ?? url,
      headers: { authorization: `Bearer ${apiKey}` },
      keyCure: 'Check SUPERMEMORY_API_KEY.',
    })
    return {
      version: `${version}, ${options.dreaming} dreaming`,
      open: (scope) => openStore(http, scope, options),
    }
  },
})
