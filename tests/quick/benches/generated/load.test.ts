import { describe, expect, test } from 'vitest'
import { load } from '../../../../benches/generated/load.ts'
import { sha256 } from '../../../../src/support/hash.ts'
import { terms } from '../../../../src/text/terms.ts'
import { questionsOf } from '../../../support/scratch.ts'
import { faultsOf } from './reader.ts'

const generate = (split = '20k', world = '1') => load({ split, options: { world } })
const turnsOf = (scenario) => scenario.sessions().flatMap(({ turns }) => turns)
const tokensOf = (scenario) => turnsOf(scenario).reduce((sum, { text }) => sum + text.length, 0) / 4
const standard = generate()

describe('a reader who knows only the text', () => {
  // Set WORLDS=200 after a change to the wording.
  const worlds = Array.from({ length: Number(process.env.WORLDS ?? 3) }, (_, at) => `${at + 1}`)

  test.each(worlds)('finds every gold of world %s in its evidence', (world) => {
    expect(generate('20k', world).scenarios.flatMap((scenario) => faultsOf(scenario))).toEqual([])
  })

  test('finds no second answer in the distraction', () => {
    const scenarios = generate('100k').scenarios.slice(0, 4)
    expect(scenarios.flatMap((scenario) => faultsOf(scenario))).toEqual([])
  })

  const [scenario] = standard.scenarios
  const question = scenario.steps[0].questions.find(({ category }) => category === 'single-fact')

  test('notices a fact that is told twice with no word of a change', () => {
    const evidence = turnsOf(scenario).filter(({ id }) => question.evidence.turnIds.includes(id))
    const again = { time: '2025-12-31T12:00:00Z', turns: evidence }
    expect(() => faultsOf(scenario, [...scenario.sessions(), again])).toThrow(question.text)
  })

  test.each([
    [{ gold: 'Nowhere' }, 'The gold is Nowhere'],
    [{ evidence: { turnIds: ['s1.1'] } }, 'The evidence lacks'],
  ])('notices %j', (change, message) => {
    const steps = [{ questions: [{ ...question, ...change }] }]
    expect(faultsOf({ ...scenario, steps })[0]).toContain(message)
  })
})

test('a seed always gives the same bytes', () => {
  // If these change, so can a score: raise the benchmark's version.
  const bytesOf = ({ scenarios: [first] }) => JSON.stringify([first.sessions(), first.steps])
  expect([standard.hash, sha256(bytesOf(generate('100k')))]).toMatchInlineSnapshot(`
    [
      "defde5ead471f1833db3b6970aba8cdd2e8f48a98d3a3976e92eba66b15cdcf7",
      "e82a80f6ab89f1e12d331a220d8a8355e62421211c165727d395727ae4dd094f",
    ]
  `)
  expect(generate('20k', '2').hash).not.toBe(standard.hash)
})

test('a larger split asks the same questions over more of the same year', () => {
  const larger = generate('100k')
  expect(questionsOf(standard)).toHaveLength(600)
  expect(questionsOf(larger)).toEqual(questionsOf(standard))
  expect(larger.hash).not.toBe(standard.hash)

  const [small, large] = [standard.scenarios[0], larger.scenarios[0]]
  const sessions = large.sessions()
  expect(sessions).toHaveLength(large.steps[0].sessionCount)
  expect(sessions.filter(({ id }) => id.startsWith('s'))).toEqual(small.sessions())
  expect(sessions.map(({ time }) => time)).toEqual(sessions.map(({ time }) => time).sort())
  expect(tokensOf(small) / 20_000).toBeCloseTo(1, 1)
  expect(tokensOf(large) / 100_000).toBeCloseTo(1, 1)
})

test('no template shows through', () => {
  const turns = [...standard.scenarios, generate('100k').scenarios[0]].flatMap(turnsOf)
  const texts = [...turns, ...questionsOf(standard)].map(({ text }) => text)
  expect(texts.filter((text) => /[{}[\]|]|undefined| {2}|^[a-z ]/.test(text))).toEqual([])
})

test('questions share only names and units with their evidence', () => {
  const shared = questionsOf(standard).flatMap(({ text, data }) => {
    const asked = terms(text.replace(/(?<!^)\b[A-Z]\w+/g, ''))
    const told = data.needs.flatMap(({ words, lead = '' }) => terms(`${lead} ${words}`))
    return asked.filter((term) => told.includes(term))
  })
  expect(new Set(shared)).toEqual(new Set(['day', 'two']))
})

test("a scenario's own talk is never foreign, and another's is", () => {
  const [own, other] = generate('100k').scenarios
  expect(turnsOf(own).filter(({ text }) => own.isForeign(text))).toEqual([])
  expect(own.isForeign(`${other.speakers[0].toLowerCase()} likes tea`)).toBe(true)
  expect(own.isForeign(`${own.speakers[0]} knows ${other.speakers[0]}`)).toBe(false)
})

test('a file of your own is refused', () => {
  expect(() => generate('custom')).toThrow('Unset MEMTRIAL_DATASET')
})
