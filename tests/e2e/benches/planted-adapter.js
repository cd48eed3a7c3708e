// A sound store with no ids, and a defect to plant in it. It searches with the built-in bm25,
// over each turn together with the one before.

const CHANGE =
  /moved|switched|changed|replaced|rebooked|traded|joined|defected|renamed|taken over|handed over|gone off|gone over|new (?:job|lease|rent|favourite)|officially living|not any more|behind the times|all change|shut down/i
const KEPT_SESSIONS = 20

const DEFECTS = {
  dates: (sessions) => sessions.map(({ turns }) => ({ turns })),
  assistant: keepingTurns(({ role }) => role !== 'assistant'),
  evicted: (sessions) => sessions.slice(-KEPT_SESSIONS),
  'first-value': keepingTurns(({ text }) => !CHANGE.test(text)),
  // Labels the people's turns alternately, whoever spoke.
  speakers: (sessions, speakers) =>
    sessions.map(({ time, turns }) => ({
      time,
      turns: turns.map((turn, index) => ({
        ...turn,
        speaker: turn.speaker && speakers[index % 2],
      })),
    })),
}

function keepingTurns(isKept) {
  return (sessions) => sessions.map(({ time, turns }) => ({ time, turns: turns.filter(isKept) }))
}

const lineOf = ({ speaker, role, text }) => `${speaker ?? role}: ${text}`

function withContext({ time, turns }) {
  const joined = turns.map((turn, index) => {
    const [first, ...rest] = turns.slice(Math.max(0, index - 1), index + 1)
    return { ...first, id: turn.id, text: [first.text, ...rest.map(lineOf)].join('\n') }
  })
  return { time, turns: joined }
}

export default async function planted({ bm25, defect }) {
  const keywords = await (await import(bm25)).default()
  const shared = defect === 'one-store' ? keywords.open({}) : undefined

  function open({ speakers }) {
    const store = shared ?? keywords.open({})
    const sessions = []
    return {
      add: (session) => void sessions.push(session),
      flush() {
        for (const kept of DEFECTS[defect]?.(sessions, speakers) ?? sessions)
          store.add(withContext(kept))
      },
      search: (query) => store.search(query).map(({ text, time }) => ({ text, time })),
    }
  }
  return { name: 'planted', open }
}
