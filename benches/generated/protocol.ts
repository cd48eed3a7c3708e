import type { Protocol } from '../../src/contract/benchmark.ts'
import { gradeAnswer } from './match.ts'
import type { Key } from './questions.ts'
import { recallScores } from './recall.ts'

const ANSWER = `These memories come from a year of chats between two friends and an assistant. A memory may start with the date on which it was said.

{context}

Answer the question from the memories.
- Count relative times such as "yesterday" back from the memory's date.
- A later change or correction replaces what was said before. Guesses, rumours and dropped plans are not facts.
- If the memories do not tell, or someone asked for it to be forgotten, the answer is: No information available.
- Think briefly if you need to. Then end with a line that starts with "Answer:" and gives only the name, names, number or date asked for.

Question: {question}`

export const protocol: Protocol<Key> = {
  answer: { template: ANSWER },
  judges: {},
  judgeless: true,
  retrievalHeadline: 'factRecall',
  metrics: [
    { kind: 'mean', name: 'accuracy', label: 'Accuracy', stage: 'answer' },
    { kind: 'mean', name: 'factRecall', label: 'Fact recall', stage: 'search' },
    {
      kind: 'mean',
      name: 'staleFirst',
      label: 'Stale first',
      stage: 'search',
      lowerIsBetter: true,
    },
    {
      kind: 'mean',
      name: 'forgottenReturned',
      label: 'Forgotten returned',
      stage: 'search',
      lowerIsBetter: true,
    },
  ],
  scoreRetrieval: ({ data }, memories) => recallScores(data, memories),
  grade: ({ question, answer }) => gradeAnswer(question, answer),
  judgeCalls: () => 0,
}
