// The paper's own protocol for retrieval: short answers scored by F1, without a judge.
import { officialPrompts } from '../../datasets/catalogue/locomo.ts'
import { scoreByBestGold } from '../../src/benchmark/golds.ts'
import type { FileSource, Protocol, Question } from '../../src/contract/benchmark.ts'
import { textScores } from '../../src/scoring/standard.ts'
import { rightOrWrong } from '../../src/scoring/verdicts.ts'
import { sha256 } from '../../src/support/hash.ts'
import { readText } from '../../src/support/text-file.ts'
import { readMatch, readPythonTemplate, withNames } from '../shared/published.ts'
import { officialF1 } from './f1.ts'
import { datedLine } from './file.ts'
import type { QuestionData } from './load.ts'

type Asked = Question<QuestionData>

const RIGHT_FROM = 0.5

export async function officialProtocol(files: FileSource): Promise<Protocol<QuestionData>> {
  const source = readText(await files.get(officialPrompts))
  const [usual = '', ending = ''] = readPythonTemplate(source, '\nQA_PROMPT = """').split('\n\n')
  const [forChoice = ''] = readPythonTemplate(source, '\nQA_PROMPT_CAT_5 = """').split('\n\n')
  const dateHint = readMatch(source, /qa\['question'\] \+ '(.*)'\)/g)
  const choice = readMatch(source, /question = qa\['question'\] \+ "(.*)"/g)
  const abstention = readMatch(source, /question\.format\('([^']*)'/g)

  /** The same in every run, so that replies can be cached. */
  function optionsOf({ text, data }: Asked): string[] {
    const options = [abstention, data.trap ?? '']
    return sha256(text) < '8' ? options : options.reverse()
  }

  function wordingOf(question: Asked): string {
    if (question.category === 'temporal') return question.text + dateHint
    if (!question.unanswerable) return question.text
    const options = optionsOf(question)
    return question.text + choice.replace(/\{\}/g, () => options.shift() ?? '')
  }

  /** As upstream, a reply of one or three characters is a letter, and any letter but a is b. */
  function f1Of(question: Asked, answer: string): number {
    const reply = answer.trim().toLowerCase()
    if (!question.unanswerable || ![1, 3].includes(reply.length))
      return officialF1(question, answer)
    return Number(optionsOf(question)[['a', '(a)'].includes(reply) ? 0 : 1] === abstention)
  }

  return {
    answer: {
      template: `{context}\n\n{instruction}\n\n${withNames(ending, ['question'])}`,
      role: 'system',
      maxTokens: 32,
      params: { n: 1 },
      values: {
        context: (_, memories) => memories.map(datedLine).join('\n'),
        instruction: ({ unanswerable }) => (unanswerable ? forChoice : usual),
        question: wordingOf,
      },
    },
    judges: {},
    judgeless: true,
    judgeCalls: () => 0,
    headline: 'f1',
    metrics: [
      { name: 'accuracy', label: 'Answers with F1 of 0.5 or more', kind: 'mean', stage: 'answer' },
    ],
    scoreAnswer: (question, answer) => ({
      ...textScores(answer, question.gold),
      f1: f1Of(question, answer),
    }),
    grade({ question, answer }) {
      const { f1 = 0 } = scoreByBestGold(question, (asked) => ({
        f1: f1Of(asked as Asked, answer),
      }))
      return rightOrWrong(f1 >= RIGHT_FROM, `The answer's F1 is ${f1.toFixed(2)}.`)
    },
  }
}
