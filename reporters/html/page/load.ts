import type { PageCase, PageConversation, PageMemory, PageQuote } from '../data.ts'

export type Hit = PageMemory & { score?: number }

/** A question as one run saw it. */
export interface Case extends Omit<PageCase, 'hits' | 'quotes'> {
  hits: Hit[]
  quotes: PageQuote[]
  change?: Change
}

/** How a question went in the run that it is held against. */
export interface Change {
  /** Names of the earlier and the later side. */
  sides: [string, string]
  /** The scores that the change is measured by. */
  scoreNames: string[]
  scores: Case['scores']
  /** A baseline file has scores only. */
  before?: Case
}

export function readData<Item>(id: string): Item[] {
  return JSON.parse(document.getElementById(id)?.textContent ?? '[]')
}

/** Looks up what was written once, and later by its position. */
function createResolver<Item extends object>(): (entry: Item | number) => Item {
  const written: Item[] = []
  return (entry) => {
    if (typeof entry === 'number') return written[entry] as Item
    written.push(entry)
    return entry
  }
}

export function readCases(id: string): Case[] {
  const memoryOf = createResolver<PageMemory>()
  const quoteOf = createResolver<PageQuote>()
  return readData<PageCase>(id).map((item) => ({
    ...item,
    quotes: item.quotes.map(quoteOf),
    hits: item.hits.map(([memory, score]) => ({ ...memoryOf(memory), score })),
  }))
}

export function indexById(cases: Case[]): Map<string, Case> {
  return new Map(cases.map((item) => [item.id, item]))
}

export const conversations = readData<PageConversation>('conversation-data')

export function conversationOf(scenario: string | null): PageConversation | undefined {
  return conversations.find((conversation) => conversation.scenario === scenario)
}
