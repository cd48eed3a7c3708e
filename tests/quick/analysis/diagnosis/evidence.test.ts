import { describe, expect, test } from 'vitest'
import { describeGaps, describeProbe } from '../../../../reporters/content/retrieval.ts'
import { totalCauses } from '../../../../src/analysis/diagnosis/cause.ts'
import { createSupport } from '../../../../src/analysis/diagnosis/citations.ts'
import { echoOf } from '../../../../src/analysis/diagnosis/echo.ts'
import { rankEvidence } from '../../../../src/analysis/diagnosis/evidence.ts'
import { createHistoryIndex, indexThrough } from '../../../../src/analysis/diagnosis/trace.ts'
import { analyzeRetrieval } from '../../../../src/analysis/retrieval.ts'
import { withinBudget } from '../../../../src/run/stores/context-budget.ts'
import { renderContext } from '../../../../src/text/render.ts'
import { estimateTokens } from '../../../../src/text/tokens.ts'
import { FORMS, PLACES, question, sessions, turnText } from './story.ts'

const index = indexThrough(createHistoryIndex(), sessions)
const pieceIn = (hits, ...place) => rankEvidence(question(...place), hits, index).pieces[0]
const wholeHistory = {
  text: PLACES.map((place) => `Ines: ${turnText(...place)}`).join('\n'),
  turnIds: PLACES.map(([session, turn]) => `s${session}t${turn}`),
}

describe.each(Object.entries(FORMS))('where each memory is a %s', (_, memoryOf) => {
  const hits = [memoryOf(0, 0), memoryOf(2, 5), memoryOf(2, 1)]

  test('evidence has the rank of its hit, and of its session', () => {
    expect(rankEvidence(question(2, 1), hits, index)).toMatchObject({
      pieces: [{ id: 's2t1', role: 'assistant', rank: 3, textRank: 3, sessionRank: 2 }],
      evidenceHits: [2],
    })
    expect(pieceIn(hits, 5, 0)).toMatchObject({ rank: undefined, sessionRank: undefined })
  })

  test('a budget credits it from exactly the size that the curve gives', () => {
    const { tokens } = pieceIn(hits, 2, 1)
    const under = (budget) => pieceIn(withinBudget(hits, budget, index.locator), 2, 1)
    expect(under(tokens)).toMatchObject({ rank: 3, textRank: 3 })
    expect(under(tokens - 1)).toMatchObject({ rank: undefined, textRank: undefined })
  })
})

test('the estimate takes no notice of ids', () => {
  const hit = { text: turnText(1, 1), turnIds: ['s2t2'] }
  expect(pieceIn([hit], 2, 2).textRank).toBeUndefined()
  expect(pieceIn([hit], 1, 1).textRank).toBe(1)
})

describe('a hit that repeats the question', () => {
  const turns = sessions.flatMap(({ turns }) => turns)
  const asked = 'Which amber2x1 heron2x1 was at the mill2x1?'

  function earnedBy(text, query = asked) {
    const hit = { text }
    index.locator.ignoreEcho(hit, echoOf(query))
    return {
      byIds: createSupport(turns)(text, turns, echoOf(query)).map(({ id }) => id),
      byText: [...new Set(index.locator.sourcesOf(hit).map(({ placed }) => placed.turn.id))],
    }
  }

  test.each([asked, asked.toUpperCase(), `Results for "${asked}": ${asked}`])(
    'earns nothing as %s',
    (text) => expect(earnedBy(text)).toEqual({ byIds: [], byText: [] }),
  )

  test('keeps what it has besides, and a turn that says the same', () => {
    const earned = { byIds: ['s4t0'], byText: ['s4t0'] }
    expect(earnedBy(`${asked}\n${turnText(4, 0)}`)).toEqual(earned)
    expect(earnedBy(turnText(4, 0), turnText(4, 0))).toEqual(earned)
  })
})

test('short turns, and turns in a script without spaces, are found', () => {
  const texts = ['Yes, Oslo.', '我上个月搬到了成都。', '我的猫叫年糕，它三岁了。']
  const turns = texts.map((text, at) => ({ id: `t${at}`, role: 'user', text }))
  const { locator } = indexThrough(createHistoryIndex(), [{ id: 's', turns }])
  const idsIn = (text) => locator.sourcesOf({ text }).map(({ placed }) => placed.turn.id)
  expect(idsIn(`[8 May 2023]\nuser: ${texts[0]}\nuser: ${texts[2]}`)).toEqual(['t0', 't2'])
  expect(idsIn('用户上个月搬到成都')).toEqual(['t1'])
})

test('the whole history as one hit earns only the turns that fit', () => {
  const [hit, ...others] = withinBudget([wholeHistory, { text: 'More.' }], 45, index.locator)
  expect(others).toEqual([])
  expect(hit.turnIds).toEqual(['s0t0', 's0t1'])
  expect(hit.text).toContain('Yesterday the amber0x2')
  expect(pieceIn([hit], 0, 2)).toMatchObject({ rank: undefined, textRank: undefined })
})

test.each(['plain words ', '搬到了成都', '🙂'])('a context of "%s" keeps to its budget', (text) => {
  const hits = Array(5).fill({ text: text.repeat(20), time: '2024-05-08T10:00:00Z' })
  for (const budget of [20, 21, 22, 50]) {
    const context = renderContext(withinBudget(hits, budget, index.locator))
    expect(estimateTokens(context)).toBeLessThanOrEqual(budget)
    expect(estimateTokens(context)).toBeGreaterThan(budget - 8)
    expect(context.isWellFormed()).toBe(true)
  }
})

describe('without a judge', () => {
  const recordOf = (pieces, more) => ({
    status: 'scored',
    correct: null,
    scores: {},
    pieces,
    ...more,
  })

  test('causes share out the recall that was lost', () => {
    const traced = (stored, retrieved) => recordOf([], { trace: { stored, retrieved } })
    expect(
      totalCauses([traced(1, 1), traced(1, 0), traced(0.5, 0), traced(null, 0)]),
    ).toMatchObject({
      'never-stored': { count: 1, cost: 0.125 },
      'not-retrieved': { count: 2, cost: 0.375 },
      unknown: { count: 1, cost: 0.25 },
    })
  })

  test('a speaker who is never found is told, and so is what deeper searches found', () => {
    const records = PLACES.map(([session, turn]) => {
      const [role, ranks] = turn % 2 ? ['assistant', {}] : ['user', { rank: 1 }]
      const probeRank = turn === 1 ? 30 : undefined
      return recordOf([{ role, age: session / 8, probeRank, ...ranks }], { probeDepth: 100 })
    })
    const summary = { topK: 10, retrieval: analyzeRetrieval(records, 10) }
    expect(describeGaps(summary)).toEqual([expect.stringContaining("0.0% for the assistant's")])
    expect(summary.retrieval.depths.map(({ depth }) => depth)).toEqual([20, 50, 100])
    expect(summary.retrieval.depths[0].recall).toBe(0.5)
    expect(describeProbe(summary)[0]).toContain('from 50.0% to 66.7%')
  })
})
