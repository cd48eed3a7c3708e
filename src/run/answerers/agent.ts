import { z } from 'zod'
import { answerRequest, textsOf } from '../../benchmark/prompts.ts'
import type { Endpoint } from '../../config/endpoints.ts'
import type { Memory } from '../../contract/adapter.ts'
import type { Decoding, Protocol, Question } from '../../contract/benchmark.ts'
import type { AgentQuery } from '../../contract/record.ts'
import { parseJson } from '../../model/completion.ts'
import { type ChatMessage, lengthOf, type ToolCall, type Tools } from '../../model/exchange.ts'
import { hashOf } from '../../support/hash.ts'
import { redactData } from '../../support/redact.ts'
import { renderContext } from '../../text/render.ts'
import type { Answerer, Ask, Found, Retriever } from './answerer.ts'

const SEARCH_TOOL = {
  type: 'function',
  function: {
    name: 'search',
    description: 'Searches the memory of past conversations, and gives the best matches.',
    parameters: {
      type: 'object',
      properties: { query: { type: 'string', description: 'What to look for.' } },
      required: ['query'],
    },
  },
}

const TEXTS = {
  instructions:
    'You reach the memories through the search tool. Search first. If the results are not enough, ' +
    'search again with other words, or for another part of the question. Then answer as the user asks.',
  limit: 'Searches allowed:',
  context: '(The memories are the results of your searches.)',
  nothing: 'No memories were found.',
  repeated: 'Found again, and shown above:',
  badCall: 'The only tool is search, and it takes JSON such as {"query": "some words"}.',
  last: 'No searches are left. Answer now.',
}

const searchCallSchema = z.object({ query: z.string().regex(/\S/) })

/** Lets the answer model write its own queries, for at most `steps` calls of the tool. */
export function agentAnswerer(protocol: Protocol, endpoint: Endpoint, steps: number): Answerer {
  /** The benchmark's own prompt, so that the answer has the form that its graders expect. */
  function openingOf(question: Question): Decoding & { messages: ChatMessage[] } {
    // A profile's prompt may lay out the memories itself.
    const { messages, ...decoding } = answerRequest(protocol, question, TEXTS.context, [
      { text: TEXTS.context },
    ])
    // Many chat templates allow only one system message.
    const system = messages.filter(({ role }) => role === 'system').map(({ content }) => content)
    const content = [...system, `${TEXTS.instructions} ${TEXTS.limit} ${steps}.`].join('\n\n')
    const rest = messages.filter(({ role }) => role !== 'system')
    return { ...decoding, messages: [{ role: 'system', content }, ...rest] }
  }

  async function answer(question: Question, store: Retriever, ask: Ask): Promise<Found> {
    const { messages, ...decoding } = openingOf(question)
    const searches = createSearches(question, store)
    let stepsLeft = steps
    for (;;) {
      // An answer without a search would say nothing about the memory system.
      const choice = stepsLeft === steps ? 'required' : stepsLeft > 0 ? 'auto' : 'none'
      const tools: Tools = { offered: [SEARCH_TOOL], choice }
      const { text, toolCalls, reasoning } = await ask('answer', {
        messages: [...messages],
        ...decoding,
        tools,
        read: (text, { toolCalls, reasoning }) => ({ text, toolCalls, reasoning }),
      })
      if (!toolCalls || stepsLeft === 0) return searches.conclude(text)

      const calls = toolCalls.slice(0, stepsLeft)
      const echoed = calls.map(withReadableArguments)
      messages.push({
        role: 'assistant',
        content: text,
        tool_calls: echoed,
        reasoning_content: reasoning,
      })
      for (const call of calls) {
        const query = queryOf(call)
        const result = query === undefined ? TEXTS.badCall : await searches.search(query)
        const content = --stepsLeft > 0 ? result : `${result}\n\n${TEXTS.last}`
        messages.push({ role: 'tool', content, tool_call_id: call.id })
      }
    }
  }

  return {
    kind: 'agent',
    fingerprint: {
      answerer: `agent (${endpoint.model})`,
      answerParams: endpoint.params,
      answerPrompts: hashOf([textsOf([protocol.answer]), TEXTS, SEARCH_TOOL]),
      agentSteps: steps,
    },
    note: `An agent wrote its own queries, at most ${steps} for a question, so the scores are not comparable with those of one search.`,
    model: {
      endpoint,
      // At worst every step is used, and finds only new memories.
      estimate(question, contextLength) {
        const opening = lengthOf(openingOf(question).messages) + JSON.stringify(SEARCH_TOOL).length
        return Array.from({ length: steps + 1 }, (_, step) => opening + step * contextLength)
      },
    },
    withStore: { stage: 'search', calls: steps, answer },
  }
}

function queryOf({ function: called }: ToolCall): string | undefined {
  if (called.name !== SEARCH_TOOL.function.name) return undefined
  const query = searchCallSchema.safeParse(parseJson(called.arguments)).data?.query
  return query && redactData(query)
}

/** Some servers refuse a history with arguments that are not JSON, even their own. */
function withReadableArguments(call: ToolCall): ToolCall {
  if (parseJson(call.function.arguments)) return call
  return { ...call, function: { ...call.function, arguments: '{}' } }
}

interface Searches {
  /** Gives the tool's result. A memory is shown once, under a number that it keeps. */
  search(query: string): Promise<string>
  conclude(answer: string): Found
}

function createSearches(question: Question, store: Retriever): Searches {
  const seen: Memory[] = []
  const positions = new Map<string, number>()
  const queries: AgentQuery[] = []

  function positionOf(memory: Memory): number {
    // A score depends on the query.
    const key = JSON.stringify({ ...memory, score: undefined })
    if (!positions.has(key)) positions.set(key, seen.push(memory) - 1)
    return positions.get(key) as number
  }

  async function search(text: string): Promise<string> {
    const { memories, fields } = await store.search(question, text)
    const { leaks, hitsCut, citationsCut, wholeStore, timings } = fields
    const known = seen.length
    const hits = (memories ?? []).map(positionOf)
    queries.push({
      text,
      hits,
      ms: timings?.searchMs ?? 0,
      leaks,
      hitsCut,
      citationsCut,
      wholeStore,
    })
    const repeated = hits.filter((position) => position < known).map((position) => position + 1)
    const parts = [
      hits.length === 0 && TEXTS.nothing,
      seen.length > known && renderContext(seen.slice(known), known + 1),
      repeated.length > 0 && `${TEXTS.repeated} ${repeated.join(', ')}.`,
    ]
    return parts.filter(Boolean).join('\n')
  }

  function conclude(answer: string): Found {
    const { memories, fields } = store.gather(question, seen)
    const totalOf = (name: 'ms' | 'leaks'): number =>
      queries.reduce((sum, query) => sum + (query[name] ?? 0), 0)
    // The mean, so that search latency stays that of one call.
    const timings = queries.length > 0 ? { searchMs: totalOf('ms') / queries.length } : {}
    const leaks = totalOf('leaks') || undefined
    return { memories, fields: { ...fields, answer, queries, leaks, timings } }
  }

  return { search, conclude }
}
