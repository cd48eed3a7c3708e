import { z } from 'zod'
import { dateInWords, defineAdapter, type Memory, type Scope, type Store } from '../src/kit.ts'
import { createIndex } from './bm25/index.ts'
import { createTurnStore } from './shared/turn-store.ts'

export default defineAdapter({
  name: 'bm25',
  about: {
    summary: 'Keyword search over turns, with stemming, stop words and the date in words',
    kind: 'embedded',
    methods: ['list', 'clear'],
    verified: { against: 'real', detail: 'built in' },
  },
  traits: { dates: 'native', readiness: 'immediate' },
  options: z.strictObject({}),
  create: () => ({ version: '1', open }),
})

function open(scope: Scope): Store {
  const turns = createTurnStore(scope)
  let index = createIndex()
  let indexed = 0

  function catchUp(): Memory[] {
    const memories = turns.list()
    for (const { text, time } of memories.slice(indexed)) {
      index.add(time ? `${dateInWords(time)} ${text}` : text)
    }
    indexed = memories.length
    return memories
  }

  return {
    ...turns,
    flush() {
      catchUp()
      turns.flush()
    },
    search({ text, topK }) {
      const memories = catchUp()
      return index
        .search(text, topK)
        .map(({ document, score }) => ({ score, ...(memories[document] as Memory) }))
    },
    clear() {
      turns.clear()
      index = createIndex()
      indexed = 0
    },
  }
}
