import { join } from 'node:path'
import { reasoningEffortOf } from '../shared/options.ts'
import type { BackendName, Setup } from './setup.ts'

export const AGENT = 'main'
export const PROVIDER = 'memtrial'

const MAX_PLUGIN_CHARACTERS = 10_000

// OpenClaw fills these in from its environment, so that no key is written to disk.
const variable = (name: string): string => `\${${name}}`

export function secretsOf({ llm, embedder, retrieval }: Setup): Record<string, string> {
  return {
    LLM_API_KEY: llm.apiKey,
    EMBEDDER_API_KEY: embedder.apiKey,
    RERANK_API_KEY: retrieval.rerankApiKey ?? '',
  }
}

/** The contents of openclaw.json: one agent, which has the given tools and no others. */
export function configOf(setup: Setup, folder: string, tools: string[]): object {
  const { backend, pluginPath, isLegacy } = setup
  const workspace = join(folder, 'workspace')
  const agent = {
    model: { primary: `${PROVIDER}/${setup.llm.model}` },
    models: paramsOf(setup),
    skipBootstrap: true,
    heartbeat: { every: '0m' },
  }
  const common = {
    gateway: {
      mode: 'local',
      bind: 'loopback',
      auth: { mode: 'token', token: variable('OPENCLAW_GATEWAY_TOKEN') },
      controlUi: { enabled: false },
      http: { endpoints: { responses: { enabled: true } } },
    },
    plugins: {
      allow: [backend],
      load: pluginPath && { paths: [pluginPath] },
      slots: { memory: backend },
      entries: { [backend]: { enabled: true, config: PLUGINS[backend](setup, folder) } },
    },
    logging: { file: join(folder, 'openclaw.log') },
    update: { checkOnStart: false },
    discovery: { mdns: { mode: 'off' } },
  }
  const providers = { [PROVIDER]: providerOf(setup) }
  if (isLegacy) {
    return {
      ...common,
      agents: { defaults: { ...agent, workspace, memorySearch: searchOf(setup) } },
      models: { providers },
      tools: { profile: 'minimal', alsoAllow: tools, deny: ['session_status'] },
    }
  }
  return {
    ...common,
    agents: { ownership: 'explicit', defaults: agent, entries: { [AGENT]: { workspace } } },
    memory: { search: { ...searchOf(setup), rememberAcrossConversations: false } },
    models: { providers, catalogRefresh: { enabled: false } },
    tools: { toolSearch: false, allow: tools },
    telemetry: { enabled: false },
  }
}

function modelsOf({ llm, gatewayModel = llm.model }: Setup): string[] {
  return [...new Set([llm.model, gatewayModel])]
}

/** Every model is listed, since OpenClaw may refuse one that is not. */
function paramsOf(setup: Setup): object {
  const entries = modelsOf(setup).map((id) => {
    const reasoning_effort = reasoningEffortOf(id)
    return [
      `${PROVIDER}/${id}`,
      { params: reasoning_effort && { extra_body: { reasoning_effort } } },
    ]
  })
  return Object.fromEntries(entries)
}

function providerOf(setup: Setup): object {
  return {
    baseUrl: setup.llm.baseUrl,
    apiKey: variable('LLM_API_KEY'),
    api: 'openai-completions',
    models: modelsOf(setup).map((id) => ({
      id,
      name: id,
      contextWindow: 128_000,
      maxTokens: 4096,
      compat: { supportsUsageInStreaming: true },
    })),
  }
}

function searchOf({ embedder, isLegacy }: Setup): object {
  return {
    provider: isLegacy ? 'openai' : 'openai-compatible',
    model: embedder.model,
    remote: { baseUrl: embedder.baseUrl, apiKey: variable('EMBEDDER_API_KEY') },
    query: { minScore: 0 },
  }
}

function lanceOf(setup: Setup, folder: string, urlField: string): object {
  return {
    embedding: {
      [urlField]: setup.embedder.baseUrl,
      apiKey: variable('EMBEDDER_API_KEY'),
      model: setup.embedder.model,
      dimensions: setup.embedder.dimensions,
    },
    dbPath: join(folder, 'lancedb'),
    autoCapture: false,
    autoRecall: false,
  }
}

const PLUGINS: Record<BackendName, (setup: Setup, folder: string) => object> = {
  'memory-core': ({ isLegacy }) => (isLegacy ? {} : { dreaming: { enabled: false } }),
  'memory-lancedb': (setup, folder) => ({
    ...lanceOf(setup, folder, 'baseUrl'),
    captureMaxChars: MAX_PLUGIN_CHARACTERS,
    recallMaxChars: setup.isLegacy ? undefined : MAX_PLUGIN_CHARACTERS,
  }),
  'memory-lancedb-pro': (setup, folder) => ({
    ...lanceOf(setup, folder, 'baseURL'),
    retrieval: {
      ...setup.retrieval,
      rerankApiKey: setup.retrieval.rerankApiKey && variable('RERANK_API_KEY'),
    },
    decay: setup.decay,
    smartExtraction: false,
    selfImprovement: { enabled: false },
    // It would index the agent's own chats, so that one answer could inform the next.
    canonicalCorpus: { enabled: false },
  }),
}
