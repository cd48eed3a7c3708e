import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { inject } from 'vitest'
import { resolveSettings } from '../../src/config/settings.ts'
import { createGateway } from '../../src/model/gateway.ts'
import { createModel } from '../../src/model/model.ts'
import { completion } from './model-server.ts'

export const newCache = () => mkdtempSync(join(inject('sandbox'), 'model-'))

/** A model client as one command has it. Give two of them one `cache` for two runs. */
export function connect(server, { cache = newCache(), cases, onCut, endpoint, ...options } = {}) {
  const settings = resolveSettings({ root: cache, options: { cache, ...options }, env: {} })
  const warnings = []
  const log = { info() {}, once: (message) => warnings.push(message), debug() {} }
  const context = createGateway(settings, log)
  const model = createModel(
    { role: 'answer', model: 'm', baseUrl: server.url, params: {}, ...endpoint },
    context,
    { cases, onCut },
  )
  const exchanges = []
  const account = { recall() {}, observe: (exchange) => exchanges.push(exchange), charge() {} }
  const ask = (content = 'Hello') =>
    model.ask({ messages: [{ role: 'user', content }], read: (reply) => reply, account })
  return { ask, context, model, exchanges, warnings }
}

/** A scripted reply. `more` replaces fields of the completion, such as `usage` or `model`. */
export function reply(text, { finish = 'stop', ...more } = {}) {
  return { status: 200, body: { ...completion(text, 'm', '', finish), ...more } }
}

export const tokens = (input, output = 5, more = {}) => ({
  usage: { prompt_tokens: input, completion_tokens: output, ...more },
})
