import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createHitReader } from '../../../src/run/stores/hits.ts'

const PREFIX = 'm0123456789'
const TEXTS = ['Owns a teal kayak', 'Lives in Quito', 'Plays the oboe']
const history = [
  { id: 'a', turns: TEXTS.map((text, at) => ({ id: `t${at}`, role: 'user', text })) },
]
const memory = fc.record({
  text: fc.constantFrom(...TEXTS),
  turnIds: fc.constantFrom(1, 2, 3).map((turn) => [`${PREFIX}s1t${turn}`]),
})

test('a list that is read step after step gives what a first reading would', () => {
  const property = fc.property(fc.array(fc.array(memory)), (lists) => {
    const { readList, readHits } = createHitReader(history, PREFIX)
    for (const list of lists) expect(readList(list)).toEqual(readHits(list, 'list').memories)
  })
  fc.assert(property, { seed: 7 })
})

test('only what has changed is read again, also where it was changed in place', () => {
  const { readList } = createHitReader(history, PREFIX)
  const list = TEXTS.map((text, at) => ({ text, turnIds: [`${PREFIX}s1t${at + 1}`] }))
  const before = readList(list)
  list[1].turnIds.pop()
  const after = readList(list)
  expect(after.map((each, at) => each === before[at])).toEqual([true, false, true])
  expect(after[1].turnIds).toBeUndefined()
})
