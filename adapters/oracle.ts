import { z } from 'zod'
import { defineAdapter } from '../src/kit.ts'
import { createTurnStore } from './shared/turn-store.ts'

export default defineAdapter({
  name: 'oracle',
  about: {
    summary: "Exactly the question's evidence: what perfect retrieval would give",
    kind: 'reference',
    methods: ['list', 'clear'],
    verified: { against: 'real', detail: 'built in' },
  },
  traits: { dates: 'native', readiness: 'immediate', reference: 'evidence' },
  options: z.strictObject({}),
  create: () => ({
    version: '1',
    open(scope) {
      const turns = createTurnStore(scope)
      return {
        ...turns,
        search({ evidenceTurnIds }) {
          const wanted = new Set(evidenceTurnIds)
          return turns.list().filter(({ turnIds }) => turnIds?.some((id) => wanted.has(id)))
        },
      }
    },
  }),
})
