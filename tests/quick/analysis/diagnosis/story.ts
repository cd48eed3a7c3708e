// A history in which every turn has words of its own. The people are fictional.

export const SESSIONS = 8
export const TURNS = 6

export function turnText(session, turn) {
  const mark = `${session}x${turn}`
  return `Yesterday the amber${mark} heron${mark} landed beside the mill${mark} pond${mark}.`
}

export const sessions = Array.from({ length: SESSIONS }, (_, session) => ({
  id: `s${session}`,
  turns: Array.from({ length: TURNS }, (_, turn) => ({
    id: `s${session}t${turn}`,
    role: turn % 2 === 0 ? 'user' : 'assistant',
    speaker: turn % 2 === 0 ? 'Ines' : 'Tomas',
    text: turnText(session, turn),
  })),
}))

export function question(session, turn, more = {}) {
  return {
    id: `q${session}${turn}`,
    category: 'birds',
    text: 'Where did the bird land?',
    gold: `mill${session}x${turn} pond${session}x${turn}`,
    evidence: { turnIds: [`s${session}t${turn}`] },
    ...more,
  }
}

/** The ways in which an adapter can hand back a turn. */
export const FORMS = {
  'turn with ids': (session, turn) => ({
    text: `Ines: ${turnText(session, turn)}`,
    turnIds: [`s${session}t${turn}`],
  }),
  'turn without ids': (session, turn) => ({ text: `Ines: ${turnText(session, turn)}` }),
  'fact with ids': (session, turn) => ({
    ...FORMS['fact without ids'](session, turn),
    turnIds: [`s${session}t${turn}`],
  }),
  'fact without ids': (session, turn) => {
    const mark = `${session}x${turn}`
    return { text: `Ines saw an amber${mark} heron${mark} at a mill${mark}` }
  },
}

export const PLACES = sessions.flatMap(({ turns }, session) =>
  turns.map((_, turn) => [session, turn]),
)

export function wrongRecord(more = {}) {
  return { status: 'scored', correct: false, answer: 'A barn', scores: { accuracy: 0 }, ...more }
}
