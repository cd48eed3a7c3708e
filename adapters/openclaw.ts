import { defineAdapter } from '../src/kit.ts'
import { BACKENDS } from './openclaw/backends.ts'
import { createHomes } from './openclaw/home.ts'
import { openclawOptions, resolveSetup } from './openclaw/setup.ts'
import { openStore } from './openclaw/store.ts'
import { MODEL_VARIABLES } from './shared/options.ts'

export default defineAdapter({
  name: 'openclaw',
  about: {
    summary: 'OpenClaw’s gateway with memory-core, memory-lancedb or memory-lancedb-pro',
    kind: 'self-hosted',
    env: {
      OPENCLAW_INSTALL_DIR: 'The folder in which the openclaw package was installed',
      OPENCLAW_NODE: 'The Node.js program that runs it',
      ...MODEL_VARIABLES,
    },
    methods: ['clear', 'answer'],
    verified: {
      against: 'real',
      detail:
        'openclaw 2026.9.6 with memory-core and 2026.4.2 with memory-lancedb, with a scripted ' +
        'model; memory-lancedb-pro 1.1.0-beta.11 once on 2026.4.2, outside the live suite.',
    },
  },
  traits: { dates: 'text', readiness: 'signal', concurrency: 4, paidIngest: true },
  options: openclawOptions,
  create(options) {
    const setup = resolveSetup(options)
    const homes = createHomes(setup)
    return {
      version: setup.version,
      traits: { maxTopK: BACKENDS[options.backend].maxTopK },
      open: (scope) => openStore(scope, setup, homes),
      close: homes.removeAll,
    }
  },
})
