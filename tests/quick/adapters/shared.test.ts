import fc from 'fast-check'
import { expect, test } from 'vitest'
import { interleave } from '../../../adapters/shared/hits.ts'
import { contentOf } from '../../../adapters/shared/readiness.ts'
import { allPages, assignedId } from '../../../adapters/shared/server.ts'
import { batchesOfText, roleOf, spokenParts } from '../../../adapters/shared/turns.ts'
import { newCall, newScope } from './kit/index.ts'

test('turns keep to a limit with their speaker, and lose nothing', () => {
  const texts = fc.array(fc.string({ unit: 'grapheme', maxLength: 80 }))
  const property = fc.property(texts, fc.integer({ min: 10, max: 60 }), (given, limit) => {
    const turns = given.map((text, id) => ({ id, role: 'user', speaker: 'Ana', text }))
    const runs = batchesOfText(spokenParts(turns, limit), limit)
    for (const run of runs) {
      expect(run.map(({ text }) => text).join('').length).toBeLessThanOrEqual(limit)
    }
    const said = runs.flat().map(({ text }) => /^Ana: (.*)$/s.exec(text)[1])
    expect(said.join('')).toBe(given.join(''))
  })
  fc.assert(property, { seed: 1 })
})

test('rankings take turns, and a short one leaves its places to the others', () => {
  expect(interleave([['a1', 'a2', 'a3', 'a4'], [], ['c1']], 4)).toEqual(['a1', 'c1', 'a2', 'a3'])
})

test('a listing that repeats a page is an error, not a loop', async () => {
  await expect(allPages(async () => ({ items: [], next: 'same' }))).rejects.toThrow('never ends')
})

test('an id is kept when its deletion fails, so that clearing can be repeated', async () => {
  const thing = assignedId(newScope().state, 'thing', async () => 'thing-1')
  await thing.ensure(newCall())
  await expect(thing.release(() => Promise.reject(new Error('down')))).rejects.toThrow('down')
  expect(thing.get()).toBe('thing-1')
  await thing.release(async () => {})
  expect(thing.get()).toBeUndefined()
})

test('a named speaker is a user, and a real assistant stays one', () => {
  const roles = [{ role: 'assistant', speaker: 'Ben' }, { role: 'assistant' }, { role: 'system' }]
  expect(roles.map(roleOf)).toEqual(['user', 'assistant', 'system'])
})

test('a reading moves when a memory is rewritten, and not when the order changes', () => {
  const [dog, cat] = [{ text: 'Has a dog.' }, { text: 'Has a cat.' }]
  expect(contentOf([dog, cat])).toBe(contentOf([cat, dog]))
  expect(contentOf([dog])).not.toBe(contentOf([cat]))
})
