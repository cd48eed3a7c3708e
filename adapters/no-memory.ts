import { z } from 'zod'
import { defineAdapter } from '../src/kit.ts'

export default defineAdapter({
  name: 'no-memory',
  about: {
    summary: 'Remembers nothing: what the answer model can guess',
    kind: 'reference',
    methods: ['list', 'clear'],
    verified: { against: 'real', detail: 'built in' },
  },
  traits: { dates: 'none', readiness: 'immediate', reference: 'context' },
  options: z.strictObject({}),
  create: () => ({
    version: '1',
    open: () => ({ add() {}, search: () => [], list: () => [], clear() {} }),
  }),
})
