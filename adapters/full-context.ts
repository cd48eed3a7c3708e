import { z } from 'zod'
import { defineAdapter } from '../src/kit.ts'
import { createTurnStore } from './shared/turn-store.ts'

export default defineAdapter({
  name: 'full-context',
  about: {
    summary: 'The whole history in every prompt: what no memory system at all would give',
    kind: 'reference',
    methods: ['list', 'clear'],
    verified: { against: 'real', detail: 'built in' },
  },
  traits: { dates: 'native', readiness: 'immediate', reference: 'context' },
  options: z.strictObject({}),
  create: () => ({
    version: '1',
    open(scope) {
      const turns = createTurnStore(scope)
      return { ...turns, search: turns.list }
    },
  }),
})
