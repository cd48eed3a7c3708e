import { expect, test } from 'vitest'
import { resolveSettings } from '../../../src/config/settings.ts'

const wide = { name: 'bm25', label: 'wide', options: { window: 4 } }
const mine = { name: './mine.ts', options: { fast: true } }
const tuned = { name: 'oracle', options: { tuned: true } }
const options = { adapter: [wide, mine, tuned] }

test.each([
  ['wide', [wide]],
  ['mine,wide', [mine, wide]],
  ['oracle,bm25', [{ name: 'oracle' }, { name: 'bm25' }]],
])('MEMTRIAL_ADAPTER=%s', (text, expected) => {
  const sources = { root: '.', options, env: { MEMTRIAL_ADAPTER: text } }
  expect(resolveSettings(sources, 'locomo').adapter).toEqual(expected)
})
