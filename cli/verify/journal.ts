// A run's journal in the place of its models.
import { closeSync, existsSync, openSync } from 'node:fs'
import { join } from 'node:path'
import type { Endpoint, Role } from '../../src/config/endpoints.ts'
import type { ChatMessage, Exchange } from '../../src/model/exchange.ts'
import type { Gateway, GatewayRequest } from '../../src/model/gateway.ts'
import { createModel, type Model } from '../../src/model/model.ts'
import { type CallRecord, withContext } from '../../src/results/calls.ts'
import { parseEntry } from '../../src/results/ledger.ts'
import { type Place, readLineAt, readLines } from '../../src/results/lines.ts'
import { FILES } from '../../src/results/run-folder.ts'
import { canonicalJson } from '../../src/support/hash.ts'

export interface CallIndex {
  cases: string[]
  /** All of a case's lines, also those that later ones replace. */
  callsOf(id: string): CallRecord[]
}

/** Keeps only the lines' places in memory. What a crash has torn is dropped, as in a resume. */
export function indexCalls(folder: string): CallIndex {
  const path = join(folder, FILES.calls)
  const places = new Map<string, Place[]>()
  for (const { text, start, end } of readLines(path)) {
    const call = parseEntry<CallRecord>(text.trim())
    if (typeof call?.reply?.text !== 'string' || !Array.isArray(call.messages)) continue
    places.set(call.case, [...(places.get(call.case) ?? []), { start, end }])
  }
  function callsOf(id: string): CallRecord[] {
    if (!places.has(id) || !existsSync(path)) return []
    const file = openSync(path, 'r')
    try {
      return (places.get(id) ?? []).map((place) => JSON.parse(readLineAt(file, place).trim()))
    } finally {
      closeSync(file)
    }
  }
  return { cases: [...places.keys()], callsOf }
}

/** The replies that stand: the last for each request, unless it was unusable or taken back. */
export function standing(calls: CallRecord[]): CallRecord[] {
  return [...new Map(calls.map((call) => [call.key, call])).values()].filter(({ valid }) => valid)
}

/** What one case's requests find in the journal. */
export interface Hearing {
  calls: CallRecord[]
  /** The case's memories as a model saw them. */
  context: string
  /** `isFiled`: under the key that the manifest's model, URL and parameters give. */
  used: { call: CallRecord; isFiled: boolean }[]
  /** The prompts that the journal does not have. */
  unheard: { role: Role; text: string }[]
}

/** The real model client, whose gateway has only the current hearing's replies and calls nobody. */
export function journalModel(endpoint: Endpoint, gateway: Gateway, current: () => Hearing): Model {
  const { role } = endpoint
  let asked: { messages: ChatMessage[]; vote: number }

  async function send<Reply>(request: GatewayRequest<Reply>): Promise<Exchange<Reply>> {
    const { calls, context, used, unheard } = current()
    const { messages, vote } = asked
    const prompt = canonicalJson(messages)
    const alike = calls.filter(
      (call) => call.role === role && canonicalJson(withContext(call.messages, context)) === prompt,
    )
    // A key also covers the server's URL, which may differ among shards or be redacted.
    const filed = alike.find(({ key }) => key === request.key)
    const call = filed ?? alike[vote]
    if (!call) {
      unheard.push({ role, text: messages.map(({ content }) => content).join('\n') })
      throw new Error(`The journal has no reply to the ${role} prompt that was rebuilt.`)
    }
    used.push({ call, isFiled: call === filed })
    const exchange = call as Exchange<unknown> as Exchange<Reply>
    if (!request.accepts(exchange.reply))
      throw new Error(`The journal's ${role} reply cannot be read.`)
    request.account?.observe(exchange, true)
    return exchange
  }

  const model = createModel(endpoint, { ...gateway, send })
  return {
    ...model,
    ask(request) {
      // The client hands the request to its gateway before anything else can run.
      asked = { messages: request.messages, vote: request.vote ?? 0 }
      return model.ask(request)
    },
  }
}
