import type { Attempt, Grade, Protocol } from '../../src/contract/benchmark.ts'
import { closestChoice, LETTERS, labelled, readChoice } from './choice.ts'
import type { Choices } from './load.ts'

const ANSWER_TEMPLATE = `An assistant has recalled these notes from its earlier chats with a user.

<memories>
{context}
</memories>

The user now writes:

{question}

Here are the replies that the assistant could send:

{choices}

Going by the notes, which reply suits this particular user best? Think briefly if you need to, then close with a line that names exactly one letter, in this form:
Final answer: (letter)`

export const protocol: Protocol<Choices> = {
  answer: {
    template: ANSWER_TEMPLATE,
    required: ['context', 'question', 'choices'],
    values: {
      choices: ({ data }) => data.choices.map((_, at) => labelled(data.choices, at)).join('\n'),
    },
  },
  judges: {},
  judgeless: true,
  metrics: [
    { kind: 'mean', name: 'accuracy', label: 'Accuracy', stage: 'answer' },
    { kind: 'mean', name: 'chance', label: 'Guessing at random', stage: 'answer' },
    { kind: 'mean', name: 'longestOption', label: 'Always the longest option', stage: 'answer' },
    {
      kind: 'mean',
      name: 'unreadable',
      label: 'Unreadable replies',
      stage: 'answer',
      lowerIsBetter: true,
    },
  ],
  answerWithoutModel: ({ data }, memories) =>
    `Final answer: ${labelled(data.choices, closestChoice(data.choices, memories))}`,
  grade,
  judgeCalls: () => 0,
}

function grade({ question, answer }: Attempt<Choices>): Grade {
  const { choices, rightIndex } = question.data
  const chosen = readChoice(answer, choices)
  const correct = chosen === rightIndex
  return {
    correct,
    scores: {
      accuracy: Number(correct),
      unreadable: Number(chosen === undefined),
      chance: 1 / choices.length,
      longestOption: longestOptionScore(question.data),
    },
    reason:
      chosen === undefined
        ? 'The reply does not settle on one option.'
        : `The reply chose ${labelled(choices, chosen)}`,
    details: {
      choices,
      chosen: chosen === undefined ? null : LETTERS[chosen],
      right: LETTERS[rightIndex],
    },
  }
}

/** By characters. A tie is shared, so that the order of the options does not matter. */
function longestOptionScore({ choices, rightIndex }: Choices): number {
  const lengths = choices.map((choice) => [...choice].length)
  const longest = Math.max(...lengths)
  return (
    Number(lengths[rightIndex] === longest) / lengths.filter((length) => length === longest).length
  )
}
