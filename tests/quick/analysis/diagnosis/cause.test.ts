import { describe, expect, test } from 'vitest'
import { causeOf, describeCause, totalCauses } from '../../../../src/analysis/diagnosis/cause.ts'
import { wrongRecord } from './story.ts'

function traced(stored, retrieved, more = {}) {
  return wrongRecord({ trace: { stored, retrieved, estimated: false }, ...more })
}

describe('causeOf', () => {
  test.each([
    ['never-stored', 'evidence missing from the store', traced(0, 0)],
    ['never-stored', 'part of the evidence missing from the store', traced(0.5, 0.5)],
    ['not-retrieved', 'stored evidence that search missed', traced(1, 0.5)],
    ['misused', 'retrieved evidence', traced(1, 1)],
    ['abstained', 'an abstention despite the evidence', traced(1, 1, { answer: "I don't know." })],
    ['abstained', 'an empty answer', wrongRecord({ answer: ' ' })],
    ['never-stored', 'an abstention without the evidence', traced(0, 0, { answer: 'Unknown' })],
    ['doubtful-gold', 'a doubted gold', traced(0, 0, { doubt: 'The date is off.' })],
    ['misused', 'an answer to an unanswerable question', wrongRecord({ unanswerable: true })],
    ['unknown', 'missed evidence in a store that cannot be seen', traced(null, 0)],
    ['unknown', 'no trace', wrongRecord()],
  ])('is %s for %s', (name, _, record) => {
    expect(causeOf(record)).toEqual({ name, estimated: false })
  })

  test.each([true, null])('gives none where correct is %s', (correct) => {
    expect(causeOf(traced(0, 0, { correct }))).toBeUndefined()
  })

  test('says when it rests on an estimate', () => {
    const cause = causeOf(wrongRecord({ trace: { stored: 1, retrieved: 0, estimated: true } }))
    expect(describeCause(cause)).toBe('stored but not retrieved (estimated)')
  })
})

describe('totalCauses', () => {
  const right = wrongRecord({ correct: true, scores: { accuracy: 1 } })

  test('shares out exactly the accuracy that was lost, and leaves errors out', () => {
    const totals = totalCauses([
      right,
      traced(0, 0),
      wrongRecord({ trace: { stored: 0, retrieved: 0, estimated: true } }),
      traced(1, 1, { scores: { accuracy: 0.4 } }),
      wrongRecord({ status: 'error', correct: null, scores: {} }),
    ])
    expect(totals).toEqual({
      'never-stored': { count: 2, estimated: 1, cost: 0.5 },
      misused: { count: 1, estimated: 0, cost: 0.15 },
    })
  })

  test('weighs categories alike under a macro mean', () => {
    const records = [right, right, right, { ...traced(1, 0), category: 'small' }]
    const totals = totalCauses(records, { score: 'accuracy', isMacro: true })
    expect(totals['not-retrieved'].cost).toBe(0.5)
  })

  test('counts cases alike where there is no accuracy', () => {
    const records = [right, traced(1, 0)].map((record) => ({ ...record, scores: {} }))
    expect(totalCauses(records)['not-retrieved'].cost).toBe(0.5)
  })
})
