import { describe, expect, test } from 'vitest'
import { createTracer } from '../../../../src/analysis/diagnosis/trace.ts'
import { FORMS, PLACES, question, sessions, turnText } from './story.ts'

const UNTRACED = { stored: null, retrieved: null, estimated: false }

describe.each(Object.entries(FORMS))('a store of which each memory is a %s', (form, memoryOf) => {
  const estimated = form.includes('without')
  const store = PLACES.filter(([session]) => session !== 3).map((place) => memoryOf(...place))
  const trace = createTracer(sessions, store)
  const hits = [memoryOf(0, 1), memoryOf(1, 2)]

  test.each([
    ['retrieved', question(1, 2), 1, 1],
    ['stored only', question(2, 2), 1, 0],
    ['never stored', question(3, 2), 0, 0],
    ['half lost', question(0, 1, { evidence: { turnIds: ['s0t1', 's3t0'] } }), 0.5, 0.5],
    ['a retrieved session', question(1, 0, { evidence: { sessionIds: ['s1'] } }), 1, 1],
    ['a lost session', question(3, 0, { evidence: { sessionIds: ['s3'] } }), 0, 0],
  ])('follows evidence that is %s', (_, asked, stored, retrieved) => {
    expect(trace(asked, hits)).toEqual({ stored, retrieved, estimated })
  })

  test('estimates from the gold where the question names no evidence', () => {
    const lost = question(3, 2, { evidence: undefined })
    expect(trace(lost, hits)).toEqual({ stored: 0, retrieved: 0, estimated: true })
  })
})

describe('what cannot be told', () => {
  const trace = createTracer(sessions, [])

  test.each([
    ['an unanswerable question', question(0, 0, { unanswerable: true })],
    ['a gold that no turn states', question(0, 0, { evidence: undefined, gold: 'Lisbon' })],
    ['a yes-or-no gold', question(0, 0, { evidence: undefined, gold: 'Yes.' })],
  ])('%s has no trace', (_, asked) => {
    expect(trace(asked, [])).toEqual(UNTRACED)
  })

  test('a store that cannot be listed is unknown, not empty', () => {
    const trace = createTracer(sessions, null)
    expect(trace(question(0, 0), [])).toMatchObject({ stored: null, retrieved: 0 })
  })
})

describe('estimates from text', () => {
  test('a chunk holds every turn that it quotes', () => {
    const chunk = { text: `[3 May 2024]\nInes: ${turnText(4, 0)}\nTomas: ${turnText(4, 1)}` }
    const trace = createTracer(sessions, [chunk])
    const retrieved = [0, 1, 2].map((turn) => trace(question(4, turn), [chunk]).retrieved)
    expect(retrieved).toEqual([1, 1, 0])
  })

  test('a quoted turn does not stand in for a turn that resembles it', () => {
    const texts = ['We planted plum trees along the north fence.', 'Plum trees by the north fence?']
    const turns = texts.map((text, at) => ({ id: `t${at}`, role: 'user', text }))
    const memory = { text: `user: ${texts[1]}` }
    const asked = question(0, 0, { evidence: { turnIds: ['t0'] } })
    expect(createTracer([{ id: 's', turns }], [memory])(asked, [memory]).stored).toBe(0)
  })

  test('a memory is no sign of a turn outside the session that it names', () => {
    const memory = { ...FORMS['fact without ids'](2, 0), sessionId: 's5' }
    expect(createTracer(sessions, [memory])(question(2, 0), [memory]).retrieved).toBe(0)
  })

  test('ids that the history does not have count as no ids', () => {
    const memory = { text: turnText(2, 0), turnIds: ['made-up'] }
    const trace = createTracer(sessions, [memory])(question(2, 0), [memory])
    expect(trace).toEqual({ stored: 1, retrieved: 1, estimated: true })
  })
})
