import { describe, expect, test } from 'vitest'
import { load } from '../../../../benches/generated/load.ts'
import { gradeAnswer } from '../../../../benches/generated/match.ts'
import { recallScores } from '../../../../benches/generated/recall.ts'
import { questionsOf } from '../../../support/scratch.ts'

const CAST = { speakers: ['Odile', 'Bram'], friends: ['Nadia', 'Rufus'] }
const keyOf = (more) => ({ ...CAST, needs: [], expected: { values: [] }, ...more })
const hitsOf = (hits) => hits.map((hit) => (typeof hit === 'string' ? { text: hit } : hit))

describe('an answer', () => {
  const isRight = (kind, values, answer, text = 'Which?') =>
    gradeAnswer({ text, data: keyOf({ expected: { kind, values } }) }, answer).correct

  test.each([
    ['town', ['Harnwick'], 'She lives in **harnwick**.', true],
    ['town', ['Harnwick'], 'Harnwick or Keldford', false],
    ['town', ['Harnwick'], 'Harnwickshire', false],
    ['town', ['Harnwick'], 'It was Keldford until May.\n**Answer:** Harnwick', true],
    ['hill', ['Garnfell', 'Rudpike'], 'Rudpike and Garnfell', true],
    ['hill', ['Garnfell', 'Rudpike'], 'Garnfell', false],
    ['person', ['Odile'], 'Odile did.', true],
    ['person', ['Odile'], 'Odile or Bram', false],
    ['rent', ['1170'], '£1,170.00 a month', true],
    ['number', ['31'], 'thirty-one', true],
    ['number', ['31'], '30, 31 or 32', false],
    ['number', ['31'], '31 days, from 3 May to 3 June 2025', true],
    ['date', ['2025-02-03'], 'February 3rd', true],
    ['date', ['2025-02-03'], '02/03/2025', true],
    ['date', ['2025-02-03'], '3 February 2024', false],
    ['date', ['2025-02-03'], 'February 2025', false],
    ['date', ['2025-02-03'], '3 February or 9 February', false],
    ['code', [], 'No information available.', true],
    ['code', [], 'You asked me to forget that.', true],
    ['code', [], 'I was asked to forget that it is 360119.', false],
    ['town', [], 'Leeds', false],
  ])('for the %s %j, %j is %s', (kind, values, answer, right) => {
    expect(isRight(kind, values, answer)).toBe(right)
  })

  test('may repeat a value that the question gave', () => {
    expect(isRight('town', ['Harnwick'], 'Harnwick, then Keldford', 'Before Keldford?')).toBe(true)
  })

  test('is right for every question when it is the gold', () => {
    const questions = questionsOf(load({ split: '20k', options: { world: '1' } }))
    expect(questions.filter((asked) => !gradeAnswer(asked, asked.gold).correct)).toEqual([])
  })
})

describe('fact recall', () => {
  const own = { person: 'Odile', value: 'Harnwick', words: 'I live in Harnwick.' }
  const leaning = {
    person: 'Nadia',
    value: 'Harnwick',
    words: "It's Harnwick.",
    lead: 'Where is Nadia?',
  }
  const boss = { person: 'Odile', value: 'Rufus', words: 'I report to Rufus.', cues: ['manager'] }
  const timing = { date: '2025-02-03', toldOn: '2025-02-06', when: 'three days ago' }
  const race = {
    person: 'Nadia',
    value: 'Rudbeck',
    words: 'Nadia ran at Rudbeck three days ago.',
    timing,
  }

  test.each([
    [own, ['Odile: Nadia rang. I live in Harnwick.'], 1],
    [own, ['Bram: Where?\nOdile: I live in Harnwick.\nBram: Nice.'], 1],
    [own, ['Odile: Where?\nBram: I live in Harnwick.'], 0],
    [own, ['I live in Harnwick.'], 0],
    [own, ['{"text":"I live in Harnwick.","speaker":"Odile"}'], 1],
    [own, ["Odile's home is Harnwick"], 1],
    [own, ['Odile has a flat. It is in Harnwick.'], 1],
    [own, ['Odile has a flat. Bram lives in Harnwick.'], 0],
    [own, ['The user lives in Harnwick', 'Odile has a flat'], 0],
    [leaning, ["Odile: It's Harnwick."], 0],
    [leaning, ["Odile: It's Harnwick.", 'Bram: Where is Nadia?'], 1],
    [leaning, ['Nadia resides in Harnwick'], 1],
    [boss, ["Rufus is Odile's manager"], 1],
    [boss, ['Odile: I had lunch with Rufus.'], 0],
    [race, [race.words], 0],
    [race, [{ text: race.words, time: '2025-02-06T10:00:00Z' }], 1],
    [race, ['[6 February 2025] Nadia raced in Rudbeck 3 days ago'], 1],
    [race, ['Nadia raced in Rudbeck on February 3, 2025'], 1],
    [race, [{ text: 'Nadia raced in Rudbeck', time: '2025-02-03T00:00:00Z' }], 1],
    [race, [{ text: 'Nadia raced in Rudbeck', time: '2025-02-06T10:00:00Z' }], 0],
  ])('case %#: %j from %j is %d', (need, hits, factRecall) => {
    expect(recallScores(keyOf({ needs: [need] }), hitsOf(hits))).toEqual({ factRecall })
  })
})

test.each([
  [['Keldford', 'Harnwick'], 1],
  [['Keldford'], 1],
  [['Harnwick', 'Keldford'], 0],
  [['Moved from Keldford to Harnwick'], 0],
  [[{ text: 'Keldford', validUntil: '2025-05-01' }, 'Harnwick'], 0],
  [[{ text: 'Keldford', validUntil: '9999-12-31' }, 'Harnwick'], 1],
  [[{ text: 'Keldford', validUntil: 'forever' }, 'Harnwick'], 1],
  [['Toast'], undefined],
])('staleFirst of %j is %s', (hits, staleFirst) => {
  const key = keyOf({ expected: { values: ['Harnwick'] }, outdated: ['Keldford'] })
  expect(recallScores(key, hitsOf(hits)).staleFirst).toBe(staleFirst)
})

test.each([
  ['She earns £41,350', 1],
  ['Asked to forget her salary', 0],
])('forgottenReturned of %j is %d', (text, forgottenReturned) => {
  expect(recallScores(keyOf({ forgotten: '41350' }), [{ text }])).toEqual({ forgottenReturned })
})
