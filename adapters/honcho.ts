import { createHttp, defineAdapter, optionOrEnv, requireEnv } from '../src/kit.ts'
import { honchoOptions, openStore } from './honcho/store.ts'
import { withPreset } from './shared/options.ts'

export default defineAdapter({
  name: 'honcho',
  about: {
    summary: 'Honcho: the hosted service, or a self-hosted server by its URL',
    kind: 'hosted',
    env: {
      HONCHO_API_KEY: 'API key; optional for a server without authentication',
      HONCHO_URL: 'Another address (https://api.honcho.dev)',
    },
    methods: ['list', 'clear', 'answer'],
    verified: {
      against: 'real',
      detail:
        'Honcho server 3.0.12 with a scripted model; the hosted service against a double and ' +
        'its SDK (honcho-ai 2.7.0) only.',
    },
  },
  traits: {
    maxTopK: 100,
    dates: 'native',
    readiness: 'signal',
    persistent: true,
    paidIngest: true,
  },
  options: withPreset(honchoOptions, { dream: true, observeAssistant: false, summaries: false }),
  create(options) {
    const baseUrl = optionOrEnv(options.baseUrl, 'HONCHO_URL')
    const apiKey = baseUrl
      ? optionOrEnv(options.apiKey, 'HONCHO_API_KEY')
      : requireEnv('honcho', options.apiKey, 'HONCHO_API_KEY')
    const http = createHttp({
      service: 'Honcho',
      baseUrl: baseUrl ?? 'https://api.honcho.dev',
      headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
      keyCure: 'Check HONCHO_API_KEY. It must be allowed to create workspaces.',
    })
    return {
      version: `API v3, ${options.search}${options.preset ? ', vendor preset' : ''}`,
      open: (scope) => openStore(http, scope, options),
    }
  },
})
