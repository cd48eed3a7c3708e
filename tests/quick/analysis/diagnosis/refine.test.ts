import { describe, expect, test } from 'vitest'
import { causeOf, describeCause } from '../../../../src/analysis/diagnosis/cause.ts'
import { createRefiner } from '../../../../src/analysis/diagnosis/refine.ts'
import { createTracer } from '../../../../src/analysis/diagnosis/trace.ts'
import { FORMS, PLACES, question, sessions, wrongRecord } from './story.ts'

const HITS = 8

/** Asks about each place, of an adapter that has no `list`. Gives the causes by question id. */
function diagnose(search, places = PLACES) {
  const trace = createTracer(sessions, null)
  const records = places.map((place, at) => {
    const asked = question(...place)
    const memories = search(place, at)
    const record = wrongRecord({ scenario: 'a', memories, trace: trace(asked, memories) })
    return { ...record, id: asked.id, cause: causeOf(record) }
  })
  const refiner = createRefiner()
  for (const record of records) refiner.see(record)
  return Object.fromEntries(
    records.map(refiner.refine).map(({ id, cause }) => [id, describeCause(cause)]),
  )
}

/** Finds what is asked if the store has it, and fills up with hits that vary. */
function searchIn(store, memoryOf) {
  return ([session, turn], at) => {
    const found = store.filter((place) => place[0] === session && place[1] === turn)
    const others = Array.from({ length: HITS }, (_, hit) => store[(at + hit * 5) % store.length])
    return [...found, ...others].map((place) => memoryOf(...place))
  }
}

describe.each(Object.entries(FORMS))('where each memory is a %s', (_, memoryOf) => {
  const store = PLACES.filter(([session]) => session % 2 === 0)

  test('sessions that no search returns were never stored', () => {
    const causes = diagnose(searchIn(store, memoryOf))
    expect(causes.q30).toBe('never stored (estimated)')
    expect(causes.q20).toMatch(/^retrieved but misused/)
  })

  test('a few searches are too few to tell', () => {
    expect(diagnose(searchIn(store, memoryOf), PLACES.slice(15, 21)).q30).toBe('unknown')
  })

  test('evidence that another search returns was stored', () => {
    const causes = diagnose((_, at) => [memoryOf(...PLACES[(at + 7) % PLACES.length])])
    expect(causes.q30).toMatch(/^stored but not retrieved/)
  })

  test('a search that ignores the question says nothing about the store', () => {
    const causes = diagnose(() => PLACES.slice(0, HITS).map((place) => memoryOf(...place)))
    expect(causes.q50).toBe('unknown')
  })
})

describe('a turn that never comes back, from a session that does', () => {
  const withoutOne = PLACES.filter(([session, turn]) => session !== 2 || turn !== 3)

  test('was likely stored by a store of whole turns', () => {
    const causes = diagnose(searchIn(withoutOne, FORMS['turn with ids']))
    expect(causes.q23).toBe('stored but not retrieved (estimated)')
  })

  test('may have been skipped by a store of facts', () => {
    expect(diagnose(searchIn(withoutOne, FORMS['fact with ids'])).q23).toBe('unknown')
  })

  test("may have been skipped by a store of the user's turns only", () => {
    const usersTurns = PLACES.filter(([, turn]) => turn % 2 === 0)
    expect(diagnose(searchIn(usersTurns, FORMS['turn with ids'])).q23).toBe('unknown')
  })
})

test('an adapter that never returns anything stored nothing', () => {
  expect(new Set(Object.values(diagnose(() => [])))).toEqual(new Set(['never stored (estimated)']))
})
