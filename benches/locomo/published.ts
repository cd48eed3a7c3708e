// The answer prompts and judges of Mem0, Zep and OmniMemEval, read from their pinned source.
import { z } from 'zod'
import {
  mem0Judge,
  mem0Prompts,
  zepAnswers,
  zepContext,
  zepJudge,
} from '../../datasets/catalogue/locomo.ts'
import { omniLocomoAnswers, omniPrompts } from '../../datasets/catalogue/omnimemeval.ts'
import { fill } from '../../src/benchmark/prompts.ts'
import type { Memory } from '../../src/contract/adapter.ts'
import type {
  AnswerPrompt,
  FileSource,
  Grade,
  JudgePrompt,
  Question,
} from '../../src/contract/benchmark.ts'
import {
  readJsonReply,
  readLabel,
  reasonField,
  rightOrWrong,
  wordField,
} from '../../src/scoring/verdicts.ts'
import { readText } from '../../src/support/text-file.ts'
import { asciiJson, readMatch, readPythonStrings, readPythonTemplate } from '../shared/published.ts'
import { datedLine } from './file.ts'
import type { QuestionData } from './load.ts'

type Answer = AnswerPrompt<QuestionData>
type Judge = JudgePrompt<Grade>

/** These harnesses set no limit on the reply. */
export const NO_LIMIT = { max_tokens: null }

/** What one speaker's store gave. Of a shared store, the second speaker gets what they said. */
function mem0List(position: number, { speakers }: QuestionData, memories: Memory[]): string {
  const [first, second] = speakers
  const ownerOf = ({ storeOf, text }: Memory): string | undefined =>
    storeOf ?? (text.startsWith(`${second}:`) ? second : first)
  const own = memories.filter((memory) => ownerOf(memory) === speakers[position])
  return asciiJson(own.map(datedLine), 4)
}

async function mem0Answer(files: FileSource): Promise<Answer> {
  const jinja = readPythonTemplate(readText(await files.get(mem0Prompts)), '\nANSWER_PROMPT = """')
  return {
    template: jinja.replace(/\{\{(\w+?)(?:_user_id)?\}\}/g, '{$1}'),
    role: 'system',
    params: NO_LIMIT,
    required: ['speaker_1_memories', 'speaker_2_memories', 'question'],
    values: {
      speaker_1: ({ data }) => data.speakers[0] ?? '',
      speaker_2: ({ data }) => data.speakers[1] ?? '',
      speaker_1_memories: ({ data }, memories) => mem0List(0, data, memories),
      speaker_2_memories: ({ data }, memories) => mem0List(1, data, memories),
    },
  }
}

async function zepAnswer(files: FileSource): Promise<Answer> {
  const source = readText(await files.get(zepAnswers))
  const context = readPythonTemplate(readText(await files.get(zepContext)), '\nTEMPLATE = """')
  const fact = ({ text, time }: Memory): string | [] =>
    time ? `  - ${text} (event_time: ${time.replace('.000', '')})` : []
  const entity = ({ text, time }: Memory): string | [] => (time ? [] : `  - ${text}`)
  return {
    system: readPythonTemplate(source, 'system_prompt = """'),
    template: readPythonTemplate(source, ' prompt = f"""').replace('{context}', () => context),
    params: NO_LIMIT,
    required: ['facts', 'entities', 'question'],
    values: {
      facts: (_, memories) => memories.flatMap(fact).join('\n'),
      entities: (_, memories) => memories.flatMap(entity).join('\n'),
    },
  }
}

async function omniAnswer(files: FileSource): Promise<Answer> {
  const prompts = readText(await files.get(omniPrompts))
  const apart = readPythonTemplate(prompts, '\nDUAL_SPEAKER_TEMPLATE = """')
  const together = readPythonStrings(readText(await files.get(omniLocomoAnswers)), 'return (')

  /** Upstream shows one list where both speakers' are the same, as from a shared store. */
  function context({ data }: Question<QuestionData>, memories: Memory[]): string {
    const [speaker_1 = '', speaker_2 = ''] = data.speakers
    const [first = '', second = ''] = data.speakers.map((speaker) =>
      memories
        .filter(({ storeOf = speaker }) => storeOf === speaker)
        .map(datedLine)
        .join('\n'),
    )
    if (first.trim() !== second.trim())
      return fill(apart, {
        speaker_1,
        speaker_2,
        speaker_1_memories: first,
        speaker_2_memories: second,
      })
    return fill(together, {
      'sections[0][0]': speaker_1,
      'sections[1][0]': speaker_2,
      'sections[0][1]': first.trim(),
    })
  }

  return {
    template: readPythonTemplate(prompts, '\nLOCOMO_ANSWER_PROMPT = """'),
    params: NO_LIMIT,
    values: { context },
  }
}

const mem0Reply = z.object({ label: z.enum(['CORRECT', 'WRONG']) })
const zepReply = z.object({ is_correct: wordField(['CORRECT', 'WRONG']), reasoning: reasonField })

function gradeOfLabel(label: string): Grade {
  return rightOrWrong(label === 'CORRECT', `The published judge's label is ${label}.`)
}

export async function readMem0Judge(files: FileSource): Promise<Judge> {
  return {
    template: readPythonTemplate(readText(await files.get(mem0Judge)), 'ACCURACY_PROMPT = """'),
    json: true,
    read: (reply) => gradeOfLabel(readJsonReply(reply, mem0Reply).label),
  }
}

async function readZepJudge(files: FileSource): Promise<Judge> {
  const source = readText(await files.get(zepJudge))
  const field = (title: string, index: number): object => ({
    description: readMatch(source, /Field\(description='(.*)'\)/g, index),
    title,
    type: 'string',
  })
  const template = readPythonTemplate(source, 'ACCURACY_PROMPT = f"""')
  return {
    system: readPythonTemplate(source, 'system_prompt = """'),
    template: template.replace('{response}', '{generated_answer}'),
    params: { stream: false },
    // What OpenAI's SDK makes of upstream's Pydantic class.
    json: {
      properties: { is_correct: field('Is Correct', 0), reasoning: field('Reasoning', 1) },
      required: ['is_correct', 'reasoning'],
      title: 'Grade',
      type: 'object',
      additionalProperties: false,
    },
    read(reply) {
      const { is_correct, reasoning } = readJsonReply(reply, zepReply)
      return rightOrWrong(is_correct === 'CORRECT', reasoning)
    },
  }
}

async function readOmniJudge(files: FileSource): Promise<Judge> {
  const prompts = readText(await files.get(omniPrompts))
  return {
    system: readPythonStrings(prompts, '\nJUDGE_SYSTEM_PROMPT = ('),
    template: readPythonTemplate(prompts, '\nJUDGE_PROMPT = """')
      .replace('{golden_answer}', '{gold_answer}')
      .replace('{response}', '{generated_answer}'),
    read: (reply) => gradeOfLabel(readLabel(reply).correct ? 'CORRECT' : 'WRONG'),
  }
}

export const HARNESSES = {
  mem0: { answer: mem0Answer, judge: readMem0Judge },
  zep: { answer: zepAnswer, judge: readZepJudge },
  omnimemeval: { answer: omniAnswer, judge: readOmniJudge },
}
