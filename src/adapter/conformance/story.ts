import type { Session } from '../../contract/adapter.ts'

/** Something a speaker said, worded so that an extracting model keeps it and any search finds it. */
export interface Fact {
  question: string
  /** A name that survives rewording, and that no question contains. */
  marker: string
  session: Session
  turnId: string
}

export const SPEAKERS = ['Nora', 'Felix']

/** Matches many turns, so that there are more hits than a small top-k. */
export const BROAD_QUESTION = 'What does Nora like to do every weekend?'

/** The fact is the first line. The speakers take turns. */
function fact(
  { id, time, question, marker }: { id: string; time: string; question: string; marker: string },
  lines: string[],
): Fact {
  const turns = lines.map((text, index) => ({
    id: `${id}t${index}`,
    role: index % 2 === 0 ? ('user' as const) : ('assistant' as const),
    speaker: SPEAKERS[index % 2],
    text,
  }))
  return { question, marker, session: { id, time, turns }, turnId: `${id}t0` }
}

export const DOG = fact(
  {
    id: 's0',
    time: '2021-03-14T12:00:00.000Z',
    question: 'What is the name of the greyhound Nora adopted?',
    marker: 'Biscuit',
  },
  [
    'Today I adopted a greyhound, and his name is Biscuit.',
    'Congratulations! How do you spend your free time?',
    'I like to bake sourdough bread every weekend.',
    'That sounds delicious.',
    'I also like to swim in the lake every weekend.',
  ],
)

export const JOB = fact(
  {
    id: 's1',
    time: '2022-07-09T12:00:00.000Z',
    question: 'In which city is the hospital where Nora works as a nurse?',
    marker: 'Lisbon',
  },
  [
    'Today I started to work as a nurse at a hospital in the city of Lisbon.',
    'Well done! Is there still room for hobbies?',
    'I like to play chess with my neighbour every weekend.',
    'A fine habit. Today I bought a sailing boat, and her name is Marigold.',
    'And I like to paint watercolours every weekend.',
  ],
)

/** Told by the second speaker, whose role is `assistant`, in the session of `JOB`. */
export const BOAT: Fact = {
  question: 'What is the name of the sailing boat Felix bought?',
  marker: 'Marigold',
  session: JOB.session,
  turnId: `${JOB.session.id}t3`,
}

export const INSTRUMENT = fact(
  {
    id: 's2',
    time: '2023-10-21T12:00:00.000Z',
    question: 'Which musical instrument is Nora learning?',
    marker: 'cello',
  },
  ['Today I began learning a musical instrument, the cello.', 'Enjoy the lessons!'],
)

/** For another scope. Speakers and ids repeat, as they may in a benchmark. */
export const SISTER = fact(
  {
    id: 's0',
    time: '2020-05-17T12:00:00.000Z',
    question: "To which town has Nora's sister moved?",
    marker: 'Tromso',
  },
  ['Today my sister moved to the town of Tromso.', 'That is a long way north.'],
)
